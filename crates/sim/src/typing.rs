//! What the toolkit does with a key: shortcuts, default buttons, and editing text.

use tactum_scene::{Chord, Key, Modifiers, NamedKey};

use crate::apps::Message;
use crate::tree::Live;
use crate::world::World;

const PLAIN_TEXT: &str = "public.utf8-plain-text";

impl World {
    /// `typed` is the character that the key gives, if any.
    pub fn key_down(&mut self, pid: u32, chord: Chord, typed: Option<char>) -> Option<()> {
        let process = self.process(pid)?;
        if chord.modifiers.contains(Modifiers::CMD) {
            let has_key_window = process.feels_active && process.key_window.is_some();
            let mut items = self.menus_of(process).into_iter().flat_map(|(_, items)| items);
            let item = items.find(|item| item.shortcut == Some(chord) && item.is_enabled(has_key_window))?;
            return process.feels_active.then(|| self.choose(pid, item.command));
        }
        let number = process.key_window?;
        if chord.key == Key::Named(NamedKey::Escape) && self.close_menus(pid) {
            return None;
        }
        let focused = self.focused_in(number);
        let is_editing = focused.as_ref().is_some_and(Live::takes_text);
        let is_multiline = focused.as_ref().is_some_and(|live| live.role == "AXTextArea");
        match (chord.key, typed) {
            (Key::Named(NamedKey::Return), _) if is_multiline => self.replace_selection(&focused?, "\n"),
            (Key::Named(NamedKey::Tab), _) if is_multiline => self.replace_selection(&focused?, "\t"),
            (Key::Named(NamedKey::Tab), _) => self.focus_next(number),
            (Key::Named(key @ (NamedKey::Return | NamedKey::Escape)), _) => self.answer(pid, number, key),
            (_, Some(c)) if is_editing => self.replace_selection(&focused?, &c.to_string()),
            (Key::Named(key), _) if is_editing => self.edit_key(&focused?, key),
            _ => {
                self.tell(pid, Some(number), Message::Key(typed.map_or(chord.key, Key::Char)));
                Some(())
            }
        }
    }

    fn focused_in(&self, number: u32) -> Option<Live> {
        let window = self.window(number)?;
        Some(self.tree.find(window, window.focus.as_ref()?)?.1.clone())
    }

    fn focus_next(&mut self, number: u32) -> Option<()> {
        let window = self.window(number)?;
        let order = self.tree.focus_order(self.tree.sheet_of(window).or(self.tree.root_of(window))?.0);
        let at = order.iter().position(|element| Some(&self.tree.live[element].key) == window.focus.as_ref());
        self.focus(&self.tree.live[order.get(at.map_or(0, |at| (at + 1) % order.len()))?].clone())
    }

    /// Return and Escape go to a sheet's buttons, or else to the app.
    fn answer(&mut self, pid: u32, number: u32, key: NamedKey) -> Option<()> {
        let window = self.window(number)?;
        let Some((_, sheet)) = self.tree.sheet_of(window) else {
            self.tell(pid, Some(number), Message::Key(Key::Named(key)));
            return Some(());
        };
        let button = match sheet.attributes.get("AXDefaultButton") {
            Some(tactum_macos::seam::Value::Element(default)) if key == NamedKey::Return => {
                self.tree.live.get(default)?
            }
            _ => self.tree.find(window, "cancel")?.1,
        };
        self.press(&button.clone());
        Some(())
    }

    /// The text, and the selection kept within it.
    fn selection_in(&self, field: &Live) -> Option<(Vec<char>, usize, usize)> {
        let chars: Vec<_> = field.text("AXValue").chars().collect();
        let selection = &self.window(field.number)?.selection;
        let (start, end) = (selection.start.min(chars.len()), selection.end.min(chars.len()));
        Some((chars, start, end))
    }

    fn edit_key(&mut self, field: &Live, key: NamedKey) -> Option<()> {
        let (chars, start, end) = self.selection_in(field)?;
        let step = usize::from(start == end);
        let (before, after) = (start.saturating_sub(step), end + step);
        self.window_mut(field.number)?.selection = match key {
            NamedKey::Backspace => before..end,
            NamedKey::Delete => start..after,
            NamedKey::Left => before..before,
            NamedKey::Right => after..after,
            NamedKey::Up | NamedKey::Home => 0..0,
            NamedKey::Down | NamedKey::End => chars.len()..chars.len(),
            _ => start..end,
        };
        matches!(key, NamedKey::Backspace | NamedKey::Delete).then(|| self.replace_selection(field, ""))?
    }

    pub fn replace_selection(&mut self, field: &Live, new: &str) -> Option<()> {
        let (mut chars, start, end) = self.selection_in(field).filter(|_| !self.is_blocked(field))?;
        chars.splice(start..end, new.chars());
        let (window, caret) = (self.window_mut(field.number)?, start + new.chars().count());
        window.selection = caret..caret;
        window.undo.push((field.key.clone(), field.text("AXValue").into()));
        self.tell(field.pid, Some(field.number), Message::Edit { key: &field.key, text: &String::from_iter(chars) });
        Some(())
    }

    /// `None` unless the command is one of the Edit menu's and there is text for it to act on.
    pub fn edit_command(&mut self, number: u32, command: &str) -> Option<()> {
        let field = self.focused_in(number).filter(Live::takes_text)?;
        let (chars, start, end) = self.selection_in(&field)?;
        match command {
            "select-all" => self.window_mut(number)?.selection = 0..chars.len(),
            "copy" | "cut" if start < end => {
                self.write_clipboard(vec![vec![(PLAIN_TEXT.into(), String::from_iter(&chars[start..end]).into())]]);
                (command == "cut").then(|| self.replace_selection(&field, ""));
            }
            "paste" => {
                let (_, bytes) = self.clipboard.iter().flatten().find(|(format, _)| format == PLAIN_TEXT)?.clone();
                self.replace_selection(&field, &String::from_utf8_lossy(&bytes));
            }
            "undo" => {
                let (key, text) = self.window_mut(number)?.undo.pop()?;
                self.tell(field.pid, Some(number), Message::Edit { key: &key, text: &text });
            }
            _ => return None,
        }
        Some(())
    }
}
