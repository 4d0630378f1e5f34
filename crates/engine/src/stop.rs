//! Why a call ended short of what was asked.

use tactum_desktop::Error;
use tactum_scene::{ChordError, SelectorError, text};

use crate::reply::{ApprovalView, Outcome, Reply};
use crate::watch::View;

pub(crate) type Result<T> = std::result::Result<T, Stop>;

pub(crate) struct Stop {
    pub outcome: Outcome,
    /// Screen text within it is already quoted.
    pub message: String,
    pub extra: Option<Box<Extra>>,
    /// The cause may go away by itself in a moment.
    pub may_pass: bool,
}

pub(crate) enum Extra {
    Candidates(View, Vec<usize>),
    Approval(ApprovalView),
}

impl Stop {
    pub fn new(outcome: Outcome, message: impl Into<String>) -> Self {
        Self { outcome, message: message.into(), extra: None, may_pass: false }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Outcome::Invalid, message)
    }

    pub fn with_candidates(self, view: &View, candidates: Vec<usize>) -> Self {
        Self { extra: Some(Box::new(Extra::Candidates(view.clone(), candidates))), ..self }
    }

    /// Without its candidates, which only a call can present.
    pub fn into_reply(self) -> Reply {
        let mut reply = Reply::refusal(self.outcome, self.message);
        if let Some(Extra::Approval(approval)) = self.extra.map(|extra| *extra) {
            reply.approval = Some(approval);
        }
        reply
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        let cause = text::printable(&error.to_string());
        match error {
            Error::Gone => {
                Self::new(Outcome::Removed, format!("{cause}. Use `list` and `observe` to see what is there now"))
            }
            Error::Unresponsive => {
                Self::new(Outcome::Unresponsive, format!("{cause}; it is busy or frozen. Try again later"))
            }
            Error::OutcomeUnknown => Self::new(Outcome::Unverified, format!("{cause}. Look before you repeat it")),
            Error::Unsupported(_) | Error::Interrupted { .. } | Error::Unavailable { .. } | Error::Failed(_) => {
                Self::new(Outcome::Failed, cause)
            }
        }
    }
}

impl From<SelectorError> for Stop {
    fn from(error: SelectorError) -> Self {
        Self::invalid(error.to_string())
    }
}

impl From<ChordError> for Stop {
    fn from(error: ChordError) -> Self {
        Self::invalid(error.to_string())
    }
}
