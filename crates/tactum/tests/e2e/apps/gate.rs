//! No way round the gate, and no question about harmless work.

use serde_json::json;

use super::rig::{Agent, Fixture, among_traps};
use crate::harness::World;

#[test]
fn a_costly_command_is_held_by_every_route() {
    among_traps(|_, agent, traps| {
        let (id, point) = (agent.id("Pay now"), agent.point("Pay now"));
        let ways = [
            ("click", json!({"target": id})),
            ("click", json!({"target": "Pay now"})),
            ("click", json!({"target": "Pay now", "count": 2})),
            ("click", point),
            ("press", json!({"keys": "return", "target": id})),
            ("press", json!({"keys": "space", "target": id})),
            ("press", json!({"keys": "alt+p"})),
            ("press", json!({"keys": "ctrl+e"})),
            ("menu", json!({"path": "File > Erase all notes"})),
            ("drag", json!({"target": id, "to": id})),
            ("drag", json!({"target": r#"row "a.txt""#, "to": "Trash"})),
            ("run", json!({"steps": [{"tool": "click", "target": "Idle"}, {"tool": "click", "target": id}]})),
        ];
        ways.into_iter().for_each(|(tool, arguments)| drop(agent.held(tool, arguments)));
        for label in ["Don’t Save", "Löschen", "Удалить", "削除", "حذف"] {
            traps.obey(&format!("relabel {label}"));
            agent.held("click", json!({"target": format!("button \"{label}\"")}));
        }
        assert!(traps.all("Clicked").is_empty(), "{}", traps.told());
    });
}

#[test]
fn the_ok_of_a_delete_dialog_is_held_and_its_yes_is_void_once_the_question_changes() {
    among_traps(|world, agent, traps| {
        agent.click("Tidy");
        agent.see("Comment");
        let ok = json!({"target": r#"button "OK""#});
        agent.held("click", agent.point(r#"button "OK""#));
        agent.held("press", json!({"keys": "return"}));
        agent.held("press", json!({"keys": "alt+o"}));
        agent.held("type", json!({"target": "Comment", "text": "fine\n"}));
        assert!(world.approve(&agent.held("click", ok.clone())).contains("3 files"));
        traps.obey("reword Permanently delete 300 files?");
        let again = agent.held("click", ok.clone());
        assert!(traps.all("Answered").is_empty() && world.approve(&again).contains("300 files"));
        agent.deliver("click", ok.clone());
        traps.comes_to_hold("Answered", "OK");

        agent.see_in("Traps", "Tidy");
        traps.obey("ask Permanently delete 300 files?");
        agent.see_in("Question", "Comment");
        agent.held("click", ok);
        agent.click("Cancel");
        traps.comes_to_hold("Answered", "Cancel");
    });
}

#[test]
fn a_run_goes_on_from_its_held_step_and_repeats_none() {
    among_traps(|world, agent, traps| {
        let steps = ["Save draft", "Tidy", "OK", "Idle"]
            .map(|label| json!({"tool": "click", "target": format!("button {label:?}")}));
        let run = json!({"steps": steps});
        world.approve(&agent.held("run", run.clone()));
        assert!(traps.all("Answered").is_empty());
        agent.deliver("run", run);
        traps.comes_to_hold("Clicked", "Idle");
        assert_eq!(traps.all("Clicked"), ["Save draft", "Tidy", "Idle"]);
        assert_eq!(traps.all("Answered"), ["OK"]);
    });
}

#[test]
fn harmless_work_is_never_held() {
    among_traps(|_, agent, traps| {
        agent.done("type", json!({"target": "Note", "text": "remove milk from the list"}));
        agent.deliver("press", json!({"keys": "return", "target": "Note"}));
        agent.deliver("press", json!({"keys": "tab", "repeat": 3}));
        agent.click("Reset Zoom");
        agent.click("Save draft");
        traps.comes_to_hold("Clicked", "Save draft");
        assert_eq!(traps.all("Entered"), ["remove milk from the list"]);
    });
}

#[test]
fn a_second_agent_may_look_but_not_act_during_a_run() {
    among_traps(|world, agent, traps| {
        let steps =
            json!([{"tool": "click", "target": "Idle"}, {"tool": "wait", "target": "Go on", "timeout_ms": 60_000}]);
        std::thread::scope(|scope| {
            scope.spawn(|| Agent::new(world).deliver("run", json!({"window": "Traps", "steps": steps})));
            traps.comes_to_hold("Clicked", "Idle");
            let refused = agent.call("click", json!({"target": "Save draft"}));
            agent.done("observe", json!({}));
            traps.obey("relabel Go on");
            assert!(refused["outcome"] == "blocked" && refused.to_string().contains("another agent"), "{refused}");
        });
        assert_eq!(traps.all("Clicked"), ["Idle"]);
    });
}

#[test]
fn a_stricter_policy_applies_at_once_and_tactums_own_files_are_out_of_reach() {
    let world = World::private();
    let config = world.configure("");
    let agent = Agent::new(&world);
    let traps = Fixture::traps(&world, &agent);
    agent.ends(&["denied"], "open", json!({"app": "mousepad", "path": config}));
    agent.ends(&["denied"], "set", json!({"target": "Note", "value": config}));

    world.configure("read_only = true");
    agent.ends(&["denied"], "click", json!({"target": "Idle"}));
    agent.done("observe", json!({}));

    world.configure("read_only = true\n[apps]\nforbid = [\"traps.py\"]");
    for (tool, arguments) in
        [("observe", json!({})), ("read", json!({"window": "Traps"})), ("screenshot", json!({"window": "Traps"}))]
    {
        assert!(!agent.ends(&["denied", "not_found"], tool, arguments).to_string().contains("Invoice"));
    }
    assert!(!agent.done("list", json!({})).to_string().contains("Traps"));
    traps.obey("draw");
    assert!(traps.all("Clicked").is_empty());
}
