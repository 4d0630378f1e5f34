//! Small real apps and pages of our own, which print what happens to them.

use std::io::{PipeWriter, Write};
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::json;

use super::Agent;
use crate::harness::{World, eventually};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/apps/fixtures");

pub struct Fixture {
    pub pid: u32,
    log: PathBuf,
    commands: PipeWriter,
}

impl Fixture {
    /// `settings` are environment variables, as `NAME=value`.
    pub fn start(world: &World, settings: &[&str], script: &str, args: &[&str]) -> Self {
        let (output, log) = tempfile::NamedTempFile::new_in(world.home()).unwrap().keep().unwrap();
        let (script, (input, commands)) = (format!("{FOLDER}/{script}"), std::io::pipe().unwrap());
        let mut command = world.on_desktop(&[&["env"], settings, &["/usr/bin/python3", &script], args].concat());
        Self { pid: world.keep(command.stdin(input).stdout(output).stderr(Stdio::null())), log, commands }
    }

    /// Shows the window of `traps.py`, and turns the agent to it.
    pub fn traps(world: &World, agent: &Agent) -> Self {
        let traps = Self::start(world, &[], "traps.py", &[]);
        agent.see_in("Traps", "Save draft");
        traps
    }

    pub fn obey(&self, command: &str) {
        writeln!(&self.commands, "{command}").unwrap();
        self.comes_to_hold("Obeyed", command);
    }

    pub fn told(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.log).unwrap()).into_owned()
    }

    /// Each value that it has printed as `name=value`.
    pub fn all(&self, name: &str) -> Vec<String> {
        self.told().lines().filter_map(|line| Some(line.strip_prefix(name)?.strip_prefix('=')?.to_owned())).collect()
    }

    #[track_caller]
    pub fn comes_to_hold(&self, name: &str, value: &str) {
        eventually(&format!("the app says {name}={value}"), || self.all(name).pop().filter(|last| last == value));
    }
}

/// A web server on the loopback interface, which prints what is posted to it.
pub struct Site {
    pub server: Fixture,
    port: String,
}

impl Site {
    /// It serves the world's home folder, with our pages in it.
    pub fn start(world: &World) -> Self {
        for page in ["controls.html", "form.html"] {
            std::fs::copy(format!("{FOLDER}/{page}"), world.home().join(page)).unwrap();
        }
        world.write("thanks.html", "<!doctype html><title>Thanks</title><h1>See you soon</h1>");
        let server = Fixture::start(world, &[], "web_server.py", &[]);
        Self { port: eventually("the server listens", || server.all("Port").pop()), server }
    }

    pub fn url(&self, page: &str) -> String {
        format!("http://127.0.0.1:{}/{page}", self.port)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
    Chromium,
    Firefox,
}

impl Toolkit {
    pub fn is_browser(self) -> bool {
        matches!(self, Self::Chromium | Self::Firefox)
    }

    /// Opens a page of `site` in this browser.
    pub fn browse(self, agent: &Agent, site: &Site, page: &str) {
        let app = if self == Self::Firefox { "firefox-esr" } else { "chromium" };
        agent.ends(&["done", "unverified", "unresponsive"], "open", json!({"app": app, "url": site.url(page)}));
    }

    /// Shows the same controls in any toolkit, and turns the agent to them.
    pub fn show_controls(self, world: &World, agent: &Agent, settings: &[&str]) -> Fixture {
        let fixture = match self {
            Self::Gtk3 => Fixture::start(world, settings, "controls_gtk.py", &["3"]),
            Self::Gtk4 => Fixture::start(world, settings, "controls_gtk.py", &["4"]),
            Self::Qt => Fixture::start(world, settings, "controls_qt.py", &[]),
            Self::Chromium | Self::Firefox => {
                let site = Site::start(world);
                self.browse(agent, &site, "controls.html");
                site.server
            }
        };
        agent.see_in("Controls", "Waiting");
        fixture
    }
}
