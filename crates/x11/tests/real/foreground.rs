//! The person's own keyboard and pointer are borrowed and given back.

use std::thread;

use rustix::process::Signal;
use tactum_desktop::{Button, Error, Transport};

use crate::rig::{Rig, UNICODE, at, becomes, click, text, wait_for};

#[test]
fn focus_order_pointer_and_caps_lock_are_put_back() {
    let rig = Rig::new();
    let (app, between) = (rig.probe("target", "red"), rig.probe("between", "blue"));
    let person = rig.person();
    rig.run("xdotool key Caps_Lock");
    let pointer = rig.pointer();
    rig.send(app.id, Transport::Foreground, text(UNICODE)).unwrap();
    rig.send(app.id, Transport::Foreground, click(at(30, 40), Button::Left)).unwrap();

    let windows: Vec<_> = rig.x.windows().unwrap().iter().map(|window| (window.id, window.focused)).collect();
    assert_eq!(windows, [(person.id, true), (between.id, false), (app.id, false)]);
    assert_eq!((app.text(), rig.pointer()), (UNICODE.into(), pointer));
    assert_eq!(app.deeds(), ["button-press 1 30 40", "button-release 1 30 40"]);
    rig.run("xdotool key a");
    becomes("A", || person.text());
}

#[test]
fn typing_stops_when_the_person_moves_or_the_app_dies() {
    let rig = Rig::new();
    let apps = [rig.probe("one", "red"), rig.probe("two", "red")];
    let person = rig.person();
    for (app, kills) in apps.iter().zip([false, true]) {
        let outcome = thread::scope(|scope| {
            scope.spawn(|| {
                wait_for("the first keys", || (app.text().len() > 50).then_some(()));
                if kills { app.signal(Signal::KILL) } else { drop(rig.run("xdotool mousemove_relative 5 5")) }
            });
            rig.send(app.id, Transport::Foreground, text(&"x".repeat(50_000)))
        });
        assert!(matches!(outcome, Err(Error::Interrupted { sent: 50.., .. })), "{outcome:?}");
        rig.expect_in_charge(person.id);
    }
    rig.run("xdotool type mine");
    becomes("mine", || person.text());
}
