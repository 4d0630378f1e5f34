//! What differs between two scenes of a window, as far as an outline would show it.

use std::collections::{HashMap, HashSet};

use crate::{Role, Scene, outline};

/// Indices into the scene before (`old`) and after (`new`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added { new: usize },
    Removed { old: usize },
    Changed { old: usize, new: usize },
}

/// A page replaces a text rather than change it: the only text of an element goes, and another takes its place.
fn pair_replaced_texts(before: &Scene, after: &Scene, changes: &mut [Change], removed: &mut Vec<usize>) {
    let holder = |scene: &Scene, index: usize| {
        let parent = scene[index]
            .parent
            .filter(|parent| scene[index].role == Role::Text && scene.descendants(*parent).len() == 1)?;
        Some(scene[parent].node.handle)
    };
    let mut emptied: HashMap<_, _> = removed.iter().filter_map(|old| Some((holder(before, *old)?, *old))).collect();
    let mut paired = HashSet::new();
    for change in changes {
        if let Change::Added { new } = *change
            && let Some(old) = holder(after, new).and_then(|holder| emptied.remove(&holder))
        {
            *change = Change::Changed { old, new };
            paired.insert(old);
        }
    }
    removed.retain(|old| !paired.contains(old));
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
    pair_replaced_texts(before, after, &mut changes, &mut removed);
    changes.extend(removed.into_iter().map(|old| Change::Removed { old }));
    changes
}
