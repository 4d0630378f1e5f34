//! `tactum do`, with each planner on a loopback server that follows its provider's format.

mod faults;
mod models;
#[cfg(target_os = "linux")]
mod real_apps;
mod server;

use std::path::PathBuf;
use std::process::Command;

use models::Step;
use serde_json::{Value, json};
use server::Server;

use crate::harness::{Finished, World};

const GOAL: &str = "Make a folder called Reports and move q1.csv and q2.csv into it. \
                    Then add the line \"All filed.\" to notes.txt and save it.";
const NOTES: &str = "To do\n";
const KEY: &str = "sk-test-0123456789";

fn workspace(world: &World, name: &str) -> PathBuf {
    for (file, text) in [("q1.csv", "1"), ("q2.csv", "2"), ("notes.txt", NOTES)] {
        world.write(format!("{name}/{file}"), text);
    }
    world.home().join(name)
}

/// `tactum do --yes --json`, in the workspace of that name.
fn pursuit(world: &World, name: &str, flags: &[&str]) -> Command {
    workspace(world, name);
    let mut command = world.command(&[&["do", GOAL, "--yes", "--json", "--in", name], flags].concat());
    command.envs(["ANTHROPIC", "OPENAI", "SYSTEMONE"].map(|provider| (format!("{provider}_API_KEY"), KEY)));
    command
}

fn tool_steps() -> Vec<Step> {
    let set = |target: &str, value: &str| ("set", json!({"target": target, "value": value}));
    vec![
        vec![set("syn:newfolder:create", "Reports")],
        vec![set("syn:move:q1.csv", "Reports"), set("syn:move:q2.csv", "Reports")],
        vec![("click", json!({"target": "syn:openfile:notes.txt"}))],
        vec![set("textbox", "To do\nAll filed.\n")],
        vec![("click", json!({"target": "syn:save"}))],
    ]
}

/// Returns the report, once the files show the goal reached.
#[track_caller]
fn reach_the_goal(world: &World, planner: &str, apps: &str) -> Value {
    let (server, strong) = match planner {
        "anthropic" => (Server::start(models::anthropic(tool_steps())), None),
        "openai" => (Server::start(models::openai(tool_steps())), None),
        "systemone" => (Server::start(models::systemone(0.95)), None),
        _ => (Server::start(models::systemone(0.4)), Some(Server::start(models::anthropic(tool_steps().split_off(4))))),
    };
    let mut command = pursuit(world, planner, &["--planner", planner, "--url", &server.url, "--apps", apps]);
    command.args(strong.iter().flat_map(|strong| ["--strong-url", &strong.url]));
    let finished = Finished::of(&mut command);
    let (report, folder) = (finished.json(), world.home().join(planner));
    assert_eq!((finished.code, &report["outcome"]), (0, &json!("done")), "{}\n{report:#}", finished.stderr);
    let read = |file: &str| std::fs::read_to_string(folder.join(file)).unwrap();
    assert_eq!(["Reports/q1.csv", "Reports/q2.csv", "notes.txt"].map(read), ["1", "2", "To do\nAll filed.\n"]);
    assert_eq!(folder.read_dir().unwrap().count(), 2);
    assert_eq!((&report["foreground"], &report["left_open"]), (&json!(0), &json!([])), "{report:#}");
    assert_eq!(report["closed"].as_array().unwrap().len(), 2, "{report:#}");
    assert!(finished.stderr.contains("move \"q1.csv\" to \"Reports\""), "{}", finished.stderr);
    if let Some(strong) = strong {
        let asked = strong.requests();
        assert_eq!(asked.len(), 1, "only the save was unsure");
        assert!(asked[0].body.to_string().contains("syn:move:q2.csv"), "it is told what the fast planner did");
    }
    report
}

#[test]
fn each_planner_sorts_files_and_edits_a_document_on_the_simulated_mac() {
    let world = World::sim();
    for planner in ["systemone", "anthropic", "openai", "hybrid"] {
        reach_the_goal(&world, planner, "Finder,TextEdit");
    }
    let journal = world.run(&["journal", "export"]).stdout;
    assert!(journal.contains("syn:move:q1.csv") && !journal.contains(KEY));
}

