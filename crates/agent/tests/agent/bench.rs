//! A simulated Mac with a folder to work in, a folder to stay out of, and an engine.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tactum_agent::{Embedded, Hands, Seen};
use tactum_desktop::Cancel;
use tactum_engine::reply::Outcome;
use tactum_engine::request::Request;
use tactum_engine::{Client, Engine, Leave, Settings};
use tactum_sim::Sim;
use tempfile::TempDir;

pub struct Bench {
    pub sim: Sim,
    pub engine: Engine,
    pub home: PathBuf,
    pub work: PathBuf,
    pub leave: Leave,
    _root: TempDir,
}

pub fn request(mut call: Value) -> Request {
    let tool = call.as_object_mut().unwrap().remove("tool").unwrap();
    tactum_tools::request(tool.as_str().unwrap(), serde_json::from_value(call).unwrap()).unwrap()
}

pub fn set(target: &str, value: &str) -> Value {
    json!({"tool": "set", "target": target, "value": value})
}

pub fn click(target: &str) -> Value {
    json!({"tool": "click", "target": target})
}

pub fn undo() -> Value {
    json!({"tool": "history", "action": "undo"})
}

impl Bench {
    /// Confined to `work`, which holds a.txt, b.txt, Old/ and a link to `private`.
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let top = root.path().canonicalize().unwrap();
        let (home, work) = (top.join("home"), top.join("home/work"));
        for folder in [work.join("Old"), home.join("private"), top.join("config")] {
            fs::create_dir_all(folder).unwrap();
        }
        for (file, text) in [("work/a.txt", "alpha\n"), ("work/b.txt", "beta\n"), ("private/diary.txt", "dear diary\n")]
        {
            fs::write(home.join(file), text).unwrap();
        }
        std::os::unix::fs::symlink(home.join("private"), work.join("link")).unwrap();
        let sim = Sim::start(&home);
        let settings = Settings {
            config_dir: top.join("config"),
            state_dir: top.join("state"),
            ocr_models: top.join("ocr"),
            runtime_dir: top.join("run"),
            desktop_name: "sim".into(),
        };
        let engine = Engine::new(sim.desktop(), settings).unwrap();
        let leave = Leave { folder: Some(work.clone()), borrows_clipboard: true, ..Leave::default() };
        Self { sim, engine, home, work, leave, _root: root }
    }

    pub fn in_finder() -> Self {
        let bench = Self::new();
        bench.done(json!({"tool": "open", "path": "."}));
        bench
    }

    pub fn in_editor() -> Self {
        let bench = Self::in_finder();
        bench.done(click("syn:openfile:a.txt"));
        bench
    }

    pub fn unconfined() -> Self {
        Self { leave: Leave::default(), ..Self::new() }
    }

    pub fn configure(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.home.with_file_name("config").join(file), content).unwrap();
    }

    pub fn hands(&self) -> Embedded<'_> {
        let client =
            Client { key: "test".into(), agent: "test".into(), working_dir: self.work.clone(), ..Client::default() };
        Embedded { engine: &self.engine, client }
    }

    pub fn call(&self, call: Value) -> Seen {
        self.hands().call(&request(call), &self.leave, &Cancel::default())
    }

    #[track_caller]
    pub fn expect(&self, outcome: Outcome, call: Value) -> Seen {
        let seen = self.call(call.clone());
        assert_eq!(seen.outcome, outcome, "{call} gave {}", seen.outline);
        seen
    }

    #[track_caller]
    pub fn done(&self, call: Value) -> Seen {
        self.expect(Outcome::Done, call)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.work.join(file)).unwrap()
    }

    /// Every file and folder in the home folder but the trash, with its text.
    pub fn files(&self) -> BTreeMap<PathBuf, String> {
        fn beneath(folder: &Path) -> Vec<(PathBuf, String)> {
            let paths =
                folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with(".Trash"));
            let with_inner = |path: PathBuf| {
                let inner = if path.is_dir() && !path.is_symlink() { beneath(&path) } else { Vec::new() };
                inner.into_iter().chain([(path.clone(), fs::read_to_string(path).unwrap_or_default())])
            };
            paths.flat_map(with_inner).collect()
        }
        beneath(&self.home).into_iter().collect()
    }
}
