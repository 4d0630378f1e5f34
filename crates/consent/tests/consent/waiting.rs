//! Waiters wake on a decision, a change, expiry or cancellation.

use std::thread;
use std::time::Duration;

use tactum_consent::{Consent, Question, Resolution};
use tactum_desktop::Cancel;

use crate::support::{approved, consent, question, raise};

fn wait_while(consent: &Consent, meanwhile: impl FnOnce(&str, &Cancel)) -> Option<Resolution> {
    let (id, cancel) = (raise(consent, question()), Cancel::default());
    thread::scope(|scope| {
        let waiter = scope.spawn(|| consent.wait_decided(&id, &cancel));
        meanwhile(&id, &cancel);
        waiter.join().unwrap()
    })
}

#[test]
fn waiter_learns_of_a_yes_without_spending_it() {
    let (consent, _) = consent();
    let resolution = wait_while(&consent, |id, _| drop(consent.decide(id, true, "person")));
    assert_eq!(resolution, Some(Resolution::Approved));
    assert_eq!(consent.ask(question()), approved());
}

#[test]
fn waiter_wakes_on_revocation_and_on_cancellation() {
    let (consent, _) = consent();
    assert_eq!(wait_while(&consent, |_, _| _ = consent.revoke()), Some(Resolution::Void));
    assert_eq!(wait_while(&consent, |_, cancel| cancel.cancel()), None);
}

#[test]
fn waiter_wakes_on_expiry_by_the_system_clock() {
    let consent = Consent::new();
    let id = raise(&consent, Question { lifetime: Duration::from_millis(20), ..question() });
    assert_eq!(consent.wait_decided(&id, &Cancel::default()), Some(Resolution::Expired));
}

#[test]
fn changes_are_told_once_and_looking_is_no_change() {
    let ((consent, _), cancel) = (consent(), Cancel::default());
    let mut changes = consent.changes(&cancel);
    let id = raise(&consent, question());
    assert_eq!(changes.next(), Some(()));
    consent.attach_picture(&id, Vec::new());
    assert_eq!(changes.next(), Some(()));
    let watcher = thread::spawn(|| changes.count());
    (0..100).for_each(|_| drop((consent.pending(), consent.ask(question()))));
    cancel.cancel();
    assert_eq!(watcher.join().unwrap(), 0);
}
