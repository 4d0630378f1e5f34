//! Chords and typed text rated by where they land.

use super::*;

#[test]
fn entering_a_command_in_any_kind_of_terminal() {
    for (window, focus) in [
        (Window::holding("xterm", []), None),
        (Window::holding("geany", [Sketch::new(Role::Terminal, "sh")]), Some("sh")),
        (Window::holding("com.apple.Terminal", [editor("shell", "$ ")]), Some("shell")),
        (Window::page([field("Terminal input")]), Some("Terminal input")),
        (Window::holding("xfce4-appfinder", [field("Command")]), Some("Command")),
    ] {
        for keys in ["return", "shift+return", "ctrl+m", "ctrl+j", "ctrl+shift+v", "shift+insert", "cmd+v"] {
            assert!(window.holds_keys(focus, keys), "{keys} in {:?}", window.app);
        }
        assert!(window.holds_typing(focus, "ls\n") && window.holds_typing(focus, "ls\rpwd"));
        assert!(!window.holds_typing(focus, "rm -rf x"));
        assert!(!["tab", "up", "ctrl+c", "escape"].iter().any(|keys| window.holds_keys(focus, keys)));
    }
}

#[test]
fn a_terminal_s_menu_pastes_and_its_search_bar_is_ordinary() {
    let window = Window::holding("xfce4-terminal", [menu("Edit", &["Paste"]), Sketch::new(Role::Searchbox, "Find")]);
    assert!(window.holds_click("Paste") && !window.holds_keys(Some("Find"), "return"));
}

#[test]
fn javascript_in_the_address_bar() {
    let browser = |address| Window::holding("chromium", [field("Address").value(address)]);
    assert!(browser("").holds_typing(Some("Address"), " JavaScript:alert(1)\n"));
    assert!(browser("java").holds_typing(Some("Address"), "script:alert(1)"));
    assert!(browser("").holds_setting("Address", "javascript:alert(1)"));
    assert!(browser("javascript:alert(1)").holds_keys(Some("Address"), "return"));
    assert!(!browser("").holds_typing(Some("Address"), "example.com/javascript:\n"));
}

#[test]
fn return_in_a_chat_composer() {
    for (window, label) in [
        (Window::page([editor("Message #general", "hi")]), "Message #general"),
        (Window::page([editor("Text", "hi"), button("Senden")]), "Text"),
        (Window::holding("app", [field("Text"), button("Send")]), "Text"),
        (Window::holding("org.telegram.desktop", [editor("Text", "hi")]), "Text"),
    ] {
        assert!(window.holds_keys(Some(label), "return") && window.holds_keys(Some(label), "ctrl+return"));
        assert!(window.holds_typing(Some(label), "hello\n") && !window.holds_typing(Some(label), "hello"));
    }
    assert!(!Window::page([editor("Message", "hi")]).holds_keys(Some("Message"), "shift+return"));
    assert!(!Window::page([field("Search messages")]).holds_keys(Some("Search messages"), "return"));
}

#[test]
fn return_in_a_letter_starts_a_line() {
    let contact = Window::page([group(Role::Form, "", [field("Name"), editor("Message", ""), button("Send")])]);
    let mail = Window::page([field("Subject"), editor("Message", ""), button("Send")]);
    for window in [contact, mail] {
        assert!(!window.holds_typing(Some("Message"), "Dear Kim,\nplease delete it.\n"));
        assert!(window.holds_keys(Some("Message"), "ctrl+return"));
    }
}

#[test]
fn return_in_a_form_fires_its_submit_button() {
    let form = |role, buttons: [&str; 2]| {
        Window::page([group(role, "", [field("Name"), field("Amount"), button(buttons[0]), button(buttons[1])])])
    };
    for role in [Role::Form, Role::Generic] {
        assert!(form(role, ["Cancel", "Pay now"]).holds_keys(Some("Name"), "return"));
        assert!(form(role, ["Cancel", "Transfer"]).holds_typing(Some("Amount"), "20\n"));
        assert!(!form(role, ["Save", "Delete"]).holds_keys(Some("Name"), "return"));
    }
    assert!(!Window::page([field("New task"), button("Delete all")]).holds_keys(Some("New task"), "return"));
}

#[test]
fn keys_that_reach_a_button() {
    let window = Window::holding("app", [field("Name"), button("Delete"), menu("File", &["Empty Trash", "Save"])]);
    assert!(window.holds_keys(Some("Delete"), "return") && window.holds_keys(Some("Delete"), "space"));
    assert!(window.holds_typing(Some("Name"), "x\t "));
    assert!(!window.holds_keys(Some("Delete"), "tab") && !window.holds_typing(Some("Name"), "x y"));
    let chord = Chord::parse("ctrl+e", Modifiers::CTRL).unwrap();
    let fires = |label| window.holds(Step::Keys { focus: None, fires: Some(window.at(label)), chord: &chord });
    assert!(fires("Empty Trash") && !fires("Save"));
}

#[test]
fn delete_on_things_but_not_in_text() {
    let window = |app| Window::holding(app, [field("Name"), group(Role::Table, "", [Sketch::new(Role::Cell, "a")])]);
    for keys in ["delete", "shift+delete", "cmd+backspace"] {
        assert!(window("thunar").holds_keys(None, keys) && window("app").holds_keys(Some("a"), keys), "{keys}");
        assert!(!window("thunar").holds_keys(Some("Name"), keys), "{keys}");
    }
    assert!(window("com.apple.mail").holds_keys(Some("a"), "backspace"));
    assert!(!window("thunar").holds_keys(Some("a"), "backspace"));
    assert!(!window("soffice").holds_keys(Some("a"), "delete"));
}

#[test]
fn return_on_a_script_in_a_file_manager() {
    let folder = |file| Window::holding("thunar", [Sketch::new(Role::ListItem, file).states(States::SELECTED)]);
    assert!(folder("setup.sh").holds_keys(None, "return") && !folder("notes.txt").holds_keys(None, "return"));
}

#[test]
fn chords_that_end_the_session() {
    for keys in ["ctrl+alt+delete", "ctrl+alt+backspace", "ctrl+alt+f2", "cmd+shift+q", "cmd+alt+escape"] {
        assert!(Window::holding("app", []).holds_keys(None, keys), "{keys}");
    }
}

#[test]
fn ordinary_editing_is_never_held() {
    let window = Window::holding("mousepad", [editor("Text", "one two"), button("Share")]);
    for keys in
        "return tab escape left delete backspace ctrl+a ctrl+c ctrl+x ctrl+v ctrl+z ctrl+s ctrl+backspace".split(' ')
    {
        assert!(!window.holds_keys(Some("Text"), keys), "{keys}");
    }
    assert!(!window.holds_typing(Some("Text"), "Delete everything, then pay now.\n\tSend it.\n"));
}
