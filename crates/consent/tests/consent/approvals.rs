//! A yes covers one exact action, once, for a while.

use std::collections::{HashMap, HashSet};
use std::sync::Barrier;
use std::thread;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tactum_consent::{Answer, Consent, DecideError, Kind, Question};

use crate::support::{MINUTE, WINDOW, about, approved, consent, question, raise, settle};

fn changed() -> Question {
    Question { fingerprint: "Delete in Invoice 8".into(), ..question() }
}

#[test]
fn asking_again_gives_the_same_id_and_no_more_time() {
    let (consent, time) = consent();
    let id = raise(&consent, question());
    time.pass(MINUTE / 2);
    assert_eq!(consent.ask(question()), Answer::Pending { id, is_new: false });
    assert_eq!(consent.pending().iter().map(|pending| pending.remaining_ms).collect::<Vec<_>>(), [30_000]);
}

#[test]
fn yes_counts_once_under_a_race() {
    for _ in 0..50 {
        let (consent, start) = (Consent::new(), Barrier::new(6));
        settle(&consent, question(), true);
        let ask = || {
            start.wait();
            consent.ask(question())
        };
        let answers = thread::scope(|scope| [(); 6].map(|()| scope.spawn(ask)).map(|asker| asker.join().unwrap()));
        assert_eq!(answers.iter().filter(|answer| **answer == approved()).count(), 1);
    }
}

#[test]
fn yes_serves_no_other_client_subject_or_kind() {
    let (consent, _) = consent();
    settle(&consent, question(), true);
    raise(&consent, Question { client: "two".into(), ..question() });
    raise(&consent, Question { kind: Kind::Foreground, ..question() });
    raise(&consent, about("click btn_pay"));
    assert_eq!(consent.ask(question()), approved());
}

#[test]
fn yes_is_void_for_good_once_the_target_changes() {
    for other in [changed(), Question { window: Some(8), ..question() }] {
        let (consent, _) = consent();
        let id = settle(&consent, question(), true);
        raise(&consent, other);
        assert_ne!(raise(&consent, question()), id);
        assert_eq!(consent.decide(&id, true, "person"), Err(DecideError::Void(id)));
    }
}

#[test]
fn late_yes_gets_a_lifetime_of_its_own_and_no_more() {
    let (consent, time) = consent();
    let ids = ["a", "b"].map(|subject| raise(&consent, about(subject)));
    time.pass(MINUTE * 9 / 10);
    ids.iter().for_each(|id| drop(consent.decide(id, true, "person").unwrap()));
    time.pass(MINUTE * 9 / 10);
    assert_eq!(consent.ask(about("a")), approved());
    time.pass(MINUTE / 10);
    raise(&consent, about("b"));
}

#[test]
fn no_stands_for_its_lifetime_whatever_else_happens() {
    let (consent, time) = consent();
    settle(&consent, question(), false);
    raise(&consent, changed());
    consent.void_where(WINDOW, |_, _| false);
    consent.revoke();
    consent.forget("one");
    assert_eq!(consent.ask(question()), Answer::Denied);
    time.pass(MINUTE);
    raise(&consent, question());
}

#[test]
fn deciding_says_what_became_of_the_question() {
    let (consent, time) = consent();
    let late = raise(&consent, about("late"));
    time.pass(MINUTE);
    let (spent, denied) = (settle(&consent, question(), true), settle(&consent, about("no"), false));
    consent.ask(question());
    let error = |id: &str| consent.decide(id, true, "person").unwrap_err();
    assert_eq!(error(&late), DecideError::Expired(late.clone()));
    assert_eq!(error(&spent).to_string(), format!("approval {spent} was already approved"));
    assert_eq!(error(&denied).to_string(), format!("approval {denied} was already denied"));
    assert_eq!(error("nope"), DecideError::Unknown("nope".into()));
}

#[test]
fn id_typed_in_capitals_finds_its_picture_until_decided() {
    let (consent, _) = consent();
    let id = raise(&consent, question());
    let typed = format!(" {}\n", id.to_uppercase());
    consent.attach_picture(&id, vec![1, 2]);
    assert!(consent.pending()[0].has_picture);
    assert_eq!(consent.picture(&typed), Some(vec![1, 2]));
    consent.decide(&typed, true, "person").unwrap();
    assert_eq!(consent.picture(&id), None);
}

#[test]
fn voiding_touches_only_what_changed_on_that_window() {
    let (consent, _) = consent();
    let elsewhere = Question { window: Some(8), ..about("elsewhere") };
    for question in [about("kept"), about("changed"), elsewhere.clone()] {
        settle(&consent, question, true);
    }
    consent.void_where(WINDOW, |subject, fingerprint| subject == "kept" && fingerprint == question().fingerprint);
    assert_eq!([consent.ask(about("kept")), consent.ask(elsewhere)], [approved(), approved()]);
    raise(&consent, about("changed"));
}

#[test]
fn flooding_or_leaving_costs_a_client_only_its_own_questions() {
    let (consent, _) = consent();
    let other = raise(&consent, Question { client: "two".into(), ..question() });
    let ids: HashSet<_> = (0..500).map(|number| raise(&consent, about(&number.to_string()))).collect();
    assert!(ids.len() > 490 && ids.iter().all(|id| id.len() == 6));
    assert_eq!(consent.pending().len(), 1 + 8);
    consent.forget("one");
    assert_eq!(consent.pending().into_iter().map(|pending| pending.id).collect::<Vec<_>>(), [other]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_go_ahead_spends_a_live_yes_to_that_very_question(
        moves in prop::collection::vec((0..10u8, "[ab]", "[xy]", "[12]"), 0..80),
    ) {
        let (consent, time) = consent();
        let mut yeses = HashMap::new();
        for (choice, client, subject, fingerprint) in moves {
            match choice {
                0 => { time.pass(MINUTE); yeses.clear() }
                1 => { consent.revoke(); yeses.clear() }
                _ => {
                    let call = (client.clone(), subject.clone());
                    let is_covered = yeses.remove(&call).as_ref() == Some(&fingerprint);
                    let answer = consent.ask(Question { client, subject, fingerprint: fingerprint.clone(), ..question() });
                    prop_assert_eq!(answer == approved(), is_covered);
                    if let (Answer::Pending { id, .. }, 5..) = (answer, choice) {
                        consent.decide(&id, true, "person").unwrap();
                        yeses.insert(call, fingerprint);
                    }
                }
            }
        }
    }
}
