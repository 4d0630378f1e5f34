//! A Notes: a list, an editor, and a deletion that asks first.

use std::path::Path;

use tactum_macos::seam::Value;
use tactum_scene::Rect;

use super::{App, Effect, Message};
use crate::menus::Item;
use crate::widget::{Pane, Sheet, Widget};

const SIZE: (i32, i32) = (680, 420);
const LIST_WIDTH: i32 = 220;

struct Note {
    key: String,
    text: String,
    pinned: bool,
}

#[derive(Default)]
pub struct Notes {
    notes: Vec<Note>,
    selected: Option<String>,
    search: String,
    confirming: bool,
    is_open: bool,
    last_id: u32,
}

impl Note {
    fn title(&self) -> &str {
        self.text.lines().find(|line| !line.trim().is_empty()).unwrap_or("New Note")
    }
}

impl Notes {
    pub fn new() -> Self {
        let mut notes = Self::default();
        notes.add("Trip ideas\nLisbon in May\nKyoto in autumn");
        notes.add("Groceries\nMilk\nEggs\nCoffee");
        notes
    }

    pub fn texts(&self) -> Vec<String> {
        self.notes.iter().map(|note| note.text.clone()).collect()
    }

    fn add(&mut self, text: &str) {
        self.last_id += 1;
        let key = format!("note:{}", self.last_id);
        self.selected = Some(key.clone());
        self.notes.insert(0, Note { key, text: text.into(), pinned: false });
    }

    fn current(&self) -> Option<usize> {
        self.notes.iter().position(|note| Some(&note.key) == self.selected.as_ref())
    }

    fn content(&self, current: Option<&Note>) -> Vec<Widget> {
        let pinned = Widget::new("pin", "AXCheckBox", Rect::new(200, 33, 100, 26))
            .text("AXTitle", "Pinned")
            .with("AXValue", Value::Number(current.is_some_and(|note| note.pinned).into()));
        let search = Widget::field("search", &self.search, Rect::new(SIZE.0 - 208, 33, 200, 26));
        let toolbar = [
            Widget::button("new", "New Note", Rect::new(8, 33, 90, 26)),
            Widget::button("ask-delete", "Delete", Rect::new(106, 33, 76, 26)).enabled(current.is_some()),
            pinned.enabled(current.is_some()).action("AXPress"),
            search.text("AXSubrole", "AXSearchField").text("AXPlaceholderValue", "Search"),
        ];
        let found = self.notes.iter().filter(|note| note.text.to_lowercase().contains(&self.search.to_lowercase()));
        let list = Widget::table("AXTable", "Notes", Rect::new(0, 64, LIST_WIDTH, SIZE.1 - 64), found, |note, line| {
            let title = Widget::label(format!("{}/title", note.key), note.title(), line);
            (note.key.clone(), self.selected.as_ref() == Some(&note.key), vec![title])
        });
        let area = Rect::new(LIST_WIDTH, 64, SIZE.0 - LIST_WIDTH, SIZE.1 - 64);
        let editor = current.map(|note| Widget::editor("body", "Note", &note.text, area));
        [Widget::toolbar(SIZE.0, toolbar), list].into_iter().chain(editor).collect()
    }
}

impl App for Notes {
    fn panes(&self) -> Vec<Pane> {
        let current = self.current().map(|at| &self.notes[at]);
        let sheet = current.filter(|_| self.confirming).map(|note| {
            let question = format!("Delete the note \"{}\"?", note.title());
            Sheet::alert(&question, "You can't undo this action.", &[("cancel", "Cancel"), ("delete", "Delete")])
        });
        let pane = Pane { title: "Notes".into(), size: SIZE, content: self.content(current), sheet, ..Pane::default() };
        self.is_open.then_some(pane).into_iter().collect()
    }

    fn file_menu(&self, _pane: Option<u32>) -> Vec<Item> {
        vec![
            Item::of_window("New Note", "new", "cmd+n", true),
            Item::of_window("Delete Note", "ask-delete", "cmd+backspace", self.current().is_some()),
        ]
    }

    fn handle(&mut self, _pane: Option<u32>, message: Message<'_>) -> Option<Effect> {
        match (message, self.current()) {
            (Message::Command("new"), _) => {
                self.search.clear();
                self.add("");
                return Some(Effect::Focus { key: "body".into(), selection: 0..0 });
            }
            (Message::Command("quit"), _) => return Some(Effect::Quit),
            (Message::Command("close"), _) => self.is_open = false,
            (Message::Command(command @ ("ask-delete" | "cancel")), _) => self.confirming = command != "cancel",
            (Message::Command("delete"), Some(at)) => {
                self.notes.remove(at);
                self.confirming = false;
                self.selected = self.notes.get(at).or(self.notes.last()).map(|note| note.key.clone());
            }
            (Message::Command("pin"), Some(at)) => self.notes[at].pinned ^= true,
            (Message::Edit { key: "body", text }, Some(at)) => self.notes[at].text = text.into(),
            (Message::Edit { key: "search", text }, _) => self.search = text.into(),
            (Message::Select(key), _) => self.selected = Some(key.into()),
            _ => {}
        }
        None
    }

    fn open(&mut self, path: Option<&Path>) -> Result<(), String> {
        self.is_open = true;
        path.map_or(Ok(()), |_| Err("Notes opens no files".into()))
    }
}
