//! What an app says that it shows. Apps describe their windows anew after each change; keys carry identity over.

use std::path::PathBuf;

use tactum_macos::seam::Value;
use tactum_scene::Rect;

pub const ROW_HEIGHT: i32 = 24;
pub const TITLE_BAR: i32 = 28;
pub const SHEET_WIDTH: i32 = 440;

#[derive(Clone, Debug, Default)]
pub struct Widget {
    /// Unique in its window. A button's key is also the command that it sends.
    pub key: String,
    pub role: String,
    pub attributes: Vec<(&'static str, Value)>,
    /// From the top left of its window or sheet, before any scrolling.
    pub frame: Option<Rect>,
    pub actions: Vec<String>,
    pub children: Vec<Widget>,
}

#[derive(Default)]
pub struct Pane {
    /// The app's own number for the window.
    pub id: u32,
    pub title: String,
    pub size: (i32, i32),
    pub document: Option<PathBuf>,
    pub edited: bool,
    pub content: Vec<Widget>,
    pub sheet: Option<Sheet>,
    /// It brings its own title bar buttons.
    pub is_recorded: bool,
}

pub struct Sheet {
    pub widget: Widget,
    /// The key of the button that Return presses. Escape presses the one with the key `cancel`.
    pub default: &'static str,
    /// Drawn by the Open and Save panel service, as a sandboxed app's are.
    pub is_remote: bool,
}

impl Widget {
    pub fn new(key: impl Into<String>, role: &str, frame: Rect) -> Self {
        Self { key: key.into(), role: role.into(), frame: Some(frame), ..Self::default() }
    }

    pub fn with(mut self, name: &'static str, value: Value) -> Self {
        self.attributes.push((name, value));
        self
    }

    pub fn text(self, name: &'static str, text: impl Into<String>) -> Self {
        self.with(name, Value::Text(text.into()))
    }

    pub fn enabled(self, is_enabled: bool) -> Self {
        self.with("AXEnabled", Value::Bool(is_enabled))
    }

    pub fn action(mut self, action: &str) -> Self {
        self.actions.push(action.into());
        self
    }

    pub fn holding(self, children: impl IntoIterator<Item = Self>) -> Self {
        Self { children: children.into_iter().collect(), ..self }
    }

    pub fn button(key: &str, title: &str, frame: Rect) -> Self {
        Self::new(key, "AXButton", frame).text("AXTitle", title).enabled(true).action("AXPress")
    }

    pub fn label(key: impl Into<String>, text: impl Into<String>, frame: Rect) -> Self {
        Self::new(key, "AXStaticText", frame).text("AXValue", text)
    }

    pub fn field(key: impl Into<String>, text: &str, frame: Rect) -> Self {
        Self::new(key, "AXTextField", frame).text("AXValue", text).enabled(true).action("AXConfirm")
    }

    pub fn toolbar(width: i32, items: impl IntoIterator<Item = Self>) -> Self {
        Self::new("toolbar", "AXToolbar", Rect::new(0, TITLE_BAR, width, 36)).holding(items)
    }

    /// A text view in its scroll area.
    pub fn editor(key: &str, description: &str, text: &str, frame: Rect) -> Self {
        let height = (text.split('\n').count() as i32 * crate::pixels::LINE_HEIGHT + 8).max(frame.h);
        let view = Self::new(key, "AXTextArea", Rect { h: height, ..frame });
        Self::new(format!("{key}/area"), "AXScrollArea", frame)
            .holding([view.text("AXDescription", description).text("AXValue", text)])
    }

    /// A list view in its scroll area. `cells` gets each row's box, and gives its key, state and cell contents.
    pub fn table<T>(
        role: &str,
        description: &str,
        frame: Rect,
        items: impl IntoIterator<Item = T>,
        cells: impl Fn(T, Rect) -> (String, bool, Vec<Self>),
    ) -> Self {
        let mut children: Vec<_> = (0..)
            .zip(items)
            .map(|(index, item)| {
                let line = Rect { y: frame.y + index * ROW_HEIGHT, h: ROW_HEIGHT, ..frame };
                let (key, is_selected, contents) = cells(item, line);
                let cell = |inner: Self| {
                    Self { frame: inner.frame, ..Self::new(format!("cell:{}", inner.key), "AXCell", line) }
                        .holding([inner])
                };
                Self::new(key, "AXRow", line)
                    .text("AXSubrole", if role == "AXOutline" { "AXOutlineRow" } else { "AXTableRow" })
                    .with("AXSelected", Value::Bool(is_selected))
                    .action("AXShowMenu")
                    .holding(contents.into_iter().map(cell))
            })
            .collect();
        let whole = Rect { h: (children.len() as i32 * ROW_HEIGHT).max(frame.h), ..frame };
        let columns = children.first().map_or(0, |row| row.children.len());
        children.extend((0..columns).map(|column| Self::new(format!("column:{column}"), "AXColumn", whole)));
        let table = Self::new("list", role, whole).text("AXDescription", description).holding(children);
        Self::new("list/area", "AXScrollArea", frame).holding([table])
    }
}

impl Sheet {
    /// `buttons` are keys and titles, from left to right. The last is the default.
    pub fn new(key: &str, content: Vec<Widget>, buttons: &[(&'static str, &str)]) -> Self {
        let row = (0..).zip(buttons).map(|(index, (key, title))| {
            Widget::button(key, title, Rect::new(SHEET_WIDTH - (buttons.len() as i32 - index) * 110 - 10, 100, 100, 26))
        });
        let widget =
            Widget::new(key, "AXSheet", Rect::new(0, 0, SHEET_WIDTH, 140)).holding(content.into_iter().chain(row));
        Self { widget, default: buttons.last().map_or("", |(key, _)| key), is_remote: false }
    }

    pub fn alert(question: &str, detail: &str, buttons: &[(&'static str, &str)]) -> Self {
        let line = |y| Rect::new(12, y, SHEET_WIDTH - 24, 20);
        let content = vec![Widget::label("question", question, line(20)), Widget::label("detail", detail, line(50))];
        let sheet = Self::new("alert", content, buttons);
        Self { widget: sheet.widget.text("AXDescription", "alert"), ..sheet }
    }
}
