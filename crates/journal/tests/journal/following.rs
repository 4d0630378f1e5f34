//! A follower gets each step once, when it ends.

use std::{fs, thread};

use tactum_desktop::Cancel;
use tactum_journal::{Follower, Journal, Limits};

use crate::support::{Scratch, ending, gist, intent};

fn next(follower: &mut Follower) -> Vec<String> {
    gist(&follower.next().unwrap().unwrap())
}

#[test]
fn step_begun_earlier_comes_when_it_ends() {
    let journal = Scratch::with_notes(Limits::default(), 2);
    let slow = journal.begin(&intent("a"), false).unwrap();
    let mut follower = journal.follow(&Cancel::default()).unwrap();
    journal.begin(&intent("b"), false).unwrap();
    journal.note("clerk", "meanwhile").unwrap();
    assert_eq!(next(&mut follower), ["meanwhile"]);
    journal.finish(slow, &ending("done")).unwrap();
    assert_eq!(next(&mut follower), ["done"]);
}

#[test]
fn folder_that_comes_late_and_is_removed_again() {
    let scratch = Scratch::new();
    let state = scratch.state.path().join("not/yet");
    let journal = Journal::new(&state);
    let mut follower = journal.follow(&Cancel::default()).unwrap();
    for _ in 0..3 {
        for text in ["one", "two", "three"] {
            journal.note("clerk", text).unwrap();
            assert_eq!(next(&mut follower), [text]);
        }
        fs::remove_dir_all(&state).unwrap();
    }
}

#[test]
fn nothing_is_lost_or_repeated_across_rotations() {
    let journal = Scratch::with_notes(Limits { file_bytes: 2000, files: 100 }, 0);
    let follower = journal.follow(&Cancel::default()).unwrap();
    let texts: Vec<_> = (0..200).map(|number| number.to_string()).collect();
    thread::scope(|scope| {
        scope.spawn(|| texts.iter().for_each(|text| journal.note("clerk", text).unwrap()));
        let seen: Vec<_> = follower.flat_map(Result::unwrap).take(texts.len()).collect();
        assert_eq!(gist(&seen), texts);
    });
}

#[test]
fn cancelling_ends_the_wait() {
    let (journal, cancel) = (Scratch::new(), Cancel::default());
    let follower = journal.follow(&cancel).unwrap();
    let waiter = thread::spawn(|| follower.count());
    cancel.cancel();
    assert_eq!(waiter.join().unwrap(), 0);
}
