//! What a read gives, and what it costs.

use std::sync::mpsc;

use tactum_desktop::{CaptureArea, Error, Event};
use tactum_scene::{Grid, States};

use super::*;

fn crowded(count: usize) -> Mac {
    let names: Vec<_> = (0..count).map(|number| format!("file {number:04}")).collect();
    Mac::with_files(&names.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn a_first_read_costs_one_round_trip_an_element_however_long_the_list() {
    let mac = crowded(500);
    let finder = mac.window("Finder");
    let before = mac.sim.round_trips();
    let nodes = mac.desktop.read(finder, None, Reach::Shown).unwrap();
    // The application, the close button's dot, and the length of the list.
    assert_eq!(mac.sim.round_trips() - before, nodes.len() + 3);
    let list = nodes.iter().find(|node| node.role == Role::Tree).unwrap();
    assert_eq!(list.grid, Some(Grid { rows: 500, columns: 3 }));
    assert_eq!((list.children.len(), list.unread.offscreen), (15, 485));
}

#[test]
fn a_far_row_is_paged_and_scrolled_to() {
    let mac = crowded(200);
    let finder = mac.window("Finder");
    let cells = mac.desktop.read_cells(finder, mac.handle(finder, Role::Tree, "list view"), 198..300, 0..2).unwrap();
    let names: Vec<Vec<_>> = cells.iter().map(|row| row.iter().map(|cell| &*cell.name).collect()).collect();
    assert_eq!(names, [["file 0198", "9 bytes"], ["file 0199", "9 bytes"]]);
    let is_offscreen = || mac.find(finder, Role::TreeItem, "file 0150").unwrap().states.contains(States::OFFSCREEN);
    assert!(is_offscreen());
    mac.act(finder, Role::TreeItem, "file 0150", Act::ScrollIntoView).unwrap();
    assert!(!is_offscreen());
    let at = mac.center(finder, Role::TreeItem, "file 0150");
    mac.send(finder, Input::Scroll { at, right: 0, down: -10, modifiers: Modifiers::empty() });
    assert!(mac.center(finder, Role::TreeItem, "file 0150").y > at.y);
}

#[test]
fn the_menu_bar_comes_last_and_its_shortcuts_are_read() {
    let mac = Mac::new();
    let finder = mac.window("Finder");
    let scene = mac.scene(finder, Reach::Shown);
    let bar = scene.children(Scene::ROOT).last().unwrap();
    let titles: Vec<_> = scene.menu_entries(bar).into_iter().map(|at| scene[at].label.clone()).collect();
    assert_eq!(titles, ["Finder", "File", "Edit", "Window"]);
    for (label, chord) in
        [("New Folder", "shift+cmd+n"), ("Move to Trash", "cmd+backspace"), ("Enclosing Folder", "cmd+up")]
    {
        assert_eq!(mac.find(finder, Role::MenuItem, label).unwrap().shortcut.unwrap().to_string(), chord);
    }
}

#[test]
fn a_node_read_alone_is_the_node_of_the_tree() {
    let mac = Mac::with_files(&["a.txt"]);
    mac.press(mac.window("Notes"), Role::Button, "Delete");
    for window in [mac.window("Finder"), mac.window("Notes")] {
        for node in mac.desktop.read(window, None, Reach::Whole).unwrap() {
            let alone = mac.desktop.read_nodes(window, &[node.handle]).unwrap().remove(0).unwrap();
            assert_eq!(alone, Node { children: Vec::new(), unread: Default::default(), grid: None, ..node });
        }
    }
}

#[test]
fn a_checkbox_has_a_state_and_text_has_a_name_but_neither_a_value() {
    let mac = Mac::new();
    let notes = mac.window("Notes");
    mac.press(notes, Role::Checkbox, "Pinned");
    let pinned = mac.find(notes, Role::Checkbox, "Pinned").unwrap();
    assert!(pinned.states.contains(States::CHECKED) && pinned.value.is_none());
    assert_eq!(mac.find(notes, Role::Text, "Groceries").unwrap().value, None);
}

#[test]
fn an_edit_is_announced_for_its_own_node() {
    let mac = Mac::new();
    let (sender, events) = mpsc::channel();
    mac.desktop.subscribe(Arc::new(move |event| _ = sender.send(event)));
    let notes = mac.windows_of("Notes").remove(0);
    let handle = mac.handle(notes.id, Role::Textbox, "Note");
    mac.desktop.act(notes.id, handle, &Act::InsertText("x".into())).unwrap();
    mac.desktop.flush_events(notes.id).unwrap();
    let events: Vec<_> = events.try_iter().collect();
    assert!(events.contains(&Event::Node { pid: notes.app.pid, handle }), "{events:?}");
    assert!(!events.contains(&Event::App { pid: notes.app.pid }), "{events:?}");
}

#[test]
fn a_window_beneath_its_sibling_is_hit_tested_captured_and_read_by_ocr() {
    let mac = Mac::with_files(&["lower.txt", "upper.txt"]);
    let (lower, upper) = (mac.launch("TextEdit", Some("lower.txt")), mac.launch("TextEdit", Some("upper.txt")));
    let bounds = mac.windows_of("TextEdit").into_iter().find(|window| window.id == lower).unwrap().bounds;
    mac.desktop.manage(upper, tactum_desktop::WindowOp::Place(bounds)).unwrap();
    let own_text = mac.handle(lower, Role::Textbox, "");
    assert_eq!(mac.desktop.hit_test(lower, Point { x: 200, y: 200 }), Ok(Some(own_text)));
    let lines = mac.desktop.recognize_text(&mac.desktop.capture(CaptureArea::Window(lower)).unwrap(), false).unwrap();
    assert_eq!(lines.iter().map(|line| &*line.text).collect::<Vec<_>>(), ["lower.txt", "lower.txt"]);
    assert_eq!((lines[1].bounds.x, lines[1].bounds.y), (8, 66));
}

#[test]
fn a_recording_loads_back_as_the_same_controls_without_the_content() {
    let mac = Mac::new();
    let notes = mac.window("Notes");
    let recording = mac.desktop.record(notes).unwrap();
    assert!(!recording.contains("Groceries") && !recording.contains("Milk"), "{recording}");
    mac.sim.load_recording("Copy", &recording).unwrap();
    let controls = |window| {
        let scene = mac.scene(window, Reach::Shown);
        let controls = scene.indices().map(|at| &scene[at]).filter(|e| e.role.is_control() && e.role != Role::Menu);
        controls.map(|e| (e.role, e.node.name.clone(), e.visible)).collect::<Vec<_>>()
    };
    assert_eq!(controls(mac.window("Copy")), controls(notes));
}

#[test]
fn a_password_never_enters_a_node() {
    let mac = Mac::new();
    mac.sim
        .load_recording("Login", "AXWindow\n  AXTextField subrole=AXSecureTextField title=Password value=hunter2")
        .unwrap();
    let login = mac.window("Login");
    let field = mac.find(login, Role::Textbox, "Password").unwrap();
    assert!(field.states.contains(States::SECRET) && field.value.is_none() && field.text_length == 0);
    assert!(matches!(mac.desktop.read_text(login, field.handle), Err(Error::Unsupported(_))));
}

#[test]
fn controls_inside_text_are_read() {
    let mac = Mac::new();
    let tree =
        "AXWindow\n  AXStaticText\n    AXButton title=Copy\n  AXScrollArea\n    AXTextArea\n      AXLink title=More";
    mac.sim.load_recording("Chat", tree).unwrap();
    let chat = mac.window("Chat");
    assert!(mac.find(chat, Role::Button, "Copy").is_some() && mac.find(chat, Role::Link, "More").is_some());
}

#[test]
fn a_pages_menu_item_is_no_submenu() {
    let mac = Mac::new();
    let tree = "AXWindow\n  AXWebArea\n    AXMenu\n      AXMenuItem title=Archive\n        AXStaticText value=Archive";
    mac.sim.load_recording("Browser", tree).unwrap();
    assert!(mac.find(mac.window("Browser"), Role::MenuItem, "Archive").is_some());
}
