//! A journal in a temporary folder, and sample steps.

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use tactum_journal::{Ending, Event, Intent, Journal, Limits, Step, Target};
use tempfile::TempDir;

pub const SMALL: Limits = Limits { file_bytes: 1000, files: 3 };

pub struct Scratch {
    pub state: TempDir,
    journal: Journal,
}

impl Deref for Scratch {
    type Target = Journal;

    fn deref(&self) -> &Journal {
        &self.journal
    }
}

impl Scratch {
    pub fn new() -> Self {
        Self::with_notes(Limits::default(), 0)
    }

    /// The notes say "1", "2" and so on, like their record numbers.
    pub fn with_notes(limits: Limits, count: u64) -> Self {
        let state = TempDir::new().unwrap();
        let journal = Journal::with_limits(&state, limits);
        (1..=count).for_each(|number| journal.note("clerk", &number.to_string()).unwrap());
        Self { state, journal }
    }

    /// The files of records, oldest first.
    pub fn files(&self) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> = paths.filter(|path| path.extension().unwrap() == "jsonl").collect();
        files.sort();
        files
    }

    pub fn edit_lines(&self, edit: impl FnOnce(&mut Vec<String>)) {
        let file = &self.files()[0];
        let mut lines = fs::read_to_string(file).unwrap().split_inclusive('\n').map(Into::into).collect();
        edit(&mut lines);
        fs::write(file, lines.concat()).unwrap();
    }

    #[track_caller]
    pub fn assert_intact(&self) {
        assert_eq!(self.verify().unwrap().broken, None);
    }
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

pub fn intent(agent: &str) -> Intent {
    Intent {
        agent: agent.into(),
        desktop: "live".into(),
        tool: "click".into(),
        app: Some("Invoices".into()),
        window: Some("March".into()),
        target: Some(Target { id: "btn_delete".into(), description: "button \"Delete\"".into() }),
        selector: Some("button \"Delete\" in row \"Invoice 7\"".into()),
        arguments: json!({ "target": "btn_delete", "count": 2 }),
        reason: Some("It is a duplicate".into()),
        risk: Some("high".into()),
        risk_reasons: vec!["destroys data".into()],
        approver: Some("console".into()),
    }
}

pub fn ending(outcome: &str) -> Ending {
    let changes = vec!["- row \"Invoice 7\"".into()];
    Ending { outcome: outcome.into(), message: None, route: Some("accessibility".into()), changes, ms: 12 }
}

/// Each note's text, and the status of any other step.
pub fn gist(steps: &[Step]) -> Vec<String> {
    let of = |step: &Step| match &step.event {
        Event::Note { text, .. } => text.clone(),
        _ => step.status(),
    };
    steps.iter().map(of).collect()
}
