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
    last: Option<Arc<Scene>>,
    watched_since: Option<Instant>,
    /// When the step that is under way began. Changes are its own until it ends.
    step_began: Option<Instant>,
    /// What has changed during that step.
    stirred: HashSet<Handle>,
    /// What changed during the steps just before it, and when each of them ended.
    stirred_at: HashMap<Handle, Instant>,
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
        self.step_began = in_step.then(Instant::now);
        self.stirred_at.retain(|_, at| at.elapsed() < Self::TICK);
        self.stirred_at.extend(self.stirred.drain().map(|place| (place, Instant::now())));
    }

    /// Takes in each scene of the window as it is made.
    pub(super) fn note(&mut self, scene: &Arc<Scene>) {
        self.watched_since.get_or_insert_with(Instant::now);
        let Some(before) = self.last.replace(scene.clone()).filter(|last| !Arc::ptr_eq(last, scene)) else { return };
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
            // What came or went together with its parent, as all of a page does when it loads, is no ticker.
            .filter(|place| {
                before.index_of(*place).is_some_and(|at| before[at].is_shown())
                    && after.index_of(*place).is_some_and(|at| after[at].is_shown())
            })
            .collect();
        if self.step_began.is_some() {
            self.stirred.extend(places);
        } else {
            places.into_iter().for_each(|place| self.mark_restless(place));
        }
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
        self.watched_before_step() < FAST_TICK
    }

    fn watched_before_step(&self) -> Duration {
        self.watched_since.zip(self.step_began).map_or(Duration::ZERO, |(first, step)| step.duration_since(first))
    }

    pub fn standing(&self, place: Handle) -> Standing {
        match self.restless.get(&place) {
            Some((times, _)) => Standing::Restless(*times),
            None if self.responsive.contains(&place) => Standing::Steady,
            None if self.watched_before_step() >= Self::TICK && !self.stirred_at.contains_key(&place) => {
                Standing::Steady
            }
            None => Standing::Unknown,
        }
    }
}
