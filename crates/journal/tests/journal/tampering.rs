//! `verify` finds each kind of change, and names the record.

use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use tactum_journal::{Fault, Limits};

use crate::support::{SMALL, Scratch, seeded};

fn five() -> Scratch {
    Scratch::with_notes(Limits::default(), 5)
}

fn first_break(journal: &Scratch) -> (u64, Fault) {
    let broken = journal.verify().unwrap().broken.expect("a break");
    (broken.seq, broken.fault)
}

fn break_after(edit: impl FnOnce(&mut Vec<String>)) -> (u64, Fault) {
    let journal = five();
    journal.edit_lines(edit);
    first_break(&journal)
}

#[test]
fn edit_is_named_by_record_file_and_line() {
    let journal = five();
    journal.edit_lines(|lines| lines[2] = lines[2].replace("clerk", "other"));
    let said = journal.verify().unwrap().to_string();
    assert!(said.contains("Record 3 does not match") && said.contains("000000000001.jsonl, line 3"), "{said}");
}

#[test]
fn removal_reordering_and_insertion() {
    assert_eq!(break_after(|lines| drop(lines.remove(0))), (1, Fault::CutStart));
    assert_eq!(break_after(|lines| drop(lines.remove(2))), (3, Fault::Misplaced));
    assert_eq!(break_after(|lines| lines.swap(1, 2)), (2, Fault::Misplaced));
    assert_eq!(break_after(|lines| lines.insert(2, lines[1].clone())), (3, Fault::Misplaced));
    assert_eq!(break_after(|lines| lines.push("{}\n".into())), (6, Fault::Edited));
}

#[test]
fn well_formed_record_of_another_journal() {
    let other = fs::read_to_string(&five().files()[0]).unwrap();
    let first_line = other.split_inclusive('\n').next().unwrap().to_owned();
    assert_eq!(break_after(|lines| lines[0] = first_line), (1, Fault::Replaced));
    assert_eq!(break_after(|lines| *lines = vec![other]), (5, Fault::Replaced));
}

#[test]
fn cut_tail_stays_in_evidence_after_more_appends() {
    let journal = five();
    journal.edit_lines(|lines| lines.truncate(3));
    assert_eq!(first_break(&journal), (4, Fault::CutTail));
    journal.note("clerk", "6").unwrap();
    assert_eq!(first_break(&journal), (4, Fault::Misplaced));
}

#[test]
fn removed_head() {
    let journal = five();
    fs::remove_file(journal.path().join("head.json")).unwrap();
    assert_eq!(first_break(&journal), (6, Fault::NoHead));
}

#[test]
fn removed_file_is_told_from_a_rotated_one() {
    for (index, fault) in [Fault::CutStart, Fault::Misplaced, Fault::CutTail].into_iter().enumerate() {
        let journal = Scratch::with_notes(SMALL, 40);
        let file = &journal.files()[index];
        fs::remove_file(file).unwrap();
        assert_eq!(first_break(&journal), (file.file_stem().unwrap().to_str().unwrap().parse().unwrap(), fault));
    }
}

#[test]
fn edit_of_the_oldest_kept_record_after_rotation() {
    let journal = Scratch::with_notes(SMALL, 40);
    let oldest = journal.all().unwrap()[0].seq;
    journal.edit_lines(|lines| lines[0] = lines[0].replace("clerk", "other"));
    assert_eq!(first_break(&journal), (oldest, Fault::Edited));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_changed_byte_is_traced_to_its_record(place: Index, flip in 1..=255u8) {
        let journal = five();
        let mut bytes = fs::read(&journal.files()[0]).unwrap();
        let at = place.index(bytes.len());
        let record = 1 + bytes[..at].iter().filter(|byte| **byte == b'\n').count() as u64;
        bytes[at] ^= flip;
        fs::write(&journal.files()[0], bytes).unwrap();
        prop_assert_eq!(first_break(&journal).0, record);
    }
}
