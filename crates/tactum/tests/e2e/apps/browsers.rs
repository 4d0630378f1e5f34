//! Addresses, tabs and file buttons, behind a person's window.

use serde_json::json;

use super::rig::{Agent, Person, Site, Toolkit};
use crate::harness::{World, eventually};

fn browse(browser: Toolkit) {
    let world = World::private();
    let (agent, site) = (Agent::new(&world), Site::start(&world));
    Person::sit_down(&world).types_during(|| {
        browser.browse(&agent, &site, "controls.html");
        agent.see_in("Controls", "Waiting");
        let window = world.window("Controls");
        assert_eq!(agent.done("observe", json!({}))["elements"][0]["role"], "document", "the page comes first");

        let photo = world.write("my photo é.txt", "");
        let choose = json!({"target": "Photo", "value": photo});
        // Firefox calls its chooser "File Upload", and an upload is held.
        let reply = agent.ends(&["done", "unverified", "needs_approval"], "set", choose.clone());
        if reply["outcome"] == "needs_approval" {
            world.approve(&reply);
            agent.deliver("set", choose);
        }
        site.server.comes_to_hold("Photo", r"C:\fakepath\my photo é.txt");

        agent.see_in(&window, "my photo é.txt");
        agent.press("ctrl+t");
        let tabs = || agent.done("list", json!({"what": "tabs"}))["tabs"].take();
        eventually("the second tab is in front", || (tabs()[1]["selected"] == true).then_some(()));
        agent.deliver("open", json!({"window": window, "url": site.url("thanks.html")}));
        agent.see("See you soon");
        agent.click(tabs()[0]["id"].as_str().unwrap());
        agent.see("Waiting");
        agent.ends(&["blocked", "not_found"], "click", json!({"target": "See you soon"}));
        assert!(site.server.all("Submitted").is_empty());
    });
}

#[test]
fn chromium_takes_a_file_goes_to_an_address_and_switches_tabs() {
    browse(Toolkit::Chromium);
}

#[test]
fn firefox_takes_a_file_goes_to_an_address_and_switches_tabs() {
    browse(Toolkit::Firefox);
}
