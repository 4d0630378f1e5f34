//! The life of each question, from asked to spent, expired or void. No locks and no clock.

use std::collections::VecDeque;
use std::time::Duration;

use crate::clock::millis_until;
use crate::grants::Grants;
use crate::id;
use crate::question::{Answer, DecideError, Pending, Question, Resolution};

const ID_LENGTH: u32 = 6;
/// Past this, a client's oldest waiting question gives way to its newest.
const WAITING_PER_CLIENT: usize = 8;
/// How many closed questions are remembered, in order to say what became of them.
const REMEMBERED: usize = 256;

#[derive(PartialEq)]
pub enum Stage {
    Waiting,
    Approved { approver: String },
    Denied,
}

pub struct Entry {
    pub id: String,
    pub question: Question,
    pub stage: Stage,
    pub picture: Option<Vec<u8>>,
    deadline: Duration,
}

#[derive(Default)]
pub struct Ledger {
    /// Oldest first.
    open: Vec<Entry>,
    closed: VecDeque<(String, Resolution)>,
    pub grants: Grants,
    /// Goes up with every change.
    pub revision: u64,
}

impl Entry {
    fn is_same_call(&self, other: &Question) -> bool {
        let own = &self.question;
        own.client == other.client && own.kind == other.kind && own.subject == other.subject
    }

    fn is_same_question(&self, other: &Question) -> bool {
        self.is_same_call(other)
            && self.question.fingerprint == other.fingerprint
            && self.question.window == other.window
    }

    fn shown(&self, now: Duration) -> Pending {
        let Question { agent, kind, window, summary, details, reasons, .. } = self.question.clone();
        let (has_picture, remaining_ms) = (self.picture.is_some(), millis_until(self.deadline, now));
        Pending { id: self.id.clone(), agent, kind, window, summary, details, reasons, has_picture, remaining_ms }
    }
}

impl Ledger {
    pub fn ask(&mut self, question: Question, now: Duration) -> Answer {
        self.void(|entry| entry.is_same_call(&question) && !entry.is_same_question(&question));
        let known = self.open.iter().find(|entry| entry.is_same_question(&question));
        let approver = match known.map(|entry| &entry.stage) {
            Some(Stage::Denied) => return Answer::Denied,
            Some(Stage::Approved { approver }) => Some(approver.clone()),
            Some(Stage::Waiting) | None => self.grants.spend(&question),
        };
        match (approver, known) {
            (Some(approver), _) => {
                self.close(Resolution::Approved, |entry| entry.is_same_question(&question));
                self.revision += 1;
                Answer::Approved { approver }
            }
            (None, Some(entry)) => Answer::Pending { id: entry.id.clone(), is_new: false },
            (None, None) => Answer::Pending { id: self.raise(question, now), is_new: true },
        }
    }

    fn raise(&mut self, question: Question, now: Duration) -> String {
        let own: Vec<_> = self.waiting().filter(|entry| entry.question.client == question.client).collect();
        if own.len() >= WAITING_PER_CLIENT {
            let oldest = own[0].id.clone();
            self.void(|entry| entry.id == oldest);
        }
        let mut id = id::random(ID_LENGTH);
        while self.open.iter().any(|entry| entry.id == id) || self.closed.iter().any(|(old, _)| *old == id) {
            id = id::random(ID_LENGTH);
        }
        let deadline = now.saturating_add(question.lifetime);
        self.open.push(Entry { id: id.clone(), question, stage: Stage::Waiting, picture: None, deadline });
        self.revision += 1;
        id
    }

    pub fn decide(&mut self, id: &str, stage: Stage, now: Duration) -> Result<Pending, DecideError> {
        let Some(entry) = self.waiting_mut(id) else {
            let id = id.to_owned();
            return Err(match self.resolution(&id) {
                Some(Resolution::Approved) => DecideError::AlreadyDecided { id, approved: true },
                Some(Resolution::Denied) => DecideError::AlreadyDecided { id, approved: false },
                Some(Resolution::Expired) => DecideError::Expired(id),
                Some(Resolution::Void) => DecideError::Void(id),
                None => DecideError::Unknown(id),
            });
        };
        // A yes at the last second must still leave the agent time to use it.
        entry.deadline = now.saturating_add(entry.question.lifetime);
        entry.stage = stage;
        entry.picture = None;
        let decided = entry.shown(now);
        self.revision += 1;
        Ok(decided)
    }

    /// `None` for a question that is still waiting, or unknown.
    pub fn resolution(&self, id: &str) -> Option<Resolution> {
        match self.open.iter().find(|entry| entry.id == id).map(|entry| &entry.stage) {
            Some(Stage::Waiting) => None,
            Some(Stage::Approved { .. }) => Some(Resolution::Approved),
            Some(Stage::Denied) => Some(Resolution::Denied),
            None => self.closed.iter().find(|(old, _)| old == id).map(|(_, resolution)| *resolution),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.open
    }

    fn waiting(&self) -> impl Iterator<Item = &Entry> {
        self.open.iter().filter(|entry| entry.stage == Stage::Waiting)
    }

    pub fn waiting_mut(&mut self, id: &str) -> Option<&mut Entry> {
        self.open.iter_mut().find(|entry| entry.id == id && entry.stage == Stage::Waiting)
    }

    pub fn pending(&self, now: Duration) -> Vec<Pending> {
        self.waiting().map(|entry| entry.shown(now)).collect()
    }

    /// Voids waiting questions and unspent approvals, and returns how many. A no always stands.
    pub fn void(&mut self, which: impl Fn(&Entry) -> bool) -> usize {
        self.close(Resolution::Void, |entry| entry.stage != Stage::Denied && which(entry))
    }

    pub fn expire(&mut self, now: Duration) {
        self.close(Resolution::Expired, |entry| entry.deadline <= now);
        self.revision += self.grants.expire(now) as u64;
    }

    pub fn next_deadline(&self) -> Option<Duration> {
        self.open.iter().map(|entry| entry.deadline).chain(self.grants.next_deadline()).min()
    }

    fn close(&mut self, resolution: Resolution, which: impl Fn(&Entry) -> bool) -> usize {
        let before = self.closed.len();
        self.closed.extend(self.open.extract_if(.., |entry| which(entry)).map(|entry| (entry.id, resolution)));
        let count = self.closed.len() - before;
        self.closed.drain(..self.closed.len().saturating_sub(REMEMBERED));
        self.revision += count as u64;
        count
    }
}
