//! What a person has been asked and has allowed, and which agent holds a window.

mod clock;
mod consent;
mod grants;
mod id;
mod lease_board;
mod leases;
mod ledger;
mod question;

pub use clock::Clock;
pub use consent::{Changes, Consent, Revoked, Tracked};
pub use grants::Grant;
pub use leases::{Held, Lease, Leases};
pub use question::{Answer, DecideError, Kind, Pending, Question, Resolution};

/// Stands in the title of every surface on which a person approves. Tactum neither reads nor drives a window that has it.
pub const TITLE_MARK: &str = "[Tactum approvals]";
