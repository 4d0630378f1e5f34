//! The macOS back end on the simulated Mac, judged by the apps' own state and the files on disk.

mod apps;
mod faults;
mod input;
mod reading;
mod scripting;
mod windows;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tactum_desktop::{Act, Button, Cancel, Desktop, Input, Launch, Reach, Result, Transport, Window, WindowId};
use tactum_scene::{Chord, Handle, Modifiers, Node, Point, Role, Scene};
use tactum_sim::Sim;

struct Mac {
    sim: Sim,
    desktop: Arc<dyn Desktop>,
    folder: PathBuf,
    _temporary: tempfile::TempDir,
}

impl Mac {
    /// Names that end in a slash are folders.
    fn with_files(names: &[&str]) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().canonicalize().unwrap();
        for name in names {
            let path = folder.join(name);
            if name.ends_with('/') { fs::create_dir(path) } else { fs::write(path, name) }.unwrap();
        }
        let sim = Sim::start(&folder);
        Self { desktop: sim.desktop(), sim, folder, _temporary: temporary }
    }

    fn new() -> Self {
        Self::with_files(&[])
    }

    fn windows_of(&self, app: &str) -> Vec<Window> {
        self.desktop.windows().unwrap().into_iter().filter(|window| window.app.name == app).collect()
    }

    fn window(&self, app: &str) -> WindowId {
        eventually(|| self.windows_of(app).first().map(|window| window.id))
    }

    fn launch(&self, app: &str, file: Option<&str>) -> WindowId {
        let request =
            Launch { app: Some(app.into()), path: file.map(|name| self.folder.join(name)), ..Launch::default() };
        self.desktop.launch(&self.desktop.plan_launch(&request).unwrap().unwrap()).unwrap();
        let is_it = |window: &Window| !window.title.is_empty() && file.is_none_or(|name| window.title == name);
        eventually(|| self.windows_of(app).into_iter().find(is_it)).id
    }

    fn scene(&self, window: WindowId, reach: Reach) -> Scene {
        Scene::from_nodes(self.desktop.read(window, None, reach).unwrap())
    }

    /// The last match, so that a sheet's button wins over the window's.
    fn find(&self, window: WindowId, role: Role, label: &str) -> Option<Arc<Node>> {
        let scene = self.scene(window, Reach::Whole);
        let found = scene.indices().rfind(|at| scene[*at].role == role && scene[*at].label == label);
        found.map(|at| scene[at].node.clone())
    }

    #[track_caller]
    fn handle(&self, window: WindowId, role: Role, label: &str) -> Handle {
        self.find(window, role, label).unwrap_or_else(|| panic!("no {role:?} {label:?}")).handle
    }

    #[track_caller]
    fn center(&self, window: WindowId, role: Role, label: &str) -> Point {
        self.find(window, role, label).and_then(|node| node.bounds).expect("it has a box").center()
    }

    #[track_caller]
    fn act(&self, window: WindowId, role: Role, label: &str, act: Act) -> Result<()> {
        self.desktop.act(window, self.handle(window, role, label), &act)
    }

    #[track_caller]
    fn press(&self, window: WindowId, role: Role, label: &str) {
        self.act(window, role, label, Act::Press).unwrap();
    }

    fn send_by(&self, window: WindowId, transport: Transport, input: Input) -> Result<()> {
        self.desktop.send(window, transport, &input, &Cancel::default())
    }

    #[track_caller]
    fn send(&self, window: WindowId, input: Input) {
        self.send_by(window, self.desktop.transports(window, &input).unwrap()[0], input).unwrap();
    }
}

fn keys(chord: &str) -> Input {
    Input::Keys { chord: Chord::parse(chord, Modifiers::CMD).unwrap(), repeat: 1 }
}

fn text(text: &str) -> Input {
    Input::Text(text.into())
}

fn click(at: Point, button: Button, count: u8) -> Input {
    Input::Click { at, button, count, modifiers: Modifiers::empty() }
}

#[track_caller]
fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(20);
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn passes_the_conformance_suite() {
    let mac = Mac::new();
    tactum_desktop::conformance::run(&*mac.desktop, "TextEdit", &mac.folder);
}

#[test]
fn passes_the_conformance_suite_without_private_symbols_on_azerty() {
    let mac = Mac::new();
    mac.sim.set_keyboard(tactum_sim::Keyboard::Azerty);
    mac.sim.inject(tactum_sim::Fault::MissingSymbol("SLEventPostToPid"));
    mac.sim.inject(tactum_sim::Fault::MissingSymbol("_AXUIElementGetWindow"));
    tactum_desktop::conformance::run(&*mac.desktop, "com.apple.TextEdit", &mac.folder);
}
