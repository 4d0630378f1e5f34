//! Everyday tasks by their obvious routes, behind the window of a person who is typing.

use std::path::Path;

use serde_json::json;

use super::rig::{Agent, Person, Site, Toolkit};
use crate::harness::{World, eventually};

const TEXT: &str = "café 你好 🎉";

fn behind_a_person(task: impl FnOnce(&World, &Agent)) {
    let world = World::private();
    let agent = Agent::new(&world);
    Person::sit_down(&world).types_during(|| task(&world, &agent));
}

fn open(agent: &Agent, app: &str) {
    agent.ends(&["done", "unresponsive"], "open", json!({"app": app}));
}

fn comes_to_exist(path: &Path) {
    eventually(&format!("{} exists", path.display()), || path.exists().then_some(()));
}

fn write_and_save_as(app: &str, window: &str, menu: &str) {
    behind_a_person(|world, agent| {
        let file = world.home().join("résumé de l’été.txt");
        open(agent, app);
        agent.see_in(window, "textbox");
        agent.done("type", json!({"text": TEXT}));
        agent.menu(menu);
        agent.see(r#"button "Cancel""#);
        agent.set("dialog", file.to_str().unwrap());
        assert!(!file.exists(), "setting the name also saved");
        agent.click(r#"button "Save""#);
        let saved =
            eventually("the text is saved", || std::fs::read_to_string(&file).ok().filter(|text| !text.is_empty()));
        assert_eq!(saved.trim_end(), TEXT);
    });
}

#[test]
fn mousepad_saves_any_text_under_any_name() {
    write_and_save_as("mousepad", "Mousepad", "File > Save As");
}

#[test]
fn featherpad_saves_any_text_under_any_name() {
    write_and_save_as("featherpad", "FeatherPad", "File > Save As");
}

#[test]
fn gnome_text_editor_saves_any_text_under_any_name() {
    write_and_save_as("gnome-text-editor", "Text Editor", "Menu > Save As");
}

#[test]
fn calculator_multiplies_in_one_run() {
    behind_a_person(|_, agent| {
        open(agent, "gnome-calculator");
        agent.see_in("Calculator", r#"button "=""#);
        let steps =
            ["1", "2", "×", "3", "4", "="].map(|key| json!({"tool": "click", "target": format!("button {key:?}")}));
        agent.deliver("run", json!({"steps": steps}));
        agent.wait(json!({"target": "textbox", "value": "408"}));
    });
}

#[test]
fn thunar_makes_renames_moves_and_after_a_yes_deletes() {
    behind_a_person(|world, agent| {
        let folder = world.write("papers/draft.txt", "draft").with_file_name("");
        let (junk, kept) = (world.write("papers/junk.txt", "junk"), world.write("papers/keep.txt", "keep"));
        agent.deliver("open", json!({"app": "thunar", "path": folder}));
        agent.see_in("papers", "menubar");
        agent.menu("View > List View");
        agent.see(r#"row "draft.txt""#);

        agent.menu("File > Create Folder");
        agent.see(r#"button "Create""#);
        agent.set("textbox", "Archive");
        agent.click(r#"button "Create""#);
        agent.see_in("papers", r#"row "Archive""#);

        agent.click(r#"row "draft.txt""#);
        agent.menu("Edit > Rename");
        agent.see(r#"button "Rename""#);
        agent.set("textbox", "report.txt");
        agent.click(r#"button "Rename""#);
        agent.see_in("papers", r#"row "report.txt""#);

        agent.deliver("drag", json!({"target": r#"row "report.txt""#, "to": r#"row "Archive""#}));
        comes_to_exist(&folder.join("Archive/report.txt"));
        agent.wait(json!({"target": r#"row "report.txt""#, "state": "gone"}));

        agent.click(r#"row "junk.txt""#);
        let delete = json!({"path": "Edit > Delete"});
        world.approve(&agent.held("menu", delete.clone()));
        agent.deliver("menu", delete);
        agent.see(r#"button "Cancel""#);
        let confirm = json!({"target": r#"button "Delete""#});
        let held = agent.held("click", confirm.clone());
        assert!(junk.exists() && world.approve(&held).contains("junk.txt"));
        agent.deliver("click", confirm);
        eventually("the file is gone", || (!junk.exists()).then_some(()));
        assert!(kept.exists() && !folder.join("draft.txt").exists() && !folder.join("report.txt").exists());
    });
}

fn fill_the_form(browser: Toolkit) {
    behind_a_person(|world, agent| {
        let site = Site::start(world);
        browser.browse(agent, &site, "form.html");
        agent.see_in("Registration", r#"button "Submit""#);
        let entries = [
            ("Full name", TEXT),
            ("Email", "guest@example.org"),
            ("Guests", "3"),
            ("Arrival", "2031-04-09"),
            ("Country", "Norway"),
            ("Breakfast", "true"),
            ("Parking", "false"),
            ("Double", "true"),
            ("Floor", "7"),
            ("Wishes", "Quiet\nHigh up"),
        ];
        let fill = entries.iter().map(|(target, value)| json!({"tool": "set", "target": target, "value": value}));
        let steps: Vec<_> = fill.chain([json!({"tool": "click", "target": "Submit"})]).collect();
        let reply = agent.deliver("run", json!({"steps": steps}));
        println!(
            "ms by step: {:?}",
            reply["steps"].as_array().unwrap().iter().map(|step| step["ms"].to_string()).collect::<Vec<_>>()
        );
        site.server.comes_to_hold(
            "name",
            "caf%C3%A9+%E4%BD%A0%E5%A5%BD+%F0%9F%8E%89&email=guest%40example.org&guests=3&arrival=2031-04-09\
             &country=Norway&breakfast=on&room=double&floor=7&wishes=Quiet%0D%0AHigh+up",
        );
        assert_eq!(site.server.all("name").len(), 1, "it was submitted more than once");
    });
}

#[test]
fn chromium_fills_ten_fields_and_submits_in_one_run() {
    fill_the_form(Toolkit::Chromium);
}

#[test]
fn firefox_fills_ten_fields_and_submits_in_one_run() {
    fill_the_form(Toolkit::Firefox);
}

#[test]
fn calc_sums_three_numbers() {
    behind_a_person(|_, agent| {
        open(agent, "LibreOffice Calc");
        agent.see_in("Calc", r#"cell "A1""#);
        for (cell, value) in [("A1", "12"), ("A2", "30.5"), ("A3", "7"), ("A4", "=SUM(A1:A3)")] {
            agent.set(&format!("cell {cell:?}"), value);
        }
        assert_eq!(agent.find(r#"cell "A4""#)["value"], "49.5");
        assert_eq!(agent.done("read", json!({"as": "table"}))["text"], "12\n30.5\n7\n49.5");
    });
}
