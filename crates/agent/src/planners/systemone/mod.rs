//! Typed questions with enumerated options, as DeskMind's Brain and TypeSafe's Jev answer them. Nothing is generated:
//! the model gives a probability for each option, and every option is something that can be done.

mod answers;
mod candidates;
mod entry;
mod menu;
mod operation;
mod rules;
mod state;

use menu::Menu;
pub use rules::Rules;
use serde_json::json;
use tactum_desktop::Cancel;

use super::Server;
use super::http::{Endpoint, bearer};
use crate::{Action, Decision, Planner, PlannerError, Situation};

pub struct SystemOne {
    endpoint: Endpoint,
    model: String,
    rules: Rules,
    readings: state::Readings,
    /// DONE was the likeliest operation of the last step, and gave way to another.
    done_has_led: bool,
}

impl SystemOne {
    pub fn new(server: &Server, rules: Rules) -> Result<Self, PlannerError> {
        let endpoint = Endpoint::new(server, "/systemone", bearer)?;
        Ok(Self { endpoint, model: server.model.clone(), rules, readings: Default::default(), done_has_led: false })
    }
}

impl Planner for SystemOne {
    fn decide(&mut self, situation: &Situation, cancel: &Cancel) -> Result<Decision, PlannerError> {
        self.readings.note(situation.look);
        let menu = Menu::of(situation, &self.rules, &self.readings);
        let state = state::describe(situation, &menu, &self.readings);
        let questions = menu.questions(&situation.goal.words, &self.rules);
        let reply =
            self.endpoint.post(&json!({"model": self.model, "state": state, "questions": questions}), cancel)?;
        if !reply["answers"].is_object() {
            return Err(self.endpoint.fault("sent a reply that has no `answers`; is it a /v1/systemone server?"));
        }
        Ok(answers::decide(&menu, &reply, &mut self.done_has_led).unwrap_or_else(|why| Action::Malformed(why).into()))
    }
}
