//! One element as a back end reports it.

use std::ops::Range;

use crate::{Abilities, Chord, Rect, Role, States};

/// A back end's name for one native element: the same on every read, and never given to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Handle(pub u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    Accessibility,
    /// Read from pixels, with the reader's confidence from 0 to 100.
    Ocr(u8),
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accessibility => "accessibility",
            Self::Ocr(_) => "ocr",
        }
    }

    pub fn confidence(self) -> f64 {
        match self {
            Self::Accessibility => 1.0,
            Self::Ocr(percent) => f64::from(percent) / 100.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberRange {
    pub min: f64,
    pub max: f64,
}

/// The full size of a table, however little of it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
}

impl Grid {
    /// A spreadsheet, which claims far more cells than could ever be enumerated.
    pub fn is_sheet(self) -> bool {
        self.columns > 64
    }
}

/// Children that a read passed over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unread {
    /// Such as the items of a closed menu.
    pub hidden: usize,
    /// Scrolled away, or past a limit of size.
    pub offscreen: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub handle: Handle,
    pub role: Role,
    /// For static text, the text itself.
    pub name: String,
    /// A field's text (at most [`Node::VALUE_LIMIT`] characters), a slider's number, a dropdown's choice.
    pub value: Option<String>,
    /// The length in characters of the whole text, of which `value` may be only the start.
    pub text_length: usize,
    /// The selected characters; an empty range is the caret.
    pub selection: Option<Range<usize>>,
    /// Tooltip or description.
    pub help: String,
    pub placeholder: String,
    /// The developer's name for it.
    pub identifier: String,
    pub icon: String,
    /// Of a link, a page or a document.
    pub url: String,
    /// The element that the toolkit says labels this one.
    pub caption: Option<Handle>,
    pub shortcut: Option<Chord>,
    pub states: States,
    pub abilities: Abilities,
    /// From the window's top left. `None` for what is not laid out or was not measured.
    pub bounds: Option<Rect>,
    pub range: Option<NumberRange>,
    pub grid: Option<Grid>,
    pub children: Vec<Handle>,
    pub unread: Unread,
    pub source: Source,
}

impl Node {
    pub const VALUE_LIMIT: usize = 2_000;

    pub fn new(handle: Handle, role: Role, name: impl Into<String>) -> Self {
        Self { handle, role, name: name.into(), ..Self::default() }
    }

    pub fn value_is_cut(&self) -> bool {
        self.value.as_ref().is_some_and(|value| self.text_length > value.chars().count())
    }
}
