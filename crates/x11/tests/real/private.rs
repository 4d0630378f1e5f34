//! Private desktops start, keep to themselves and leave nothing behind.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use rustix::process::Signal;
use tactum_desktop::Error;
use tactum_x11::{PrivateDesktop, X11};

use crate::rig::{Rig, becomes, is_victim, victim};

/// The /proc entries of the processes whose environment names the folder.
fn processes_using(folder: &Path) -> Vec<PathBuf> {
    let names_folder = |process: &PathBuf| {
        fs::read(process.join("environ"))
            .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(folder.to_str().unwrap()))
    };
    fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path()).filter(names_folder).collect()
}

#[test]
fn accessibility_is_on_without_a_screen_reader() {
    let rig = Rig::new();
    let ask = "dbus-send --session --print-reply=literal --dest=org.a11y.Bus /org/a11y/bus";
    let status =
        |name| rig.run(&format!("{ask} org.freedesktop.DBus.Properties.Get string:org.a11y.Status string:{name}"));
    assert!(status("IsEnabled").contains("true"));
    assert!(status("ScreenReaderEnabled").contains("false"));
    assert!(rig.run(&format!("{ask} org.a11y.Bus.GetAddress")).contains("unix:"));
}

#[test]
fn desktops_side_by_side_need_their_own_cookies() {
    let [one, other] =
        [(); 2].map(|()| thread::spawn(|| PrivateDesktop::start().unwrap())).map(|thread| thread.join().unwrap());
    assert_ne!(one.display(), other.display());
    assert!(X11::connect(one.display(), Some(one.xauthority())).is_ok());
    for cookie in [None, Some(other.xauthority())] {
        assert!(matches!(X11::connect(one.display(), cookie), Err(Error::Unavailable { .. })));
    }
}

#[test]
fn dropping_ends_apps_and_services_even_stopped_ones() {
    let rig = Rig::new();
    let mut app = rig.probe("stopped", "white");
    app.signal(Signal::STOP);
    let folder = rig.desktop.xauthority().parent().unwrap().to_owned();
    let mut processes = processes_using(&folder);
    assert!(processes.len() >= 6, "{processes:?}");
    drop(rig);
    assert!(app.process.try_wait().unwrap().is_some());
    // A zombie would keep its entry.
    processes.retain(|process| process.exists());
    assert_eq!((processes, folder.exists()), (vec![], false));
}

#[test]
fn nothing_survives_the_owner_being_killed() {
    if is_victim() {
        let desktop = PrivateDesktop::start().unwrap();
        let mut windowless = desktop.command("sleep").arg("600").spawn().unwrap();
        eprintln!("{}", desktop.xauthority().parent().unwrap().display());
        windowless.wait().unwrap();
        return;
    }
    let mut owner = victim(Command::new(env::current_exe().unwrap()));
    let folder = PathBuf::from(BufReader::new(owner.stderr.take().unwrap()).lines().next().unwrap().unwrap());
    assert!(!processes_using(&folder).is_empty());
    owner.kill().unwrap();
    owner.wait().unwrap();
    becomes((vec![], false), || (processes_using(&folder), folder.exists()));
}

#[test]
fn missing_programs_are_named_by_their_packages() {
    if is_victim() {
        return eprintln!("{}", PrivateDesktop::start().err().unwrap());
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.env("PATH", "/nonexistent");
    let said = String::from_utf8(victim(command).wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("apt install xvfb dbus openbox"), "{said}");
}
