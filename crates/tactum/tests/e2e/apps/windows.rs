//! The `window` tool, checked against the X server.

use serde_json::json;

use super::rig::{Agent, Fixture};
use crate::harness::{Finished, World, eventually};

#[test]
fn windows_move_resize_minimize_tile_and_close_only_with_their_work_saved() {
    let world = World::private();
    let agent = Agent::new(&world);
    Fixture::traps(&world, &agent);
    agent.deliver("open", json!({"app": "mousepad"}));
    agent.see_in("Mousepad", "textbox");
    let x_says = |title: &str| {
        let script = r#"xdotool search --name "$0" | xargs -r -n 1 xwininfo -id"#;
        Finished::of(&mut world.on_desktop(&["sh", "-c", script, title])).stdout
    };
    let box_of = |title: &str| {
        let told = x_says(title);
        let number = |name: &str| {
            told.lines().find_map(|line| line.trim().strip_prefix(name)?.trim().parse::<i32>().ok()).unwrap()
        };
        ["Absolute upper-left X:", "Absolute upper-left Y:", "Width:", "Height:"].map(number)
    };
    let editor = " - Mousepad";

    agent.done("window", json!({"action": "move", "x": 200, "y": 150}));
    agent.done("window", json!({"action": "resize", "width": 700, "height": 400}));
    assert_eq!(box_of(editor), [200, 150, 700, 400]);
    agent.done("window", json!({"action": "minimize"}));
    eventually("the window is unmapped", || x_says(editor).contains("IsUnMapped").then_some(()));
    agent.done("window", json!({"action": "restore"}));
    eventually("the window is back", || x_says(editor).contains("IsViewable").then_some(()));
    agent.done("window", json!({"action": "arrange", "layout": "columns", "windows": ["Traps", "Mousepad"]}));
    assert_eq!([box_of("^Traps$")[0], box_of(editor)[0]], [0, 800]);
    agent.done("window", json!({"action": "raise", "window": "Traps"}));
    assert_eq!(agent.done("list", json!({}))["windows"][0]["title"], "Traps");

    agent.done("type", json!({"window": "Mousepad", "text": "unsaved"}));
    agent.see("*Untitled");
    for action in ["close", "quit"] {
        agent.held("window", json!({"action": action, "window": "Mousepad"}));
    }
    agent.done("window", json!({"action": "close", "window": "Traps"}));
    assert!(x_says("^Traps$").is_empty() && x_says(editor).contains("IsViewable"));
}
