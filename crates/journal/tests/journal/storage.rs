//! Permissions, size limits, and folders that go away.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::{Map, Value, json};
use tactum_journal::{Ending, Event, Intent, Limits, Target};

use crate::support::{SMALL, Scratch, ending, gist, intent};

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn files_are_for_the_owner_alone_even_after_a_chmod() {
    let journal = Scratch::with_notes(Limits::default(), 1);
    let file = &journal.files()[0];
    assert_eq!([journal.path(), file, &journal.path().join("head.json")].map(mode), [0o700, 0o600, 0o600]);
    fs::set_permissions(file, Permissions::from_mode(0o644)).unwrap();
    journal.note("clerk", "2").unwrap();
    assert_eq!(mode(file), 0o600);
}

#[test]
fn rotation_bounds_the_disk_and_keeps_the_chain() {
    let journal = Scratch::with_notes(SMALL, 0);
    for number in 1..=60 {
        journal.note("clerk", &number.to_string()).unwrap();
        journal.assert_intact();
        assert!(journal.files().len() <= SMALL.files);
    }
    assert!(journal.files().iter().all(|file| fs::metadata(file).unwrap().len() < SMALL.file_bytes + 300));
    assert_eq!(gist(&journal.last(2, None).unwrap()), ["59", "60"]);
}

#[test]
fn oversized_records_are_clipped_and_say_so() {
    // Control characters take the most room in JSON.
    let long = "\u{1}".repeat(300);
    let many = vec![long.clone(); 40];
    let wide: Map<_, _> = (0..40).map(|key| (format!("{key}{long}"), json!(many))).collect();
    let some = Some(long.clone());
    let worst = Intent {
        agent: long.clone(),
        desktop: long.clone(),
        tool: long.clone(),
        app: some.clone(),
        window: some.clone(),
        target: Some(Target { id: long.clone(), description: long.clone() }),
        selector: some.clone(),
        arguments: wide.into(),
        reason: some.clone(),
        risk: some.clone(),
        risk_reasons: many.clone(),
        approver: some.clone(),
    };
    let deep = (0..200).fold(Value::Null, |inner, _| json!([inner]));
    let cases = [
        (worst, Ending { outcome: long, message: some.clone(), route: some, changes: many, ms: 1 }),
        (Intent { arguments: deep, ..intent("a") }, ending("done")),
        (Intent { arguments: json!({ "text": "é".repeat(100_000) }), ..intent("a") }, ending("done")),
    ];
    for (intent, ending) in cases {
        let journal = Scratch::new();
        journal.record(&intent, &ending).unwrap();
        assert!(fs::metadata(&journal.files()[0]).unwrap().len() <= 64 * 1024);
        let step = journal.all().unwrap().remove(0);
        assert!(step.clipped && matches!(step.event, Event::Action { .. }));
        journal.assert_intact();
    }
}

#[test]
fn removed_folder_is_made_again_and_an_old_ending_claims_no_new_step() {
    let journal = Scratch::new();
    let old = journal.begin(&intent("a"), false).unwrap();
    fs::remove_dir_all(&journal.state).unwrap();
    journal.begin(&intent("b"), true).unwrap();
    journal.finish(old, &ending("done")).unwrap();
    assert_eq!(gist(&journal.all().unwrap()), ["interrupted"]);
    journal.assert_intact();
}

#[test]
fn unusable_folder_fails_the_append_until_it_is_mended() {
    let journal = Scratch::with_notes(Limits::default(), 1);
    let aside = journal.state.path().join("aside");
    fs::rename(journal.path(), &aside).unwrap();
    fs::write(journal.path(), "").unwrap();
    let error = journal.begin(&intent("a"), true).unwrap_err().to_string();
    assert!(error.contains(journal.path().to_str().unwrap()), "{error}");
    fs::remove_file(journal.path()).unwrap();
    fs::rename(aside, journal.path()).unwrap();
    journal.note("clerk", "2").unwrap();
    assert_eq!(gist(&journal.all().unwrap()), ["1", "2"]);
}
