//! The record of every step: append-only, hash-chained JSON lines. `docs/journal.md` gives the format.

mod append;
mod backwards;
mod clip;
mod error;
mod folder;
mod follow;
mod head;
mod journal;
mod pictures;
mod read;
mod record;
pub mod report;
mod step;
mod verify;
mod wording;

pub use append::Limits;
pub use error::{Error, Result};
pub use follow::Follower;
pub use journal::{Journal, StepId};
pub use step::{Decision, Ending, Event, INTERRUPTED, Intent, Step, Target, Verdict};
pub use verify::{Break, Fault, Verification};
