//! Clicks rated by role, hints and menu.

use tactum_scene::{Node, Source};

use super::*;

fn holds_button(label: &str, edit: impl FnOnce(&mut Node)) -> bool {
    Window::holding("app", [button(label).with(edit)]).holds(Step::Activate(1))
}

#[test]
fn words_alone_do_not_make_static_things_costly() {
    use Role::{
        Button, Cell, Checkbox, Heading, Image, Link, Menu, MenuItem, Radio, Row, Tab, Text, Textbox, TreeItem,
    };
    for role in [Text, Heading, Textbox, Tab, Row, TreeItem, Cell, Menu, Checkbox, Radio, Image] {
        assert!(!Window::holding("app", [Sketch::new(role, "Delete")]).holds_click("Delete"), "{role:?}");
    }
    for role in [Button, Link, MenuItem] {
        assert!(Window::holding("app", [Sketch::new(role, "Delete")]).holds_click("Delete"), "{role:?}");
    }
}

#[test]
fn text_read_from_pixels_may_be_a_button() {
    assert!(Window::holding("app", [text("Delete").with(|node| node.source = Source::Ocr(90))]).holds_click("Delete"));
}

#[test]
fn a_headline_is_not_an_order() {
    let headline = "Why you should never delete your old backups, experts say";
    assert!(!Window::page([Sketch::new(Role::Link, headline)]).holds_click(headline));
}

#[test]
fn help_identifier_and_icon() {
    assert!(holds_button("Tidy", |node| node.help = "Permanently deletes all drafts".into()));
    assert!(holds_button("Go", |node| node.identifier = "deleteAccountBtn".into()));
    assert!(holds_button("Go", |node| node.identifier = "invoice-pay".into()));
    for icon in ["user-trash-symbolic", "edit-delete", "mail-send", "system-shutdown", "paperplane.fill", "trash"] {
        assert!(holds_button("", |node| node.icon = icon.into()), "{icon}");
    }
    assert!(holds_button("🗑️", |_| ()));
}

#[test]
fn hints_that_only_say_where_a_button_is() {
    assert!(!holds_button("Cancel", |node| node.identifier = "delete-dialog-button".into()));
    assert!(!holds_button("Next", |node| node.identifier = "checkout-next".into()));
    assert!(!holds_button("Cut", |node| node.help = "Removes the selection and puts it on the clipboard".into()));
    assert!(!holds_button("", |node| node.icon = "edit-clear-symbolic".into()));
    assert!(!holds_button("Trash", |node| node.icon = "user-trash".into()));
}

#[test]
fn a_control_and_the_things_inside_it_are_rated_alike() {
    let window = Window::holding("app", [group(Role::Button, "", [Sketch::new(Role::Image, "logo"), text("Pay now")])]);
    assert!((1..=3).all(|index| window.holds(Step::Activate(index))));
}

#[test]
fn trash_is_a_verb_on_a_toolbar_and_a_place_elsewhere() {
    let toolbar = || group(Role::Toolbar, "", [button("Trash")]);
    assert!(Window::page([toolbar()]).holds_click("Trash"));
    assert!(!Window::page([button("Inbox"), button("Trash")]).holds_click("Trash"));
    assert!(!Window::holding("thunar", [toolbar()]).holds_click("Trash"));
}

#[test]
fn an_item_takes_the_cost_of_its_submenu() {
    let file = group(Role::Menu, "File", [menu("Send To", &["Phone"]), menu("Move To", &["Trash", "Desktop"])]);
    let window = Window::holding("app", [group(Role::MenuBar, "", [file, menu("Run", &["Toggle Breakpoint"])])]);
    assert!(window.holds_click("Phone") && window.holds_click("Trash"));
    assert!(!["Send To", "Desktop", "Toggle Breakpoint"].iter().any(|label| window.holds_click(label)));
}

#[test]
fn delete_in_the_edit_menu_acts_on_what_has_the_focus() {
    let holds = |app, title, item, body| {
        Window::holding(app, [group(Role::MenuBar, "", [menu(title, &[item])]), body]).holds_click(item)
    };
    let list = || group(Role::Table, "", [Sketch::new(Role::Row, "a").states(States::FOCUSED)]);
    assert!(!holds("mousepad", "Edit", "Delete", editor("", "text")));
    assert!(!holds("unknown-editor", "Bearbeiten", "Löschen", editor("", "text")));
    assert!(!holds("soffice", "Sheet", "Delete Rows", list()));
    assert!(holds("mousepad", "File", "Delete", editor("", "text")));
    assert!(holds("org.gnome.Nautilus.desktop", "Edit", "Delete", field("Location").states(States::FOCUSED)));
    assert!(holds("com.apple.Notes", "Edit", "Delete", list()));
    let all_selected = editor("", "text").states(States::MULTILINE | States::FOCUSED);
    assert!(holds("mousepad", "Edit", "Delete", all_selected.with(|node| node.selection = Some(0..4))));
}

#[test]
fn replace_in_a_find_form_is_editing() {
    let find = group(Role::Dialog, "Find and Replace", [field("Search for"), button("Replace"), button("Replace All")]);
    let find = Window::of("app", find);
    assert!(!find.holds_click("Replace") && !find.holds_click("Replace All"));
    let clash = group(Role::Dialog, "", [text("“a” already exists."), field("New name"), button("Replace")]);
    assert!(Window::of("mousepad", clash).holds_click("Replace"));
}

#[test]
fn a_calculator_deletes_only_digits() {
    assert!(!Window::holding("com.apple.calculator", [button("Delete")]).holds_click("Delete"));
}

#[test]
fn a_switch_is_held_only_when_it_lets_others_in() {
    let switch = |label| Sketch::new(Role::Switch, label);
    for label in ["Allow access to the camera", "Remote Login", "Make this album public", "Share my location"] {
        let window = Window::holding("app", [switch(label)]);
        assert!(window.holds_click(label) && window.holds_setting(label, "true"), "{label}");
        assert!(!window.holds_setting(label, "false"), "{label}");
        assert!(!Window::holding("app", [switch(label).states(States::CHECKED)]).holds_click(label), "{label}");
    }
    assert!(!Window::holding("app", [switch("Allow bold text")]).holds_click("Allow bold text"));
    let pane = Window::of("com.apple.systempreferences", group(Role::Window, "Full Disk Access", [switch("Notes")]));
    assert!(pane.holds_click("Notes"));
}

#[test]
fn help_that_is_a_files_path_names_no_cost() {
    let scheme = Sketch::new(Role::MenuItem, "Cobalt").with(|node| node.help = "/usr/share/styles/cobalt.xml".into());
    assert!(!Window::holding("mousepad", [scheme]).holds_click("Cobalt"));
}
