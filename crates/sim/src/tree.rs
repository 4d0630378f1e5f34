//! The accessibility tree: built anew from what the apps show, with each element keeping its identity.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use tactum_macos::seam::{Element, Value};
use tactum_scene::{Point, Rect};

use crate::widget::{Pane, SHEET_WIDTH, Sheet, TITLE_BAR, Widget};
use crate::world::{PANEL_SERVICE, Window, World};
use crate::{Fault, apps, menus};

pub const SYSTEM_WIDE: Element = Element(0);
const WINDOW_KEY: &str = "window";

#[derive(Clone, Debug, Default)]
pub struct Live {
    /// The app, and the process that serves the element.
    pub pid: u32,
    pub server: u32,
    /// Of its window or sheet; 0 for menus and the application.
    pub number: u32,
    pub key: String,
    pub role: String,
    pub attributes: BTreeMap<&'static str, Value>,
    /// Global.
    pub frame: Option<Rect>,
    pub clip: Option<Rect>,
    pub actions: Vec<String>,
    pub parent: Option<Element>,
    pub children: Vec<Element>,
}

#[derive(Default)]
pub struct Tree {
    pub live: BTreeMap<Element, Live>,
    ids: HashMap<(u32, u32, String), Element>,
    last_id: u64,
}

impl Live {
    pub fn text(&self, name: &str) -> &str {
        match self.attributes.get(name) {
            Some(Value::Text(text)) => text,
            _ => "",
        }
    }

    pub fn is(&self, name: &str, flag: bool) -> bool {
        self.attributes.get(name) == Some(&Value::Bool(flag))
    }

    pub fn takes_text(&self) -> bool {
        matches!(&*self.role, "AXTextField" | "AXTextArea")
    }

    pub fn is_list(&self) -> bool {
        matches!(&*self.role, "AXTable" | "AXOutline")
    }

    pub fn shows(&self, point: Point) -> bool {
        self.frame.is_some_and(|frame| frame.contains(point)) && self.clip.is_none_or(|clip| clip.contains(point))
    }
}

impl Tree {
    pub fn id(&mut self, pid: u32, number: u32, key: &str) -> Element {
        *self.ids.entry((pid, number & !1, key.into())).or_insert_with(|| {
            self.last_id += 1;
            Element(self.last_id)
        })
    }

    pub fn application(&mut self, pid: u32) -> Element {
        self.id(pid, 0, "")
    }

    /// Of an application, even one that has ended.
    pub fn pid_of_application(&self, element: Element) -> Option<u32> {
        self.ids.iter().find(|((.., key), id)| **id == element && key.is_empty()).map(|((pid, ..), _)| *pid)
    }

    pub fn find(&self, window: &Window, key: &str) -> Option<(Element, &Live)> {
        let element = *self.ids.get(&(window.pid, window.number, key.into()))?;
        Some((element, self.live.get(&element)?))
    }

    pub fn root_of(&self, window: &Window) -> Option<(Element, &Live)> {
        self.find(window, WINDOW_KEY)
    }

    pub fn sheet_of(&self, window: &Window) -> Option<(Element, &Live)> {
        self.children(self.root_of(window)?.1).find(|(_, child)| child.role == "AXSheet")
    }

