//! The journal as its users see it.

use std::borrow::Cow::Borrowed;
use std::path::Path;

use tactum_desktop::Cancel;

use crate::append::{self, Limits};
use crate::error::{Error, Result};
use crate::folder::Folder;
use crate::follow::Follower;
use crate::record::{Body, Link};
use crate::step::{Decision, Ending, Intent, Step};
use crate::verify::{self, Verification};
use crate::{read, report};

/// A handle on the journal of one state folder. Any number of threads and processes may use it at once.
#[derive(Clone, Debug)]
pub struct Journal {
    folder: Folder,
    limits: Limits,
}

/// A step that has begun and awaits [`Journal::finish`].
#[derive(Clone, Debug)]
pub struct StepId {
    hash: String,
    agent: String,
}

impl Journal {
    /// Touches nothing on disk until the first append.
    pub fn new(state_dir: impl AsRef<Path>) -> Self {
        Self::with_limits(state_dir, Limits::default())
    }

    pub fn with_limits(state_dir: impl AsRef<Path>, limits: Limits) -> Self {
        Self { folder: Folder::within(state_dir.as_ref()), limits }
    }

    /// The folder that holds the journal's files.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Call this ahead of the action. The record outlives a killed process; a `durable` one outlives a power cut too.
    pub fn begin(&self, intent: &Intent, durable: bool) -> Result<StepId> {
        let link = self.append(&Body::Intent(Borrowed(intent)), durable)?;
        Ok(StepId { hash: link.hash, agent: intent.agent.clone() })
    }

    pub fn finish(&self, step: StepId, ending: &Ending) -> Result<()> {
        self.append(&Body::Ending { of: step.hash, agent: step.agent, ending: Borrowed(ending) }, false).map(drop)
    }

    /// A step that never ran, because it was held or refused.
    pub fn record(&self, intent: &Intent, ending: &Ending) -> Result<()> {
        self.append(&Body::Action { intent: Borrowed(intent), ending: Borrowed(ending) }, false).map(drop)
    }

    /// A held step, with a PNG of its target for the report.
    pub fn record_with_picture(&self, intent: &Intent, ending: &Ending, png: &[u8]) -> Result<()> {
        let link = self.append(&Body::Action { intent: Borrowed(intent), ending: Borrowed(ending) }, false)?;
        crate::pictures::store(&self.folder, link.seq, png)
            .map_err(|cause| Error::Write { folder: self.path().into(), cause })
    }

    /// The agent's own narration.
    pub fn note(&self, agent: &str, text: &str) -> Result<()> {
        self.append(&Body::Note { agent: agent.into(), text: text.into() }, false).map(drop)
    }

    pub fn decision(&self, decision: &Decision) -> Result<()> {
        self.append(&Body::Decision(Borrowed(decision)), false).map(drop)
    }

    /// The last `count` steps, of one agent or of all, oldest first. Reads back only as far as it must.
    pub fn last(&self, count: usize, agent: Option<&str>) -> Result<Vec<Step>> {
        self.reading(|folder| read::last(&folder.snapshot()?.segments, count, agent))
    }

    /// Every step that is kept, oldest first.
    pub fn all(&self) -> Result<Vec<Step>> {
        self.last(usize::MAX, None)
    }

    pub fn verify(&self) -> Result<Verification> {
        self.reading(verify::verify)
    }

    /// Every step, and the state of the chain, as one HTML page that needs no other file.
    pub fn report(&self) -> Result<String> {
        Ok(report::page(&self.all()?, &self.verify()?, |seq| crate::pictures::load(&self.folder, seq)))
    }

    /// Watches for the steps that any process ends from now on, until `cancel`.
    pub fn follow(&self, cancel: &Cancel) -> Result<Follower> {
        Follower::start(self.clone(), cancel)
    }

    fn append(&self, body: &Body, durable: bool) -> Result<Link> {
        append::append(&self.folder, self.limits, body, durable)
            .map_err(|cause| Error::Write { folder: self.path().into(), cause })
    }

    pub(crate) fn reading<T>(&self, read: impl FnOnce(&Folder) -> std::io::Result<T>) -> Result<T> {
        read(&self.folder).map_err(|cause| Error::Read { folder: self.path().into(), cause })
    }
}
