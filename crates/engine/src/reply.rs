//! What the engine answers. Serialized, a [`Reply`] is the JSON form; its `outline` is the form made for a model.

use serde::{Deserialize, Serialize};
use tactum_scene::{Rect, Role};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    #[default]
    Done,
    Unverified,
    NoEffect,
    NeedsApproval,
    Denied,
    NeedsForeground,
    Stale,
    Removed,
    NotFound,
    Ambiguous,
    Blocked,
    Unresponsive,
    Failed,
    Invalid,
}

impl Outcome {
    pub fn name(self) -> String {
        serde_json::to_value(self).ok().and_then(|name| name.as_str().map(Into::into)).unwrap_or_default()
    }

    /// The step was delivered, and nothing shows that it failed.
    pub fn went_through(self) -> bool {
        matches!(self, Self::Done | Self::Unverified)
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reply {
    pub outcome: Outcome,
    /// The cause and the next move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<ApprovalView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<Vec<ElementView>>,
    pub ms: f64,
    /// The whole reply as plain text. It holds no control characters but newlines and tabs.
    #[serde(skip)]
    pub outline: String,
    #[serde(skip)]
    pub images: Vec<EncodedImage>,
}

impl Reply {
    /// A reply that carries nothing but its outcome and why.
    pub fn refusal(outcome: Outcome, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { outcome, outline: format!("{}: {message}", outcome.name()), message: Some(message), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApprovalView {
    pub id: String,
    pub summary: String,
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodedImage {
    pub mime_type: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ElementView {
    pub id: String,
    pub role: Role,
    #[serde(rename = "box")]
    pub bounds: Option<Rect>,
}
