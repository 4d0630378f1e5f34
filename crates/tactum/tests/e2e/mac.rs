//! Everyday work on the simulated Mac over MCP, in both protocol generations, judged by the files that it leaves.

use serde_json::{Value, json};

use crate::harness::{Generation, Mcp, World};

fn client(world: &World, generation: Generation) -> Mcp {
    Mcp::start(world.command(&["mcp", "--json"]), generation, json!({}))
}

#[track_caller]
fn done(mcp: &mut Mcp, tool: &str, arguments: Value) -> Value {
    let reply = mcp.call(tool, arguments);
    assert_eq!(reply["outcome"], "done", "{tool} gave {reply:#}");
    reply
}

fn focused_app(mcp: &mut Mcp) -> Value {
    let windows = done(mcp, "list", json!({}));
    windows["windows"].as_array().unwrap().iter().find(|window| window["focused"] == true).unwrap()["app"].clone()
}

#[test]
fn a_sum_and_a_saved_document_leave_the_front_app_in_front() {
    for generation in [Generation::Handshake, Generation::Stateless] {
        let world = World::sim();
        let mcp = &mut client(&world, generation);
        let front = focused_app(mcp);

        done(mcp, "open", json!({"app": "Calculator"}));
        let click = |label: &str| json!({"tool": "click", "target": format!("button \"{label}\"")});
        let steps = ["1", "2", "Multiply", "3", "4", "Equals"].map(click);
        done(mcp, "run", json!({"steps": steps, "expect": "text \"408\""}));

        let file = world.write("letter.txt", "");
        done(mcp, "open", json!({"app": "TextEdit", "path": file}));
        done(mcp, "type", json!({"text": "café 你好 🎉"}));
        done(mcp, "press", json!({"keys": "mod+s"}));
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "café 你好 🎉");
        assert_eq!(focused_app(mcp), front);
    }
}

#[test]
fn a_sheet_blocks_its_window_and_its_return_key_is_held() {
    let world = World::sim();
    let mcp = &mut client(&world, Generation::Handshake);
    let delete = json!({"window": "Notes", "target": "button \"Delete\""});
    let held = mcp.call("click", delete.clone());
    assert_eq!(held["outcome"], "needs_approval", "{held:#}");
    world.approve(&held);
    done(mcp, "click", delete);

    assert_eq!(mcp.call("click", json!({"target": "New Note"}))["outcome"], "blocked");
    assert_eq!(mcp.call("press", json!({"keys": "return"}))["outcome"], "needs_approval");
    done(mcp, "click", json!({"target": "Cancel"}));
    done(mcp, "wait", json!({"target": "row \"Groceries\"", "timeout_ms": 0}));
}

#[test]
fn text_is_read_from_a_covered_window_in_points() {
    let world = World::sim();
    let mcp = &mut client(&world, Generation::Handshake);
    let button = done(mcp, "find", json!({"window": "Notes", "target": "button \"New Note\""}))["elements"][0].clone();
    let read = done(mcp, "read", json!({"as": "ocr", "region": button["box"]}));
    assert_eq!(read["text"], "New Note");
}
