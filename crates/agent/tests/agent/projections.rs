//! Each synthetic control does its job on real files, and can be undone.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use tactum_engine::reply::Outcome;

use crate::bench::{Bench, click, set, undo};

#[test]
fn they_are_offered_apart_from_the_windows_own_elements() {
    let look = Bench::in_finder().done(json!({"tool": "observe"}));
    assert!(look.elements.iter().all(|element| !element.id.starts_with("syn:")));
    let mover = look.synthetic.iter().find(|control| control.id == "syn:move:a.txt").unwrap();
    assert_eq!((mover.label.as_str(), &mover.options[..]), ("Move a.txt to folder", &["Old".to_owned()][..]));
}

#[test]
fn they_can_be_switched_off_for_a_client_or_for_all() {
    let mut for_one = Bench::in_finder();
    for_one.leave.no_projections = true;
    let for_all = Bench::in_finder();
    for_all.configure("apps.yaml", "projections: false\n");
    for bench in [for_one, for_all] {
        let look = bench.done(json!({"tool": "observe"}));
        assert!(look.synthetic.is_empty() && !look.outline.contains("syn:"), "{}", look.outline);
        bench.expect(Outcome::NotFound, set("syn:move:a.txt", "Old"));
    }
}

#[test]
fn a_run_makes_a_folder_and_fills_it_and_undo_unwinds_it() {
    let bench = Bench::in_finder();
    let before = bench.files();
    let steps = [
        set("syn:newfolder:name", "Ana's \"new\""),
        click("syn:newfolder:create"),
        set("syn:rename:a.txt", "it's 发票.txt"),
        set("syn:move:it's 发票.txt", "Ana's \"new\""),
    ];
    assert_eq!(bench.done(json!({"tool": "run", "steps": steps})).effects().count(), 3);
    assert_eq!(bench.read("Ana's \"new\"/it's 发票.txt"), "alpha\n");
    (0..3).for_each(|_| drop(bench.done(undo())));
    assert_eq!(bench.files(), before);
    bench.expect(Outcome::NotFound, undo());
    assert_eq!(bench.engine.journal().all().unwrap().len(), 9);
}

#[test]
fn nothing_is_ever_replaced() {
    let bench = Bench::in_editor();
    std::fs::write(bench.work.join("Old/a.txt"), "older").unwrap();
    let before = bench.files();
    for call in [
        set("syn:saveas:do", "b.txt"),
        set("syn:rename:a.txt", "b.txt"),
        set("syn:move:a.txt", "Old"),
        set("syn:newfolder:create", "Old"),
    ] {
        bench.expect(Outcome::Blocked, call);
    }
    assert_eq!(bench.files(), before);
}

#[test]
fn deleting_needs_a_yes_goes_to_the_trash_and_comes_back() {
    let bench = Bench::in_finder();
    let held = bench.expect(Outcome::NeedsApproval, click("syn:trash:a.txt"));
    assert!(bench.work.join("a.txt").exists());
    bench.engine.consent().decide(&held.approval.unwrap().id, true, "a test").unwrap();
    bench.done(click("syn:trash:a.txt"));
    assert!(bench.sim.trash_folder().join("a.txt").exists() && !bench.work.join("a.txt").exists());
    bench.done(undo());
    assert_eq!(bench.read("a.txt"), "alpha\n");
}

#[test]
fn the_persons_rules_hold_for_synthetic_controls() {
    let bench = Bench::in_finder();
    bench.configure("config.toml", "[[rules]]\nlabel = \"Rename\"\nlevel = \"high\"\n");
    bench.expect(Outcome::NeedsApproval, set("syn:rename:a.txt", "c.txt"));
    bench.configure("config.toml", "read_only = true\n");
    bench.expect(Outcome::Denied, set("syn:move:a.txt", "Old"));
    assert_eq!(bench.read("a.txt"), "alpha\n");
}

#[test]
fn opening_a_folder_or_a_file_is_undone() {
    let bench = Bench::in_finder();
    bench.done(click("syn:openfile:Old"));
    assert!(bench.sim.finder_folders().contains(&bench.work.join("Old")));
    bench.done(undo());
    assert!(bench.sim.finder_folders().contains(&bench.work));
    bench.done(click("syn:openfile:a.txt"));
    assert_eq!(bench.sim.documents()[0].text, "alpha\n");
    bench.done(undo());
    assert_eq!(bench.sim.documents(), []);
}

