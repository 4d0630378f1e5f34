//! The look that comes before each decision.

use tactum_engine::reply::Outcome;
use tactum_engine::request::{List, Observe, Read, Request};

use super::{End, Pursuit};
use crate::{Ending, Seen, Window};

/// A reply shortens a longer value.
const LONGEST_VALUE: usize = 1_000;

pub(super) fn observation(window: Option<&str>) -> Request {
    Request::Observe(Observe { window: window.map(Into::into), ..Observe::default() })
}

impl Pursuit<'_> {
    /// The window last used, or when that has gone or is out of bounds, the frontmost that can be seen.
    pub(super) fn look(&self) -> Result<(Vec<Window>, Seen), End> {
        let call = |request: &Request| self.hands.call(request, &self.goal.leave, self.stop);
        let listed = call(&Request::List(List::default()));
        if listed.outcome != Outcome::Done {
            return Err((Ending::Failed, listed.message.unwrap_or_default()));
        }
        let mut look = call(&observation(None));
        if matches!(look.outcome, Outcome::Denied | Outcome::Removed) {
            let mut others = listed.windows.iter().map(|window| call(&observation(Some(&window.id))));
            look = others.find(|other| other.outcome == Outcome::Done).unwrap_or(look);
        }
        // An edit is made of the whole text, so a planner must never take a part for it.
        for field in look.elements.iter_mut().filter(|field| field.takes("type")) {
            if field.value.as_ref().is_some_and(|value| value.chars().count() > LONGEST_VALUE) {
                let read = call(&Request::Read(Read { target: Some(field.id.clone()), ..Read::default() }));
                field.is_cut = read.partial || read.text.is_none();
                field.value = read.text.or(field.value.take());
            }
        }
        Ok((listed.windows, look))
    }
}
