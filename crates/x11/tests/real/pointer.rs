//! The second pointer reaches covered windows, and never the window that covers them.

use tactum_desktop::{Button, Error, Input, Transport};
use tactum_scene::{Modifiers, Rect};

use crate::rig::{APPS, Rig, UNICODE, at, becomes, chord, click, text};

#[test]
fn clicks_scrolls_and_drags_reach_a_covered_window() {
    let rig = Rig::new();
    let app = rig.probe("target", "red");
    rig.place(&app, Rect::new(100, 100, 500, 400));
    let person = rig.person();
    let under_pointer = || rig.run("xdotool mousemove 130 140 getmouselocation");
    let before = under_pointer();
    rig.while_typing(&person, || {
        rig.seat(app.id, click(at(30, 40), Button::Left));
        rig.seat(app.id, click(at(30, 40), Button::Left));
        rig.seat(app.id, Input::Click { at: at(90, 90), button: Button::Left, count: 2, modifiers: Modifiers::CTRL });
        rig.seat(app.id, Input::Scroll { at: at(50, 60), right: -1, down: 1, modifiers: Modifiers::empty() });
        rig.seat(app.id, Input::Drag { from: at(200, 200), to: at(700, 300) });
        let outside = rig.send(app.id, Transport::SecondSeat, click(at(600, 10), Button::Left));
        assert!(matches!(outside, Err(Error::Unsupported(_))), "{outside:?}");
    });
    let single = ["button-press 1 30 40", "button-release 1 30 40"];
    let [down, up] = ["button-press 1 90 90 ctrl", "button-release 1 90 90 ctrl"];
    let double = [down, up, down, "2button-press 1 90 90 ctrl", up];
    let rest = ["scroll down 50 60", "scroll left 50 60", "button-press 1 200 200", "button-release 1 700 300"];
    assert_eq!(app.deeds(), [&single[..], &single, &double, &rest].concat());

    // The holes close: the person can click that very pixel of their own window.
    becomes(before, under_pointer);
}

#[test]
fn menu_stays_open_for_later_calls_and_leaves_the_person_alone() {
    let rig = Rig::new();
    let (app, other) = (rig.probe("target", "red"), rig.probe("other", "blue"));
    let person = rig.person();
    rig.while_typing(&person, || {
        rig.seat(app.id, text("old"));
        rig.seat(app.id, click(at(100, 100), Button::Right));
        becomes(1, || rig.x.popups().unwrap().len());
        rig.seat(other.id, text("meanwhile"));
        assert_eq!(rig.x.popups().unwrap()[0].pid, app.process.id());
        // The mnemonic of Select All.
        rig.seat(app.id, chord("a"));
        becomes(0, || rig.x.popups().unwrap().len());
        rig.seat(app.id, text("new"));
    });
    assert_eq!([app.text(), other.text()], ["new", "meanwhile"]);
}

#[test]
fn qt_menu_grabs_neither_keyboard_nor_pointer() {
    let rig = Rig::new();
    let person = rig.person();
    let app = rig.behind(&person, || rig.start("Untitled", &["featherpad"]));
    rig.while_typing(&person, || {
        rig.seat(app.id, chord("alt+f"));
        becomes(1, || rig.x.popups().unwrap().len());
    });
    rig.run("xdotool mousemove 1500 930 click 1");
    becomes(["button-press 1 1500 900", "button-release 1 1500 900"], || person.deeds());
    assert_eq!(rig.x.popups().unwrap().len(), 1);
}

#[test]
fn page_that_was_never_uncovered() {
    let rig = Rig::new();
    let person = rig.person();
    let offline =
        "--disable-background-networking --disable-component-update --disable-sync --no-pings --disable-breakpad";
    let line =
        format!("chromium --no-sandbox --test-type --no-first-run --disable-gpu --window-size=800,600 {offline}");
    let page = format!("--app=file://{APPS}/page.html");
    let words: Vec<_> = line.split(' ').chain(["--host-resolver-rules=MAP * ~NOTFOUND", &page]).collect();
    let app = rig.behind(&person, || rig.start("ready", &words));
    let double_click = Input::Click { at: at(600, 60), button: Button::Left, count: 2, modifiers: Modifiers::CTRL };
    rig.while_typing(&person, || {
        // A page drops input until its first frame.
        becomes(true, || {
            rig.seat(app.id, text("x"));
            rig.window(app.id).title.ends_with("typed")
        });
        rig.seat(app.id, chord("ctrl+a"));
        for (input, deed) in [
            (text(UNICODE), "typed"),
            (double_click, "ctrl double click"),
            (Input::Drag { from: at(70, 280), to: at(320, 280) }, "dropped"),
            (Input::Scroll { at: at(600, 400), right: 0, down: 2, modifiers: Modifiers::empty() }, "scrolled"),
        ] {
            rig.seat(app.id, input);
            becomes(format!("{UNICODE} | {deed}"), || rig.window(app.id).title);
        }
    });
}
