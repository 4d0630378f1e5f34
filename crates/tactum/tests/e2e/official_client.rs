//! Real apps, driven by the official Python MCP client.

use std::fs::{self, File};
use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Finished, TACTUM, World, eventually};

const TEXT: &str = "café 你好 🎉";
const MODES: [&str; 2] = ["legacy", "2026-07-28"];

/// The replies to `calls`, a list of `[tool, arguments]`, all of which must go through.
fn play(world: &World, mode: &str, calls: Value) -> Vec<Value> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let python = package.join("../../target/test-venv/bin/python");
    assert!(python.exists(), "the official client is not installed. Run: scripts/test --setup");
    let mut client = world.program(python);
    client.arg(package.join("tests/e2e/official_client.py")).args([TACTUM, mode]);
    let finished = Finished::of(client.stdin(File::open(world.write("calls.json", calls.to_string())).unwrap()));
    assert_eq!(finished.code, 0, "{}", finished.stderr);
    let replies: Vec<Value> = finished.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert!(replies.iter().all(|reply| reply["outcome"] == "done" || reply["outcome"] == "unverified"), "{replies:#?}");
    replies
}

#[test]
fn it_computes_in_calculator_in_one_run() {
    let click = |key| json!({"tool": "click", "target": format!("button \"{key}\"")});
    let steps = ["1", "2", "×", "3", "4", "="].map(click);
    for mode in MODES {
        let calls = json!([["open", {"app": "gnome-calculator"}], ["run", {"steps": steps}], ["read", {}]]);
        let replies = play(&World::private(), mode, calls);
        assert!(replies[2]["text"].as_str().unwrap().contains("408"), "{:#}", replies[2]);
    }
}

#[test]
fn it_writes_any_script_in_mousepad_and_featherpad() {
    for (editor, mode) in ["mousepad", "featherpad"].into_iter().zip(MODES) {
        let world = World::private();
        // Keeps the desktop for the check of the file, after the client has left.
        world.done(&["list"]);
        let file = world.write("note.txt", "");
        let calls = json!([
            ["open", {"app": editor, "path": file}],
            ["type", {"text": TEXT}],
            ["read", {}],
            ["menu", {"path": "File > Save"}],
        ]);
        let replies = play(&world, mode, calls);
        assert!(replies[2]["text"].as_str().unwrap().contains(TEXT), "{editor}: {:#}", replies[2]);
        eventually("the text is in the file", || (fs::read_to_string(&file).ok()?.trim_end() == TEXT).then_some(()));
    }
}
