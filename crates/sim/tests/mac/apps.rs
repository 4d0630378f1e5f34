//! Whole errands in each simulated app.

use tactum_scene::States;

use super::*;

#[test]
fn a_note_is_made_and_deleted_only_after_its_sheet() {
    let mac = Mac::new();
    let notes = mac.window("Notes");
    mac.press(notes, Role::Button, "New Note");
    mac.act(notes, Role::Textbox, "Note", Act::SetText("Call Ada".into())).unwrap();
    assert_eq!(mac.sim.notes()[0], "Call Ada");
    mac.press(notes, Role::Button, "Delete");
    let scene = mac.scene(notes, Reach::Shown);
    assert_eq!(scene[scene.modal().unwrap()].role, Role::AlertDialog);
    assert!(mac.find(notes, Role::Button, "Delete").unwrap().states.contains(States::DEFAULT));
    assert_eq!(mac.sim.notes().len(), 3);
    mac.send(notes, keys("return"));
    assert_eq!(mac.sim.notes().len(), 2);
    assert_eq!(mac.sim.app_with_keyboard().unwrap(), "Finder");
}

#[test]
fn a_new_document_is_saved_through_the_panel_of_another_process() {
    let mac = Mac::new();
    let editor = mac.launch("TextEdit", None);
    mac.send(editor, text("draft"));
    assert!(mac.scene(editor, Reach::Shown)[Scene::ROOT].states.contains(States::MODIFIED));
    mac.press(editor, Role::MenuItem, "Save");
    mac.send(editor, text("../report"));
    mac.send(editor, keys("cmd+a"));
    mac.send(editor, text("report"));
    mac.send(editor, click(mac.center(editor, Role::Button, "Save"), Button::Left, 1));
    assert_eq!(fs::read_to_string(mac.folder.join("report.txt")).unwrap(), "draft");
    assert!(!mac.scene(editor, Reach::Shown)[Scene::ROOT].states.contains(States::MODIFIED));
}

#[test]
fn closing_unsaved_work_asks_first() {
    let mac = Mac::with_files(&["a.txt"]);
    let editor = mac.launch("TextEdit", Some("a.txt"));
    mac.send(editor, text("x"));
    mac.press(editor, Role::Button, "Close");
    mac.send(editor, keys("escape"));
    assert_eq!(mac.sim.documents()[0].text, "xa.txt");
    mac.press(editor, Role::Button, "Close");
    mac.press(editor, Role::Button, "Don't Save");
    assert!(mac.sim.documents().is_empty());
    assert_eq!(fs::read_to_string(mac.folder.join("a.txt")).unwrap(), "a.txt");
}

#[test]
fn finder_makes_renames_moves_and_trashes_real_files() {
    let mac = Mac::with_files(&["a.txt", "b.txt"]);
    let finder = mac.window("Finder");
    mac.press(finder, Role::Button, "New Folder");
    mac.send(finder, text("Old\n"));
    let (from, to) = (mac.center(finder, Role::TreeItem, "a.txt"), mac.center(finder, Role::TreeItem, "Old"));
    mac.send(finder, Input::Drag { from, to });
    assert!(mac.folder.join("Old/a.txt").is_file());
    mac.act(finder, Role::TreeItem, "b.txt", Act::Select(true)).unwrap();
    mac.send(finder, keys("cmd+backspace"));
    assert!(mac.sim.trash_folder().join("b.txt").is_file() && !mac.folder.join("b.txt").exists());
    mac.send(finder, click(mac.center(finder, Role::TreeItem, "Old"), Button::Left, 2));
    assert_eq!(mac.sim.finder_folders(), [mac.folder.join("Old")]);
}

#[test]
fn a_rename_never_replaces_a_file() {
    let mac = Mac::with_files(&["a.txt", "b.txt"]);
    let finder = mac.window("Finder");
    mac.act(finder, Role::TreeItem, "a.txt", Act::Select(true)).unwrap();
    mac.send(finder, text("\nb\n"));
    assert!(mac.scene(finder, Reach::Shown).modal().is_some());
    assert_eq!(fs::read_to_string(mac.folder.join("b.txt")).unwrap(), "b.txt");
}

#[test]
fn a_context_menu_joins_its_windows_tree_and_takes_a_click() {
    let mac = Mac::with_files(&["a.txt"]);
    let finder = mac.window("Finder");
    mac.send(finder, click(mac.center(finder, Role::TreeItem, "a.txt"), Button::Right, 1));
    let scene = mac.scene(finder, Reach::Shown);
    let item = scene.indices().find(|at| scene[*at].role == Role::MenuItem && scene[*at].label == "Move to Trash");
    mac.send(finder, click(scene[item.unwrap()].visible.unwrap().center(), Button::Left, 1));
    assert!(mac.sim.trash_folder().join("a.txt").is_file());
}

#[test]
fn calculator_takes_presses_and_keys() {
    let mac = Mac::new();
    let calculator = mac.launch("Calculator", None);
    ["7", "Multiply"].into_iter().for_each(|label| mac.press(calculator, Role::Button, label));
    mac.send(calculator, text("6="));
    assert_eq!(mac.sim.calculator_display().unwrap(), "42");
}

#[test]
fn an_app_is_found_by_name_id_path_or_file() {
    let mac = Mac::with_files(&["a.txt"]);
    let named = ["textedit", "TextEdit.app", "com.apple.textedit", "/System/Applications/TextEdit.app"];
    let requests = named.map(|app| Launch { app: Some(app.into()), ..Launch::default() });
    for request in requests.into_iter().chain([Launch { path: Some(mac.folder.join("a.txt")), ..Launch::default() }]) {
        let plan = mac.desktop.plan_launch(&request).unwrap().unwrap();
        assert_eq!((&*plan.app.id, plan.installed), ("com.apple.TextEdit", true), "{request:?}");
    }
    let program = Launch { app: Some(mac.folder.join("a.txt").display().to_string()), ..Launch::default() };
    assert!(!mac.desktop.plan_launch(&program).unwrap().unwrap().installed);
    assert!(!mac.sim.is_running("TextEdit"));
}
