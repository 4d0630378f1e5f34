//! A clock that stands still until told, and a sample question.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tactum_consent::{Answer, Clock, Consent, Kind, Question};

pub const WINDOW: u64 = 7;
pub const MINUTE: Duration = Duration::from_secs(60);

#[derive(Clone, Default)]
pub struct Time(Arc<Mutex<Duration>>);

impl Time {
    pub fn pass(&self, span: Duration) {
        *self.0.lock() += span;
    }

    pub fn clock(&self) -> Clock {
        let time = self.clone();
        Clock::new(move || *time.0.lock())
    }
}

pub fn consent() -> (Consent, Time) {
    let time = Time::default();
    (Consent::with_clock(time.clock()), time)
}

pub fn question() -> Question {
    Question {
        client: "one".into(),
        agent: "clerk".into(),
        kind: Kind::Action,
        window: Some(WINDOW),
        subject: "click btn_delete".into(),
        fingerprint: "Delete in Invoice 7".into(),
        summary: "click button \"Delete\"".into(),
        details: Vec::new(),
        reasons: vec!["destroys data".into()],
        lifetime: MINUTE,
    }
}

pub fn about(subject: &str) -> Question {
    Question { subject: subject.into(), ..question() }
}

/// Asks, expecting a new question, and returns its id.
#[track_caller]
pub fn raise(consent: &Consent, question: Question) -> String {
    match consent.ask(question) {
        Answer::Pending { id, is_new: true } => id,
        other => panic!("expected a new question, got {other:?}"),
    }
}

#[track_caller]
pub fn settle(consent: &Consent, question: Question, yes: bool) -> String {
    consent.decide(&raise(consent, question), yes, "person").unwrap().id
}

pub fn approved() -> Answer {
    Answer::Approved { approver: "person".into() }
}
