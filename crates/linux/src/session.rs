//! The variables that name a desktop session, and finding them again when an agent's host has stripped them.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

const SESSION_VARIABLES: &[&str] = &[
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "DBUS_SESSION_BUS_ADDRESS",
    "AT_SPI_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "XDG_DATA_DIRS",
    "XDG_CURRENT_DESKTOP",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Environment(pub BTreeMap<String, String>);

impl Environment {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    fn of_process(pid: u32) -> Option<Self> {
        let bytes = fs::read(format!("/proc/{pid}/environ")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        Some(Self(
            text.split('\0')
                .filter_map(|pair| pair.split_once('='))
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        ))
    }

    fn names_a_display(&self) -> bool {
        self.get("DISPLAY").or(self.get("WAYLAND_DISPLAY")).is_some()
    }
}

/// Fills in what is missing from the nearest ancestor that has it. Other processes are never consulted: they may
/// belong to a session that the agent was not given.
pub fn discover_session(env: Vec<(String, String)>) -> Vec<(String, String)> {
    let mut own = Environment(env.into_iter().collect());
    if !own.names_a_display() || own.get("DBUS_SESSION_BUS_ADDRESS").is_none() {
        let same_display = |theirs: &Environment| !own.names_a_display() || own.get("DISPLAY") == theirs.get("DISPLAY");
        // Another home means that the caller set up a world of its own on purpose.
        let same_home = |theirs: &Environment| own.get("HOME").is_none() || own.get("HOME") == theirs.get("HOME");
        let mut ancestors = std::iter::successors(parent_of(std::process::id()), |pid| parent_of(*pid))
            .filter_map(Environment::of_process);
        let session = ancestors.find(|theirs| theirs.names_a_display() && same_display(theirs) && same_home(theirs));
        for (name, value) in session.into_iter().flat_map(|session| session.0) {
            if SESSION_VARIABLES.contains(&name.as_str()) {
                own.0.entry(name).or_insert(value);
            }
        }
    }
    let uid = rustix::process::getuid().as_raw();
    let runtime = own.get("XDG_RUNTIME_DIR").map_or_else(|| format!("/run/user/{uid}"), Into::into);
    if own.names_a_display() && Path::new(&runtime).join("bus").metadata().is_ok_and(|socket| socket.uid() == uid) {
        own.0.entry("DBUS_SESSION_BUS_ADDRESS".into()).or_insert(format!("unix:path={runtime}/bus"));
        own.0.entry("XDG_RUNTIME_DIR".into()).or_insert(runtime);
    }
    own.0.into_iter().collect()
}

fn parent_of(pid: u32) -> Option<u32> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok().filter(|parent| *parent > 0)
}
