//! `tactum mcp`, in both generations of the protocol.

use serde_json::json;

use crate::harness::{Generation, Mcp, World};

const GENERATIONS: [Generation; 2] = [Generation::Handshake, Generation::Stateless];

#[test]
fn the_tool_list_is_small_and_comes_with_instructions() {
    let world = World::sim();
    for generation in GENERATIONS {
        let mut mcp = Mcp::start(world.command(&["mcp"]), generation, json!({}));
        assert!(mcp.greeting["instructions"].as_str().unwrap().contains("needs_approval"));
        mcp.begin("tools/list", json!({}));
        let response = mcp.receive();
        assert_eq!(response["result"]["tools"].as_array().unwrap().len(), tactum_tools::TOOLS.len());
        assert_eq!(response["result"]["tools"][0]["annotations"]["readOnlyHint"], true);
        assert!(response.to_string().len() <= 14_000, "{} bytes", response.to_string().len());
    }
}

#[test]
fn replies_are_text_and_wrong_arguments_are_ordinary_errors() {
    let world = World::sim();
    for generation in GENERATIONS {
        let mut mcp = Mcp::start(world.command(&["mcp"]), generation, json!({}));
        let listed = mcp.call_raw("list", json!({"what": "apps", "query": null}));
        assert!(listed["isError"] == false && listed.get("structuredContent").is_none(), "{listed}");
        for (tool, arguments) in [("lst", json!({})), ("list", json!({"what": "app"}))] {
            let refused = mcp.call_raw(tool, arguments);
            let text = refused["content"][0]["text"].as_str().unwrap();
            assert!(
                refused["isError"] == true && text.starts_with("invalid: ") && text.contains("Did you mean"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_request_past_the_limit_is_refused_and_the_server_goes_on() {
    let world = World::sim();
    let mut mcp = world.mcp();
    assert_eq!(mcp.call("type", json!({"text": "a".repeat(tactum_tools::REQUEST_LIMIT)}))["outcome"], "invalid");
    assert_eq!(mcp.call("list", json!({}))["outcome"], "done");
}

#[test]
fn a_long_call_holds_up_no_other_and_stops_when_cancelled() {
    let world = World::sim();
    let mut mcp = world.mcp();
    let call = mcp.begin_endless_wait(&world);
    assert_eq!(mcp.call("list", json!({}))["outcome"], "done");
    mcp.send(json!({"method": "notifications/cancelled", "params": {"requestId": call}}));
    world.wait_for_calls(0);
    assert_eq!(mcp.call("list", json!({}))["outcome"], "done");
}

#[test]
fn the_server_ends_when_stdin_closes_before_any_request() {
    let finished = World::sim().run(&["mcp"]);
    assert_eq!((finished.code, finished.stdout.as_str()), (0, ""));
}

#[test]
fn a_server_for_one_app_shows_no_other() {
    let world = World::sim();
    world.done(&["open", "Notes"]);
    world.done(&["open", "TextEdit"]);
    let mut mcp = Mcp::start(world.command(&["mcp", "--json", "--app", "Notes"]), Generation::Handshake, json!({}));
    let windows = mcp.call("list", json!({}))["windows"].as_array().unwrap().clone();
    assert!(!windows.is_empty() && windows.iter().all(|window| window["app"] == "Notes"), "{windows:?}");
}