    pub fn children<'a>(&'a self, parent: &'a Live) -> impl DoubleEndedIterator<Item = (Element, &'a Live)> {
        parent.children.iter().filter_map(|child| Some((*child, self.live.get(child)?)))
    }

    /// The innermost element at a point.
    pub fn hit(&self, root: Element, point: Point) -> Option<Element> {
        let live = self.live.get(&root)?;
        let mut inner = self.children(live).rev().filter(|(_, child)| child.role != "AXColumn");
        inner.find_map(|(child, _)| self.hit(child, point)).or(live.shows(point).then_some(root))
    }

    pub fn retire_content(&mut self, pid: u32) {
        self.ids.retain(|(own, number, key), _| *own != pid || *number == 0 || key == WINDOW_KEY);
    }

    /// `at` holds all that a widget inherits; its frame is the origin that the widget's own counts from.
    fn add(&mut self, widget: Widget, at: &Live, scroll: &HashMap<String, i32>) -> Element {
        let Widget { key, role, attributes, frame, actions, mut children } = widget;
        let element = self.id(at.pid, at.number, &key);
        let mut origin = at.frame.unwrap_or_default();
        let global = frame.map(|frame| frame.moved_by(origin.x, origin.y));
        let (mut clip, mut bar) = (at.clip, None);
        let inherited =
            Live { pid: at.pid, server: at.server, number: at.number, parent: Some(element), ..Live::default() };
        if let (Some(view), "AXScrollArea", [Widget { frame: Some(content), .. }]) = (frame, &*role, &children[..]) {
            let range = (content.h - view.h).max(0);
            let offset = scroll.get(&key).copied().unwrap_or_default().min(range);
            let widget = Widget::new(
                format!("{key}/bar"),
                "AXScrollBar",
                Rect { x: view.right() - 8, y: view.y + offset, w: 8, ..view },
            );
            bar = (range > 0).then(|| widget.with("AXValue", Value::Number(f64::from(offset) / f64::from(range))));
            (clip, origin.y) = (global, origin.y - offset);
        }
        children.extend(bar);
        let inner = Live { frame: Some(origin), clip, ..inherited };
        let children = children.into_iter().map(|child| self.add(child, &inner, scroll)).collect();
        let attributes = attributes.into_iter().collect();
        self.live.insert(element, Live { key, role, attributes, frame: global, actions, children, ..at.clone() });
        element
    }

    fn add_window(&mut self, window: &Window, pane: Pane, sheet: Option<Sheet>) -> Element {
        let buttons = [("close", "AXCloseButton"), ("minimize", "AXMinimizeButton"), ("zoom", "AXZoomButton")];
        let buttons = (0..).zip(buttons).filter(|_| !pane.is_recorded).map(|(index, (key, subrole))| {
            let button = Widget::button(key, "", Rect::new(8 + index * 20, 7, 14, 14)).text("AXSubrole", subrole);
            button.with("AXEdited", Value::Bool(key == "close" && pane.edited))
        });
        let mut widget = Widget::new(WINDOW_KEY, "AXWindow", Rect { x: 0, y: 0, ..window.frame })
            .text("AXSubrole", "AXStandardWindow")
            .text("AXTitle", pane.title)
            .with("AXMinimized", Value::Bool(window.minimized))
            .action("AXRaise")
            .holding(pane.content.into_iter().chain(buttons));
        if !pane.is_recorded {
            widget = widget.with("AXCloseButton", Value::Element(self.id(window.pid, window.number, "close")));
        }
        if let Some(path) = pane.document {
            widget = widget.text("AXDocument", apps::url_of(&path));
        }
        let parent = Some(self.application(window.pid));
        let at = Live {
            pid: window.pid,
            server: window.pid,
            number: window.number,
            frame: Some(window.frame),
            parent,
            ..Live::default()
        };
        let root = self.add(widget, &at, &window.scroll);
        if let Some(Sheet { widget, default, is_remote }) = sheet {
            let widget = widget.with("AXDefaultButton", Value::Element(self.id(window.pid, window.number, default)));
            let frame = Some(window.frame.moved_by((window.frame.w - SHEET_WIDTH) / 2, TITLE_BAR));
            let server = if is_remote { PANEL_SERVICE } else { window.pid };
            let sheet = self.add(
                widget,
                &Live { server, number: window.number + 1, frame, parent: Some(root), ..at },
                &window.scroll,
            );
            self.live.entry(root).and_modify(|root| root.children.push(sheet));
        }
        root
    }
}

impl World {
    pub fn refresh(&mut self) {
        let before = std::mem::take(&mut self.tree.live);
        for pid in self.processes.iter().map(|process| process.pid).collect::<Vec<_>>() {
            self.build_app(pid);
        }
        let Tree { ids, live, .. } = &mut self.tree;
        ids.retain(|(.., key), element| key.is_empty() || live.contains_key(element));
        self.announce_changes(&before);
    }

