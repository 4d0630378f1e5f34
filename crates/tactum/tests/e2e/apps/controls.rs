//! Every kind of control in every toolkit, behind a person's window, by the routes that `docs/routes.md` lists.

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::rig::{Agent, Fixture, Person, Toolkit};
use crate::harness::{Finished, World};

const ROUTES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/routes.md");
const PASSWORD: &str = "hunter2-swordfish";

fn works_in_the_background(toolkit: Toolkit) {
    let world = World::private();
    let agent = Agent::new(&world);
    let app = toolkit.show_controls(&world, &agent, &[]);
    Person::sit_down(&world).types_during(|| {
        check_routes(toolkit, &operate_each_control(&agent, &app));
        check_choices(&agent);
        check_that_no_password_leaks(&world, &agent, &app);
        if toolkit == Toolkit::Qt || toolkit.is_browser() {
            assert_eq!(agent.done("read", json!({"as": "table"}))["text"], "Fruit\tKilos\nApples\t3\nPears\t5");
        }
        assert_eq!(app.all("Submitted"), ["true"], "only Return submits");
    });
}

/// The route that each action took.
fn operate_each_control(agent: &Agent, app: &Fixture) -> Vec<(&'static str, Value)> {
    let mut routes = Vec::new();
    let mut note = |action, mut reply: Value, (name, value)| {
        app.comes_to_hold(name, value);
        routes.push((action, reply["route"].take()));
    };
    let values = [
        ("`set` a text field", "Name", "café 你好 🎉", "café 你好 🎉"),
        ("`set` a text area", "Notes", "one\ntwo", "one|two"),
        ("`set` a number", "Count", "42", "42"),
        ("`set` a slider", "Volume", "70", "70"),
        ("`set` a checkbox", "Gift wrap", "true", "true"),
        ("`set` a radio button", "Large", "true", "true"),
        ("`set` a dropdown", "Country", "Norway", "Norway"),
    ];
    for (action, name, value, told) in values {
        note(action, agent.set(name, value), (name, told));
    }
    agent.set("Name", "");
    note("`type`", agent.done("type", json!({"target": "Name", "text": "née"})), ("Name", "née"));
    note("`press`", agent.deliver("press", json!({"target": "Name", "keys": "return"})), ("Submitted", "true"));
    note("`click` a button", agent.click("Greet"), ("Greet", "clicked"));
    agent.see("Waiting hello");
    agent.ends(&["unverified"], "click", json!({"target": "Idle"}));
    app.comes_to_hold("Idle", "clicked");
    routes
}

fn check_choices(agent: &Agent) {
    let reply = agent.done("read", json!({"as": "choices"}));
    let held = |label: &str| {
        &reply["choices"].as_array().unwrap().iter().find(|choice| choice["label"] == label).unwrap()["value"]
    };
    assert_eq!(["Name", "Count", "Gift wrap", "Country"].map(held), ["née", "42", "true", "Norway"], "{reply}");
}

fn check_that_no_password_leaks(world: &World, agent: &Agent, app: &Fixture) {
    let set = json!({"tool": "set", "target": "Password", "value": PASSWORD});
    let missing = json!({"tool": "type", "target": "Passphrase", "text": PASSWORD});
    let mut said = vec![agent.ends(&["not_found"], "run", json!({"steps": [set, missing]}))];
    app.comes_to_hold("Password", PASSWORD);
    said.extend([
        agent.ends(&["invalid"], "set", json!({"target": "Password", "value": format!("{PASSWORD}\n")})),
        agent.held("run", json!({"steps": [set, {"tool": "open", "app": "sh", "args": ["-c", "true"]}]})),
        agent.done("observe", json!({"fresh": true})),
        agent.done("find", json!({"target": "Password"})),
        agent.done("read", json!({"target": r#"textbox "Password""#})),
        agent.done("read", json!({})),
        agent.done("read", json!({"as": "choices"})),
        agent.done("history", json!({})),
    ]);
    said.push(world.person(&["approve"]).answer("n").stdout.into());
    assert!(!json!(said).to_string().contains("swordfish"), "{said:?}");
    let stored = Finished::of(world.program("grep").args(["-rl", "swordfish", ".local/state/tactum"]));
    assert_eq!(stored.code, 1, "{stored:?}");
}

/// With `TACTUM_WRITE_DOCS` set, this toolkit's column is written rather than checked.
fn check_routes(toolkit: Toolkit, routes: &[(&str, Value)]) {
    static PAGE: Mutex<()> = Mutex::new(());
    let (_alone, page) = (PAGE.lock(), std::fs::read_to_string(ROUTES).unwrap());
    let mut seen = page.clone();
    for (action, route) in routes {
        let row = page.lines().find(|line| line.starts_with(&format!("| {action} |"))).expect(action);
        let mut cells: Vec<_> = row.split('|').map(str::trim).collect();
        cells[toolkit as usize + 2] = route.as_str().unwrap();
        seen = seen.replace(row, cells.join(" | ").trim());
    }
    match std::env::var_os("TACTUM_WRITE_DOCS") {
        Some(_) => std::fs::write(ROUTES, seen).unwrap(),
        None => assert!(seen == page, "docs/routes.md is not true of {toolkit:?}: {routes:?}"),
    }
}

#[test]
fn gtk3_works_in_the_background() {
    works_in_the_background(Toolkit::Gtk3);
}

#[test]
fn gtk4_works_in_the_background() {
    works_in_the_background(Toolkit::Gtk4);
}

#[test]
fn qt_works_in_the_background() {
    works_in_the_background(Toolkit::Qt);
}

#[test]
fn chromium_works_in_the_background() {
    works_in_the_background(Toolkit::Chromium);
}

#[test]
fn firefox_works_in_the_background() {
    works_in_the_background(Toolkit::Firefox);
}
