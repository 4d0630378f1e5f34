//! The flags of a node: how it is, and what its toolkit can do to it.

use bitflags::bitflags;

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct States: u32 {
        /// Not on show, and no scrolling would show it: a closed menu's item, a background tab's content.
        const HIDDEN = 1;
        /// Scrolled out of view.
        const OFFSCREEN = 1 << 1;
        const DISABLED = 1 << 2;
        /// Has its window's keyboard focus, whether or not that window is in front.
        const FOCUSED = 1 << 3;
        /// Also a pressed toggle button.
        const CHECKED = 1 << 4;
        const MIXED = 1 << 5;
        const SELECTED = 1 << 6;
        const EXPANDED = 1 << 7;
        const COLLAPSED = 1 << 8;
        const READONLY = 1 << 9;
        const REQUIRED = 1 << 10;
        const INVALID = 1 << 11;
        /// Still loading.
        const BUSY = 1 << 12;
        const MODAL = 1 << 13;
        /// The button that Return fires.
        const DEFAULT = 1 << 14;
        const MULTILINE = 1 << 15;
        /// A password field. Its value never enters a scene.
        const SECRET = 1 << 16;
        /// A window or document with unsaved work.
        const MODIFIED = 1 << 17;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Abilities: u16 {
        const PRESS = 1;
        /// A press flips its `CHECKED` state.
        const TOGGLE = 1 << 1;
        const FOCUS = 1 << 2;
        const SET_TEXT = 1 << 3;
        const SET_NUMBER = 1 << 4;
        const SELECT = 1 << 5;
        const EXPAND = 1 << 6;
        const SHOW_MENU = 1 << 7;
    }
}

impl States {
    pub fn names(self) -> Vec<String> {
        self.iter_names().map(|(name, _)| name.to_ascii_lowercase()).collect()
    }
}
