//! An isolated home folder with a desktop, and the ways to run Tactum and other programs in it.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Generation, Mcp, Terminal, eventually};

pub const TACTUM: &str = env!("CARGO_BIN_EXE_tactum");

/// Its daemon, desktop and programs end when it is dropped.
pub struct World {
    home: PathBuf,
    desktop: &'static str,
    session: Vec<(&'static str, String)>,
    programs: Mutex<Vec<Child>>,
    _root: TempDir,
}

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

impl World {
    pub fn private() -> Self {
        Self::on("private")
    }

    pub fn sim() -> Self {
        Self::on("sim")
    }

    fn on(desktop: &'static str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().canonicalize().unwrap();
        Self { home, desktop, session: Vec::new(), programs: Mutex::default(), _root: root }
    }

    /// Makes a session that the test has set up itself the world's live desktop.
    pub fn join(&mut self, session: Vec<(&'static str, String)>) {
        (self.desktop, self.session) = ("live", session);
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Writes a file under the home folder, and returns its path.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.home.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Writes `config.toml`.
    pub fn configure(&self, toml: &str) -> PathBuf {
        let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
        self.write(format!("{folder}/tactum/config.toml"), toml)
    }

    /// Any program, with nothing of the real environment but `PATH`. It is not on the desktop: see [`Self::on_desktop`].
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", &self.home).env("LANG", "C.UTF-8").env("TACTUM_DESKTOP", self.desktop);
        // Ends the daemon of a test run that was killed.
        command.env("TACTUM_IDLE_SECONDS", "120");
        command.env("TACTUM_OCR_MODELS", concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/ocr-models"));
        if self.desktop == "sim" {
            // The folder of a simulated Mac whose daemon was killed then goes with the world.
            command.env("TMPDIR", &self.home);
        }
        command.envs(self.session.clone()).current_dir(&self.home).stdin(Stdio::null());
        command
    }

    /// `tactum WORDS…`, not yet started.
    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = self.program(TACTUM);
        command.args(words);
        command
    }

    /// Runs `tactum WORDS…` to its end.
    pub fn run(&self, words: &[&str]) -> Finished {
        Finished::of(&mut self.command(words))
    }

    pub fn run_with_input(&self, words: &[&str], input: &str) -> Finished {
        let mut command = self.command(words);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command may end without reading its input.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    /// The reply to `tactum --json WORDS…`.
    #[track_caller]
    pub fn cli(&self, words: &[&str]) -> Value {
        self.run(&[&["--json"], words].concat()).json()
    }

    /// As [`Self::cli`], for a reply that must be `done`.
    #[track_caller]
    pub fn done(&self, words: &[&str]) -> Value {
        let reply = self.cli(words);
        assert_eq!(reply["outcome"], "done", "{words:?} gave {reply:#}");
        reply
    }

    /// A client of `tactum mcp --json`.
    pub fn mcp(&self) -> Mcp {
        Mcp::start(self.command(&["mcp", "--json"]), Generation::Handshake, json!({}))
    }

    /// A program on the desktop, not yet started.
    pub fn on_desktop(&self, program: &[&str]) -> Command {
        self.command(&[&["desktop", "exec", "--"], program].concat())
    }

    /// Starts an app on the desktop, and returns its pid. It runs until the world ends.
    pub fn launch(&self, program: &[&str]) -> u32 {
        self.keep(self.on_desktop(program).stdout(Stdio::null()).stderr(Stdio::null()))
    }

    /// Starts any command, and returns its pid. It runs until the world ends.
    pub fn keep(&self, command: &mut Command) -> u32 {
        let mut programs = self.programs.lock();
        programs.push(command.spawn().unwrap());
        programs[programs.len() - 1].id()
    }

    /// Waits for a window whose title or app contains `query`, and returns its id.
    #[track_caller]
    pub fn window(&self, query: &str) -> String {
        let id = || self.cli(&["list", "--query", query])["windows"][0]["id"].as_str().map(Into::into);
        eventually(&format!("there is a window {query:?}"), id)
    }

    pub fn daemon_pid(&self) -> Option<u32> {
        self.cli(&["desktop", "status"])["pid"].as_u64().map(|pid| pid as u32)
    }

    #[track_caller]
    pub fn wait_for_calls(&self, count: usize) {
        eventually(&format!("{count} calls are under way"), || {
            (self.cli(&["desktop", "status"])["calls"] == count).then_some(())
        });
    }

    /// `tactum WORDS…` as a person would run it: on a terminal that the agent's host, this test, did not start.
    pub fn person(&self, words: &[&str]) -> Terminal {
        Terminal::apart(self, &[&[TACTUM], words].concat())
    }

    /// Says yes, as a person, to the approval in a held reply. Returns what the person saw.
    #[track_caller]
    pub fn approve(&self, held: &Value) -> String {
        let id = held["approval"]["id"].as_str().unwrap_or_else(|| panic!("nothing is held in {held:#}"));
        let finished = self.person(&["approve", id]).answer("y");
        assert_eq!(finished.code, 0, "{}", finished.stdout);
        finished.stdout
    }
}

impl Drop for World {
    fn drop(&mut self) {
        for mut program in self.programs.get_mut().drain(..) {
            _ = program.kill();
            _ = program.wait();
        }
        _ = self.command(&["desktop", "stop"]).output();
    }
}
