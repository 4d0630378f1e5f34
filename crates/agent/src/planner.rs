//! What a planner is shown, and what it may answer.

use std::fmt;

use tactum_desktop::Cancel;
use tactum_engine::request::Request;
use tactum_scene::text::{printable, quote, shorten};

use crate::{Goal, Seen, Window};

pub trait Planner {
    fn decide(&mut self, situation: &Situation, cancel: &Cancel) -> Result<Decision, PlannerError>;
}

pub struct Situation<'a> {
    pub goal: &'a Goal,
    /// The window last used, or why there is none to see.
    pub look: &'a Seen,
    pub windows: &'a [Window],
    /// Every action so far, whichever planner chose it.
    pub history: &'a [Turn],
    /// What the loop has noticed, such as that it is going in circles.
    pub note: Option<&'a str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// Taken in order, until one does not go through.
    pub actions: Vec<Action>,
    /// From 0 to 1. A planner that cannot tell says 1.
    pub confidence: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Call(Box<Request>),
    Ask(String),
    /// With the answer, or what was done.
    Finish(String),
    GiveUp(String),
    /// The model's answer was no action, for this reason. It is told so, and tries again.
    Malformed(String),
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub action: Action,
    /// For a question, `text` holds the person's answer.
    pub result: Seen,
    /// Whether the next look differed from the one before.
    pub changed: bool,
}

/// The planner cannot be reached or understood. The message never holds a key.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PlannerError(pub String);

impl From<Request> for Action {
    fn from(request: Request) -> Self {
        Self::Call(Box::new(request))
    }
}

impl From<Action> for Decision {
    fn from(action: Action) -> Self {
        Self { actions: vec![action], confidence: 1.0 }
    }
}

/// One line for a person. It leaves out what is typed, which may be a password.
impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(request) => {
                let arguments = serde_json::to_value(request).unwrap_or_default();
                let named =
                    ["action", "app", "path", "url", "keys", "target", "window"].map(|name| arguments[name].as_str());
                let mut named = named.into_iter().flatten().take(2);
                write!(out, "{}", request.tool_name())?;
                named.try_for_each(|name| write!(out, " {}", printable(&shorten(name, 100))))
            }
            Self::Ask(question) => write!(out, "ask {}", quote(&shorten(question, 200))),
            Self::Finish(_) => write!(out, "finish"),
            Self::GiveUp(_) => write!(out, "give up"),
            Self::Malformed(_) => write!(out, "an answer that is no action"),
        }
    }
}
