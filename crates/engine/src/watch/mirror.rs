//! One window's nodes, and the least reading that makes them current.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tactum_desktop::{Desktop, Error, Reach, Result, WindowId};
use tactum_scene::{Handle, Node, Role, Scene, States};

use super::feed::Marks;
use super::{Need, Trust};
use crate::Engine;
use crate::knowledge::Knowledge;
use crate::windows::Win;

/// A read that takes longer than this is not repeated on mere doubt.
const DEAR: Duration = Duration::from_millis(400);
/// More changed subtrees than this are cheaper to read as one window.
const SUBTREES_PATCHED: usize = 12;
const SMALL_SUBTREE: usize = 16;
/// A slow window's mirror lives for this many times the cost of reading it, so that reading never takes all the time.
const AGE_PER_COST: u32 = 10;

#[derive(Default)]
pub(super) struct Mirror {
    nodes: HashMap<Handle, Arc<Node>>,
    scene: Option<Arc<Scene>>,
    root: Handle,
    /// When the whole window was last read, and how long that took.
    last_read: Option<(Instant, Duration)>,
    cost_of_shown: Duration,
    is_whole: bool,
    size: (i32, i32),
    epoch: u64,
    controls: u64,
    /// A password stays one when its field is told to show it.
    secrets: HashSet<Handle>,
    /// What the scene was named by.
    knowledge: Arc<Knowledge>,
    changed: bool,
}

struct Source<'a> {
    desktop: &'a dyn Desktop,
    window: WindowId,
    reach: Reach,
}

fn is_laid_out_alike(old: &Node, new: &Node) -> bool {
    let absence = States::HIDDEN | States::OFFSCREEN;
    old.bounds == new.bounds && old.states & absence == new.states & absence
}

impl Mirror {
    pub fn refresh(&mut self, engine: &Engine, window: &Win, need: Need) -> Result<(Arc<Scene>, u64)> {
        let source = Source { desktop: engine.desktop(), window: window.id, reach: need.reach };
        if self.last_read.is_some() {
            source.desktop.flush_events(window.id)?;
        }
        let marks = engine.feed.take(window.number, window.app.pid);
        // A failed update has used up its marks, so nothing of the mirror can be trusted after it.
        self.update(&source, window, need, marks).inspect_err(|_| self.last_read = None)?;
        let earlier = std::mem::replace(&mut self.knowledge, engine.knowledge.lock().latest.clone());
        if self.changed || self.scene.is_none() || !Arc::ptr_eq(&earlier, &self.knowledge) {
            self.rebuild(window);
        }
        Ok((self.scene.clone().ok_or(Error::Gone)?, self.epoch))
    }

    fn update(&mut self, source: &Source, window: &Win, need: Need, marks: Marks) -> Result<()> {
        let size = (window.bounds.w, window.bounds.h);
        let is_trusted = self.last_read.is_some_and(|(at, last_cost)| {
            let cost = if need.reach == Reach::Shown { self.cost_of_shown } else { last_cost };
            let is_young = at.elapsed() < source.desktop.habits(window.id).max_age.max(cost * AGE_PER_COST);
            is_young && (need.trust == Trust::Events || (need.trust == Trust::IfDear && cost > DEAR))
        });
        let suffices =
            is_trusted && self.size == size && (self.is_whole || need.reach == Reach::Shown) && !marks.everything;
        if !suffices || !self.patch(source, marks)? {
            let started = Instant::now();
            let nodes = source.desktop.read(source.window, None, source.reach)?;
            self.root = nodes.first().ok_or(Error::Gone)?.handle;
            self.store(nodes);
            if source.reach == Reach::Shown {
                self.cost_of_shown = started.elapsed();
            }
            (self.last_read, self.is_whole, self.size) =
                (Some((Instant::now(), started.elapsed())), source.reach == Reach::Whole, size);
        }
        if let Some(handle) = need.whole_of.filter(|handle| self.nodes.contains_key(handle)) {
            self.store(source.desktop.read(source.window, Some(handle), Reach::Whole)?);
        }
        Ok(())
    }

    /// False if only a read of the whole window will do.
    fn patch(&mut self, source: &Source, marks: Marks) -> Result<bool> {
        let Some(scene) = self.scene.clone() else { return Ok(false) };
        let parent_of = |index: usize| scene[index].parent.unwrap_or(Scene::ROOT);
        let mut subtrees: Vec<_> = marks.subtrees.iter().filter_map(|handle| scene.index_of(*handle)).collect();
        let is_covered =
            |index: usize, subtrees: &[usize]| subtrees.iter().any(|root| scene.subtree(*root).contains(&index));
        let alone: Vec<_> = marks
            .nodes
            .iter()
            .filter_map(|handle| scene.index_of(*handle))
            .filter(|at| !is_covered(*at, &subtrees))
            .collect();
        let handles: Vec<_> = alone.iter().map(|at| scene[*at].node.handle).collect();
        let fresh = if handles.is_empty() { Vec::new() } else { source.desktop.read_nodes(source.window, &handles)? };
        for (index, node) in alone.into_iter().zip(fresh) {
            let old = &scene[index].node;
            match node.filter(|node| is_laid_out_alike(old, node)) {
                Some(node) => self.store(vec![Node { children: old.children.clone(), unread: old.unread, ..node }]),
                // What moved or went has pushed its neighbours about.
                None => subtrees.push(parent_of(index)),
            }
        }
        let mut done = Vec::new();
        while let Some(root) = subtrees.iter().copied().filter(|at| !is_covered(*at, &done)).min() {
            if root == Scene::ROOT || done.len() == SUBTREES_PATCHED {
                return Ok(false);
            }
            // A clock's tick should not cost the next search a read of the whole window.
            let reach = if self.is_whole && scene.subtree(root).len() <= SMALL_SUBTREE && scene[root].role != Role::Menu
            {
                Reach::Whole
            } else {
                source.reach
            };
            match source.desktop.read(source.window, Some(scene[root].node.handle), reach) {
                Ok(nodes) if nodes.first().is_some_and(|new| is_laid_out_alike(&scene[root].node, new)) => {
                    self.store(nodes)
                }
                Ok(_) | Err(Error::Gone) => subtrees.push(parent_of(root)),
                Err(error) => return Err(error),
            }
            done.push(root);
            self.is_whole &= reach == Reach::Whole;
        }
        Ok(true)
    }

    fn store(&mut self, nodes: Vec<Node>) {
        for mut node in nodes {
            if node.states.contains(States::SECRET) || self.secrets.contains(&node.handle) {
                self.secrets.insert(node.handle);
                (node.states, node.value) = (node.states | States::SECRET, None);
            }
            if self.nodes.get(&node.handle).is_none_or(|old| **old != node) {
                self.nodes.insert(node.handle, Arc::new(node));
                self.changed = true;
            }
        }
    }

    fn rebuild(&mut self, window: &Win) {
        let named = self.knowledge.namer(&window.app_name());
        let scene = Scene::build(self.nodes.get(&self.root).cloned().unwrap_or_default(), |handle| {
            self.nodes.get(&handle).map(&named)
        });
        self.nodes.retain(|handle, _| scene.index_of(*handle).is_some());
        let controls = scene.controls_fingerprint();
        self.epoch += u64::from(controls != self.controls);
        (self.controls, self.changed) = (controls, false);
        self.scene = Some(Arc::new(scene));
    }
}
