//! A fast planner, with a strong one for the steps that it is unsure of.

use tactum_desktop::Cancel;

use crate::{Action, Decision, Planner, PlannerError, Situation};

pub struct Hybrid {
    pub fast: Box<dyn Planner>,
    pub strong: Box<dyn Planner>,
    /// The least confidence at which the fast planner's choice stands.
    pub threshold: f64,
}

impl Planner for Hybrid {
    fn decide(&mut self, situation: &Situation, cancel: &Cancel) -> Result<Decision, PlannerError> {
        let is_in_trouble = situation.note.is_some()
            || situation.history.last().is_some_and(|turn| !turn.result.outcome.went_through());
        let stands = |decision: &Decision| {
            let is_at_a_loss = |action: &Action| matches!(action, Action::GiveUp(_) | Action::Malformed(_));
            decision.confidence >= self.threshold && !decision.actions.iter().any(is_at_a_loss)
        };
        match (!is_in_trouble).then(|| self.fast.decide(situation, cancel)) {
            Some(Ok(decision)) if stands(&decision) => Ok(decision),
            Some(Err(fast)) => {
                let both = |strong| PlannerError(format!("{fast}; and then {strong}"));
                self.strong.decide(situation, cancel).map_err(both)
            }
            _ => self.strong.decide(situation, cancel),
        }
    }
}
