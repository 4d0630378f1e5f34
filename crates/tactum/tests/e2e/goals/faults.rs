//! Servers that are busy, slow or wrong, and a person who has had enough.

use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::server::Server;
use super::{KEY, models, pursuit, tool_steps};
use crate::harness::{Finished, World, eventually, signal};

const PLANNERS: [&str; 3] = ["systemone", "anthropic", "openai"];

fn against(world: &World, planner: &str, server: &Server) -> Finished {
    Finished::of(&mut pursuit(world, "work", &["--planner", planner, "--url", &server.url, "--timeout", "30"]))
}

#[track_caller]
fn assert_fails_with(finished: &Finished, cause: &str) {
    let report = finished.json();
    assert_eq!((finished.code, &report["outcome"]), (1, &json!("planner_failed")), "{finished:?}");
    assert!(report["message"].as_str().unwrap().contains(cause), "{report:#}");
    assert!(!format!("{finished:?}").contains(KEY));
}

#[test]
fn a_busy_server_is_tried_again() {
    let (mut statuses, mut model) = ([429, 500, 529].into_iter(), models::openai(tool_steps()[..1].to_vec()));
    let server =
        Server::start(move |asked| statuses.next().map_or_else(|| model(asked), |status| Some((status, "{}".into()))));
    let world = World::sim();
    assert_eq!(against(&world, "openai", &server).code, 0);
    assert!(world.home().join("work/Reports").is_dir());
    assert_eq!(server.requests()[0].headers["authorization"], format!("Bearer {KEY}"));
}

#[test]
fn a_bad_reply_is_named_and_the_key_never_is() {
    let world = World::sim();
    let rejection = json!({"error": {"message": format!("bad key {KEY}")}}).to_string();
    for planner in PLANNERS {
        for (status, body, cause, attempts) in [
            (401, &*rejection, "bad key [key]", 1),
            (503, "overloaded", "tried 5 times", 5),
            (200, "<html>", "no JSON", 1),
            (200, "{\"ok\": true}", "has no `", 1),
        ] {
            let body = body.to_owned();
            let server = Server::start(move |_| Some((status, body.clone())));
            assert_fails_with(&against(&world, planner, &server), cause);
            assert_eq!(server.requests().len(), attempts);
        }
    }
}

#[test]
fn answers_that_are_no_action_are_put_back_to_the_model_and_then_end_the_run() {
    let world = World::sim();
    let invented = json!({"answers": {"operation": {"probabilities": {"FORMAT_DISK": 1}}}}).to_string();
    let server = Server::start(move |_| Some((200, invented.clone())));
    assert_fails_with(&against(&world, "systemone", &server), "not offered");
    let server = Server::start(models::openai(vec![vec![("clik", json!({}))]; 3]));
    assert_fails_with(&against(&world, "openai", &server), "no tool \"clik\"");
    assert!(server.requests()[1].body.to_string().contains("Did you mean click"));
}

#[test]
fn an_unsure_done_gives_way_to_a_likely_step() {
    let mut model = models::systemone(0.95);
    let server = Server::start(move |asked| {
        let mut reply: Value = serde_json::from_str(&model(asked)?.1).unwrap();
        reply["answers"]["operation"]["probabilities"] = json!({"DONE": 0.45, "TYPE_TEXT": 0.35, "KEY": 0.2});
        Some((200, reply.to_string()))
    });
    let finished = against(&World::sim(), "systemone", &server);
    assert!(finished.stderr.contains("1. set syn:newfolder:name"), "{finished:?}");
    assert_eq!(finished.json()["steps"], 1, "DONE stands when it leads twice");
}

#[test]
fn a_silent_server_times_out() {
    let server = Server::start(|_| None);
    let flags = ["--planner", "anthropic", "--url", &server.url, "--timeout", "1"];
    assert_fails_with(&Finished::of(&mut pursuit(&World::sim(), "work", &flags)), "timed out");
}

#[test]
fn ctrl_c_stops_it_at_once_and_it_still_tidies_up() {
    let (world, server) = (World::sim(), Server::start(|_| None));
    let mut command = pursuit(&world, "work", &["--planner", "systemone", "--url", &server.url, "--timeout", "600"]);
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    eventually("the planner is asked", || server.requests().pop());
    signal(child.id(), Signal::INT);
    let finished = Finished::from(child.wait_with_output().unwrap());
    assert_eq!((finished.code, &finished.json()["closed"]), (130, &json!(["work"])), "{finished:?}");
    assert_eq!(world.cli(&["list", "--query", "work"])["windows"], json!([]));
}
