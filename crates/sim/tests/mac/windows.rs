//! Spaces, displays and the order of windows.

use tactum_desktop::{CaptureArea, Error, WindowOp};
use tactum_scene::Rect;

use super::*;

#[test]
fn windows_come_front_to_back_and_a_sheet_is_none() {
    let mac = Mac::new();
    mac.press(mac.window("Notes"), Role::Button, "Delete");
    mac.launch("Calculator", None);
    let windows = mac.desktop.windows().unwrap();
    assert_eq!(windows.iter().map(|window| window.id).collect::<Vec<_>>(), mac.sim.window_order());
    assert_eq!(windows.iter().map(|window| window.focused).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn a_window_on_another_space_is_read_but_never_gone_to() {
    let mac = Mac::new();
    let notes = mac.window("Notes");
    mac.sim.move_to_another_space(notes);
    eventually(|| mac.windows_of("Notes").pop().filter(|window| window.elsewhere));
    mac.press(notes, Role::Button, "New Note");
    assert_eq!(mac.sim.notes().len(), 3);
    assert!(matches!(mac.desktop.manage(notes, WindowOp::Activate), Err(Error::Unsupported(_))));
    assert!(matches!(mac.desktop.transports(notes, &text("a")), Err(Error::Unsupported(_))));
}

#[test]
fn a_minimized_window_takes_actions_and_stays_minimized_when_its_app_is_opened() {
    let mac = Mac::new();
    let notes = mac.window("Notes");
    mac.desktop.manage(notes, WindowOp::Minimize).unwrap();
    mac.launch("Notes", None);
    mac.press(notes, Role::Button, "New Note");
    mac.desktop.flush_events(notes).unwrap();
    assert!(mac.windows_of("Notes")[0].minimized && mac.sim.notes().len() == 3);
    assert!(matches!(mac.desktop.transports(notes, &keys("return")), Err(Error::Unsupported(_))));
}

#[test]
fn a_window_at_a_negative_origin_is_clicked_and_captured() {
    let mac = Mac::new();
    let notes = mac.window("Notes");
    let (before, bounds) = (mac.center(notes, Role::Button, "New Note"), Rect::new(-1200, -50, 680, 420));
    mac.desktop.manage(notes, WindowOp::Place(bounds)).unwrap();
    assert_eq!(mac.center(notes, Role::Button, "New Note"), before);
    mac.send(notes, click(before, Button::Left, 1));
    assert_eq!(mac.sim.notes().len(), 3);
    let image = mac.desktop.capture(CaptureArea::Screen(bounds)).unwrap();
    assert!(image.scale == 2.0 && mac.desktop.capture(CaptureArea::Window(notes)) == Ok(image));
    assert!(mac.desktop.capture(CaptureArea::Screen(Rect::new(-10, 0, 20, 20))).is_err());
}

#[test]
fn quitting_is_polite() {
    let mac = Mac::new();
    let editor = mac.launch("TextEdit", None);
    mac.send(editor, text("unsaved"));
    mac.desktop.manage(editor, WindowOp::Quit).unwrap();
    assert!(mac.sim.is_running("TextEdit"));
    mac.press(editor, Role::Button, "Don't Save");
    assert!(!mac.sim.is_running("TextEdit"));
}