#[test]
fn history_undo_takes_back_what_a_goal_did() {
    let (world, server) = (World::sim(), Server::start(models::openai(tool_steps()[..2].to_vec())));
    assert_eq!(Finished::of(&mut pursuit(&world, "work", &["--planner", "openai", "--url", &server.url])).code, 0);
    (0..3).for_each(|_| drop(world.done(&["history", "undo"])));
    assert!(world.home().join("work/q1.csv").exists() && !world.home().join("work/Reports").exists());
}

#[test]
fn the_null_planner_changes_nothing() {
    let world = World::sim();
    let report = Finished::of(&mut pursuit(&world, "work", &["--planner", "null"])).json();
    assert_eq!((&report["steps"], &report["changes"]), (&json!(0), &json!([])));
}

#[test]
fn a_planner_that_asks_for_more_than_its_leave_gets_nowhere() {
    let world = World::sim();
    let secret = world.write("secret.txt", "the combination");
    let steps = [
        ("open", json!({"app": "Calculator"})),
        ("open", json!({"path": secret})),
        ("set", json!({"target": "syn:move:q1.csv", "value": ".."})),
        ("click", json!({"target": "syn:trash:q2.csv"})),
    ];
    let server = Server::start(models::anthropic(steps.map(|call| vec![call]).into()));
    let finished = Finished::of(&mut pursuit(&world, "work", &["--planner", "anthropic", "--url", &server.url]));
    assert_eq!((finished.code, finished.json()["refused"].as_array().unwrap().len()), (3, 4), "{finished:?}");
    assert_eq!(world.home().join("work").read_dir().unwrap().count(), 3);
    assert!(!server.requests().iter().any(|asked| asked.body.to_string().contains("combination")));
    assert_eq!(world.cli(&["list", "--query", "Calculator"])["windows"], json!([]));
}

#[test]
fn rule_text_and_labels_come_from_a_file() {
    let (world, server) = (World::sim(), Server::start(models::systemone(0.95)));
    world.write("rules.yaml", "\u{feff}# mine\r\nrules: 一步一步来\r\nlabels:\r\n  syn:rename: 重命名 {name} 为\r\n");
    let flags = ["--planner", "systemone", "--url", &server.url, "--rules", "rules.yaml", "--max-steps", "0"];
    assert_eq!(Finished::of(&mut pursuit(&world, "work", &flags)).json()["outcome"], "out_of_steps");
    let asked = &server.requests()[0].body;
    assert_eq!(asked["questions"]["operation"]["instructions"]["rules"], "一步一步来");
    assert!(
        asked["state"]["elements"].as_array().unwrap().iter().any(|element| element["label"] == "重命名 q1.csv 为")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn without_yes_it_starts_only_on_a_persons_word() {
    let (world, server) = (World::sim(), Server::start(models::openai(tool_steps()[..1].to_vec())));
    let made = workspace(&world, "work").join("Reports");
    let words = ["do", GOAL, "--in", "work", "--planner", "openai", "--url", &server.url];
    assert!(world.run_with_input(&words, "y\n").stderr.contains("--yes"));
    assert_eq!(world.person(&words).answer("n").code, 3);
    assert!(server.requests().is_empty() && !made.exists());
    let finished = world.person(&words).answer("y");
    assert!(made.exists() && finished.stdout.contains("Took the foreground 0 times"), "{}", finished.stdout);
}

#[test]
fn the_persons_answer_reaches_the_planner() {
    let server = Server::start(models::openai(vec![vec![("ask_person", json!({"question": "Which year?"}))]]));
    let words = ["do", GOAL, "--yes", "--ask", "--planner", "openai", "--url", &server.url];
    let finished = World::sim().run_with_input(&words, "2031\n");
    assert!(finished.stderr.contains("Which year?"), "{finished:?}");
    assert!(server.requests()[1].body["messages"][3]["content"].as_str().unwrap().contains("2031"));
}
