//! A caller's wish to stop, which wakes whoever is waiting on its behalf.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

type Waker = Box<dyn FnOnce() + Send>;

#[derive(Clone, Default)]
pub struct Cancel(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    cancelled: bool,
    wakers: Vec<Waker>,
}

impl Cancel {
    pub fn cancel(&self) {
        let wakers = {
            let mut state = self.0.state.lock();
            state.cancelled = true;
            std::mem::take(&mut state.wakers)
        };
        self.0.changed.notify_all();
        wakers.into_iter().for_each(|wake| wake());
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.state.lock().cancelled
    }

    /// Runs `wake` on cancellation, or at once if that has happened.
    pub fn on_cancel(&self, wake: impl FnOnce() + Send + 'static) {
        let mut state = self.0.state.lock();
        if state.cancelled {
            drop(state);
            wake();
        } else {
            state.wakers.push(Box::new(wake));
        }
    }

    /// A gap between input events. Returns false if it was cut short by cancellation.
    pub fn pause(&self, gap: Duration) -> bool {
        let mut state = self.0.state.lock();
        self.0.changed.wait_while_for(&mut state, |state| !state.cancelled, gap);
        !state.cancelled
    }
}
