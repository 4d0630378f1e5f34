//! What was written comes back as steps.

use proptest::prelude::*;
use serde_json::json;
use tactum_journal::{Decision, Event, Intent, Limits, Step, Verdict};

use crate::support::{Scratch, ending, gist, intent, seeded};

#[test]
fn unused_journal_is_empty_and_makes_no_files() {
    let journal = Scratch::new();
    assert_eq!(journal.all().unwrap(), []);
    journal.assert_intact();
    assert!(!journal.path().exists());
}

#[test]
fn overlapping_steps_each_get_their_own_ending() {
    let journal = Scratch::new();
    let [first, second, _never_ended] = ["a", "b", "c"].map(|agent| journal.begin(&intent(agent), true).unwrap());
    journal.finish(second, &ending("no_effect")).unwrap();
    journal.finish(first, &ending("done")).unwrap();
    let steps = journal.all().unwrap();
    assert_eq!(gist(&steps), ["done", "no_effect", "interrupted"]);
    assert_eq!(steps[0].event, Event::Action { intent: intent("a").into(), ending: ending("done") });
}

#[test]
fn one_agent_sees_its_own_steps_and_the_decisions_on_them() {
    let journal = Scratch::new();
    journal.note("a", "too old").unwrap();
    journal.record(&intent("a"), &ending("needs_approval")).unwrap();
    let agent = Some("a".into());
    journal
        .decision(&Decision { verdict: Verdict::Approved, by: "console".into(), agent, summary: "x".into() })
        .unwrap();
    journal.finish(journal.begin(&intent("a"), false).unwrap(), &ending("done")).unwrap();
    journal.record(&Intent { arguments: json!({ "agent": "a" }), ..intent("b") }, &ending("denied")).unwrap();
    assert_eq!(gist(&journal.last(3, Some("a")).unwrap()), ["needs_approval", "approved", "done"]);
    assert_eq!(journal.last(0, None).unwrap(), []);
}

#[test]
fn export_is_flat_and_reads_back() {
    let journal = Scratch::with_notes(Limits::default(), 1);
    journal.record(&intent("a"), &ending("denied")).unwrap();
    let steps = journal.all().unwrap();
    let exported = serde_json::to_value(&steps).unwrap();
    assert_eq!((&exported[1]["tool"], &exported[1]["outcome"]), (&json!("click"), &json!("denied")));
    assert_eq!(serde_json::from_value::<Vec<Step>>(exported).unwrap(), steps);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn last_steps_match_a_plain_list(
        notes in prop::collection::vec(("[a\"é]", any::<String>(), 0..20_000usize), 1..16),
        count in 0..20usize,
    ) {
        let journal = Scratch::with_notes(Limits { file_bytes: 100_000, files: 16 }, 0);
        let notes: Vec<_> = notes.into_iter().map(|(agent, text, pad)| (agent, text + &"x".repeat(pad))).collect();
        notes.iter().for_each(|(agent, text)| journal.note(agent, text).unwrap());
        for agent in [None, Some("\""), Some("é")] {
            let own = notes.iter().filter(|(by, _)| agent.is_none_or(|agent| agent == by));
            let texts: Vec<_> = own.map(|(_, text)| text.clone()).collect();
            prop_assert_eq!(&gist(&journal.last(count, agent).unwrap()), &texts[texts.len().saturating_sub(count)..]);
        }
    }
}
