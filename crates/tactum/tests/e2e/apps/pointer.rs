//! What a pointer does, done in a covered window.

use serde_json::json;

use super::rig::{Agent, Person, Toolkit, among_traps};
use crate::harness::World;

#[test]
fn a_table_scrolls_and_a_double_click_opens_a_row_out_of_view() {
    among_traps(|world, agent, traps| {
        traps.obey("fill 200");
        Person::sit_down(world).types_during(|| {
            agent.done("scroll", json!({"target": "table", "direction": "down", "amount": 20}));
            assert_eq!(agent.find(r#"row "a.txt""#)["states"], json!(["offscreen"]));
            agent.deliver("click", json!({"target": r#"row "file 150.txt""#, "count": 2}));
            traps.comes_to_hold("Opened", "file 150.txt");
            agent.done("scroll", json!({"target": r#"row "a.txt""#}));
            agent.ends(&["no_effect", "unverified"], "scroll", json!({"target": "table", "direction": "up"}));
            assert_eq!(agent.done("read", json!({"as": "table"}))["rows"][203], json!(["file 199.txt"]));
        });
    });
}

#[test]
fn context_menus_and_tabs_work_in_each_toolkit() {
    for toolkit in [Toolkit::Gtk3, Toolkit::Gtk4, Toolkit::Qt] {
        let world = World::private();
        let agent = Agent::new(&world);
        let app = toolkit.show_controls(&world, &agent, &[]);
        Person::sit_down(&world).types_during(|| {
            agent.set("Advanced", "true");
            app.comes_to_hold("Tab", "2");
            agent.set("Notes", "old");
            agent.deliver("click", json!({"target": "Notes", "button": "right"}));
            agent.see("Select All");
            agent.menu("Select All");
            agent.wait(json!({"target": "Select All", "state": "gone"}));
            agent.done("type", json!({"target": "Notes", "text": "new"}));
            app.comes_to_hold("Notes", "new");
            if toolkit == Toolkit::Gtk4 {
                agent.deliver("hover", json!({"target": "Greet"}));
                agent.see(r#"text "Says hello""#);
            }
        });
    }
}
