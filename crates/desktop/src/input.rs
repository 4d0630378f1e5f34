//! Raw keys and pointer events.

use tactum_scene::{Chord, Modifiers, Point};

use crate::{Cancel, Result, WindowId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

/// Points count from the window's top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// Any Unicode, on any layout. A newline is the Return key and a tab the Tab key.
    Text(String),
    Keys {
        chord: Chord,
        repeat: u32,
    },
    Click {
        at: Point,
        button: Button,
        count: u8,
        modifiers: Modifiers,
    },
    Hover {
        at: Point,
    },
    /// In wheel steps; positive scrolls towards the right and the bottom. With the primary modifier it zooms.
    Scroll {
        at: Point,
        right: i32,
        down: i32,
        modifiers: Modifiers,
    },
    /// `to` may lie outside the window.
    Drag {
        from: Point,
        to: Point,
    },
}

impl Input {
    pub fn is_keyboard(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Keys { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transport {
    /// X11 events sent to the window.
    SentEvents,
    /// XTEST on a second X seat.
    SecondSeat,
    /// macOS events posted to the process through SkyLight.
    SkyLight,
    /// `CGEventPostToPid`.
    ProcessEvents,
    /// The person's own keyboard and pointer. The back end waits until they are idle, stops the moment that they
    /// touch anything or the window loses the focus, and puts focus, order and pointer back.
    Foreground,
}

pub trait Inputs {
    /// The ways worth trying for this input and this window's toolkit, least intrusive first. An error says why there
    /// is none.
    fn transports(&self, window: WindowId, input: &Input) -> Result<Vec<Transport>>;

    /// Never lets an event reach another window: if the target goes, it stops with `Error::Interrupted`. By the time it
    /// returns, the person has their focus, window order and pointer as before.
    fn send(&self, window: WindowId, transport: Transport, input: &Input, cancel: &Cancel) -> Result<()>;

    /// Runs `work`, during which a window that opens or activates itself is not left holding the person's focus.
    /// `pid` is the app being worked on, or `None` for a launch. Windows that open shortly after are covered too.
    fn keeping_focus(&self, pid: Option<u32>, work: &mut dyn FnMut());
}
