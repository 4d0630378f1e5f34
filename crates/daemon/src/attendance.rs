//! Who is attached to a daemon, and when it should leave.

use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::protocol::Role;

/// How long a new daemon waits for the client that started it.
const FIRST_CLIENT_DEADLINE: Duration = Duration::from_secs(5);

pub(crate) struct Attendance {
    idle_time: Duration,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    attached: usize,
    calls: usize,
    /// Whether to stay for the idle time once nobody is attached.
    lingers: bool,
    outdated: bool,
    leaving: bool,
    /// Counts only while nobody is attached.
    leave_at: Instant,
}

impl Attendance {
    pub fn new(idle_time: Duration, lingers: bool) -> Self {
        let leave_at = Instant::now() + FIRST_CLIENT_DEADLINE;
        let state = State { attached: 0, calls: 0, lingers, outdated: false, leaving: false, leave_at };
        Self { idle_time, state: Mutex::new(state), changed: Condvar::new() }
    }

    /// False if the daemon is leaving, as an outdated one does when an agent finds it unused.
    pub fn attach(&self, role: Role, outdated: bool) -> bool {
        self.update(|state| {
            if role.is_agent() && outdated {
                state.outdated = true;
                state.leaving |= state.attached == 0;
            }
            if !state.leaving && role != Role::Lookout {
                state.attached += 1;
                state.lingers |= role == Role::Cli;
            }
            !state.leaving
        })
    }

    pub fn detach(&self, role: Role) {
        if role == Role::Lookout {
            return;
        }
        self.update(|state| {
            state.attached -= 1;
            let stay = if state.lingers && !state.outdated { self.idle_time } else { Duration::ZERO };
            state.leave_at = Instant::now() + stay;
        });
    }

    pub fn during_call<T>(&self, call: impl FnOnce() -> T) -> T {
        self.state.lock().calls += 1;
        let result = call();
        self.update(|state| state.calls -= 1);
        result
    }

    pub fn calls(&self) -> usize {
        self.state.lock().calls
    }

    pub fn leave(&self) {
        self.update(|state| state.leaving = true);
    }

    /// Sleeps until it is time to leave. Nobody can attach afterwards.
    pub fn wait_to_leave(&self) {
        let mut state = self.state.lock();
        while !state.leaving {
            let leave_at = state.leave_at;
            match state.attached {
                0 if Instant::now() >= leave_at => state.leaving = true,
                0 => _ = self.changed.wait_until(&mut state, leave_at),
                _ => self.changed.wait(&mut state),
            }
        }
    }

    pub fn wait_for_calls(&self, deadline: Duration) {
        self.changed.wait_while_for(&mut self.state.lock(), |state| state.calls > 0, deadline);
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.changed.notify_all();
        result
    }
}
