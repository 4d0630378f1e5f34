//! Leave given in advance: so many steps on one window, for so long.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::clock::millis_until;
use crate::question::{Kind, Question};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    pub window: u64,
    pub label: String,
    pub steps_left: u32,
    pub remaining_ms: u64,
    pub approver: String,
}

/// Each live grant with its deadline.
#[derive(Default)]
pub struct Grants(Vec<(Grant, Duration)>);

impl Grants {
    /// A window has one grant at most, so that the person's last word is the whole of what is allowed.
    pub fn replace(&mut self, grant: Grant, deadline: Duration) {
        self.0.retain(|(old, _)| old.window != grant.window);
        if grant.steps_left > 0 {
            self.0.push((grant, deadline));
        }
    }

    /// Spends one step on `question` if a grant covers it, and returns who gave that grant.
    pub fn spend(&mut self, question: &Question) -> Option<String> {
        let window = question.window.filter(|_| question.kind != Kind::PolicyChange)?;
        let (grant, _) = self.0.iter_mut().find(|(grant, _)| grant.window == window)?;
        grant.steps_left -= 1;
        let approver = grant.approver.clone();
        self.0.retain(|(grant, _)| grant.steps_left > 0);
        Some(approver)
    }

    pub fn list(&self, now: Duration) -> Vec<Grant> {
        self.0
            .iter()
            .map(|(grant, deadline)| Grant { remaining_ms: millis_until(*deadline, now), ..grant.clone() })
            .collect()
    }

    /// Ends those whose deadline is no later than `now`, and returns how many.
    pub fn expire(&mut self, now: Duration) -> usize {
        self.0.extract_if(.., |(_, deadline)| *deadline <= now).count()
    }

    pub fn next_deadline(&self) -> Option<Duration> {
        self.0.iter().map(|(_, deadline)| *deadline).min()
    }
}
