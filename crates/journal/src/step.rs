//! What the journal is told, and what it gives back.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The outcome shown for a step that was begun and has no ending on record.
pub const INTERRUPTED: &str = "interrupted";

/// What an agent is about to do. The caller has removed any secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub agent: String,
    pub desktop: String,
    pub tool: String,
    pub app: Option<String>,
    pub window: Option<String>,
    pub target: Option<Target>,
    /// A selector that would find the target again.
    pub selector: Option<String>,
    pub arguments: serde_json::Value,
    pub reason: Option<String>,
    pub risk: Option<String>,
    pub risk_reasons: Vec<String>,
    pub approver: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub id: String,
    pub description: String,
}

/// What came of an [`Intent`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub outcome: String,
    pub message: Option<String>,
    pub route: Option<String>,
    pub changes: Vec<String>,
    pub ms: u64,
}

/// Something that the person decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub verdict: Verdict,
    pub by: String,
    /// The agent that asked, where one did.
    pub agent: Option<String>,
    pub summary: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approved,
    Denied,
    Granted,
    Revoked,
}

/// One entry as a reader sees it, an intent and its ending merged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The number of its first record.
    pub seq: u64,
    pub time: Timestamp,
    #[serde(flatten)]
    pub event: Event,
    /// Whether text was left out to keep a record within its limit. Such a step cannot be replayed faithfully.
    pub clipped: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Action {
        #[serde(flatten)]
        intent: Box<Intent>,
        #[serde(flatten)]
        ending: Ending,
    },
    Note {
        agent: String,
        text: String,
    },
    Decision(Decision),
}

impl Step {
    pub fn agent(&self) -> Option<&str> {
        match &self.event {
            Event::Action { intent, .. } => Some(&intent.agent),
            Event::Note { agent, .. } => Some(agent),
            Event::Decision(decision) => decision.agent.as_deref(),
        }
    }
}
