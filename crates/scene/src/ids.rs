//! Lasting ids. Each is bound to a native element and to its meaning, and is never given to anything else.

use std::collections::HashMap;

use crate::meaning::Context;
use crate::{Handle, Meaning, Role, Scene, text};

#[derive(Debug)]
struct Binding {
    handle: Handle,
    meaning: Meaning,
}

#[derive(Debug, Default)]
struct WindowIds {
    bindings: HashMap<String, Binding>,
    /// A button that flips between Play and Pause keeps an id for each.
    by_handle: HashMap<Handle, Vec<String>>,
    /// `None` once two living elements have had the meaning: then neither may inherit the other's id.
    by_meaning: HashMap<Meaning, Option<String>>,
}

/// What an id names now.
#[derive(Debug, PartialEq, Eq)]
pub enum Lookup {
    Found(usize),
    /// The same native element, which now means something else.
    Stale(usize),
    /// Not in this scene.
    Missing,
}

/// The ids of all windows. `is_gone` arguments ask the app whether an element has really left, and is not just unread.
#[derive(Debug, Default)]
pub struct Ids {
    windows: HashMap<u64, WindowIds>,
    /// Every id ever issued, with its window.
    issued: HashMap<String, u64>,
    last_suffix: HashMap<String, usize>,
}

impl Ids {
    pub fn id_of(&mut self, window: u64, scene: &Scene, index: usize, is_gone: &dyn Fn(Handle) -> bool) -> String {
        let handle = scene[index].node.handle;
        let ids = self.windows.entry(window).or_default();
        if let Some(id) = ids.current(scene, index) {
            return id;
        }
        let meaning = scene.meaning(index);
        if let Some(Some(id)) = ids.by_meaning.get(&meaning).cloned()
            && ids.follow(&id, scene, is_gone) == Some(index)
        {
            return id;
        }
        let id = self.unused_name(base_name(scene, index, &meaning));
        self.issued.insert(id.clone(), window);
        let ids = self.windows.entry(window).or_default();
        let heir = (scene.sole_bearer(&meaning) == Some(index)).then(|| id.clone());
        ids.by_meaning.insert(meaning.clone(), heir);
        ids.by_handle.entry(handle).or_default().push(id.clone());
        ids.bindings.insert(id.clone(), Binding { handle, meaning });
        id
    }

    /// The id that the element was last given, without making one.
    pub fn known_id(&self, window: u64, handle: Handle) -> Option<&str> {
        self.windows.get(&window)?.by_handle.get(&handle)?.last().map(String::as_str)
    }

    pub fn window_of(&self, id: &str) -> Option<u64> {
        self.issued.get(id).copied()
    }

    pub fn meaning_of(&self, id: &str) -> Option<&Meaning> {
        Some(&self.binding(id)?.meaning)
    }

    pub fn handle_of(&self, id: &str) -> Option<Handle> {
        Some(self.binding(id)?.handle)
    }

    fn binding(&self, id: &str) -> Option<&Binding> {
        self.windows.get(&self.window_of(id)?)?.bindings.get(id)
    }

    /// `scene` must be of the id's window.
    pub fn look_up(&mut self, id: &str, scene: &Scene, is_gone: &dyn Fn(Handle) -> bool) -> Lookup {
        let Some(ids) = self.issued.get(id).and_then(|window| self.windows.get_mut(window)) else {
            return Lookup::Missing;
        };
        let Some(binding) = ids.bindings.get(id) else { return Lookup::Missing };
        match scene.index_of(binding.handle) {
            Some(index) if binding.meaning.holds_for(scene, index) => Lookup::Found(index),
            Some(index) => Lookup::Stale(index),
            None => ids.follow(id, scene, is_gone).map_or(Lookup::Missing, Lookup::Found),
        }
    }

    /// Frees what was kept for a closed window. Its ids stay used up.
    pub fn close_window(&mut self, window: u64) {
        self.windows.remove(&window);
    }

    fn unused_name(&mut self, base: String) -> String {
        // A bare prefix could be mistaken for a role in a selector.
        let mut name = if base.contains('_') { base.clone() } else { format!("{base}_1") };
        while self.issued.contains_key(&name) {
            let suffix = self.last_suffix.entry(base.clone()).or_insert(1);
            *suffix += 1;
            name = format!("{base}_{suffix}");
        }
        name
    }
}

impl WindowIds {
    fn current(&mut self, scene: &Scene, index: usize) -> Option<String> {
        let given = self.by_handle.get(&scene[index].node.handle)?;
        let id = given.iter().rev().find(|id| self.bindings[*id].meaning.holds_for(scene, index))?.clone();
        // The caller sees the element anew, so what stands beside it now is what the caller knows.
        let binding = self.bindings.get_mut(&id)?;
        if matches!(binding.meaning.context, Context::None | Context::Beside(_)) {
            let now = scene.meaning(index);
            if now != binding.meaning {
                self.by_meaning.remove(&binding.meaning);
                self.by_meaning.insert(now.clone(), (scene.sole_bearer(&now) == Some(index)).then(|| id.clone()));
                binding.meaning = now;
            }
        }
        Some(id)
    }

    /// Moves an id to the one new element that took the place of its own.
    fn follow(&mut self, id: &str, scene: &Scene, is_gone: &dyn Fn(Handle) -> bool) -> Option<usize> {
        let binding = self.bindings.get_mut(id)?;
        if self.by_meaning.get(&binding.meaning)?.as_deref() != Some(id) || scene.index_of(binding.handle).is_some() {
            return None;
        }
        let heir = scene.sole_bearer(&binding.meaning)?;
        let handle = scene[heir].node.handle;
        if self.by_handle.contains_key(&handle) || !is_gone(binding.handle) {
            return None;
        }
        if let Some(given) = self.by_handle.get_mut(&binding.handle) {
            given.retain(|other| other != id);
        }
        binding.handle = handle;
        self.by_handle.insert(handle, vec![id.to_owned()]);
        Some(heir)
    }
}

fn base_name(scene: &Scene, index: usize, meaning: &Meaning) -> String {
    let in_row = matches!(meaning.context, Context::Row(_)) && meaning.role.is_control() && meaning.role != Role::Link;
    let tells_twins_apart = !matches!(meaning.context, Context::Beside(_)) && scene.has_twins(index);
    let context = meaning.context_words().filter(|_| in_row || tells_twins_apart);
    let parts =
        [meaning.role.id_prefix().to_owned(), text::slug(&meaning.label), text::slug(&context.unwrap_or_default())];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
}
