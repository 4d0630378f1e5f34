//! Setting, overtyping, dropping and closing.

use super::*;

const LETTER: &str = "Dear Kim,\nthe meeting is on Tuesday at noon.\nSee you there.\n";

#[test]
fn setting_a_document_is_held_when_its_text_is_lost() {
    let window =
        Window::holding("mousepad", [editor("Body", LETTER), editor("Blank", " \n"), field("Title").value("Plan")]);
    assert!(window.holds_setting("Body", "") && window.holds_setting("Body", "Something else"));
    assert!(window.holds_setting("Body", "Dear Kim,"));
    assert!(!window.holds_setting("Body", &format!("Memo\n{LETTER}PS")));
    assert!(!window.holds_setting("Body", &LETTER.replace("Tuesday", "Friday")));
    assert!(!window.holds_setting("Blank", "x") && !window.holds_setting("Title", ""));
}

#[test]
fn a_short_text_area_of_a_form_is_a_field() {
    for text in ["ab", LETTER] {
        let notes = || editor("Notes", text);
        let alone_but_small = Sketch::new(Role::Window, "").at(0, 0, 800, 600).children([notes().at(0, 0, 300, 80)]);
        let forms = [
            Window::holding("app", [field("Name"), notes()]),
            Window::page([group(Role::Form, "", [notes()])]),
            Window::of("soffice", group(Role::Dialog, "Properties", [notes()])),
            Window::of("app", alone_but_small),
        ];
        assert!(!forms.iter().any(|form| form.holds_setting("Notes", "new")));
    }
}

#[test]
fn a_long_text_area_of_a_form_is_a_document() {
    assert!(Window::holding("app", [field("Name"), editor("Notes", &LETTER.repeat(6))]).holds_setting("Notes", "new"));
}

#[test]
fn an_editors_document_is_protected_however_short() {
    assert!(Window::holding("mousepad", [field("Find"), editor("Body", "ab")]).holds_setting("Body", "x"));
    let with_a_find_bar = [field("Find").at(0, 0, 200, 30), editor("", "ab").at(0, 30, 800, 570)];
    let unknown = Window::of("app", Sketch::new(Role::Window, "a.txt").at(0, 0, 800, 600).children(with_a_find_bar));
    assert!(unknown.holds(Step::Set { target: 2, value: "x" }));
}

#[test]
fn one_character_is_singular() {
    let window = Window::holding("mousepad", [editor("Body", "a")]);
    let rating = Policy::default().rate_step(&window.app, &window.scene, &Step::Set { target: 1, value: "" });
    assert_eq!(rating.reasons, ["wipes a document's existing text (1 character)"]);
}

#[test]
fn the_unread_end_of_a_long_document_counts() {
    let window = Window::holding("app", [editor("Body", LETTER).with(|node| node.text_length = 50_000)]);
    assert!(window.holds_setting("Body", LETTER));
}

#[test]
fn a_calculator_display_is_no_document() {
    assert!(!Window::holding("gnome-calculator", [editor("Display", "sin 30")]).holds_setting("Display", "1"));
    assert!(!Window::holding("app", [editor("Display", "12×7")]).holds_setting("Display", "1"));
}

#[test]
fn input_over_a_select_all() {
    let selecting = |end| Window::holding("app", [editor("Body", LETTER).with(|node| node.selection = Some(0..end))]);
    let (all, word) = (selecting(LETTER.len()), selecting(4));
    assert!(all.holds_typing(Some("Body"), "x") && !word.holds_typing(Some("Body"), "x"));
    for keys in ["delete", "backspace", "x", "return", "ctrl+v"] {
        assert!(all.holds_keys(Some("Body"), keys) && !word.holds_keys(Some("Body"), keys), "{keys}");
    }
    assert!(!["ctrl+c", "ctrl+b", "end"].iter().any(|keys| all.holds_keys(Some("Body"), keys)));
}

#[test]
fn a_choice_that_publishes() {
    let window = Window::page([Sketch::new(Role::Combobox, "Visibility")]);
    assert!(window.holds_setting("Visibility", "Public") && !window.holds_setting("Visibility", "Private"));
}

#[test]
fn dropping() {
    let row = |label| Sketch::new(Role::TreeItem, label);
    let places = ["Trash (3)", "Papierkorb", "ゴミ箱", "Trash talk", "To delete"].map(row);
    let zones =
        [Sketch::new(Role::Group, "Drop here to delete"), row("Old").with(|node| node.icon = "user-trash".into())];
    let window = Window::holding("app", places.into_iter().chain(zones));
    let holds = |label: &&str| window.holds(Step::Drop { source: None, target: Some(window.at(label)) });
    assert!(["Trash (3)", "Papierkorb", "ゴミ箱", "Drop here to delete", "Old"].iter().all(holds));
    assert!(!["Trash talk", "To delete"].iter().any(holds));
    assert!(window.holds(Step::Drop { source: Some(1), target: None }));
}

#[test]
fn closing_with_unsaved_work() {
    let holds = |root| Window::of("app", root).holds(Step::Close { quit: false });
    for title in ["*a.txt - Mousepad", "a.txt * — Kate", "• a.txt", "Notes — Edited"] {
        assert!(holds(Sketch::new(Role::Window, title)), "{title}");
    }
    assert!(holds(Sketch::new(Role::Window, "a.txt").states(States::MODIFIED)));
    assert!(!holds(Sketch::new(Role::Window, "a*b.txt - Mousepad")));
}

#[test]
fn no_reason_repeats_what_was_typed() {
    let window = Window::holding("xterm", [editor("Body", LETTER)]);
    for step in [Step::Type { target: None, text: "hunter2\n" }, Step::Set { target: 1, value: "hunter2\n" }] {
        let rating = Policy::default().rate_step(&window.app, &window.scene, &step);
        assert!(rating.is_high() && !rating.reasons.concat().contains("hunter2"));
    }
}
