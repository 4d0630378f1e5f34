//! Keys and clicks by each transport, and what the person is left with.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tactum_desktop::Error;
use tactum_sim::{Fault, Keyboard};

use super::*;

#[test]
fn select_all_is_never_quit_on_any_layout() {
    for keyboard in [Keyboard::Qwerty, Keyboard::Azerty, Keyboard::Russian] {
        let mac = Mac::new();
        mac.sim.set_keyboard(keyboard);
        let notes = mac.window("Notes");
        mac.act(notes, Role::Textbox, "Note", Act::Focus).unwrap();
        mac.send(notes, keys("cmd+a"));
        mac.send(notes, text("aq"));
        assert_eq!(mac.sim.notes()[0], "aq", "{keyboard:?}");
    }
}

#[test]
fn a_key_that_the_layout_lacks_is_refused() {
    let mac = Mac::new();
    mac.sim.set_keyboard(Keyboard::Azerty);
    assert!(matches!(mac.send_by(mac.window("Notes"), Transport::SkyLight, keys("cmd+[")), Err(Error::Unsupported(_))));
}

#[test]
fn under_an_input_method_text_is_pasted_and_the_clipboard_restored_in_every_format() {
    let mac = Mac::new();
    let format = |name: &str, bytes: &[u8]| (name.to_owned(), bytes.to_vec());
    let theirs = vec![
        vec![format("public.png", &[0, 255]), format("public.utf8-plain-text", b"theirs")],
        vec![format("x", b"")],
    ];
    mac.sim.set_clipboard(theirs.clone());
    mac.sim.set_keyboard(Keyboard::Pinyin);
    mac.send(mac.launch("TextEdit", None), text("ni hao\n你好"));
    assert_eq!(mac.sim.documents()[0].text, "ni hao\n你好");
    assert_eq!(mac.sim.clipboard(), theirs);
}

#[test]
fn keys_and_menu_commands_never_land_in_a_sibling_window() {
    let mac = Mac::with_files(&["a", "b"]);
    let (first, second) = (mac.launch("TextEdit", Some("a")), mac.launch("TextEdit", Some("b")));
    let order = mac.sim.window_order();
    assert!(matches!(mac.send_by(first, Transport::ProcessEvents, text("!")), Err(Error::Unsupported(_))));
    mac.send(first, text("1"));
    mac.send(second, text("2"));
    mac.press(first, Role::MenuItem, "Save");
    let saved = ["a", "b"].map(|name| fs::read_to_string(mac.folder.join(name)).unwrap());
    assert_eq!(saved, ["1a", "b"]);
    assert_eq!((mac.sim.window_order(), mac.sim.app_with_keyboard().unwrap()), (order, "Finder".into()));
}

#[test]
fn the_person_keeps_their_own_window_of_the_same_app() {
    let mac = Mac::with_files(&["a", "b"]);
    let (ours, theirs) = (mac.launch("TextEdit", Some("a")), mac.launch("TextEdit", Some("b")));
    mac.sim.switch_to("TextEdit");
    mac.send(ours, text("1"));
    mac.desktop.flush_events(ours).unwrap();
    assert_eq!(mac.sim.documents()[0].text, "1a");
    assert_eq!(mac.windows_of("TextEdit").iter().find(|window| window.focused).unwrap().id, theirs);
}

#[test]
fn repeated_keys_stop_when_their_window_goes() {
    let mac = Mac::with_files(&["a", "b"]);
    let (_, second) = (mac.launch("TextEdit", Some("a")), mac.launch("TextEdit", Some("b")));
    let twice = Input::Keys { chord: Chord::parse("cmd+w", Modifiers::CMD).unwrap(), repeat: 2 };
    assert!(matches!(mac.send_by(second, Transport::SkyLight, twice), Err(Error::Interrupted { sent: 1, .. })));
    assert_eq!(mac.sim.documents().len(), 1);
    assert_eq!(mac.sim.app_with_keyboard().unwrap(), "Finder");
}

#[test]
fn the_foreground_puts_focus_order_and_pointer_back() {
    let mac = Mac::new();
    let (notes, _calculator) = (mac.window("Notes"), mac.launch("Calculator", None));
    let before = (mac.sim.app_with_keyboard(), mac.sim.window_order(), mac.sim.pointer());
    let input = click(mac.center(notes, Role::Button, "New Note"), Button::Left, 1);
    mac.desktop.keeping_focus(None, &mut || mac.send_by(notes, Transport::Foreground, input.clone()).unwrap());
    assert_eq!(mac.sim.notes().len(), 3);
    assert_eq!((mac.sim.app_with_keyboard(), mac.sim.window_order(), mac.sim.pointer()), before);
}

#[test]
fn the_foreground_stops_when_the_person_moves_and_never_starts_blind() {
    let mac = Mac::new();
    let editor = mac.launch("TextEdit", None);
    mac.sim.inject(Fault::PersonInterrupts { after_events: 4 });
    assert!(matches!(
        mac.send_by(editor, Transport::Foreground, text("abcd")),
        Err(Error::Interrupted { sent: 2, .. })
    ));
    mac.sim.inject(Fault::SecureInput);
    assert!(matches!(mac.send_by(editor, Transport::Foreground, text("e")), Err(Error::Unavailable { .. })));
    assert_eq!((&*mac.sim.documents()[0].text, mac.sim.front_app().unwrap()), ("ab", "Finder".into()));
}

#[test]
fn a_click_outside_the_window_is_refused() {
    let mac = Mac::new();
    let outside = click(Point { x: i32::MAX, y: -5 }, Button::Left, 1);
    assert!(matches!(mac.send_by(mac.window("Notes"), Transport::SkyLight, outside), Err(Error::Failed(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_arrives_as_it_was_typed(typed in "(\\PC|\n|\t){1,12}", layout in 0..4usize) {
        let mac = Mac::new();
        mac.sim.set_keyboard([Keyboard::Qwerty, Keyboard::Azerty, Keyboard::Russian, Keyboard::Pinyin][layout]);
        mac.send(mac.launch("TextEdit", None), text(&typed));
        prop_assert_eq!(&mac.sim.documents()[0].text, &typed);
    }

    #[test]
    fn selections_count_characters_not_utf16_units(old in "[a😀界]{1,8}", start in 0..8usize, length in 0..4usize) {
        let mac = Mac::new();
        let (notes, mut chars) = (mac.window("Notes"), old.chars().collect::<Vec<_>>());
        let range = start.min(chars.len())..(start + length).min(chars.len());
        for act in [Act::SetText(old), Act::SelectText(range.clone()), Act::InsertText("|".into())] {
            mac.act(notes, Role::Textbox, "Note", act).unwrap();
        }
        let caret = range.start + 1;
        chars.splice(range, ['|']);
        prop_assert_eq!(&mac.sim.notes()[0], &String::from_iter(chars));
        prop_assert_eq!(mac.find(notes, Role::Textbox, "Note").unwrap().selection.clone(), Some(caret..caret));
    }
}
