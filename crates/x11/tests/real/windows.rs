//! Listing and managing windows.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::{Pid, Signal, kill_process};
use tactum_desktop::{Error, WindowOp};
use tactum_scene::Rect;

use crate::rig::{Rig, becomes, chord, text, wait_for};

#[test]
fn windows_follow_what_is_done_to_them() {
    let rig = Rig::new();
    let (back, front) = (rig.probe("back 你好", "red"), rig.probe("front", "blue"));
    rig.activate(front.id);
    let listed = rig.window(back.id);
    assert_eq!((listed.pid, &listed.title[..], &listed.class[..]), (back.process.id(), "back 你好", "Gtk3.py"));

    let heard = Arc::new(AtomicBool::new(false));
    let listener = heard.clone();
    rig.x.subscribe(Arc::new(move || listener.store(true, Ordering::Relaxed)));
    rig.run(&format!("xdotool set_window --name renamed {}", back.id));
    becomes(true, || heard.load(Ordering::Relaxed));
    assert_eq!(rig.window(back.id).title, "renamed");

    rig.place(&back, Rect::new(-20, 100, 640, 480));
    rig.x.manage(back.id, WindowOp::Raise).unwrap();
    let order = || rig.x.windows().unwrap().iter().map(|window| (window.id, window.focused)).collect::<Vec<_>>();
    becomes([(back.id, false), (front.id, true)], order);
    for (op, minimized) in [(WindowOp::Minimize, true), (WindowOp::Restore, false)] {
        rig.x.manage(back.id, op).unwrap();
        becomes(minimized, || rig.window(back.id).minimized);
    }
    assert!(matches!(rig.x.manage(back.id, WindowOp::Place(Rect::new(0, 0, 0, 9))), Err(Error::Failed(_))));
    rig.x.manage(back.id, WindowOp::Close).unwrap();
    becomes([(front.id, true)], order);
    becomes(Err(Error::Gone), || rig.x.manage(back.id, WindowOp::Raise));

    rig.seat(front.id, chord("f2"));
    let dialog = rig.titled("dialog");
    assert_eq!((dialog.owner, dialog.modal), (Some(front.id), true));
    assert_eq!(rig.x.displays().unwrap()[0].work_area, Rect::new(0, 0, 1600, 1000));
}

#[test]
fn windows_are_listed_and_driven_without_a_manager() {
    let rig = Rig::new();
    let is_ours = |pid: &i32| {
        let environment = std::fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        String::from_utf8_lossy(&environment).contains(rig.desktop.xauthority().to_str().unwrap())
    };
    let manager = rig.run("pgrep -x openbox").lines().map(|pid| pid.parse().unwrap()).find(is_ours).unwrap();
    kill_process(Pid::from_raw(manager).unwrap(), Signal::KILL).unwrap();
    wait_for("the manager to end", || (!is_ours(&manager)).then_some(()));

    let app = rig.probe("alone", "red");
    rig.place(&app, Rect::new(10, 20, 300, 200));
    rig.x.manage(app.id, WindowOp::Activate).unwrap();
    assert!(rig.window(app.id).focused);
    rig.seat(app.id, text("no manager"));
    assert_eq!(app.text(), "no manager");
}
