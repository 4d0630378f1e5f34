//! Menus: the commands that every app has, and their form in the accessibility tree.

use tactum_macos::seam::Value;
use tactum_scene::{Chord, Key, Modifiers, NamedKey, Point, Rect};

use crate::widget::{ROW_HEIGHT, Widget};

pub const MENU_BAR_HEIGHT: i32 = 24;
const TITLE_WIDTH: i32 = 90;
const MENU_WIDTH: i32 = 220;

#[derive(Clone)]
pub struct Item {
    pub title: String,
    pub command: &'static str,
    pub shortcut: Option<Chord>,
    /// `None` for a command of the app as a whole. A window's command also needs that window to be key.
    pub enabled_in_window: Option<bool>,
}

impl Item {
    /// `shortcut` may be empty.
    pub fn of_app(title: &str, command: &'static str, shortcut: &str) -> Self {
        let shortcut = Chord::parse(shortcut, Modifiers::CMD).ok();
        Self { title: title.into(), command, shortcut, enabled_in_window: None }
    }

    pub fn of_window(title: &str, command: &'static str, shortcut: &str, is_enabled: bool) -> Self {
        Self { enabled_in_window: Some(is_enabled), ..Self::of_app(title, command, shortcut) }
    }

    pub fn is_enabled(&self, has_key_window: bool) -> bool {
        self.enabled_in_window.is_none_or(|is_enabled| is_enabled && has_key_window)
    }

    fn widget(&self, key: String, frame: Rect, has_key_window: bool) -> Widget {
        let item = Widget::new(key, "AXMenuItem", frame).text("AXTitle", &self.title);
        let item = item.enabled(self.is_enabled(has_key_window)).action("AXPress");
        let Some(Chord { modifiers, key }) = self.shortcut else { return item };
        let bits = [(Modifiers::SHIFT, 1.0), (Modifiers::ALT, 2.0), (Modifiers::CTRL, 4.0), (Modifiers::CMD, 8.0)];
        let bits = bits.into_iter().filter(|(named, _)| (modifiers ^ Modifiers::CMD).contains(*named));
        let item = item.with("AXMenuItemCmdModifiers", Value::Number(bits.map(|(_, bit)| bit).sum()));
        match key {
            Key::Char(c) => item.text("AXMenuItemCmdChar", c.to_ascii_uppercase()),
            Key::Named(NamedKey::Backspace) => item.with("AXMenuItemCmdGlyph", Value::Number(23.0)),
            Key::Named(NamedKey::Up) => item.with("AXMenuItemCmdVirtualKey", Value::Number(126.0)),
            _ => item,
        }
    }
}

/// Each menu's title and items, given the app's own File menu.
pub fn of_app(name: &str, file: Vec<Item>, can_quit: bool) -> Vec<(String, Vec<Item>)> {
    let quit = can_quit.then(|| Item::of_app(&format!("Quit {name}"), "quit", "cmd+q"));
    let hide = Item::of_app(&format!("Hide {name}"), "hide", "cmd+h");
    let edit = [
        ("Undo", "undo", 'z'),
        ("Cut", "cut", 'x'),
        ("Copy", "copy", 'c'),
        ("Paste", "paste", 'v'),
        ("Select All", "select-all", 'a'),
    ];
    let edit = edit.map(|(title, command, key)| Item::of_window(title, command, &format!("cmd+{key}"), true));
    vec![
        (name.into(), [hide].into_iter().chain(quit).collect()),
        ("File".into(), file.into_iter().chain([Item::of_window("Close", "close", "cmd+w", true)]).collect()),
        ("Edit".into(), edit.into()),
        ("Window".into(), vec![Item::of_window("Minimize", "minimize", "cmd+m", true)]),
    ]
}

/// An item's key is the menu's, a slash, and its command. A closed menu has no size.
pub fn menu(key: &str, items: &[Item], open_at: Option<Point>, has_key_window: bool) -> Widget {
    let rows = |first: i32, count: i32| {
        open_at.map(|at| Rect::new(at.x, at.y + first * ROW_HEIGHT, MENU_WIDTH, count * ROW_HEIGHT)).unwrap_or_default()
    };
    let widgets = (0..)
        .zip(items)
        .map(|(row, item)| item.widget(format!("{key}/{}", item.command), rows(row, 1), has_key_window));
    Widget::new(key, "AXMenu", rows(0, items.len() as i32)).action("AXCancel").holding(widgets)
}

/// `open` is the key of the title whose menu is open.
pub fn bar(menus: &[(String, Vec<Item>)], open: Option<&str>, has_key_window: bool) -> Widget {
    let titles = (0..).zip(menus).map(|(index, (title, items))| {
        let key = format!("title:{title}");
        let frame = Rect::new(index * TITLE_WIDTH, 0, TITLE_WIDTH, MENU_BAR_HEIGHT);
        let open_at = (open == Some(&key)).then_some(Point { x: frame.x, y: MENU_BAR_HEIGHT });
        Widget::new(key, "AXMenuBarItem", frame)
            .text("AXTitle", title)
            .with("AXSelected", Value::Bool(open_at.is_some()))
            .enabled(true)
            .action("AXPress")
            .holding([menu(&format!("menu:{title}"), items, open_at, has_key_window)])
    });
    Widget::new("menu-bar", "AXMenuBar", Rect::new(0, 0, 1440, MENU_BAR_HEIGHT)).holding(titles)
}
