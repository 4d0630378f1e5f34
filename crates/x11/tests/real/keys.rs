//! Background typing reaches the app whole, and nothing else.

use std::{env, fs, thread};

use rustix::process::Signal;
use tactum_desktop::{Cancel, Error, Transport};
use tactum_x11::X11;

use crate::rig::{Rig, UNICODE, becomes, chord, is_victim, text, victim, wait_for};

fn editor_saves_what_was_typed(editor: &str, transports: &[Transport]) {
    let rig = Rig::new();
    let (person, file) = (rig.person(), rig.home.path().join("notes.txt"));
    fs::write(&file, "").unwrap();
    let mut app = rig.while_typing(&person, || {
        let app = rig.behind(&person, || rig.start("notes.txt", &[editor, "notes.txt"]));
        for (index, &transport) in transports.iter().enumerate() {
            // Editors take keys only once the file has loaded, so the first try may be lost.
            let wanted = format!("{index} {UNICODE}");
            becomes(&wanted[..], || {
                [chord("ctrl+a"), text(&wanted), chord("ctrl+s")]
                    .into_iter()
                    .for_each(|input| rig.send(app.id, transport, input).unwrap());
                fs::read_to_string(&file).unwrap_or_default().trim_end().to_owned()
            });
        }
        rig.seat(app.id, chord("ctrl+shift+s"));
        let dialog = rig.titled("Save ");
        rig.expect_in_charge(person.id);
        rig.seat(dialog.id, chord("escape"));
        becomes(2, || rig.x.windows().unwrap().len());
        app
    });

    // The app outlives the seat, and then takes the person's keys.
    let Rig { x, desktop, home } = rig;
    drop(x);
    let rig = Rig { x: X11::connect(desktop.display(), Some(desktop.xauthority())).unwrap(), desktop, home };
    assert!(!rig.run("xinput list").contains("Tactum"));
    rig.activate(app.id);
    rig.run("xdotool key ctrl+a o k ctrl+s");
    becomes("ok", || fs::read_to_string(&file).unwrap_or_default().trim_end().to_owned());
    assert_eq!(app.process.try_wait().unwrap(), None);
}

#[test]
fn gtk3_editor() {
    editor_saves_what_was_typed("mousepad", &[Transport::SecondSeat, Transport::SentEvents]);
}

#[test]
fn gtk4_editor() {
    editor_saves_what_was_typed("gnome-text-editor", &[Transport::SecondSeat]);
}

#[test]
fn qt_editor() {
    editor_saves_what_was_typed("featherpad", &[Transport::SentEvents, Transport::SecondSeat]);
}

#[test]
fn terminal_that_answers_no_ping() {
    let rig = Rig::new();
    let person = rig.person();
    let app = rig.behind(&person, || rig.start("shell", &["xterm", "-T", "shell", "-e", "sh", "-c", "cat > typed"]));
    rig.seat(app.id, text(&format!("{UNICODE}\r\n")));
    becomes(format!("{UNICODE}\n"), || fs::read_to_string(rig.home.path().join("typed")).unwrap_or_default());
}

#[test]
fn any_layout_with_caps_lock_on_and_shift_held() {
    let rig = Rig::new();
    let app = rig.probe("target", "red");
    let person = rig.person();
    let many: String = ('一'..).take(70).collect();
    let wanted = format!("{UNICODE} yz qa ^~|{{}} 123 {many}");
    rig.run("xdotool key Caps_Lock keydown Shift_L");
    for layout in ["de", "fr", "ru", "us,ru"] {
        rig.run(&format!("setxkbmap {layout}"));
        let keymap = || rig.run(&format!("xkbcomp {} -", rig.desktop.display()));
        let before = keymap();
        for transport in [Transport::SecondSeat, Transport::SentEvents] {
            rig.send(app.id, transport, chord("ctrl+a")).unwrap();
            rig.send(app.id, transport, text(&format!("{transport:?}{layout}{wanted}"))).unwrap();
            assert_eq!(app.text(), format!("{transport:?}{layout}{wanted}"));
        }
        assert!(keymap() == before, "the person's {layout} keymap changed");
    }
    assert_eq!(person.text(), "");
}

#[test]
fn keys_stop_when_the_app_dies_or_the_caller_cancels() {
    let rig = Rig::new();
    let apps = [rig.probe("one", "red"), rig.probe("two", "red"), rig.probe("three", "red")];
    let person = rig.person();
    let cases = [(Transport::SecondSeat, true), (Transport::SentEvents, true), (Transport::SecondSeat, false)];
    rig.while_typing(&person, || {
        for (app, (transport, kills)) in apps.iter().zip(cases) {
            let cancel = Cancel::default();
            let outcome = thread::scope(|scope| {
                scope.spawn(|| {
                    wait_for("the first keys", || (app.text().len() > 50).then_some(()));
                    if kills { app.signal(Signal::KILL) } else { cancel.cancel() }
                });
                rig.x.send(app.id, transport, &text(&"X".repeat(50_000)), &cancel)
            });
            assert!(matches!(outcome, Err(Error::Interrupted { sent: 50.., .. })), "{outcome:?}");
        }
    });
}

#[test]
fn stopped_app_and_bad_text_get_nothing() {
    let rig = Rig::new();
    let app = rig.probe("target", "red");
    assert!(matches!(rig.send(app.id, Transport::SecondSeat, text("lost\u{1b}")), Err(Error::Failed(_))));
    app.signal(Signal::STOP);
    assert_eq!(rig.send(app.id, Transport::SecondSeat, text("lost")), Err(Error::Unresponsive));
    app.signal(Signal::CONT);
    rig.seat(app.id, text("kept"));
    assert_eq!(app.text(), "kept");
}

#[test]
fn seat_and_spare_keys_of_a_killed_process_go_at_the_next_connect() {
    if is_victim() {
        let x = X11::connect(&env::var("DISPLAY").unwrap(), Some(env::var("XAUTHORITY").unwrap().as_ref())).unwrap();
        let window = x.windows().unwrap()[0].id;
        return x
            .send(
                window,
                Transport::SecondSeat,
                &text(&('一'..).take(30).collect::<String>().repeat(2_000)),
                &Cancel::default(),
            )
            .unwrap();
    }
    let rig = Rig::new();
    let app = rig.probe("target", "red");
    let leftovers = || {
        let keymap = rig.run(&format!("xkbcomp {} -", rig.desktop.display()));
        (rig.run("xinput list").contains("Tactum"), keymap.contains("U4E1"))
    };
    let reconnect = || X11::connect(rig.desktop.display(), Some(rig.desktop.xauthority())).map(drop).unwrap();
    let mut typist = victim(rig.command(env::current_exe().unwrap()));
    wait_for("the first keys", || (!app.text().is_empty()).then_some(()));
    reconnect();
    assert_eq!(leftovers(), (true, true), "a living process keeps what it uses");
    typist.kill().unwrap();
    typist.wait().unwrap();
    becomes((false, false), || {
        reconnect();
        leftovers()
    });
    rig.seat(app.id, text("alive"));
    assert!(app.text().ends_with("alive"));
}