    fn build_app(&mut self, pid: u32) -> Option<()> {
        let panes = self.process(pid)?.app.panes();
        self.match_windows(pid, &panes);
        let is_veiled = self.suffers(pid, Fault::Electron) && !self.process(pid)?.tree_requested;
        let delay =
            self.faults.iter().find_map(|fault| if let Fault::LateSheets(delay) = fault { Some(*delay) } else { None });
        let mut children = Vec::new();
        for mut pane in panes {
            let window = self.windows.iter_mut().find(|window| window.pid == pid && window.pane == pane.id)?;
            let due = window.sheet_due.unwrap_or_else(|| Instant::now() + delay.unwrap_or_default());
            window.sheet_due = pane.sheet.is_some().then_some(due);
            let sheet = pane.sheet.take().filter(|_| due <= Instant::now());
            pane.content.retain(|_| !is_veiled);
            let root = self.tree.add_window(window, pane, sheet);
            children.extend((!window.elsewhere).then_some(root));
            self.tree.settle_focus(window);
        }
        let process = self.process(pid)?;
        let key_window = process.key_window.and_then(|number| self.window(number));
        let has_key_window = process.feels_active && key_window.is_some();
        let bar = menus::bar(&self.menus_of(process), process.open_menu.as_deref(), has_key_window);
        let items = process.app.file_menu(key_window.map(|window| window.pane));
        let context_menu = process.context_menu_at.map(|at| menus::menu("menu:context", &items, Some(at), true));
        let focused_window = key_window.and_then(|window| self.tree.sheet_of(window).or(self.tree.root_of(window)));
        let focused = key_window.and_then(|window| self.tree.find(window, window.focus.as_ref()?));
        let mut attributes = BTreeMap::from([
            ("AXTitle", Value::Text(process.name.clone())),
            ("AXHidden", Value::Bool(process.hidden)),
            ("AXWindows", Value::Elements(children.clone())),
        ]);
        attributes.extend(focused_window.map(|(element, _)| ("AXFocusedWindow", Value::Element(element))));
        attributes.extend(focused.map(|(element, _)| ("AXFocusedUIElement", Value::Element(element))));
        let application = self.tree.application(pid);
        let at = Live { pid, server: pid, parent: Some(application), ..Live::default() };
        let bar = self.tree.add(bar, &at, &HashMap::new());
        attributes.insert("AXMenuBar", Value::Element(bar));
        children.extend([bar].into_iter().chain(context_menu.map(|menu| self.tree.add(menu, &at, &HashMap::new()))));
        self.tree
            .live
            .insert(application, Live { role: "AXApplication".into(), attributes, children, parent: None, ..at });
        Some(())
    }
}

impl Tree {
    /// Keeps the focus on something that exists and is not behind a sheet, and shows it in the tree.
    fn settle_focus(&mut self, window: &mut Window) -> Option<()> {
        let (scope, number) =
            self.sheet_of(window).or(self.root_of(window)).map(|(scope, live)| (scope, live.number))?;
        let held =
            window.focus.as_ref().and_then(|key| self.find(window, key)).filter(|(_, live)| live.number == number);
        let element = match held {
            Some((element, _)) => element,
            None => {
                let order = self.focus_order(scope);
                let first = order.iter().find(|at| self.live[at].text("AXSubrole") != "AXSearchField");
                window.focus = first.map(|first| self.live[first].key.clone());
                let first = *first?;
                let is_field = self.live[&first].role == "AXTextField";
                window.selection = if is_field { 0..usize::MAX } else { 0..0 };
                first
            }
        };
        let live = self.live.get_mut(&element)?;
        live.attributes.insert("AXFocused", Value::Bool(true));
        if live.takes_text() {
            let units = |chars| live.text("AXValue").chars().take(chars).map(char::len_utf16).sum();
            let range = units(window.selection.start)..units(window.selection.end);
            live.attributes.insert("AXSelectedTextRange", Value::Range(range));
        }
        Some(())
    }

    /// The widgets that Tab stops at.
    pub fn focus_order(&self, scope: Element) -> Vec<Element> {
        match self.live.get(&scope) {
            Some(live) if live.takes_text() || live.is_list() => vec![scope],
            Some(live) => live.children.iter().flat_map(|child| self.focus_order(*child)).collect(),
            None => Vec::new(),
        }
    }
}
