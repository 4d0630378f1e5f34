//! A private desktop with apps on it, and a person who types.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use rustix::process::{Pid, Signal, kill_process};
use tactum_desktop::{Button, Cancel, Input, Result, Transport, WindowOp};
use tactum_scene::{Chord, Modifiers, Point, Rect};
use tactum_x11::{PrivateDesktop, X11, XWindow};
use tempfile::TempDir;

pub const UNICODE: &str = "Hi! café 你好 🎉 É ß@€ Привет";
pub const APPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/real/apps");
const PATIENCE: Duration = Duration::from_secs(40);

pub struct Rig {
    pub x: X11,
    pub desktop: PrivateDesktop,
    pub home: TempDir,
}

pub struct App {
    pub id: u32,
    pub process: Child,
    log: PathBuf,
}

impl Rig {
    pub fn new() -> Self {
        let desktop = PrivateDesktop::start().unwrap();
        let x = X11::connect(desktop.display(), Some(desktop.xauthority())).unwrap();
        Self { x, desktop, home: TempDir::new().unwrap() }
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = self.desktop.command(program);
        command.env("HOME", self.home.path()).env_remove("XDG_DATA_HOME").env("LC_ALL", "C.UTF-8");
        command.current_dir(self.home.path());
        command
    }

    /// Runs a tool to its end and returns what it printed.
    pub fn run(&self, line: &str) -> String {
        let words: Vec<_> = line.split(' ').collect();
        let output =
            self.command(words[0]).args(&words[1..]).output().unwrap_or_else(|error| panic!("{line}: {error}"));
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Starts an app and waits for a window with `title` in its title.
    pub fn start(&self, title: &str, words: &[&str]) -> App {
        let log = self.home.path().join(format!("{title}.log"));
        let mut command = self.command(words[0]);
        command.args(&words[1..]).stdout(File::create(&log).unwrap()).stderr(Stdio::null());
        let process = command.spawn().unwrap_or_else(|error| panic!("{}: {error}", words[0]));
        App { id: self.titled(title).id, process, log }
    }

    /// The GTK 3 test app.
    pub fn probe(&self, title: &str, colour: &str) -> App {
        self.start(title, &["/usr/bin/python3", &format!("{APPS}/gtk3.py"), title, colour])
    }

    /// A window that has the focus and covers the screen.
    pub fn person(&self) -> App {
        let person = self.probe("person", "white");
        self.place(&person, Rect::new(0, 30, 1600, 970));
        self.activate(person.id);
        person
    }

    /// An app that starts behind the person's window, and so has never had the focus.
    pub fn behind(&self, person: &App, start: impl Fn() -> App) -> App {
        let mut app = None;
        self.x.keeping_focus(None, &mut || app = Some(start()));
        self.expect_in_charge(person.id);
        app.unwrap()
    }

    pub fn place(&self, app: &App, bounds: Rect) {
        self.x.manage(app.id, WindowOp::Place(bounds)).unwrap();
        becomes(bounds, || self.window(app.id).bounds);
    }

    pub fn activate(&self, window: u32) {
        self.x.manage(window, WindowOp::Activate).unwrap();
        self.expect_in_charge(window);
    }

    /// The window has the keys, is in front, and is the active one for the manager.
    pub fn expect_in_charge(&self, window: u32) {
        becomes((window, true, Some(window)), || {
            let front = self.x.windows().unwrap().remove(0);
            let active = self.command("xdotool").arg("getactivewindow").output().unwrap().stdout;
            (front.id, front.focused, String::from_utf8(active).unwrap().trim().parse().ok())
        });
    }

    pub fn titled(&self, title: &str) -> XWindow {
        wait_for(title, || self.x.windows().unwrap().into_iter().find(|window| window.title.contains(title)))
    }

    pub fn window(&self, id: u32) -> XWindow {
        self.x.windows().unwrap().into_iter().find(|window| window.id == id).unwrap()
    }

    pub fn send(&self, window: u32, transport: Transport, input: Input) -> Result<()> {
        self.x.send(window, transport, &input, &Cancel::default())
    }

    pub fn seat(&self, window: u32, input: Input) {
        self.send(window, Transport::SecondSeat, input).unwrap();
    }

    pub fn pointer(&self) -> String {
        self.run("xdotool getmouselocation").split(" screen").next().unwrap().into()
    }

    /// Runs `work` while the person types fast, then checks that they lost nothing and received nothing else.
    pub fn while_typing<T>(&self, person: &App, work: impl FnOnce() -> T) -> T {
        let (pointer, stop) = (self.pointer(), AtomicBool::new(false));
        let (outcome, typed) = thread::scope(|scope| {
            let typist = scope.spawn(|| {
                let mut typed = person.text();
                while !stop.load(Ordering::Relaxed) {
                    self.run("xdotool type --delay 20 thequickbrownfox");
                    typed += "thequickbrownfox";
                }
                typed
            });
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
            stop.store(true, Ordering::Relaxed);
            (outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)), typist.join().unwrap())
        });
        becomes(typed, || person.text());
        assert_eq!((person.deeds(), self.pointer()), (vec![], pointer));
        self.expect_in_charge(person.id);
        outcome
    }
}

impl App {
    /// What the test app's text view holds.
    pub fn text(&self) -> String {
        let last =
            self.lines().into_iter().rev().find_map(|line| serde_json::from_str(line.strip_prefix("text ")?).ok());
        last.unwrap_or_default()
    }

    /// All else that the test app has told.
    pub fn deeds(&self) -> Vec<String> {
        self.lines().into_iter().filter(|line| !line.starts_with("text") && !line.starts_with("active ")).collect()
    }

    /// Whether the test app believes that it has the focus.
    pub fn is_active(&self) -> bool {
        self.lines().iter().rfind(|line| line.starts_with("active ")).is_some_and(|line| line.ends_with("True"))
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    fn lines(&self) -> Vec<String> {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).lines().map(String::from).collect()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    poll(&mut look).unwrap_or_else(|| panic!("gave up waiting for {what}"))
}

#[track_caller]
pub fn becomes<W: fmt::Debug, T: PartialEq<W> + fmt::Debug>(wanted: W, mut look: impl FnMut() -> T) {
    if poll(|| (look() == wanted).then_some(())).is_none() {
        assert_eq!(look(), wanted);
    }
}

fn poll<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match look() {
            None if Instant::now() < deadline => thread::sleep(Duration::from_millis(20)),
            seen => return seen,
        }
    }
}

pub fn text(text: &str) -> Input {
    Input::Text(text.into())
}

pub fn chord(chord: &str) -> Input {
    Input::Keys { chord: Chord::parse(chord, Modifiers::CTRL).unwrap(), repeat: 1 }
}

pub fn at(x: i32, y: i32) -> Point {
    Point { x, y }
}

pub fn click(at: Point, button: Button) -> Input {
    Input::Click { at, button, count: 1, modifiers: Modifiers::empty() }
}

/// Makes this test run again in a process of its own, in which [`is_victim`] holds, for the caller to kill.
pub fn victim(mut command: Command) -> Child {
    let test = thread::current().name().unwrap().to_owned();
    command.args(["--exact", &test, "--nocapture"]).env("TACTUM_TEST_VICTIM", "1");
    command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn is_victim() -> bool {
    std::env::var_os("TACTUM_TEST_VICTIM").is_some()
}
