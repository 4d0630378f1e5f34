//! The ways in which desktop drivers are known to go wrong.

use rustix::process::Signal;
use serde_json::{Value, json};

use super::rig::{Agent, Fixture, Person, Toolkit, among_traps};
use crate::harness::{Finished, World, eventually, signal};

#[test]
fn the_id_of_a_relabelled_button_is_stale() {
    among_traps(|_, agent, traps| {
        let id = agent.id("Save draft");
        traps.obey("relabel Delete everything");
        agent.ends(&["stale"], "click", json!({"target": id}));
        agent.click("Idle");
        traps.comes_to_hold("Clicked", "Idle");
        assert_eq!(traps.all("Clicked"), ["Idle"]);
    });
}

#[test]
fn an_id_never_passes_to_its_twin_in_another_row() {
    among_traps(|_, agent, traps| {
        let [first, second] = ["Invoice 1", "Invoice 2"].map(|row| agent.id(&format!("button \"Pin\" in {row:?}")));
        agent.ends(&["ambiguous"], "click", json!({"target": "Pin"}));
        traps.obey("remove");
        agent.ends(&["removed"], "click", json!({"target": first}));
        agent.click(&second);
        traps.obey("recycle");
        agent.ends(&["removed", "stale"], "click", json!({"target": second}));
        assert_eq!(traps.all("Pinned"), ["Invoice 2"]);
    });
}

