//! The person's policy: `config.toml` as it is now, except that a loosening waits for their yes.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tactum_consent::{Answer, Consent, Kind, Question};
use tactum_risk::{AppName, Policy, Rating, Unattended};
use tactum_scene::text;

use crate::reply::Outcome;
use crate::stop::{Result, Stop};

const SIZE_LIMIT: u64 = 1 << 20;

/// While a changed policy is unconfirmed, the stricter answer of the two holds.
#[derive(Clone)]
pub(crate) struct Rules {
    confirmed: Arc<Policy>,
    proposed: Option<Arc<Policy>>,
}

impl Rules {
    fn each(&self) -> impl Iterator<Item = &Policy> {
        std::iter::once(&*self.confirmed).chain(self.proposed.as_deref())
    }

    pub fn rate(&self, rate: impl Fn(&Policy) -> Rating) -> Rating {
        self.each().map(rate).reduce(Rating::max).unwrap_or_default()
    }

    pub fn admits(&self, app: &AppName) -> std::result::Result<(), String> {
        self.each().try_for_each(|policy| policy.admits(app))
    }

    pub fn may_take_foreground(&self, app: &AppName) -> bool {
        self.each().all(|policy| policy.may_take_foreground(app))
    }

    pub fn read_only(&self) -> bool {
        self.each().any(Policy::read_only)
    }

    pub fn unattended(&self) -> Unattended {
        let any_says = |mode: &Unattended| self.each().any(|policy| policy.unattended() == *mode);
        [Unattended::Deny, Unattended::Ask].into_iter().find(any_says).unwrap_or(Unattended::Allow)
    }

    pub fn approval_lifetime(&self) -> Duration {
        self.each().map(Policy::approval_lifetime).min().unwrap_or_default()
    }
}

pub(crate) struct PolicyFile {
    path: PathBuf,
    source: String,
    rules: Rules,
}

impl PolicyFile {
    pub fn load(path: PathBuf) -> std::result::Result<Self, String> {
        let mut file = Self { path, source: String::new(), rules: Rules { confirmed: Arc::default(), proposed: None } };
        file.source = file.read()?;
        file.rules.confirmed = file.parse(&file.source)?;
        Ok(file)
    }

    fn read(&self) -> std::result::Result<String, String> {
        if self.path.metadata().is_ok_and(|file| file.len() > SIZE_LIMIT) {
            return Err(format!("{}: larger than {SIZE_LIMIT} bytes", self.path.display()));
        }
        match std::fs::read_to_string(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            read => read.map_err(|error| format!("{}: cannot be read as UTF-8 text: {error}", self.path.display())),
        }
    }

    fn parse(&self, source: &str) -> std::result::Result<Arc<Policy>, String> {
        Policy::parse(source).map(Arc::new).map_err(|error| format!("{}: {error}", self.path.display()))
    }

    /// The file is read on every call: that takes microseconds, and no edit can slip between two timestamps.
    pub fn current(&mut self, consent: &Consent) -> Result<Rules> {
        let broken = |error: String| {
            Stop::new(Outcome::Failed, format!("{}. Nothing runs until a person mends it", text::printable(&error)))
        };
        let source = self.read().map_err(broken)?;
        if source != self.source {
            self.rules.proposed = Some(self.parse(&source).map_err(broken)?);
            self.source = source;
            consent.forget(ASKER);
        }
        let Rules { confirmed, proposed } = &mut self.rules;
        let is_settled = |newer: &mut Arc<Policy>| {
            let loosenings = confirmed.loosenings(newer);
            loosenings.is_empty()
                || matches!(consent.ask(question(&self.source, loosenings, confirmed)), Answer::Approved { .. })
        };
        if let Some(newer) = proposed.take_if(is_settled) {
            *confirmed = newer;
        }
        Ok(self.rules.clone())
    }
}

const ASKER: &str = "config.toml";

fn question(source: &str, loosenings: Vec<String>, in_force: &Policy) -> Question {
    Question {
        client: ASKER.into(),
        agent: ASKER.into(),
        kind: Kind::PolicyChange,
        window: None,
        subject: ASKER.into(),
        fingerprint: source.into(),
        summary: "Apply the loosened policy in config.toml".into(),
        details: loosenings,
        reasons: vec!["it allows more than the policy in force".into()],
        lifetime: in_force.approval_lifetime(),
    }
}
