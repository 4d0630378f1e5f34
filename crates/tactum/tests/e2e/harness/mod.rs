//! A world of its own for each test: folders, a desktop, agents that call Tactum, and a person at a terminal.

// The tests that need most of this run on Linux alone.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod mcp;
mod shredder;
mod terminal;
mod world;

use std::time::{Duration, Instant};

pub use mcp::{Generation, Mcp};
use rustix::process::{Pid, Signal};
pub use shredder::Shredder;
pub use terminal::Terminal;
pub use world::{Finished, TACTUM, World};

/// How long anything may take before the test fails. Generous, since only a failing test waits it out.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Asks until there is an answer. For states outside Tactum that announce nothing, such as a file or a process.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match probe() {
            Some(found) => return found,
            None => assert!(Instant::now() < deadline, "gave up waiting until {what}"),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn signal(pid: u32, signal: Signal) {
    rustix::process::kill_process(Pid::from_raw(pid.cast_signed()).unwrap(), signal).unwrap();
}

/// A zombie does not count: in a container there may be nobody to reap it.
pub fn is_running(pid: u32) -> bool {
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|state| *state != b'Z')
}
