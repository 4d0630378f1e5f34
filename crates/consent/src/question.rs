//! What is put to the person, and what can come of it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Action,
    Foreground,
    PolicyChange,
}

#[derive(Clone, Debug)]
pub struct Question {
    pub client: String,
    pub agent: String,
    /// Questions of different kinds about one subject are answered apart.
    pub kind: Kind,
    pub window: Option<u64>,
    /// Names the call: tool, arguments and target. Never shown.
    pub subject: String,
    /// The target's meaning and context. Never shown.
    pub fingerprint: String,
    pub summary: String,
    pub details: Vec<String>,
    pub reasons: Vec<String>,
    /// How long the question waits, and then how long the answer stands.
    pub lifetime: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Go ahead, this once.
    Approved {
        approver: String,
    },
    Pending {
        id: String,
        is_new: bool,
    },
    Denied,
}

/// A question as the person sees it. Its texts come from screens and agents, and are not yet safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pending {
    pub id: String,
    pub agent: String,
    pub kind: Kind,
    pub window: Option<u64>,
    pub summary: String,
    pub details: Vec<String>,
    pub reasons: Vec<String>,
    pub has_picture: bool,
    pub remaining_ms: u64,
}

/// How a question stopped waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Resolution {
    Approved,
    Denied,
    Expired,
    Void,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum DecideError {
    #[error("no approval has the id {0:?}. Run `tactum approve` to see those that are waiting")]
    Unknown(String),
    #[error("approval {0} has expired. The agent must ask again")]
    Expired(String),
    #[error("approval {id} was already {}", if *approved { "approved" } else { "denied" })]
    AlreadyDecided { id: String, approved: bool },
    #[error("approval {0} is void: its target changed, or it was withdrawn. The agent must ask again")]
    Void(String),
}
