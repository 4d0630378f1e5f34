//! Text remembered by the fingerprint of its pixels.

use std::collections::{HashMap, HashSet};

use tactum_desktop::TextLine;

/// Several dense windows' worth.
const GENERATION: usize = 4096;

/// Keeps what was used in this generation or the last.
#[derive(Default)]
pub(super) struct Cache {
    young: HashMap<u64, Vec<TextLine>>,
    old: HashMap<u64, Vec<TextLine>>,
}

impl Cache {
    /// Forgets what has long gone unused. Nothing is forgotten between two calls.
    pub fn age(&mut self) {
        if self.young.len() > GENERATION {
            self.old = std::mem::take(&mut self.young);
        }
    }

    /// One of `wanted` for each key that is not known. The known count as used.
    pub fn missing<T>(&mut self, wanted: impl Iterator<Item = (u64, T)>) -> Vec<(u64, T)> {
        let mut listed = HashSet::new();
        let unknown = wanted.filter(|(key, _)| {
            self.young.extend(self.old.remove_entry(key));
            !self.young.contains_key(key) && listed.insert(*key)
        });
        unknown.collect()
    }

    pub fn insert(&mut self, key: u64, lines: Vec<TextLine>) {
        self.young.insert(key, lines);
    }

    /// The lines of `key`, for pixels whose top left corner is now at `x`, `y`.
    pub fn lines_at(&self, key: u64, x: i32, y: i32) -> impl Iterator<Item = TextLine> {
        self.young.get(&key).into_iter().flatten().cloned().map(move |mut line| {
            line.bounds = line.bounds.moved_by(x, y);
            line.words.iter_mut().for_each(|word| word.bounds = word.bounds.moved_by(x, y));
            line
        })
    }
}
