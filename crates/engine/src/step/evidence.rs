//! Whether what changed after a step was that step's doing.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tactum_scene::{Change, Element, Handle, Role, Scene, States, diff};

use crate::sight::{is_caret_added, is_of_pixels};
use crate::watch::{Drift, Standing, View};

/// A change this soon after the app took the step is very unlikely to be a coincidence.
const PROMPT: Duration = Duration::from_millis(40);
/// A spinner made of text turns within this time.
const SPIN: Duration = Duration::from_millis(300);

/// A change that a ticker could have made. It counts once it has failed to happen again.
pub(super) struct Suspect {
    cleared_at: Instant,
    recurrences: u32,
}

pub(super) struct Evidence {
    pub last: Arc<Scene>,
    pub focus_leaves: Option<Handle>,
    pub tooltips_count: bool,
    /// The scene before the step scrolled to its target. What that brings into view or takes out of it is no effect.
    pub scrolled_from: Option<Arc<Scene>>,
    /// When the effect is due: at once, or after the toolkit's own lag.
    pub due: [Instant; 2],
    pub suspects: HashMap<Handle, Suspect>,
}

fn only_digits_differ(was: &Element, is: &Element) -> bool {
    let skeleton = |e: &Element| {
        e.label
            .chars()
            .chain(e.value.iter().flat_map(|value| value.chars()))
            .filter(|c| !c.is_numeric())
            .collect::<String>()
    };
    skeleton(was) == skeleton(is)
}

impl Evidence {
    pub fn new(before: &View, focus_leaves: Option<Handle>, delivered_at: Instant, lag: Duration) -> Self {
        Self {
            last: before.scene.clone(),
            focus_leaves,
            tooltips_count: false,
            scrolled_from: None,
            due: [delivered_at, delivered_at + lag],
            suspects: HashMap::new(),
        }
    }

    /// When the last doubt will be settled, if there is any.
    pub fn in_doubt_until(&self) -> Option<Instant> {
        self.suspects.values().map(|suspect| suspect.cleared_at).min()
    }

    /// Takes in the next view, which was asked for at `now`. True once the step is seen to have had an effect.
    pub fn weigh(&mut self, view: &View, now: Instant, is_gone: &dyn Fn(Handle) -> bool) -> bool {
        let before = std::mem::replace(&mut self.last, view.scene.clone());
        let mut drift = view.window.watched.drift.lock();
        let is_prompt = self.due.iter().any(|due| (*due - PROMPT / 2..*due + PROMPT).contains(&now));
        let changes = if Arc::ptr_eq(&before, &view.scene) { Vec::new() } else { diff(&before, &view.scene) };
        let mut places = HashMap::new();
        // Backwards, so that an addition has the last word on a place from which something was also removed.
        for change in changes.iter().rev() {
            match self.kind_of(*change, &before, &view.scene, is_gone) {
                Kind::Nothing => {}
                Kind::Operated => return true,
                Kind::Content { passive, numeric } => {
                    _ = places.insert(Drift::place_of(*change, &before, &view.scene), (passive, numeric))
                }
            }
        }
        for (place, (passive, numeric)) in places {
            if let Some(suspect) = self.suspects.get_mut(&place) {
                // "Saving…" may become "Saved", but a counter that moves twice is a counter.
                suspect.recurrences += if numeric { 2 } else { 1 };
                if suspect.recurrences >= 2 {
                    self.suspects.remove(&place);
                    (0..2).for_each(|_| drift.mark_restless(place));
                }
                continue;
            }
            let watch_for = match drift.standing(place) {
                Standing::Restless(2..) if numeric => continue,
                Standing::Restless(_) if !passive && is_prompt => return true,
                Standing::Restless(_) => Drift::TICK,
                Standing::Unknown if passive && is_prompt && !drift.is_new() => return true,
                Standing::Unknown if passive && numeric && !is_prompt => Drift::TICK,
                Standing::Unknown if passive => SPIN,
                Standing::Unknown | Standing::Steady => return true,
            };
            self.suspects.insert(place, Suspect { cleared_at: now + watch_for, recurrences: 0 });
        }
        let cleared = self.suspects.iter().find(|(_, suspect)| suspect.cleared_at <= now);
        cleared.inspect(|(place, _)| drift.mark_responsive(**place)).is_some()
    }

    fn was_only_out_of_view(&self, handle: Handle) -> bool {
        self.scrolled_from
            .as_ref()
            .is_some_and(|scene| scene.index_of(handle).is_some_and(|at| !scene[at].states.contains(States::HIDDEN)))
    }

    fn kind_of(&self, change: Change, before: &Scene, after: &Scene, is_gone: &dyn Fn(Handle) -> bool) -> Kind {
        let is_passive = |element: &Element| {
            element.states.contains(States::READONLY) || (!element.role.is_control() && !element.role.is_dialog())
        };
        match change {
            Change::Changed { old, new } => {
                let (was, is) = (&before[old], &after[new]);
                let flipped = (was.states ^ is.states) - States::BUSY;
                let took_focus = (flipped & is.states).contains(States::FOCUSED)
                    && self.focus_leaves.is_some_and(|left| left != is.node.handle);
                let (held, holds) = (was.value.as_deref(), is.value.as_deref());
                let has_blinked =
                    is_of_pixels(is.node.handle) && (is_caret_added(held, holds) || is_caret_added(holds, held));
                if !(flipped - States::FOCUSED).is_empty() || took_focus {
                    Kind::Operated
                } else if has_blinked
                    || (&was.label, &was.value, was.node.text_length) == (&is.label, &is.value, is.node.text_length)
                {
                    Kind::Nothing
                } else {
                    Kind::Content { passive: is_passive(is), numeric: only_digits_differ(was, is) }
                }
            }
            Change::Added { new } if self.was_only_out_of_view(after[new].node.handle) => Kind::Nothing,
            Change::Added { new } if after[new].role == Role::Tooltip && !self.tooltips_count => Kind::Nothing,
            Change::Added { new } => {
                let numeric = after[new].role.is_text() && after[new].label.contains(char::is_numeric);
                Kind::Content { passive: is_passive(&after[new]), numeric }
            }
            Change::Removed { old } if before[old].role == Role::Tooltip => Kind::Nothing,
            Change::Removed { old } if self.scrolled_from.is_some() && !is_gone(before[old].node.handle) => {
                Kind::Nothing
            }
            Change::Removed { old } => Kind::Content { passive: is_passive(&before[old]), numeric: false },
        }
    }
}

enum Kind {
    Nothing,
    /// Something was checked, selected, opened or enabled.
    Operated,
    /// `passive` content is what a window may update by itself: text, rows, progress.
    Content {
        passive: bool,
        numeric: bool,
    },
}
