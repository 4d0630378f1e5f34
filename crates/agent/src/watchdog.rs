//! Notices a pursuit that is getting nowhere.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use tactum_engine::reply::Outcome;

use crate::{Action, Ending, Seen};

/// How often the same action may be taken on the same screen.
const REPEATS_ALLOWED: usize = 3;
const MALFORMED_IN_A_ROW: usize = 3;
const REFUSALS_IN_A_ROW: usize = 8;

#[derive(Default)]
pub(crate) struct Watchdog {
    taken: HashMap<(u64, String), usize>,
    malformed: usize,
    refusals: usize,
    pub note: Option<&'static str>,
}

pub(crate) fn is_refusal(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Denied | Outcome::NeedsApproval | Outcome::NeedsForeground)
}

/// The same for two looks that show the same.
pub(crate) fn fingerprint(look: &Seen) -> u64 {
    let mut hasher = DefaultHasher::new();
    (look.window.as_ref().map(|window| (&window.id, &window.title)), &look.elements, &look.synthetic).hash(&mut hasher);
    hasher.finish()
}

impl Watchdog {
    pub fn check_repeat(&mut self, screen: u64, actions: &[Action]) -> Result<(), (Ending, String)> {
        let count = self.taken.entry((screen, format!("{actions:?}"))).or_default();
        *count += 1;
        self.note = (*count > 1)
            .then_some("You have done this before on the same screen, and it led back here. Do something else.");
        match actions.first() {
            Some(action) if *count > REPEATS_ALLOWED => {
                let ending = if self.refusals > 0 { Ending::HeldBack } else { Ending::Looping };
                Err((ending, format!("the planner kept choosing the same step on the same screen: {action}")))
            }
            _ => Ok(()),
        }
    }

    pub fn check_result(&mut self, action: &Action, result: &Seen) -> Result<(), (Ending, String)> {
        self.malformed = if matches!(action, Action::Malformed(_)) { self.malformed + 1 } else { 0 };
        if is_refusal(result.outcome) {
            self.refusals += 1;
        } else if result.effects().next().is_some() {
            self.refusals = 0;
        }
        if matches!(result.outcome, Outcome::Stale | Outcome::Removed) {
            self.note =
                Some("The screen changed before your step, so it was not taken. Choose again from what is there now.");
        }
        let said = result.message.as_deref().unwrap_or_default();
        match (self.malformed, self.refusals) {
            (MALFORMED_IN_A_ROW.., _) => {
                Err((Ending::PlannerFailed, format!("{MALFORMED_IN_A_ROW} answers in a row were no action: {said}")))
            }
            (_, REFUSALS_IN_A_ROW..) => {
                Err((Ending::HeldBack, format!("{REFUSALS_IN_A_ROW} steps in a row were refused: {said}")))
            }
            _ => Ok(()),
        }
    }

    /// Nothing has been changed since a step was refused.
    pub fn is_held_back(&self) -> bool {
        self.refusals > 0
    }
}
