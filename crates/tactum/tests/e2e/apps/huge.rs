//! Containers too large for one look: it says what it left out, and a search reaches the end.

use serde_json::json;

use super::rig::{Agent, Site, Toolkit};
use crate::harness::World;

fn check_that_a_look_is_short_and_says_so(agent: &Agent) {
    let look = agent.done("observe", json!({}));
    assert!(look["partial"] == true && look["cursor"].is_string(), "{look}");
    assert!(look["elements"].as_array().unwrap().len() < 400);
}

fn select_the_last_file(count: usize) {
    let world = World::private();
    let agent = Agent::new(&world);
    (1..=count).for_each(|number| drop(world.write(format!("many/file-{number:04}"), "")));
    let folder = world.home().join("many");
    assert!(
        world
            .on_desktop(&[
                "xfconf-query",
                "-c",
                "thunar",
                "-p",
                "/last-view",
                "-n",
                "-t",
                "string",
                "-s",
                "ThunarDetailsView"
            ])
            .status()
            .unwrap()
            .success()
    );
    agent.call("open", json!({"app": "thunar", "path": folder}));
    agent.see_in("many", &format!("{count} files"));
    check_that_a_look_is_short_and_says_so(&agent);
    agent.click(&agent.id(&format!(r#"row "file-{count:04}""#)));
    agent.see(&format!(r#"status "file-{count:04}""#));
}

fn click_the_last_control(count: usize) {
    let world = World::private();
    let (agent, site) = (Agent::new(&world), Site::start(&world));
    let button = |number| format!("<button>Item {number}</button>{}", if number % 10 == 0 { "<p>" } else { "" });
    let buttons: String = (1..=count).map(button).collect();
    let tell = "fetch('/tell', {method: 'POST', body: 'Clicked=' + event.target.textContent})";
    world.write("huge.html", format!("<!doctype html><title>Huge</title><body onclick=\"{tell}\">{buttons}"));
    Toolkit::Chromium.browse(&agent, &site, "huge.html");
    agent.see_in("Huge", r#"button "Item 1""#);
    check_that_a_look_is_short_and_says_so(&agent);
    let last = format!("Item {count}");
    agent.see(&format!("button {last:?}"));
    agent.click(&agent.id(&format!("button {last:?}")));
    site.server.comes_to_hold("Clicked", &last);
}

#[test]
fn the_last_of_500_files_is_found_and_selected() {
    select_the_last_file(500);
}

#[test]
fn the_last_of_2000_controls_is_found_and_clicked() {
    click_the_last_control(2_000);
}

#[test]
#[ignore = "too slow in a debug build: run it with --release"]
fn the_last_of_5000_files_and_of_20000_controls_are_reached() {
    select_the_last_file(5_000);
    click_the_last_control(20_000);
}
