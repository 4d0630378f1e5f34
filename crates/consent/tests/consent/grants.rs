//! Leave given in advance, and taking it all back.

use std::time::Duration;

use tactum_consent::{Answer, Kind, Question, Revoked};
use tactum_desktop::Cancel;

use crate::support::{MINUTE, WINDOW, about, approved, consent, question, raise, settle};

#[test]
fn grant_covers_its_steps_and_clears_the_waiting_question() {
    let (consent, _) = consent();
    raise(&consent, question());
    consent.grant(WINDOW, "Invoices", 2, MINUTE, "person");
    assert_eq!(consent.ask(question()), approved());
    assert_eq!((consent.pending().len(), consent.grants()[0].steps_left), (0, 1));
    assert_eq!(consent.ask(Question { kind: Kind::Foreground, ..question() }), approved());
    raise(&consent, question());
    assert_eq!(consent.grants(), []);
}

#[test]
fn grant_covers_no_policy_change_other_window_or_denied_step() {
    let (consent, _) = consent();
    settle(&consent, question(), false);
    consent.grant(WINDOW, "Invoices", 5, Duration::MAX, "person");
    assert_eq!(consent.ask(question()), Answer::Denied);
    raise(&consent, Question { kind: Kind::PolicyChange, ..about("a") });
    raise(&consent, Question { window: Some(8), ..about("b") });
    raise(&consent, Question { window: None, ..about("c") });
    assert_eq!(consent.grants()[0].steps_left, 5);
}

#[test]
fn grant_expires_and_a_new_one_replaces_it() {
    let (consent, time) = consent();
    consent.grant(WINDOW, "Invoices", 5, MINUTE, "person");
    time.pass(MINUTE);
    raise(&consent, about("a"));
    consent.grant(WINDOW, "Invoices", 5, MINUTE, "person");
    consent.grant(WINDOW, "Invoices", 0, MINUTE, "person");
    raise(&consent, about("b"));
}

#[test]
fn revoke_ends_grants_approvals_and_running_work() {
    let (consent, _) = consent();
    settle(&consent, question(), true);
    raise(&consent, about("waiting"));
    consent.grant(WINDOW, "Invoices", 5, MINUTE, "person");
    let (running, finished) = (Cancel::default(), Cancel::default());
    let _guard = consent.track(&running);
    drop(consent.track(&finished));
    assert_eq!(consent.revoke(), Revoked { grants: 1, approvals: 2, running: 1 });
    assert!(running.is_cancelled() && !finished.is_cancelled());
    raise(&consent, question());
}
