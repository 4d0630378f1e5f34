//! What a back end offers the engine: primitives only. A back end never sees a tool name, a selector or a risk level.
//!
//! Every method may be called from any thread, at the same time as any other. Each call into an app has its own
//! deadline ([`APP_DEADLINE`] without an answer), so that a frozen app holds up nothing else.

mod apps;
mod cancel;
pub mod conformance;
mod elements;
mod error;
mod health;
mod input;
pub mod recording;
mod screen;
mod scripting;
mod windows;

use std::time::Duration;

pub use apps::{App, Apps, InstalledApp, Launch, LaunchPlan, Launched};
pub use cancel::Cancel;
pub use elements::{Act, Elements, Event, EventSink, Habits, Reach, TEXT_LIMIT, TREE_LIMIT};
pub use error::{Error, Result};
pub use health::{Check, Health};
pub use input::{Button, Input, Inputs, Transport};
pub use screen::{CaptureArea, Image, Screen, TextLine, Word};
pub use scripting::{Document, Scripting};
use tactum_scene::Modifiers;
pub use windows::{Display, Window, WindowId, WindowOp, Windows};

/// How long an app may stay silent before it counts as unresponsive.
pub const APP_DEADLINE: Duration = Duration::from_millis(1_500);

/// The clipboard's items, each in all of its formats.
pub type Clipboard = Vec<Vec<(String, Vec<u8>)>>;

pub trait Desktop: Windows + Apps + Elements + Inputs + Screen + Send + Sync {
    /// What `mod` stands for in a chord.
    fn primary_modifier(&self) -> Modifiers;

    /// Whether a person may be at this desktop. If not, taking the foreground needs no leave.
    fn is_attended(&self) -> bool;

    /// What works here, why not the rest, and the fix.
    fn checks(&self) -> Vec<Check>;

    fn clipboard(&self) -> Result<Clipboard> {
        Err(Error::Unsupported("this desktop's clipboard cannot be read".into()))
    }

    fn set_clipboard(&self, _content: &Clipboard) -> Result<()> {
        Err(Error::Unsupported("this desktop's clipboard cannot be written".into()))
    }

    /// Asks the person, in a prompt of the system's that only they can answer, and waits for their yes or no.
    fn ask_person(&self, _question: &str, _cancel: &Cancel) -> Result<bool> {
        Err(Error::Unsupported("this desktop has no native approval prompt".into()))
    }

    /// The `script` route, where the platform has one.
    fn scripting(&self) -> Option<&dyn Scripting> {
        None
    }

    /// The window's whole tree in the form of [`recording`], with values redacted, to serve as a test fixture.
    fn record(&self, window: WindowId) -> Result<String> {
        Ok(recording::of_nodes(self.read(window, None, Reach::Whole)?))
    }
}
