//! The simulated apps, and what passes between one and its toolkit.

mod calculator;
mod files;
mod finder;
mod notes;
mod recorded;
mod text_edit;

use std::any::Any;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use calculator::Calculator;
pub use files::{move_without_replacing, trash, trash_in, url_of};
pub use finder::Finder;
pub use notes::Notes;
pub use recorded::Recorded;
use tactum_desktop::InstalledApp;
use tactum_macos::seam::{FINDER, TEXT_EDIT};
use tactum_scene::Key;
pub use text_edit::{OpenDocument, TextEdit};

use crate::menus::Item;
use crate::widget::Pane;

/// Widgets are named by their keys.
#[derive(Clone, Copy)]
pub enum Message<'a> {
    /// From a button or a menu item.
    Command(&'a str),
    Edit {
        key: &'a str,
        text: &'a str,
    },
    /// The widget lost the focus.
    Blur(&'a str),
    Select(&'a str),
    Open(&'a str),
    Drop {
        item: &'a str,
        onto: &'a str,
    },
    /// A key that the toolkit had no use for.
    Key(Key),
}

pub enum Effect {
    Focus { key: String, selection: Range<usize> },
    OpenFile(PathBuf),
    Quit,
}

pub trait App: Any + Send {
    fn panes(&self) -> Vec<Pane>;

    /// Its own commands, as they stand for that window. They are also its context menu.
    fn file_menu(&self, _pane: Option<u32>) -> Vec<Item> {
        Vec::new()
    }

    fn handle(&mut self, pane: Option<u32>, message: Message<'_>) -> Option<Effect>;

    /// On launch, and whenever it is opened again.
    fn open(&mut self, _path: Option<&Path>) -> Result<(), String> {
        Ok(())
    }

    /// Looks at the world outside, and says whether that changed what it shows.
    fn poll(&mut self) -> bool {
        false
    }

    fn can_quit(&self) -> bool {
        true
    }
}

pub struct Bundle {
    pub name: &'static str,
    pub id: &'static str,
    pub runs_at_start: bool,
    /// Takes the person's folder.
    pub start: fn(&Path) -> Box<dyn App>,
}

pub static BUNDLES: [Bundle; 4] = [
    Bundle { name: "Finder", id: FINDER, runs_at_start: true, start: |folder| Box::new(Finder::new(folder)) },
    Bundle { name: "Notes", id: "com.apple.Notes", runs_at_start: true, start: |_| Box::new(Notes::new()) },
    Bundle { name: "TextEdit", id: TEXT_EDIT, runs_at_start: false, start: |folder| Box::new(TextEdit::new(folder)) },
    Bundle {
        name: "Calculator",
        id: "com.apple.calculator",
        runs_at_start: false,
        start: |_| Box::<Calculator>::default(),
    },
];

impl Bundle {
    pub fn with_id(id: &str) -> Option<&'static Self> {
        BUNDLES.iter().find(|bundle| bundle.id.eq_ignore_ascii_case(id))
    }

    pub fn at(path: &Path) -> Option<&'static Self> {
        BUNDLES.iter().find(|bundle| bundle.path() == path)
    }

    pub fn that_opens(path: &Path) -> Option<&'static Self> {
        Self::with_id(if path.metadata().ok()?.is_dir() { FINDER } else { TEXT_EDIT })
    }

    pub fn path(&self) -> PathBuf {
        format!("/System/Applications/{}.app", self.name).into()
    }

    pub fn installed(&self) -> InstalledApp {
        InstalledApp { name: self.name.into(), id: self.id.into(), path: self.path() }
    }
}
