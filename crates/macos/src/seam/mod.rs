//! The raw calls that the back end makes, with the system's own error codes and no judgement.
//!
//! All boxes and points are global, in points from the main display's top left.

mod ax;
mod capture;
mod events;
mod scripts;
mod server;
mod workspace;

use std::sync::Arc;

pub use ax::{Ax, AxError, AxResult, Element, Value};
pub use capture::{Bitmap, Capture, Observation, UnitBox};
pub use events::{Activity, Destination, EventRecord, Events, Layout, LayoutKey, MousePhase, RawEvent, Surface};
pub use scripts::{FINDER, SEPARATOR, Script, ScriptError, Scripts, TEXT_EDIT};
pub use server::{ServerWindow, WindowServer};
use tactum_desktop::Cancel;
pub use workspace::{Opened, Pasteboard, PasteboardItem, RunningApp, Workspace};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// From the `AXObserver` of that process. An element that no call has returned comes as [`Element::UNKNOWN`].
    Ax { pid: u32, element: Element, name: String },
    /// Another app came to the front.
    Activated,
    /// An app started, quit, hid or showed, or the Space changed.
    Workspace,
}

/// Returns at once, and calls nothing of the seam's.
pub type NoticeSink = Arc<dyn Fn(Notice) + Send + Sync>;

pub trait Prompt {
    /// Touch ID or the login password. An error means that the person could not be asked.
    fn authenticate(&self, reason: &str, cancel: &Cancel) -> Result<bool, String>;
}

pub trait Mac: WindowServer + Workspace + Pasteboard + Events + Capture + Scripts + Prompt + Send + Sync {
    fn ax(&self) -> &dyn Ax;

    /// Called once.
    fn listen(&self, sink: NoticeSink);

    /// Returns once the sink has every notice that has reached this process.
    fn drain_notices(&self);

    /// The name of the process that permissions are charged to.
    fn responsible_app(&self) -> String;

    fn is_attended(&self) -> bool;
}
