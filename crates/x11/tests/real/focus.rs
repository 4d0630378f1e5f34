//! Apps do not take the person's focus, and the person moves it as they please.

use tactum_desktop::Button;
use tactum_scene::Rect;

use crate::rig::{Rig, at, becomes, chord, click, text};

#[test]
fn late_dialog_and_late_activation_cost_no_key() {
    let rig = Rig::new();
    let (app, between) = (rig.probe("target", "red"), rig.probe("between", "blue"));
    let person = rig.person();
    let order = || rig.x.windows().unwrap().iter().map(|window| window.id).collect::<Vec<_>>();
    rig.while_typing(&person, || {
        rig.seat(app.id, chord("f3"));
        becomes(["activated"], || app.deeds());
        becomes([person.id, between.id, app.id], order);
        rig.seat(app.id, chord("f2"));
        let dialog = rig.titled("dialog");
        rig.expect_in_charge(person.id);
        rig.seat(dialog.id, chord("escape"));
        becomes([person.id, between.id, app.id], order);
    });
}

#[test]
fn person_may_turn_to_the_app_that_is_being_worked_on() {
    let rig = Rig::new();
    let (app, person) = (rig.probe("target", "red"), rig.probe("person", "white"));
    rig.place(&app, Rect::new(100, 100, 500, 400));
    rig.place(&person, Rect::new(400, 100, 500, 400));
    let by_taskbar = format!("xdotool windowactivate {}", app.id);
    for turn in ["xdotool mousemove 150 400 click 1", &by_taskbar] {
        rig.activate(person.id);
        rig.seat(app.id, chord("ctrl+a"));
        rig.seat(app.id, text("agent"));
        rig.x.keeping_focus(Some(app.process.id()), &mut || {
            rig.run(turn);
            rig.expect_in_charge(app.id);
            rig.run("xdotool type 12");
            becomes("agent12", || app.text());
        });
        rig.expect_in_charge(app.id);
        rig.run("xdotool mousemove 800 400 click 1");
        rig.expect_in_charge(person.id);
    }
}

#[test]
fn dialog_of_the_focused_window_takes_the_focus_and_gives_it_back() {
    let rig = Rig::new();
    let app = rig.probe("target", "red");
    rig.activate(app.id);
    rig.seat(app.id, click(at(20, 20), Button::Left));
    rig.seat(app.id, chord("f2"));
    let dialog = rig.titled("dialog");
    rig.expect_in_charge(dialog.id);
    rig.seat(dialog.id, chord("escape"));
    rig.expect_in_charge(app.id);
    rig.seat(app.id, text("agent "));
    rig.run("xdotool type person");
    becomes("agent person", || app.text());
}

#[test]
fn work_with_window_focus_leaves_the_real_focus_alone() {
    let rig = Rig::new();
    let app = rig.probe("target", "red");
    let person = rig.person();
    rig.while_typing(&person, || {
        rig.x.with_window_focus(app.id, &mut || becomes(true, || app.is_active())).unwrap();
    });
}
