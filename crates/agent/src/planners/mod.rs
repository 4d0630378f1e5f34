//! The planners that come with Tactum.

mod chat;
mod http;
mod hybrid;
mod systemone;

pub use chat::{Anthropic, Chat, OpenAi};
pub use http::Server;
pub use hybrid::Hybrid;
pub use systemone::{Rules, SystemOne};
use tactum_desktop::Cancel;

use crate::{Action, Decision, Planner, PlannerError, Situation};

/// Does nothing and says that it is done: the baseline that any task must fail.
pub struct Null;

impl Planner for Null {
    fn decide(&mut self, _: &Situation, _: &Cancel) -> Result<Decision, PlannerError> {
        Ok(Action::Finish("the null planner does nothing".into()).into())
    }
}
