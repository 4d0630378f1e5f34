//! The ledger shared between the engine and the person: locking, time and waiting.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use serde::{Deserialize, Serialize};
use tactum_desktop::Cancel;

use crate::clock::{Clock, millis_until};
use crate::grants::Grant;
use crate::ledger::{Ledger, Stage};
use crate::question::{Answer, DecideError, Pending, Question, Resolution};

/// Lives in memory alone, so that no file can hold a yes. Clones share one state.
#[derive(Clone, Default)]
pub struct Consent(Arc<Shared>);

#[derive(Default)]
struct Shared {
    clock: Clock,
    ledger: Mutex<Ledger>,
    changed: Condvar,
    running: Mutex<Running>,
}

#[derive(Default)]
struct Running {
    tickets_issued: u64,
    work: HashMap<u64, Cancel>,
}

/// How much [`Consent::revoke`] ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revoked {
    pub grants: usize,
    pub approvals: usize,
    pub running: usize,
}

/// The engine's side.
impl Consent {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_clock(clock: Clock) -> Self {
        Self(Arc::new(Shared { clock, ..Shared::default() }))
    }

    /// Spends the approval or the granted step that covers `question`, or else puts it to the person.
    pub fn ask(&self, question: Question) -> Answer {
        self.with_ledger(|ledger, now| ledger.ask(question, now))
    }

    /// Does nothing if the question is no longer waiting.
    pub fn attach_picture(&self, id: &str, png: Vec<u8>) {
        self.with_ledger(|ledger, _| {
            if let Some(entry) = ledger.waiting_mut(id) {
                entry.picture = Some(png);
                ledger.revision += 1;
            }
        });
    }

    /// Voids the questions and approvals on `window` whose subject and fingerprint `keep` turns down.
    pub fn void_where(&self, window: u64, keep: impl Fn(&str, &str) -> bool) {
        let on_window: Vec<_> = self.with_ledger(|ledger, _| {
            let entries = ledger.entries().iter().filter(|entry| entry.question.window == Some(window));
            entries.map(|entry| (entry.id.clone(), entry.question.clone())).collect()
        });
        // `keep` runs outside the lock, since it may wait on an app while the person wants to revoke.
        for (id, question) in on_window {
            if !keep(&question.subject, &question.fingerprint) {
                self.with_ledger(|ledger, _| ledger.void(|entry| entry.id == id));
            }
        }
    }

    /// Voids the questions and approvals of a client that has left.
    pub fn forget(&self, client: &str) {
        self.with_ledger(|ledger, _| ledger.void(|entry| entry.question.client == client));
    }

    /// While the guard lives, [`revoke`](Self::revoke) cancels this work. Take it before asking.
    pub fn track(&self, cancel: &Cancel) -> Tracked {
        let mut running = self.0.running.lock();
        running.tickets_issued += 1;
        let ticket = running.tickets_issued;
        running.work.insert(ticket, cancel.clone());
        Tracked { consent: self.clone(), ticket }
    }
}

/// The person's side. Ids are taken in any case and with any space around them.
impl Consent {
    /// Oldest first.
    pub fn pending(&self) -> Vec<Pending> {
        self.with_ledger(|ledger, now| ledger.pending(now))
    }

    pub fn picture(&self, id: &str) -> Option<Vec<u8>> {
        self.with_ledger(|ledger, _| ledger.waiting_mut(&as_issued(id))?.picture.clone())
    }

    pub fn decide(&self, id: &str, yes: bool, approver: &str) -> Result<Pending, DecideError> {
        let stage = if yes { Stage::Approved { approver: approver.into() } } else { Stage::Denied };
        self.with_ledger(|ledger, now| ledger.decide(&as_issued(id), stage, now))
    }

    /// Blocks while the question waits, and spends nothing. `None` if cancelled first; an unknown id is `Void`.
    pub fn wait_decided(&self, id: &str, cancel: &Cancel) -> Option<Resolution> {
        let id = as_issued(id);
        self.wake_on(cancel);
        self.wait_for(cancel, |ledger| {
            ledger.waiting_mut(&id).is_none().then(|| ledger.resolution(&id).unwrap_or(Resolution::Void))
        })
    }

