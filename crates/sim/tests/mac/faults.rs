//! Each way that a Mac misbehaves.

use std::sync::mpsc;

use tactum_desktop::{CaptureArea, Error, Event, Health};
use tactum_sim::{Fault, Permission};

use super::*;

#[test]
fn a_hung_app_is_listed_takes_nothing_and_holds_up_no_other() {
    let mac = Mac::new();
    let notes = mac.window("Notes");
    let button = mac.handle(notes, Role::Button, "New Note");
    mac.sim.inject(Fault::Hung("Notes"));
    assert_eq!(mac.desktop.act(notes, button, &Act::Press), Err(Error::Unresponsive));
    assert_eq!(mac.send_by(notes, Transport::SkyLight, keys("cmd+n")), Err(Error::Unresponsive));
    assert_eq!(mac.windows_of("Notes")[0].title, "Notes");
    assert!(mac.find(mac.window("Finder"), Role::Button, "New Folder").is_some());
    mac.sim.heal(&Fault::Hung("Notes"));
    assert_eq!((mac.desktop.flush_events(notes), mac.sim.notes().len()), (Ok(()), 2));
}

#[test]
fn an_app_that_was_hung_from_the_start_is_unresponsive_and_not_missing() {
    let mac = Mac::new();
    mac.sim.inject(Fault::Hung("Notes"));
    let notes = mac.window("Notes");
    assert_eq!(mac.desktop.read(notes, None, Reach::Shown), Err(Error::Unresponsive));
    mac.sim.heal(&Fault::Hung("Notes"));
    assert!(mac.find(notes, Role::Button, "New Note").is_some());
}

#[test]
fn an_action_that_times_out_is_unknown_and_ran_once() {
    let mac = Mac::new();
    mac.sim.inject(Fault::SlowActions("Notes"));
    assert_eq!(mac.act(mac.window("Notes"), Role::Button, "New Note", Act::Press), Err(Error::OutcomeUnknown));
    assert_eq!(mac.sim.notes().len(), 3);
}

#[test]
fn dead_elements_and_dead_apps_are_gone() {
    let mac = Mac::new();
    let notes = mac.window("Notes");
    let old = mac.handle(notes, Role::Button, "New Note");
    mac.sim.rebuild_elements("Notes");
    assert_eq!(mac.desktop.read_nodes(notes, &[old]), Ok(vec![None]));
    assert_eq!(mac.desktop.act(notes, old, &Act::Press), Err(Error::Gone));
    assert_ne!(mac.handle(notes, Role::Button, "New Note"), old);
    mac.sim.crash("Notes");
    assert_eq!(mac.desktop.read(notes, None, Reach::Shown), Err(Error::Gone));
}

#[test]
fn a_cycle_in_the_tree_ends() {
    let mac = Mac::new();
    let notes = mac.window("Notes");
    let sound = mac.desktop.read(notes, None, Reach::Whole);
    mac.sim.inject(Fault::CyclicTree("Notes"));
    assert_eq!(mac.desktop.read(notes, None, Reach::Whole), sound);
    assert!(mac.desktop.record(notes).is_ok());
}

#[test]
fn without_notifications_windows_and_titles_are_still_found() {
    let mac = Mac::with_files(&["Inner/"]);
    let finder = mac.window("Finder");
    mac.sim.inject(Fault::DroppedNotifications);
    mac.launch("Calculator", None);
    mac.send(finder, click(mac.center(finder, Role::TreeItem, "Inner"), Button::Left, 2));
    eventually(|| mac.windows_of("Finder").pop().filter(|window| window.title == "Inner"));
}

#[test]
fn a_late_sheet_is_announced_when_it_comes() {
    let mac = Mac::new();
    let (sender, events) = mpsc::channel();
    mac.desktop.subscribe(Arc::new(move |event| _ = sender.send(event)));
    let notes = mac.window("Notes");
    mac.sim.inject(Fault::LateSheets(Duration::from_millis(300)));
    mac.press(notes, Role::Button, "Delete");
    eventually(|| events.try_iter().find(|event| matches!(event, Event::App { .. })));
    assert!(mac.scene(notes, Reach::Shown).modal().is_some());
}