#[test]
fn edits_and_saves_are_undone_in_turn() {
    let bench = Bench::in_editor();
    let long = "a line of the agent's own\n".repeat(200);
    for text in ["alpha\nmore\n", &format!("alpha\nmore\n{long}")] {
        bench.done(set("textbox", text));
        bench.done(click("syn:save"));
        assert_eq!(bench.read("a.txt"), text);
    }
    (0..4).for_each(|_| drop(bench.done(undo())));
    assert_eq!((bench.read("a.txt").as_str(), bench.sim.documents()[0].text.as_str()), ("alpha\n", "alpha\n"));
}

#[test]
fn a_new_document_saved_and_closed_is_undone() {
    let bench = Bench::in_editor();
    let before = bench.files();
    bench.done(click("syn:newdoc"));
    bench.done(click("syn:undo"));
    assert_eq!(bench.sim.documents().len(), 1);
    bench.done(click("syn:newdoc"));
    bench.done(json!({"tool": "type", "text": "fresh"}));
    bench.expect(Outcome::Blocked, click("syn:close"));
    for call in
        [set("syn:saveas:name", "c.txt"), set("syn:saveas:folder", "Old"), click("syn:saveas:do"), click("syn:close")]
    {
        bench.done(call);
    }
    assert_eq!((bench.read("Old/c.txt").as_str(), bench.sim.documents().len()), ("fresh", 1));
    bench.done(undo());
    assert_eq!(bench.sim.documents().len(), 2);
    bench.done(undo());
    assert_eq!(bench.files(), before);
    assert!(bench.sim.trash_folder().join("c.txt").exists());
}

#[test]
fn undo_says_when_it_cannot_and_destroys_nothing_newer() {
    let bench = Bench::in_editor();
    bench.done(set("textbox", "alpha\nmore\n"));
    bench.done(click("syn:save"));
    bench.done(set("syn:newfolder:create", "New"));
    bench.done(set("syn:rename:b.txt", "c.txt"));
    bench.done(json!({"tool": "menu", "path": "File > New Finder Window"}));
    for file in ["a.txt", "b.txt", "New/theirs.txt"] {
        std::fs::write(bench.work.join(file), "the person's").unwrap();
    }
    let before = bench.files();
    for why in ["only the app knows", "something else is now at", "no longer empty", "has changed since"] {
        let refusal = bench.expect(Outcome::Failed, undo());
        assert!(refusal.outline.contains(why), "{}", refusal.outline);
    }
    assert_eq!(bench.files(), before);
}

#[test]
fn an_id_does_not_follow_its_window_into_another_folder() {
    let bench = Bench::in_finder();
    std::fs::write(bench.work.join("Old/a.txt"), "older").unwrap();
    let window = bench
        .sim
        .window_order()
        .into_iter()
        .find(|id| bench.engine.desktop().scripting().unwrap().folder_of(*id) == Ok(bench.work.clone()));
    bench.engine.desktop().scripting().unwrap().open_folder(window.unwrap(), &bench.work.join("Old")).unwrap();
    bench.expect(Outcome::Stale, set("syn:rename:a.txt", "c.txt"));
    assert_eq!(bench.read("Old/a.txt"), "older");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_file_operations_stay_inside_and_undo_to_the_start(
        steps in prop::collection::vec((0..3, r"a\.txt|b\.txt|Old|New|link", r"(Old|New|link|\.\.|c\.txt)(/(\.\.|private|Old)){0,2}"), 1..12),
    ) {
        let bench = Bench::in_finder();
        let before = bench.files();
        for (kind, item, value) in steps {
            let target = [format!("syn:move:{item}"), format!("syn:rename:{item}"), "syn:newfolder:create".into()];
            bench.call(set(&target[kind as usize], &value));
        }
        let outside = |files: std::collections::BTreeMap<std::path::PathBuf, String>| {
            files.into_iter().filter(|(path, _)| !path.starts_with(&bench.work)).collect::<Vec<_>>()
        };
        prop_assert_eq!(outside(bench.files()), outside(before.clone()));
        while bench.call(undo()).outcome == Outcome::Done {}
        prop_assert_eq!(bench.files(), before);
    }
}