    /// Approves the next `steps` questions on `window` in advance, policy changes excepted. Replaces its last grant.
    pub fn grant(&self, window: u64, label: &str, steps: u32, duration: Duration, approver: &str) -> Grant {
        self.with_ledger(|ledger, now| {
            let deadline = now.saturating_add(duration);
            let remaining_ms = millis_until(deadline, now);
            let grant =
                Grant { window, label: label.into(), steps_left: steps, remaining_ms, approver: approver.into() };
            ledger.grants.replace(grant.clone(), deadline);
            ledger.revision += 1;
            grant
        })
    }

    pub fn grants(&self) -> Vec<Grant> {
        self.with_ledger(|ledger, now| ledger.grants.list(now))
    }

    /// Ends every grant, voids every waiting question and unspent approval, and cancels all tracked work.
    pub fn revoke(&self) -> Revoked {
        let (grants, approvals) = self.with_ledger(|ledger, _| {
            ledger.revision += 1;
            (ledger.grants.expire(Duration::MAX), ledger.void(|_| true))
        });
        let work = std::mem::take(&mut self.0.running.lock().work);
        work.values().for_each(Cancel::cancel);
        Revoked { grants, approvals, running: work.len() }
    }

    /// Tells of every change from now on, expiry included, until `cancel`.
    pub fn changes(&self, cancel: &Cancel) -> Changes {
        self.wake_on(cancel);
        Changes { consent: self.clone(), cancel: cancel.clone(), seen: self.with_ledger(|ledger, _| ledger.revision) }
    }
}

impl Consent {
    fn with_ledger<T>(&self, work: impl FnOnce(&mut Ledger, Duration) -> T) -> T {
        self.update(&mut self.0.ledger.lock(), work)
    }

    /// Clears away what has expired, runs `work`, and wakes the waiters if either changed anything.
    fn update<T>(&self, ledger: &mut Ledger, work: impl FnOnce(&mut Ledger, Duration) -> T) -> T {
        let (before, now) = (ledger.revision, self.0.clock.now());
        ledger.expire(now);
        let result = work(ledger, now);
        if ledger.revision != before {
            self.0.changed.notify_all();
        }
        result
    }

    fn wake_on(&self, cancel: &Cancel) {
        let shared = Arc::downgrade(&self.0);
        cancel.on_cancel(move || {
            if let Some(shared) = shared.upgrade() {
                // Held so that the wake cannot fall between a waiter's check and its sleep.
                let _ledger = shared.ledger.lock();
                shared.changed.notify_all();
            }
        });
    }

    fn wait_for<T>(&self, cancel: &Cancel, look: impl Fn(&mut Ledger) -> Option<T>) -> Option<T> {
        let mut ledger = self.0.ledger.lock();
        loop {
            let found = self.update(&mut ledger, |ledger, _| look(ledger));
            if found.is_some() || cancel.is_cancelled() {
                return found;
            }
            match ledger.next_deadline() {
                Some(deadline) => _ = self.0.changed.wait_for(&mut ledger, deadline.saturating_sub(self.0.clock.now())),
                None => self.0.changed.wait(&mut ledger),
            }
        }
    }
}

fn as_issued(typed: &str) -> String {
    typed.trim().to_ascii_lowercase()
}

/// Running work that a revocation would cancel.
#[must_use = "the work is tracked only while this lives"]
pub struct Tracked {
    consent: Consent,
    ticket: u64,
}

impl Drop for Tracked {
    fn drop(&mut self) {
        self.consent.0.running.lock().work.remove(&self.ticket);
    }
}

/// Blocks until something has changed since it last yielded. Ends on cancellation.
pub struct Changes {
    consent: Consent,
    cancel: Cancel,
    seen: u64,
}

impl Iterator for Changes {
    type Item = ();

    fn next(&mut self) -> Option<()> {
        self.seen =
            self.consent.wait_for(&self.cancel, |ledger| Some(ledger.revision).filter(|now| *now != self.seen))?;
        (!self.cancel.is_cancelled()).then_some(())
    }
}