#[test]
fn without_skylight_shortcuts_need_the_foreground_and_doctor_says_so() {
    let mac = Mac::new();
    mac.sim.inject(Fault::MissingSymbol("SLPSPostEventRecordTo"));
    let notes = mac.window("Notes");
    assert_eq!(mac.desktop.transports(notes, &text("a")), Ok(vec![Transport::ProcessEvents, Transport::Foreground]));
    assert_eq!(mac.desktop.transports(notes, &keys("cmd+n")), Ok(vec![Transport::Foreground]));
    assert!(matches!(mac.act(notes, Role::MenuItem, "New Note", Act::Press), Err(Error::Unsupported(_))));
    assert!(mac.desktop.checks().iter().any(|check| check.detail.contains("SLPSPostEventRecordTo")));
}

#[test]
fn each_permission_is_named_with_the_process_that_needs_it() {
    let mac = Mac::new();
    let (notes, finder) = (mac.window("Notes"), mac.window("Finder"));
    let names = |error: Error, pane: &str| error.to_string().contains(pane) && error.to_string().contains("Terminal");
    let worst = || mac.desktop.checks().into_iter().map(|check| check.health).max().unwrap();
    assert_eq!(worst(), Health::Fine);
    mac.sim.inject(Fault::Revoked(Permission::ScreenRecording));
    mac.sim.inject(Fault::Revoked(Permission::Automation));
    assert!(names(mac.desktop.capture(CaptureArea::Window(notes)).unwrap_err(), "Screen Recording"));
    assert!(names(mac.desktop.scripting().unwrap().folder_of(finder).unwrap_err(), "Automation"));
    mac.press(notes, Role::Button, "New Note");
    assert_eq!((worst(), mac.sim.notes().len()), (Health::Degraded, 3));
    mac.sim.inject(Fault::Revoked(Permission::Accessibility));
    assert!(names(mac.desktop.read(notes, None, Reach::Shown).unwrap_err(), "Accessibility"));
    assert_eq!(worst(), Health::Broken);
}

#[test]
fn a_stolen_focus_is_given_back_even_after_the_work() {
    let mac = Mac::new();
    mac.sim.inject(Fault::StealsFocus("Calculator"));
    mac.desktop.keeping_focus(None, &mut || _ = mac.launch("Calculator", None));
    assert_eq!(mac.sim.front_app().unwrap(), "Finder");
    mac.press(mac.window("Calculator"), Role::Button, "7");
    eventually(|| mac.sim.front_app().filter(|front| front == "Finder"));
}

#[test]
fn the_persons_own_switch_is_left_alone() {
    let mac = Mac::new();
    mac.desktop.keeping_focus(None, &mut || mac.sim.switch_to("Notes"));
    mac.desktop.flush_events(mac.window("Notes")).unwrap();
    assert_eq!(mac.sim.front_app().unwrap(), "Notes");
}

#[test]
fn electron_is_asked_for_its_tree_primed_for_clicks_and_sent_authenticated_keys() {
    let mac = Mac::new();
    mac.sim.inject(Fault::Electron("Notes"));
    let notes = mac.window("Notes");
    let at = mac.center(notes, Role::Button, "New Note");
    mac.send(notes, click(at, Button::Left, 1));
    mac.send(notes, text("hi"));
    mac.send(notes, keys("cmd+n"));
    assert_eq!(mac.sim.notes()[..2], ["", "hi"]);
    assert_eq!(mac.desktop.transports(notes, &click(at, Button::Right, 1)), Ok(vec![Transport::Foreground]));
    assert!(mac.desktop.habits(notes).echoes_writes);
}

#[test]
fn the_prompt_gives_the_persons_answer_or_says_that_it_cannot() {
    let mac = Mac::new();
    let ask = || mac.desktop.ask_person("delete a note", &Cancel::default());
    assert!(matches!(ask(), Err(Error::Unavailable { .. })));
    mac.sim.answer_prompts(Some(false));
    assert_eq!(ask(), Ok(false));
}
