//! Posting keyboard and mouse events, and watching the person's own.

use std::time::Duration;

use tactum_desktop::{Button, Cancel};
use tactum_scene::{Modifiers, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MousePhase {
    Move,
    Down,
    Drag,
    Up,
}

/// `modifiers` always replace the event's flags, so that keys which the person holds do not leak in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RawEvent {
    /// `code` is a physical position. `text` replaces whatever the layout would make of it.
    Key {
        code: u16,
        down: bool,
        modifiers: Modifiers,
        text: Option<char>,
    },
    Mouse {
        phase: MousePhase,
        button: Button,
        at: Point,
        clicks: u8,
        modifiers: Modifiers,
    },
    /// In lines; positive scrolls towards the top and the left.
    Wheel {
        at: Point,
        up: i32,
        left: i32,
        modifiers: Modifiers,
    },
}

/// The window server's window that an event is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    pub pid: u32,
    pub number: u32,
    pub origin: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// `SLEventPostToPid`. Chromium takes only `authenticated` keys, and those bypass menu shortcuts. `gesture` is the
    /// same for the events of one click or drag.
    SkyLight { surface: Surface, authenticated: bool, gesture: u32 },
    /// `CGEventPostToPid`.
    Process(Surface),
    /// As from the person's own devices.
    Hid,
}

/// What `SLPSPostEventRecordTo` takes.
pub type EventRecord = [u8; 0xF8];

/// What one physical key gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutKey {
    pub code: u16,
    pub plain: Option<char>,
    pub shifted: Option<char>,
    /// Some layouts turn Latin, or QWERTY, while Command is held.
    pub with_command: Option<char>,
    pub shifted_with_command: Option<char>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub keys: Vec<LayoutKey>,
    /// An input method is active, which would compose typed keys into something else.
    pub composing: bool,
}

/// Kinds of input from the person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Any,
    Typing,
    /// Clicks and modifier keys: what a person switches apps with.
    Switching,
}

pub trait Events {
    /// The private symbols that the SkyLight route needs and this system lacks.
    fn missing_skylight_symbols(&self) -> Vec<&'static str>;

    /// False if the event could not be made. True says nothing of its arrival.
    fn post(&self, event: RawEvent, destination: Destination) -> bool;

    /// To the process that owns the window. False if it was refused.
    fn post_record(&self, window: u32, record: &EventRecord) -> bool;

    fn layout(&self) -> Layout;

    fn pointer(&self) -> Point;

    fn warp_pointer(&self, to: Point);

    fn time_since(&self, activity: Activity) -> Duration;

    /// Some process has turned on secure input, which hides keys from [`Events::watch_person`].
    fn is_input_secure(&self) -> bool;

    /// Cancels `touched` at the first event that is not ours, until the guard is dropped. `None` if the system refuses.
    fn watch_person(&self, touched: Cancel) -> Option<Box<dyn Send>>;
}
