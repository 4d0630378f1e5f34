//! Giving the person their app back when one that is being worked on activates itself.

use std::sync::Arc;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::ax::Remote;
use crate::seam::{Activity, Mac};
use crate::windows;

const AFTER_ACTION: Duration = Duration::from_secs(2);
const AFTER_LAUNCH: Duration = Duration::from_secs(5);
/// An activation this soon after a click or a modifier key is taken to be the person's own.
const REACTION: Duration = Duration::from_millis(700);

struct Watch {
    /// `None` for a launch, when the app is not yet known.
    suspect: Option<u32>,
    /// `None` while the work runs.
    until: Option<Instant>,
    worker: ThreadId,
}

#[derive(Default)]
struct State {
    persons_app: Option<u32>,
    watches: Vec<Watch>,
    /// The app that the foreground route has brought forward on purpose.
    excused: Option<u32>,
}

#[derive(Default)]
pub(crate) struct FocusGuard(Mutex<State>);

pub(super) struct Excuse<'a>(&'a FocusGuard);

impl Drop for Excuse<'_> {
    fn drop(&mut self) {
        self.0.0.lock().excused = None;
    }
}

impl State {
    /// The one whose work the calling thread is doing.
    fn own_watch(&mut self) -> Option<&mut Watch> {
        self.watches.iter_mut().rfind(|watch| watch.until.is_none() && watch.worker == thread::current().id())
    }

    fn suspects(&mut self, pid: u32) -> bool {
        self.watches.retain(|watch| watch.until.is_none_or(|until| until > Instant::now()));
        self.watches.iter().any(|watch| watch.suspect.is_none_or(|suspect| suspect == pid))
    }
}

impl FocusGuard {
    pub(super) fn around(&self, mac: &Arc<dyn Mac>, suspect: Option<u32>, work: &mut dyn FnMut()) {
        let front = mac.front_pid();
        let worker = thread::current().id();
        {
            let mut state = self.0.lock();
            // An earlier suspect may be in front this very moment, on its way to being sent back.
            if front.is_none_or(|front| !state.suspects(front) && state.excused != Some(front)) {
                state.persons_app = front;
            }
            state.watches.push(Watch { suspect, until: None, worker });
        }
        work();
        if let Some(rightful) = self.rightful_app(&**mac) {
            give_back(&**mac, rightful);
        }
        let until = Instant::now() + if suspect.is_some() { AFTER_ACTION } else { AFTER_LAUNCH };
        self.0.lock().own_watch().into_iter().for_each(|watch| watch.until = Some(until));
    }

    /// Once a launch has its process, any other app that comes forward is none of our doing.
    pub fn narrow_to(&self, pid: u32) {
        if let Some(watch) = self.0.lock().own_watch().filter(|_| pid != 0) {
            watch.suspect.get_or_insert(pid);
        }
    }

    pub fn notice_activation(&self, mac: &Arc<dyn Mac>) {
        if let Some(rightful) = self.rightful_app(&**mac) {
            let mac = mac.clone();
            // The person's app may be slow to answer, and notices must not wait for it.
            thread::spawn(move || give_back(&*mac, rightful));
        }
    }

    /// For an activation that the caller asked for.
    pub fn stand_down(&self) {
        self.0.lock().watches.clear();
    }

    pub(super) fn excuse(&self, pid: u32) -> Excuse<'_> {
        self.0.lock().excused = Some(pid);
        Excuse(self)
    }

    /// The app that should be in front, if another has taken its place.
    fn rightful_app(&self, mac: &dyn Mac) -> Option<u32> {
        let front = mac.front_pid()?;
        let mut state = self.0.lock();
        if [state.persons_app, state.excused].contains(&Some(front)) {
            return None;
        }
        if !state.suspects(front) || mac.time_since(Activity::Switching) < REACTION {
            state.persons_app = Some(front);
            return None;
        }
        state.persons_app
    }
}

/// An app that has quit or frozen cannot be given anything.
fn give_back(mac: &dyn Mac, pid: u32) {
    windows::activate(Remote::application(mac, pid)).ok();
}
