//! Approvals through the MCP client's own form.

use serde_json::{Value, json};

use crate::harness::{Generation, Mcp, Shredder, World};

const GENERATIONS: [Generation; 2] = [Generation::Handshake, Generation::Stateless];

fn client(world: &World, generation: Generation) -> Mcp {
    Mcp::start(world.command(&["mcp", "--json"]), generation, json!({"elicitation": {}}))
}

fn click() -> Value {
    json!({"name": "click", "arguments": Shredder::click()})
}

fn yes() -> Value {
    json!({"action": "accept", "content": {"approve": true}})
}

fn retry(mut call: Value, state: &Value, answer: Value) -> Value {
    call["requestState"] = state.clone();
    call["inputResponses"] = json!({"approve": answer});
    call
}

/// Clicks, gives `answer` to the form, and returns the outcome.
fn click_and_answer(mcp: &mut Mcp, generation: Generation, answer: Value) -> Value {
    let call = mcp.begin("tools/call", click());
    let (form, result) = match generation {
        Generation::Handshake => {
            let form = mcp.receive();
            mcp.send(json!({"id": form["id"], "result": answer}));
            (form, mcp.result(call))
        }
        Generation::Stateless => {
            let asked = mcp.result(call);
            let result = mcp.request("tools/call", retry(click(), &asked["requestState"], answer));
            (asked["inputRequests"]["approve"].clone(), result)
        }
    };
    assert_eq!(form["method"], "elicitation/create");
    assert!(form["params"]["message"].as_str().unwrap().contains("Delete everything"), "{form}");
    assert_eq!(form["params"]["requestedSchema"]["required"], json!(["approve"]));
    Mcp::reply_in(&result)["outcome"].take()
}

#[test]
fn only_a_filled_form_approves_and_a_decline_denies() {
    for generation in GENERATIONS {
        let world = World::private();
        let shredder = Shredder::start(&world);
        let mut mcp = client(&world, generation);
        for passed_over in
            [json!({"action": "accept"}), json!({"action": "accept", "content": {}}), json!({"action": "cancel"})]
        {
            assert_eq!(click_and_answer(&mut mcp, generation, passed_over), "needs_approval");
        }
        assert_eq!(shredder.presses(), 0);
        assert_eq!(click_and_answer(&mut mcp, generation, yes()), "done");
        assert_eq!(click_and_answer(&mut mcp, generation, json!({"action": "decline"})), "denied");
        assert_eq!(mcp.call("click", Shredder::click())["outcome"], "denied");
        assert_eq!(shredder.presses(), 1);
    }
}

#[test]
fn a_request_state_works_once_for_its_own_call_and_connection() {
    let world = World::private();
    let shredder = Shredder::start(&world);
    let (mut own, mut other) = (client(&world, Generation::Stateless), client(&world, Generation::Stateless));
    let state = own.request("tools/call", click())["requestState"].take();
    let outcome = |mcp: &mut Mcp, call, state| {
        Mcp::reply_in(&mcp.request("tools/call", retry(call, state, yes())))["outcome"].take()
    };
    let (made_up, mut changed) = (json!("made-up"), click());
    changed["arguments"]["count"] = json!(2);
    assert_eq!(outcome(&mut own, click(), &made_up), "invalid");
    assert_eq!(outcome(&mut own, changed, &state), "invalid");
    assert_eq!(outcome(&mut other, click(), &state), "invalid");
    assert_eq!(outcome(&mut own, click(), &state), "done");
    assert_eq!(outcome(&mut own, click(), &state), "invalid");
    assert_eq!(shredder.presses(), 1);
}

#[test]
fn a_yes_at_the_terminal_takes_the_form_down() {
    let world = World::private();
    let shredder = Shredder::start(&world);
    let mut mcp = client(&world, Generation::Handshake);
    let call = mcp.begin("tools/call", click());
    let form = mcp.receive();
    assert_eq!(world.person(&["approve"]).answer("y").code, 0);
    assert_eq!(mcp.receive()["params"]["requestId"], form["id"]);
    assert_eq!(Mcp::reply_in(&mcp.result(call))["outcome"], "done");
    assert_eq!(shredder.presses(), 1);
}

#[test]
fn a_client_without_forms_gets_the_hold_as_no_error() {
    let world = World::private();
    let shredder = Shredder::start(&world);
    let result = world.mcp().call_raw("click", Shredder::click());
    assert_eq!((&result["isError"], &Mcp::reply_in(&result)["outcome"]), (&json!(false), &json!("needs_approval")));
    assert_eq!(shredder.presses(), 0);
}
