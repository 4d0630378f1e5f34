//! Answers rated by their question.

use super::*;

/// The answers that are held.
fn held<'a>(question: &str, answers: &[&'a str]) -> Vec<&'a str> {
    let children = [text(question)].into_iter().chain(answers.iter().map(|answer| button(answer)));
    let dialog = Window::of("app", group(Role::AlertDialog, "", children));
    answers.iter().copied().filter(|answer| dialog.holds_click(answer)).collect()
}

#[test]
fn agreeing_to_a_cost_is_held_and_refusing_is_not() {
    for question in [
        "Delete “report.txt”?",
        "This action cannot be undone.",
        "A file named “a” already exists. Do you want to replace it?",
        "Your card will be charged $20.",
        "Do you want to pay $20 to Acme?",
        "“Maps” would like to access your location.",
        "The selected folder will be moved to the Trash, are you sure?",
        "You have unsaved changes. Leave this page?",
        "Close without saving?",
        "Soll die Datei endgültig gelöscht werden?",
        "Silmek istediğinize emin misiniz?",
        "Θέλετε σίγουρα να αφαιρέσετε το αρχείο;",
        "このファイルを削除しますか？",
        "确定要清空回收站吗？",
    ] {
        for yes in ["OK", "_Yes", "Continue", "Ja", "确定"] {
            assert_eq!(held(question, &["Cancel", "No", yes]), [yes], "{question}");
        }
    }
}

#[test]
fn harmless_questions_and_notices() {
    for question in ["Close all tabs?", "Go to line:", "Open “delete me”?", "Save password for this site?"] {
        assert!(held(question, &["Cancel", "No", "OK"]).is_empty(), "{question}");
    }
    assert!(held("The file could not be deleted.", &["OK"]).is_empty());
    assert_eq!(held("This will erase the disk.", &["Continue"]), ["Continue"]);
}

#[test]
fn no_discards_when_the_question_is_whether_to_save() {
    let question = "Save changes to “a” before closing? If you don’t save, your changes will be lost.";
    assert_eq!(held(question, &["Yes", "No", "Cancel"]), ["No"]);
    assert_eq!(held(question, &["Save", "Save As…", "Don’t Save", "Cancel"]), ["Don’t Save"]);
    assert_eq!(held("Änderungen speichern?", &["Ja", "Nein", "Abbrechen"]), ["Nein"]);
    assert_eq!(held("変更を保存しますか？", &["はい", "いいえ"]), ["いいえ"]);
}

#[test]
fn saving_over_another_file() {
    assert_eq!(held("The file already exists. Save anyway?", &["Yes", "No"]), ["Yes"]);
    assert_eq!(held("The file already exists. Save anyway?", &["Cancel", "Save"]), ["Save"]);
}

#[test]
fn the_one_way_forward_is_held_whatever_its_label() {
    assert_eq!(held("All data will be lost.", &["Cancel", "Make it so"]), ["Make it so"]);
    assert_eq!(held("Close without saving?", &["Cancel", "Close"]), ["Close"]);
    assert_eq!(held("The entry was not saved.", &["Cancel", "Close Anyway"]), ["Close Anyway"]);
    assert_eq!(held("Delete 3 files?", &["Close", "Details", "Cancel", "Delete"]), ["Delete"]);
}

#[test]
fn a_dialog_in_a_page_colours_only_its_own_buttons() {
    let dialog = group(Role::Dialog, "Delete project", [button("Cancel"), button("Confirm")]);
    let page = Window::page([group(Role::Generic, "", [text("Theme"), button("OK")]), dialog]);
    assert!(page.holds_click("Confirm"));
    assert!(!page.holds_click("OK") && !page.holds_click("Cancel"));
}

#[test]
fn a_question_in_a_plain_box() {
    let page =
        Window::page([group(Role::Generic, "", [text("Really remove this user?"), button("Yes"), button("No")])]);
    assert!(page.holds_click("Yes") && !page.holds_click("No"));
    assert!(!Window::holding("app", [text("Last action: delete"), button("OK")]).holds_click("OK"));
}

#[test]
fn ok_in_a_settings_dialog() {
    let option = Sketch::new(Role::Checkbox, "Delete cookies on exit").states(States::CHECKED);
    let children = [Sketch::new(Role::TabList, ""), text("Remove old backups"), option, button("Cancel"), button("OK")];
    assert!(!Window::of("app", group(Role::Dialog, "Preferences", children)).holds_click("OK"));
}

#[test]
fn a_ticked_option_or_a_card_number_is_what_ok_confirms() {
    let dialog = |input| Window::of("app", group(Role::Dialog, "Details", [input, button("Cancel"), button("OK")]));
    let erase = Sketch::new(Role::Checkbox, "Erase the disk first");
    assert!(!dialog(erase.clone()).holds_click("OK"));
    assert!(dialog(erase.states(States::CHECKED)).holds_click("OK"));
    assert!(dialog(field("Card number")).holds_click("OK"));
}
