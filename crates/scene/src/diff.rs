//! What differs between two scenes of a window, as far as an outline would show it.

use std::collections::HashMap;

use crate::{Scene, outline};

/// Indices into the scene before (`old`) and after (`new`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added { new: usize },
    Removed { old: usize },
    Changed { old: usize, new: usize },
}

/// Changes and additions in reading order, then removals. A widget rebuilt just as it was is no change.
pub fn diff(before: &Scene, after: &Scene) -> Vec<Change> {
    let listed = |scene: &Scene, index: usize| scene[index].is_shown() && outline::is_worth_listing(scene, index);
    let counterpart =
        |from: &Scene, index: usize, to: &Scene| to.index_of(from[index].node.handle).filter(|at| listed(to, *at));
    let mut gone: HashMap<_, Vec<usize>> = HashMap::new();
    for old in before.indices().rev().filter(|old| listed(before, *old) && counterpart(before, *old, after).is_none()) {
        gone.entry(before.meaning(old)).or_default().push(old);
    }
    let mut changes = Vec::new();
    for new in after.indices().filter(|new| listed(after, *new)) {
        let rebuilt = |gone: &mut HashMap<_, Vec<usize>>| gone.get_mut(&after.meaning(new))?.pop();
        match counterpart(after, new, before).or_else(|| rebuilt(&mut gone)) {
            None => changes.push(Change::Added { new }),
            Some(old) => {
                let (was, is) = (&before[old], &after[new]);
                if (was.role, &was.label, &was.value, was.states, was.node.text_length)
                    != (is.role, &is.label, &is.value, is.states, is.node.text_length)
                {
                    changes.push(Change::Changed { old, new });
                }
            }
        }
    }
    let mut removed: Vec<_> = gone.into_values().flatten().collect();
    removed.sort_unstable();
    changes.extend(removed.into_iter().map(|old| Change::Removed { old }));
    changes
}
