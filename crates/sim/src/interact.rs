//! What the toolkit does with a press, a click or a turn of the wheel, whichever route it came by.

use tactum_desktop::Button;
use tactum_macos::seam::Element;
use tactum_scene::Point;

use crate::apps::Message;
use crate::tree::Live;
use crate::world::World;

const POINTS_PER_LINE: i32 = 10;

impl World {
    /// A sheet keeps everything from the window beneath it.
    pub fn is_blocked(&self, live: &Live) -> bool {
        let sheet = self.window(live.number).and_then(|window| self.tree.sheet_of(window));
        sheet.is_some_and(|(_, sheet)| sheet.number != live.number)
    }

    pub fn close_menus(&mut self, pid: u32) -> bool {
        self.process_mut(pid).is_some_and(|app| app.open_menu.take().is_some() | app.context_menu_at.take().is_some())
    }

    pub fn press(&mut self, live: &Live) {
        if live.is("AXEnabled", false) || self.is_blocked(live) {
            return;
        }
        match &*live.role {
            "AXMenuBarItem" => _ = self.process_mut(live.pid).map(|app| app.open_menu = Some(live.key.clone())),
            "AXMenuItem" => self.choose(live.pid, live.key.rsplit('/').next().unwrap_or_default()),
            _ => self.command(live.pid, Some(live.number), &live.key),
        }
    }

    /// A menu's command, which goes to the key window. Under a sheet only the editing commands work.
    pub fn choose(&mut self, pid: u32, command: &str) {
        self.close_menus(pid);
        let window = self.process(pid).and_then(|process| process.key_window);
        let has_sheet = window.and_then(|number| self.tree.sheet_of(self.window(number)?)).is_some();
        if window.and_then(|number| self.edit_command(number, command)).is_none() && !has_sheet {
            self.command(pid, window, command);
        }
    }

    fn command(&mut self, pid: u32, window: Option<u32>, command: &str) {
        match command {
            "minimize" => _ = window.and_then(|number| self.window_mut(number)).map(|window| window.minimized = true),
            "hide" => _ = self.process_mut(pid).map(|process| process.hidden = true),
            _ => self.tell(pid, window, Message::Command(command)),
        }
    }

    pub fn focus(&mut self, live: &Live) -> Option<()> {
        let window = self.window_mut(live.number)?;
        let former = window.focus.replace(live.key.clone());
        if former.as_ref() != Some(&live.key) {
            window.selection = if live.role == "AXTextField" { 0..usize::MAX } else { usize::MAX..usize::MAX };
            self.tell(live.pid, Some(live.number), Message::Blur(&former?));
        }
        Some(())
    }

    /// The element itself, or its nearest ancestor with that role.
    fn enclosing(&self, element: Element, role: &str) -> Option<Live> {
        let lineage = std::iter::successors(self.tree.live.get(&element), |live| self.tree.live.get(&live.parent?));
        lineage.into_iter().find(|live| live.role == role).cloned()
    }

    pub fn select(&mut self, row: &Live) -> Option<()> {
        let list = self.tree.live.get(&row.parent?).filter(|_| !self.is_blocked(row))?.clone();
        self.focus(&list);
        self.tell(row.pid, Some(row.number), Message::Select(&row.key));
        Some(())
    }

    pub fn show_menu(&mut self, row: &Live, at: Point) -> Option<()> {
        self.select(row)?;
        self.make_key(row.number);
        self.process_mut(row.pid).map(|process| process.context_menu_at = Some(at))
    }

    /// An open menu, or else the given window, or else the app's topmost at that point.
    pub fn element_at(&self, pid: Option<u32>, number: Option<u32>, point: Point) -> Option<Element> {
        let is_ours = |own: u32| pid.is_none_or(|pid| pid == own);
        let menus = self.tree.live.iter().filter(|(_, live)| {
            is_ours(live.pid) && (live.role == "AXMenu" || (live.role == "AXMenuBar" && live.pid == self.front))
        });
        let windows = self.windows.iter().filter(|window| {
            is_ours(window.pid) && self.is_on_screen(window) && number.is_none_or(|number| number & !1 == window.number)
        });
        let windows = windows.filter(|window| window.frame.contains(point)).filter_map(|w| self.tree.root_of(w));
        menus.map(|(menu, _)| *menu).chain(windows.map(|(root, _)| root)).find_map(|root| self.tree.hit(root, point))
    }

    pub fn click(&mut self, element: Element, at: Point, button: Button, clicks: u8) -> Option<()> {
        let live = self.tree.live.get(&element).filter(|live| !self.is_blocked(live))?.clone();
        if live.number != 0 && self.close_menus(live.pid) {
            return None;
        }
        self.make_key(live.number);
        match (self.enclosing(element, "AXRow"), button) {
            (Some(row), Button::Right) => return self.show_menu(&row, at),
            (_, Button::Right | Button::Middle) => {}
            (Some(row), _) if clicks == 2 => self.tell(row.pid, Some(row.number), Message::Open(&row.key)),
            (Some(row), _) => return self.select(&row),
            _ if live.takes_text() => {
                self.focus(&live);
                let end = usize::MAX;
                self.window_mut(live.number)?.selection = if clicks > 1 { 0..end } else { end..end };
            }
            _ if live.actions.iter().any(|action| action == "AXPress") => self.press(&live),
            _ => {}
        }
        Some(())
    }

    pub fn drag(&mut self, from: Element, onto: Element) -> Option<()> {
        let (from, onto) = (self.enclosing(from, "AXRow")?, self.enclosing(onto, "AXRow")?);
        let is_possible = from.number == onto.number && !self.is_blocked(&from);
        is_possible.then(|| self.tell(from.pid, Some(from.number), Message::Drop { item: &from.key, onto: &onto.key }))
    }

    pub fn turn_wheel(&mut self, element: Element, lines_up: i32) -> Option<()> {
        self.scroll(&self.enclosing(element, "AXScrollArea")?, |offset, _| offset - lines_up * POINTS_PER_LINE)
    }

    /// `to` gets the present offset and the greatest.
    pub fn scroll(&mut self, area: &Live, to: impl FnOnce(i32, i32) -> i32) -> Option<()> {
        let range = (self.tree.children(area).next()?.1.frame?.h - area.frame?.h).max(0);
        let offset = self.window_mut(area.number)?.scroll.entry(area.key.clone()).or_default();
        *offset = to(*offset, range).clamp(0, range);
        Some(())
    }
}
