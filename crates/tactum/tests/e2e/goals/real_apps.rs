//! Goals and projections on Thunar and Mousepad.

use serde_json::json;

use super::server::Server;
use super::{NOTES, models, pursuit, reach_the_goal, workspace};
use crate::harness::{Finished, World};

#[test]
fn each_planner_sorts_files_in_thunar_and_edits_in_mousepad() {
    let world = World::private();
    for planner in ["systemone", "anthropic", "openai", "hybrid"] {
        let report = reach_the_goal(&world, planner, "thunar,mousepad");
        println!("{planner}: Tactum's share of a step has a median of {} ms", report["own_ms_median"]);
    }
}

#[test]
fn every_projection_is_undone() {
    let world = World::private();
    let work = workspace(&world, "work");
    let undo = |times| (0..times).for_each(|_| drop(world.done(&["history", "undo"])));
    let title = || world.done(&["observe"])["window"]["title"].as_str().unwrap().to_owned();
    assert!(world.run(&["open", "thunar", "--path", "work"]).stdout.contains("\"q1.csv\""));

    world.approve(&world.cli(&["click", "syn:trash:q2.csv"]));
    world.done(&["click", "syn:trash:q2.csv"]);
    let record = world.home().join(".local/share/Trash/info/q2.csv.trashinfo");
    assert!(std::fs::read_to_string(&record).unwrap().contains(&format!("Path={}/q2.csv\n", work.display())));
    world.done(&["set", "syn:newfolder:create", "New"]);
    world.done(&["set", "syn:rename:q1.csv", "first.csv"]);
    world.done(&["set", "syn:move:first.csv", "New"]);
    world.done(&["click", "syn:openfile:New"]);
    assert!(title().starts_with("New") && work.join("New/first.csv").exists());
    undo(5);
    assert!(title().starts_with("work") && work.join("q1.csv").exists() && work.join("q2.csv").exists());
    assert!(!work.join("New").exists() && !record.exists());

    world.done(&["open", "mousepad", "--path", "work/notes.txt"]);
    world.done(&["click", "syn:newdoc"]);
    assert!(title().contains("Untitled"));
    undo(1);
    world.done(&["set", "textbox", "To do\nmore\n"]);
    world.done(&["set", "syn:saveas:do", "copy.txt"]);
    assert_eq!(std::fs::read_to_string(work.join("copy.txt")).unwrap(), "To do\nmore\n");
    world.done(&["set", "textbox", "To do\nmore\nand more\n"]);
    world.done(&["click", "syn:save"]);
    assert!(std::fs::read_to_string(work.join("copy.txt")).unwrap().contains("and more"));
    undo(1);
    assert_eq!(std::fs::read_to_string(work.join("copy.txt")).unwrap(), "To do\nmore\n");
    undo(3);
    assert!(!work.join("copy.txt").exists());
    assert_eq!(world.done(&["read", "textbox"])["text"], NOTES);
}

#[test]
fn a_goal_gives_the_clipboard_back_and_cannot_browse_out_of_a_save_dialog() {
    let world = World::private();
    world.write("theirs.txt", "the person's words");
    let theirs =
        world.done(&["open", "featherpad", "--path", "theirs.txt"])["window"]["id"].as_str().unwrap().to_owned();
    for keys in ["mod+a", "mod+c", "mod+end"] {
        world.cli(&["press", keys]);
    }
    let press = |keys: &str| ("press", json!({"keys": keys}));
    let steps = [
        ("click", json!({"target": "syn:openfile:notes.txt"})),
        press("mod+a"),
        press("mod+c"),
        ("menu", json!({"path": "File > Save As"})),
        ("click", json!({"target": "row \"Home\""})),
        press("escape"),
    ];
    let server = Server::start(models::openai(steps.map(|call| vec![call]).into()));
    let finished = Finished::of(&mut pursuit(
        &world,
        "work",
        &["--planner", "openai", "--url", &server.url, "--apps", "mousepad"],
    ));
    let report = finished.json();
    assert!(
        report["clipboard_restored"] == true && report["refused"][0].to_string().contains("cannot browse"),
        "{finished:?}"
    );
    world.done(&["press", "mod+v", "--window", &theirs]);
    world.done(&["wait", "textbox", "--value", &"the person's words".repeat(2)]);
}
