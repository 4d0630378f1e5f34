//! The ways in which a Mac misbehaves, to be switched on by a test.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    Accessibility,
    ScreenRecording,
    Automation,
}

/// Where a fault holds a name, it is the app's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Every message to it times out.
    Hung(&'static str),
    /// It carries out actions, but their replies time out.
    SlowActions(&'static str),
    /// It activates itself on launch and after every action.
    StealsFocus(&'static str),
    /// Its windows list themselves among their own children.
    CyclicTree(&'static str),
    /// It has no tree until asked for one, ignores clicks without a primer, and keys that are not authenticated.
    Electron(&'static str),
    DroppedNotifications,
    /// Sheets show this long after what brings them up.
    LateSheets(Duration),
    /// A private symbol such as `SLEventPostToPid` or `_AXUIElementGetWindow`.
    MissingSymbol(&'static str),
    Revoked(Permission),
    SecureInput,
    /// The person moves the pointer once this many events have been posted in the foreground.
    PersonInterrupts {
        after_events: usize,
    },
}
