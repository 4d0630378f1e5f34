//! Keeps two agents from interleaving their actions on one window.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::clock::Clock;
use crate::lease_board::{Board, Notice};

/// How long a window stays with its agent after an action.
const LINGER: Duration = Duration::from_secs(3);

/// One daemon's leases. Clones share them, and other daemons see them through the runtime folder.
#[derive(Clone)]
pub struct Leases {
    clock: Clock,
    table: Arc<Mutex<Table>>,
}

struct Table {
    board: Board,
    own: Vec<Own>,
}

struct Own {
    client: String,
    notice: Notice,
    /// Each live guard has a clone.
    guards: Arc<()>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("agent {agent:?} holds this window. Try again in {} s, or use another window", remaining.as_millis().div_ceil(1000))]
pub struct Held {
    pub agent: String,
    /// The least time until the window is free, unless the agent lets go of it.
    pub remaining: Duration,
}

/// Holds the window while it lives, and for a moment after.
#[must_use = "the window is held only while this lives, and for a moment after"]
pub struct Lease {
    leases: Leases,
    guard: Option<Arc<()>>,
    unshared: Option<io::Error>,
}

impl Leases {
    pub fn new(runtime_dir: impl AsRef<Path>) -> Self {
        Self::with_clock(runtime_dir, Clock::default())
    }

    pub fn with_clock(runtime_dir: impl AsRef<Path>, clock: Clock) -> Self {
        let table = Table { board: Board::new(runtime_dir.as_ref()), own: Vec::new() };
        Self { clock, table: Arc::new(Mutex::new(table)) }
    }

    /// `window_key` must name the window alike in every daemon, and no window of another desktop.
    pub fn take(&self, window_key: &str, client: &str, agent: &str) -> Result<Lease, Held> {
        let (guard, unshared) = self.update(|own, others, now| {
            let rivals = own.iter().filter(|lease| lease.client != client).map(|lease| &lease.notice);
            if let Some(rival) = rivals.chain(others).find(|notice| notice.window == window_key) {
                let remaining = rival.until.map_or(LINGER, |until| until.saturating_sub(now));
                return Err(Held { agent: rival.agent.clone(), remaining });
            }
            let earlier = own.extract_if(.., |lease| lease.notice.window == window_key).next();
            let guards = earlier.map(|lease| lease.guards).unwrap_or_default();
            let notice = Notice { window: window_key.into(), agent: agent.into(), until: None };
            own.push(Own { client: client.into(), notice, guards: guards.clone() });
            Ok(guards)
        });
        Ok(Lease { guard: Some(guard?), leases: self.clone(), unshared })
    }

    /// Frees every window of `client` at once.
    pub fn release(&self, client: &str) {
        self.update(|own, _, _| own.retain(|lease| lease.client != client));
    }

    /// Runs `change` on our leases with those of other daemons in view, then posts ours for them to see.
    fn update<T>(&self, change: impl FnOnce(&mut Vec<Own>, &[Notice], Duration) -> T) -> (T, Option<io::Error>) {
        let Table { board, own } = &mut *self.table.lock();
        let now = self.clock.now();
        own.retain(|lease| lease.notice.stands_at(now));
        let visit = board.visit(now);
        let others = visit.as_ref().map(|visit| visit.others()).unwrap_or_default();
        let result = change(own, &others, now);
        (result, visit.and_then(|visit| visit.post(own.iter().map(|lease| lease.notice.clone()))).err())
    }
}

impl Lease {
    /// Why other daemons cannot see this lease, if the runtime folder is unusable. It still binds this daemon's clients.
    pub fn unshared(&self) -> Option<&io::Error> {
        self.unshared.as_ref()
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let guard = self.guard.take();
        self.leases.update(|own, _, now| {
            drop(guard);
            for lease in own.iter_mut().filter(|lease| Arc::strong_count(&lease.guards) == 1) {
                lease.notice.until.get_or_insert(now + LINGER);
            }
        });
    }
}
