//! What changes in a window by itself. A clock that ticks after a click is no proof that the click worked.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tactum_scene::{Change, Handle, Scene, diff};

use crate::sight::is_of_pixels;

const FAST_TICK: Duration = Duration::from_millis(250);
/// A change is forgotten after this long.
const MEMORY: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It has stood still for a whole tick, or has been shown to answer to steps.
    Steady,
    /// Too little is known.
    Unknown,
    /// It has changed by itself, this many times.
    Restless(u32),
}

#[derive(Default)]
pub(crate) struct Drift {
    /// Changes are a step's own while one is under way.
    in_step: bool,
    last: Option<Arc<Scene>>,
    watched_since: Option<Instant>,
    /// Since when no step has touched the window.
    idle_since: Option<Instant>,
    /// It was once watched for a whole tick with no step.
    has_idled: bool,
    restless: HashMap<Handle, (u32, Instant)>,
    responsive: HashSet<Handle>,
}

impl Drift {
    /// Longer than the period of the slowest common ticker, a clock with seconds.
    pub const TICK: Duration = Duration::from_millis(1_150);

    /// Text is often replaced rather than changed, so what comes and goes is filed under its parent.
    pub fn place_of(change: Change, before: &Scene, after: &Scene) -> Handle {
        let parent = |scene: &Scene, index: usize| scene[scene[index].parent.unwrap_or(index)].node.handle;
        match change {
            Change::Added { new } => parent(after, new),
            Change::Removed { old } => parent(before, old),
            Change::Changed { old, new } if before[old].node.handle != after[new].node.handle => parent(after, new),
            Change::Changed { new, .. } => after[new].node.handle,
        }
    }

    pub fn set_in_step(&mut self, in_step: bool) {
        (self.in_step, self.idle_since) = (in_step, Some(Instant::now()));
    }

    /// Takes in each scene of the window as it is made.
    pub(super) fn note(&mut self, scene: &Arc<Scene>) {
        self.watched_since.get_or_insert_with(Instant::now);
        self.has_idled |= self.idle_since.get_or_insert_with(Instant::now).elapsed() >= Self::TICK && !self.in_step;
        let Some(before) = self.last.replace(scene.clone()).filter(|last| !self.in_step && !Arc::ptr_eq(last, scene))
        else {
            return;
        };
        let (before, after) = (&*before, &**scene);
        self.restless.retain(|handle, (_, at)| at.elapsed() < MEMORY && after.index_of(*handle).is_some());
        let is_content = |change: &Change| match *change {
            Change::Changed { old, new } => {
                (&before[old].label, &before[old].value) != (&after[new].label, &after[new].value)
            }
            // Pixels come and go with our looking at them.
            Change::Added { new } => !is_of_pixels(after[new].node.handle),
            Change::Removed { old } => !is_of_pixels(before[old].node.handle),
        };
        let places: HashSet<_> = diff(before, after)
            .into_iter()
            .filter(is_content)
            .map(|change| Self::place_of(change, before, after))
            .collect();
        places.into_iter().for_each(|place| self.mark_restless(place));
    }

    pub fn mark_restless(&mut self, place: Handle) {
        let entry = self.restless.entry(place).or_insert((0, Instant::now()));
        *entry = (entry.0 + 1, Instant::now());
        self.responsive.remove(&place);
    }

    pub fn mark_responsive(&mut self, place: Handle) {
        self.restless.remove(&place);
        self.responsive.insert(place);
    }

    /// Watched too briefly to have seen even a fast ticker.
    pub fn is_new(&self) -> bool {
        self.watched_since.zip(self.idle_since).is_none_or(|(first, step)| step.duration_since(first) < FAST_TICK)
    }

    pub fn standing(&self, place: Handle) -> Standing {
        match self.restless.get(&place) {
            Some((times, _)) => Standing::Restless(*times),
            None if self.has_idled || self.responsive.contains(&place) => Standing::Steady,
            None => Standing::Unknown,
        }
    }
}
