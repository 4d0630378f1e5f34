//! Where events land: what each mirror must read again, and the signal on which every wait sleeps.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use tactum_desktop::{Cancel, Event};
use tactum_scene::Handle;

/// Past this many marks, the whole window is read again instead.
const MARK_LIMIT: usize = 2_000;

#[derive(Default)]
pub(super) struct Marks {
    pub nodes: HashSet<Handle>,
    pub subtrees: HashSet<Handle>,
    pub everything: bool,
}

struct Inbox {
    pid: u32,
    marks: Marks,
    last_heard: Option<Instant>,
}

#[derive(Default)]
struct State {
    count: u64,
    inboxes: HashMap<u64, Inbox>,
}

#[derive(Default)]
pub(crate) struct Feed {
    state: Mutex<State>,
    heard: Condvar,
}

impl Marks {
    fn add(&mut self, event: Event) {
        match event {
            _ if self.everything => {}
            Event::Node { handle, .. } => _ = self.nodes.insert(handle),
            Event::Subtree { handle, .. } => _ = self.subtrees.insert(handle),
            Event::App { .. } | Event::Windows => self.everything = true,
        }
        if self.nodes.len() + self.subtrees.len() > MARK_LIMIT {
            *self = Self { everything: true, ..Self::default() };
        }
    }
}

impl Feed {
    pub fn hear(&self, event: Event) {
        let mut state = self.state.lock();
        if let Event::Node { pid, .. } | Event::Subtree { pid, .. } | Event::App { pid } = event {
            // A panel or a sandbox speaks under a pid that owns no window. Mirrors ignore handles that are not theirs.
            let is_stranger =
                !matches!(event, Event::App { .. }) && state.inboxes.values().all(|inbox| inbox.pid != pid);
            for inbox in state.inboxes.values_mut().filter(|inbox| inbox.pid == pid || is_stranger) {
                inbox.marks.add(event);
                inbox.last_heard = Some(Instant::now());
            }
        }
        state.count += 1;
        self.heard.notify_all();
    }

    pub fn wake_all(&self) {
        self.hear(Event::Windows);
    }

    /// Has the next refresh read this node again, whether or not its app announces a change.
    pub fn doubt(&self, window: u64, handle: Handle) {
        self.state.lock().inboxes.entry(window).and_modify(|inbox| _ = inbox.marks.nodes.insert(handle));
    }

    pub(super) fn take(&self, window: u64, pid: u32) -> Marks {
        let mut state = self.state.lock();
        std::mem::take(
            &mut state.inboxes.entry(window).or_insert(Inbox { pid, marks: Marks::default(), last_heard: None }).marks,
        )
    }

    pub fn forget(&self, window: u64) {
        self.state.lock().inboxes.remove(&window);
    }

    pub fn count(&self) -> u64 {
        self.state.lock().count
    }

    /// Until more than `heard` events have come.
    pub fn wait(&self, heard: u64, deadline: Instant, cancel: &Cancel) {
        self.heard.wait_while_until(
            &mut self.state.lock(),
            |state| state.count == heard && !cancel.is_cancelled(),
            deadline,
        );
    }

    /// Until the window's app has said nothing for `quiet`.
    pub fn wait_for_quiet(&self, window: u64, quiet: Duration, deadline: Instant) {
        let mut state = self.state.lock();
        while let Some(last_heard) = state.inboxes.get(&window).and_then(|inbox| inbox.last_heard)
            && let until = deadline.min(last_heard + quiet)
            && Instant::now() < until
        {
            self.heard.wait_until(&mut state, until);
        }
    }
}