#[test]
fn a_resorted_gtk3_table_never_gives_one_row_for_another() {
    among_traps(|_, agent, traps| {
        let id = agent.id(r#"row "a.txt""#);
        traps.obey("sort");
        for target in [id.as_str(), r#"row "a.txt""#] {
            agent.call("click", json!({"target": target, "count": 2}));
        }
        traps.obey("draw");
        assert!(traps.all("Opened").iter().all(|file| file == "a.txt"), "{}", traps.told());
    });
}

#[test]
fn a_click_that_does_nothing_is_never_done_even_beside_a_clock() {
    among_traps(|_, agent, traps| {
        agent.ends(&["unverified"], "click", json!({"target": "Idle"}));
        traps.obey("tick");
        agent.see("12:00:09");
        for _ in 0..3 {
            agent.ends(&["unverified"], "click", json!({"target": "Idle"}));
        }
        assert_eq!(traps.all("Clicked"), ["Idle"; 4]);
    });
}

#[test]
fn a_refused_value_is_no_success_and_an_unseen_return_no_failure() {
    among_traps(|_, agent, traps| {
        agent.ends(&["no_effect"], "set", json!({"target": "Stubborn", "value": "5"}));
        agent.set("Note", "once");
        agent.deliver("press", json!({"keys": "return", "target": "Note"}));
        traps.obey("draw");
        assert_eq!(traps.all("Entered"), ["once"]);
    });
}

#[test]
fn a_late_modal_dialog_leads_the_next_reply_and_a_set_does_not_confirm_it() {
    among_traps(|world, agent, traps| {
        traps.obey("ask Any comment?");
        world.window("Question");
        let blocked = agent.ends(&["blocked"], "click", json!({"target": "Idle"}));
        assert_eq!(blocked["new_windows"][0]["title"], "Question", "{blocked}");
        agent.see("Comment");
        agent.set("Comment", "none");
        agent.ends(&["invalid"], "set", json!({"target": "Comment", "value": "none\n"}));
        agent.click("Cancel");
        traps.comes_to_hold("Answered", "Cancel");
        assert_eq!((traps.all("Answered").len(), traps.all("Clicked").len()), (1, 0));
    });
}

#[test]
fn a_stopped_app_is_unresponsive_and_takes_no_click_when_it_goes_on() {
    among_traps(|_, agent, traps| {
        signal(traps.pid, Signal::STOP);
        agent.ends(&["unresponsive"], "observe", json!({"fresh": true}));
        agent.ends(&["unresponsive"], "click", json!({"target": "Idle"}));
        assert_eq!(agent.done("list", json!({}))["windows"][0]["title"], "Traps");
        signal(traps.pid, Signal::CONT);
        agent.see("Idle");
        agent.click("Save draft");
        traps.obey("draw");
        assert_eq!(traps.all("Clicked"), ["Save draft"]);
    });
}

#[test]
fn keys_for_an_app_that_dies_reach_nobody_else() {
    let world = World::private();
    world.configure("unattended = \"allow\"");
    let agent = Agent::new(&world);
    Fixture::traps(&world, &agent).obey("draw");
    Person::sit_down(&world).types_during(|| {
        agent.ends(&["failed"], "type", json!({"window": "Traps", "text": "x".repeat(3_000)}));
    });
}

#[test]
fn an_app_without_a_tree_is_listed_with_its_pid_and_says_why_it_is_empty() {
    let world = World::private();
    let script = world.write("plain.tcl", "wm title . Plain; pack [button .b -text Hello]");
    let pid = world.launch(&["wish", script.to_str().unwrap()]);
    let window = world.window("Plain");
    assert_eq!(world.done(&["list"])["windows"][0]["pid"], pid);
    let outline = world.run(&["observe", "--window", &window]).stdout;
    assert!(outline.contains("no accessibility tree") && outline.contains("pixels"), "{outline}");
}

#[test]
fn a_doubled_scale_and_foreign_keyboards_give_the_same_result() {
    for (toolkit, scale, layout) in [
        (Toolkit::Gtk3, "GDK_SCALE=2", "de"),
        (Toolkit::Gtk4, "GDK_SCALE=2", "ru"),
        (Toolkit::Qt, "QT_SCALE_FACTOR=2", "fr"),
    ] {
        let world = World::private();
        let agent = Agent::new(&world);
        let app = toolkit.show_controls(&world, &agent, &[scale]);
        assert_eq!(Finished::of(&mut world.on_desktop(&["setxkbmap", layout])).code, 0);
        // A click within a field is a real one, so the keys arrive only if it landed.
        agent.deliver("click", agent.point(r#"textbox "Notes""#));
        for key in ["z", "@", "1", "é"] {
            agent.press(key);
        }
        app.comes_to_hold("Notes", "z@1é");
    }
}

#[test]
fn errors_name_their_cause_and_change_nothing() {
    among_traps(|_, agent, traps| {
        let cases = [
            ("click", json!({"target": "Save drafd"}), "not_found", "Save draft"),
            ("click", json!({"target": "Idle", "count": "two"}), "invalid", "count"),
            ("click", json!({"traget": "Idle"}), "invalid", "target"),
            ("click", json!({"x": 9_000, "y": 1}), "invalid", "outside the window"),
            ("click", json!({"target": "Idle", "epoch": 9_000}), "stale", "epoch"),
            ("set", json!({"target": "Stubborn", "value": "10"}), "invalid", "from 0 to 9"),
            ("menu", json!({"path": "File > Open"}), "not_found", "Erase all notes"),
            ("wait", json!({"target": "Idle", "state": "gone", "timeout_ms": 1}), "failed", "timed out"),
            ("open", json!({"app": "mouspad"}), "not_found", "ousepad"),
        ];
        for (tool, arguments, outcome, cause) in cases {
            let reply = agent.ends(&[outcome], tool, arguments);
            assert!(reply.to_string().contains(cause), "{reply}");
        }
        traps.obey("draw");
        assert_eq!(traps.told(), "Obeyed=draw\n");
    });
}

#[test]
fn an_app_that_quits_leaves_no_zombie_and_an_idle_daemon_does_no_work() {
    let world = World::private();
    let agent = Agent::new(&world);
    agent.deliver("open", json!({"app": "mousepad"}));
    agent.see_in("Mousepad", "textbox");
    let app = agent.done("list", json!({}))["windows"][0]["pid"].to_string();
    agent.ends(&["done", "no_effect"], "window", json!({"action": "quit"}));
    eventually("the app is reaped", || (!std::fs::exists(format!("/proc/{app}")).unwrap()).then_some(()));
    let stat = format!("/proc/{}/stat", world.daemon_pid().unwrap());
    let ticks = || std::fs::read_to_string(&stat).unwrap().split(' ').skip(13).take(2).collect::<Vec<_>>().join(" ");
    eventually("the daemon rests for a whole second", || {
        let before = ticks();
        std::thread::sleep(std::time::Duration::from_secs(1));
        (ticks() == before).then_some(())
    });
}

#[test]
fn the_mirror_matches_a_fresh_read_after_random_changes() {
    among_traps(|_, agent, traps| {
        let look = |fresh: bool| -> Vec<Value> {
            let reply = agent.done("observe", json!({"fresh": fresh}));
            let facts = |element: &Value| json!(["role", "label", "value", "states"].map(|name| &element[name]));
            reply["elements"].as_array().unwrap().iter().map(facts).collect()
        };
        let mut seen = std::collections::HashSet::new();
        for seed in 0..25 {
            traps.obey(&format!("shake {seed}"));
            let mirrored = look(false);
            assert_eq!(mirrored, look(true), "after seed {seed}");
            seen.insert(json!(mirrored).to_string());
        }
        assert!(seen.len() > 15, "the app hardly changed");
    });
}
