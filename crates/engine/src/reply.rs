//! What the engine answers. Serialized, a [`Reply`] is the JSON form; its `outline` is the form made for a model.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use tactum_risk::Level;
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
        serialized_name(self)
    }

    /// The step was delivered, and nothing shows that it failed.
    pub fn went_through(self) -> bool {
        matches!(self, Self::Done | Self::Unverified)
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reply {
    /// Windows that opened since this client's last reply.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub new_windows: Vec<WindowView>,
    pub outcome: Outcome,
    /// The cause and the next move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<ApprovalView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Route>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<WindowView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epoch: Option<u64>,
    /// The id of the element that was acted on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<ChangeView>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<Reply>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<Vec<ElementView>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<ElementView>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub windows: Option<Vec<WindowView>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    /// What only one tool has to say, such as `apps` or `rows`.
    #[serde(flatten)]
    pub details: serde_json::Map<String, serde_json::Value>,
    pub ms: f64,
    /// The whole reply as plain text. It holds no control characters but newlines and tabs.
    #[serde(skip)]
    pub outline: String,
    #[serde(skip)]
    pub images: Vec<EncodedImage>,
}

impl Reply {
    pub(crate) fn add_line(&mut self, line: impl AsRef<str>) {
        if !self.outline.is_empty() {
            self.outline.push('\n');
        }
        self.outline.push_str(line.as_ref());
    }

    pub(crate) fn add_detail(&mut self, name: &str, value: impl Serialize) {
        self.details.insert(name.into(), serde_json::to_value(value).unwrap_or_default());
    }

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

/// From least to most intrusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Route {
    Accessibility,
    /// A scripted app, or the file system.
    Script,
    /// The window system or the launcher.
    System,
    Background,
    Foreground,
}

impl Route {
    pub fn name(self) -> String {
        serialized_name(self)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ElementView {
    pub id: String,
    pub role: Role,
    pub label: String,
    pub value: Option<String>,
    pub states: Vec<String>,
    pub actions: Vec<String>,
    pub risk: Level,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    #[serde(rename = "box")]
    pub bounds: Option<Rect>,
    pub parent: Option<String>,
    pub source: &'static str,
    pub confidence: f64,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortcut: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct WindowView {
    pub id: String,
    pub app: String,
    pub pid: u32,
    pub title: String,
    #[serde(rename = "box")]
    pub bounds: Rect,
    pub focused: bool,
    /// The share of it that other windows hide, from 0 to 1.
    pub covered: f64,
    pub minimized: bool,
    /// On another Space or workspace.
    pub elsewhere: bool,
    pub modal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum ChangeView {
    Added(ElementView),
    Removed {
        id: Option<String>,
        role: Role,
        label: String,
    },
    Changed {
        #[serde(flatten)]
        element: ElementView,
        was: Former,
    },
    WindowOpened(WindowView),
    WindowClosed {
        id: String,
        title: String,
    },
    WindowChanged(WindowView),
}

#[derive(Clone, Debug, Serialize)]
pub struct Former {
    pub label: String,
    pub value: Option<String>,
    pub states: Vec<String>,
}

pub(crate) fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_micros() as f64 / 1000.0
}

pub(crate) fn serialized_name(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(Into::into)).unwrap_or_default()
}
