//! Under a Wayland compositor, accessibility works, and what cannot says so.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use serde_json::json;

use super::rig::{Agent, Toolkit};
use crate::harness::{World, eventually};

const NOBODY: u32 = 65_534;

#[test]
fn under_sway_apps_are_listed_read_and_operated_and_raw_input_points_to_the_private_desktop() {
    let sway_folder = tempfile::tempdir_in("/tmp").unwrap();
    let mut world = World::private();
    let mut sway = world.program("sway");
    std::fs::write(sway_folder.path().join("config"), "xwayland disable\n").unwrap();
    sway.args(["--config", "config"]).current_dir(&sway_folder).stderr(Stdio::null());
    sway.envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman"), ("WLR_LIBINPUT_NO_DEVICES", "1")]);
    // It refuses to run as root.
    if rustix::process::geteuid().is_root() {
        std::os::unix::fs::chown(&sway_folder, Some(NOBODY), Some(NOBODY)).unwrap();
        sway.uid(NOBODY).gid(NOBODY);
    }
    world.keep(sway.env("XDG_RUNTIME_DIR", sway_folder.path()));
    let (display, bus) = (sway_folder.path().join("wayland-1"), world.home().join("bus"));
    let bus_address = format!("unix:path={}", bus.display());
    world.join(vec![
        ("WAYLAND_DISPLAY", display.display().to_string()),
        ("DBUS_SESSION_BUS_ADDRESS", bus_address.clone()),
        ("XDG_RUNTIME_DIR", world.home().display().to_string()),
    ]);
    world.keep(
        world
            .program("dbus-daemon")
            .args(["--session", "--address", &bus_address])
            .stdout(Stdio::null())
            .stderr(Stdio::null()),
    );
    eventually("the compositor and the bus listen", || (display.exists() && bus.exists()).then_some(()));

    let agent = Agent::new(&world);
    agent.done("list", json!({}));
    let app = Toolkit::Gtk3.show_controls(&world, &agent, &[]);
    for (name, value) in [("Name", "café 你好 🎉"), ("Gift wrap", "true"), ("Country", "Kenya")] {
        agent.set(name, value);
        app.comes_to_hold(name, value);
    }
    agent.click("Greet");
    agent.see("Waiting hello");
    for (tool, arguments) in [("press", json!({"keys": "f5"})), ("screenshot", json!({"window": "Controls"}))] {
        assert!(agent.ends(&["failed"], tool, arguments).to_string().contains("--desktop private"));
    }
}
