//! An engine's reply, as the loop and its planners read it.

use serde::Deserialize;
use tactum_daemon::protocol::{Picture, Rendered};
use tactum_engine::reply::{ApprovalView, Outcome};
use tactum_scene::Role;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Seen {
    pub outcome: Outcome,
    pub message: Option<String>,
    /// The whole reply in the form made for a model.
    pub outline: String,
    pub approval: Option<ApprovalView>,
    pub window: Option<Window>,
    pub epoch: Option<u64>,
    pub elements: Vec<Element>,
    pub synthetic: Vec<Element>,
    pub windows: Vec<Window>,
    /// The extra chords that `apps.yaml` gives the app.
    pub chords: Vec<String>,
    pub text: Option<String>,
    pub partial: bool,
    pub(crate) document: Document,
    route: Option<String>,
    effect: Option<String>,
    changes: Vec<Change>,
    steps: Vec<Seen>,
    #[serde(skip)]
    pub images: Vec<Picture>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Window {
    pub id: String,
    pub app: String,
    pub title: String,
    pub modal: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct Element {
    pub id: String,
    pub role: Role,
    pub label: String,
    pub value: Option<String>,
    pub states: Vec<String>,
    pub actions: Vec<String>,
    /// What a synthetic dropdown lists.
    pub options: Vec<String>,
    /// `value` is only the start of a text that is too long to read at once.
    #[serde(skip)]
    pub is_cut: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Document {
    pub modified: bool,
}

#[derive(Clone, Debug, Deserialize)]
struct Change {
    change: String,
    id: Option<String>,
}

impl Element {
    pub fn is(&self, state: &str) -> bool {
        self.states.iter().any(|own| own == state)
    }

    pub fn takes(&self, action: &str) -> bool {
        self.actions.iter().any(|own| own == action)
    }
}

impl From<Rendered> for Seen {
    fn from(reply: Rendered) -> Self {
        match serde_json::from_str::<Self>(&reply.text) {
            Ok(seen) if seen.outline.is_empty() => Self::said(seen.outcome, seen.message.unwrap_or_default()),
            Ok(seen) => Self { images: reply.images, ..seen },
            Err(error) => Self::said(Outcome::Failed, format!("the daemon's reply cannot be read: {error}")),
        }
    }
}

impl Seen {
    /// A result that came from no engine.
    pub fn said(outcome: Outcome, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { outcome, outline: format!("{}: {message}", outcome.name()), message: Some(message), ..Self::default() }
    }

    pub fn first_line(&self) -> &str {
        self.outline.lines().next().unwrap_or_default()
    }

    /// The steps of a `run`, or else the reply itself.
    fn parts(&self) -> Vec<&Self> {
        if self.steps.is_empty() { vec![self] } else { self.steps.iter().flat_map(Self::parts).collect() }
    }

    /// What was changed, in words.
    pub fn effects(&self) -> impl Iterator<Item = &str> {
        self.parts().into_iter().filter_map(|part| part.effect.as_deref())
    }

    pub(crate) fn foreground_count(&self) -> usize {
        self.parts().iter().filter(|part| part.route.as_deref() == Some("foreground")).count()
    }

    pub(crate) fn opened_windows(&self) -> impl Iterator<Item = &str> {
        let changes = [self].into_iter().chain(&self.steps).flat_map(|part| &part.changes);
        changes.filter(|change| change.change == "window_opened").filter_map(|change| change.id.as_deref())
    }
}
