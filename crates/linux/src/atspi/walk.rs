//! The walk down a tree. Siblings are read at once, so that the app always has calls waiting.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, try_join_all};
use tactum_desktop::{Error, Reach, Result, TREE_LIMIT};
use tactum_scene::{Handle, Node, Rect, Role, States};

use super::facts::Described;
use super::link::{ACCESSIBLE, NULL_PATH, wire};
use super::objects::Setting;
use super::reader::{DEPTH_LIMIT, Reader};

/// From this many children on, a look samples them to find the stretch that is on show.
const LONG_LIST: usize = 300;
/// From this many children on, listing them takes an app a while.
const WIDE: usize = 2_000;
/// The ends of a long list are always tried: pages keep their fixed bars and dialogs there.
const LIST_ENDS: usize = 24;
/// Children read at once. It bounds the memory that a very wide tree takes.
const BATCH: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub setting: Setting,
    /// Outside this, things are scrolled away.
    pub clip: Option<Rect>,
    /// Read even what is out of view, as with the cells of a row that is partly shown.
    pub keep_offscreen: bool,
    pub depth: usize,
}

pub(super) enum Visit {
    /// Its descendants are with the reader; the node itself is still its parent's to change.
    Read(Box<Node>),
    Hidden,
    Offscreen,
    Dead,
}

/// Toolkits list the children of a grid in the order in which they were added, or backwards.
fn put_in_reading_order(visits: &mut [Visit]) {
    let bounds = |visit: &Visit| match visit {
        Visit::Read(node) if !node.states.contains(States::HIDDEN) => node.bounds.filter(|bounds| !bounds.is_empty()),
        _ => None,
    };
    visits.sort_by_key(|visit| bounds(visit).map_or(i32::MAX, |bounds| bounds.y));
    let mut rest = visits;
    while let Some(first) = rest.first().and_then(bounds) {
        let beside_first = rest.iter().map_while(bounds).take_while(|other| other.y <= first.center().y).count();
        let (line, below) = rest.split_at_mut(beside_first);
        line.sort_by_key(|visit| bounds(visit).map(|bounds| bounds.x));
        rest = below;
    }
}

fn samples_of(count: usize) -> Vec<usize> {
    (0..count - 1).step_by(count.isqrt()).chain([count - 1]).collect()
}

impl Reader {
    pub async fn read(mut self, root: Option<Handle>) -> Result<Vec<Node>> {
        let handle = root.unwrap_or(self.frame.handle);
        let (object, toolkit) = (self.peer.object(handle)?, self.peer.toolkit);
        let is_window = handle == self.frame.handle;
        if object.is_made_up() {
            return Err(Error::Gone);
        }
        let is_whole = self.reach == Reach::Whole;
        let is_large = is_window || (is_whole && object.role == Role::MenuBar);
        if is_large
            && (toolkit.cache_is_cheap()
                || (toolkit.has_cache() && is_whole && !self.peer.has_wide_parent.load(Ordering::Relaxed)))
        {
            self.fetch_cache().await?;
        }
        let states = self.states(&object.path).await?.ok_or(Error::Gone)?;
        let (absence, bounds) = self.presence(&object.path, states, object.setting).await?;
        let mut described = self.describe(handle, &object.path, states, object.setting).await?;
        (described.node.states, described.node.bounds) = (described.node.states | absence, bounds);
        if is_window {
            self.frame.dress_root(&mut described.node);
        }
        let place = Place { setting: object.setting, ..Place::default() };
        let mut node = self.descend(described, &object.path, place).await?;
        if is_window {
            let popups = self.frame.popups().await?;
            self.adopt(&mut node, &popups, Place::default()).await?;
        }
        let mut nodes = self.nodes.into_inner();
        nodes.push(node);
        nodes.reverse();
        Ok(nodes)
    }

    pub(super) fn visit<'a>(&'a self, path: &'a str, parent: Handle, place: Place) -> BoxFuture<'a, Result<Visit>> {
        async move {
            let handle = self.place(path, parent, place.setting);
            let Some(states) = self.states(path).await? else { return Ok(Visit::Dead) };
            let (mut absence, bounds) = self.presence(path, states, place.setting).await?;
            let is_clipped = |(bounds, clip): (Rect, Rect)| !bounds.is_empty() && bounds.intersection(clip).is_none();
            if absence.is_empty() && bounds.zip(place.clip).is_some_and(is_clipped) {
                absence = States::OFFSCREEN;
            }
            match absence {
                _ if self.reach == Reach::Whole => {}
                States::HIDDEN => return Ok(Visit::Hidden),
                States::OFFSCREEN if !place.keep_offscreen => return Ok(Visit::Offscreen),
                _ => {}
            }
            let mut described = self.describe(handle, path, states, place.setting).await?;
            if self.peer.toolkit.is_spare_menu_bar(described.node.role, bounds) {
                return Ok(Visit::Dead);
            }
            (described.node.states, described.node.bounds) = (described.node.states | absence, bounds);
            Ok(Visit::Read(Box::new(self.descend(described, path, place).await?)))
        }
        .boxed()
    }

    async fn descend(&self, Described { mut node, child_count }: Described, path: &str, place: Place) -> Result<Node> {
        let inner = self.inside(&node, place);
        if !self.peer.toolkit.announces_rows() && matches!(node.role, Role::Table | Role::Tree | Role::List) {
            self.peer.silent.lock().insert(node.handle);
        }
        // A field's text and a scroll bar's value say all that their parts could.
        let is_leaf =
            node.role == Role::Scrollbar || (place.setting.in_page && node.value.is_some() && node.role.takes_text());
        if let Some(grid) = node.grid.filter(|grid| grid.columns > 0) {
            Box::pin(self.read_grid(&mut node, path, grid, inner)).await?;
        } else if child_count > TREE_LIMIT || place.depth >= DEPTH_LIMIT {
            node.unread.offscreen = child_count;
        } else if !is_leaf {
            let children = match child_count {
                0 => Vec::new(),
                1..WIDE => self.link().children(path).await?,
                _ => {
                    self.peer.has_wide_parent.store(true, Ordering::Relaxed);
                    Box::pin(self.wide_children(path, child_count, inner.clip)).await?
                }
            };
            if inner.setting.in_page {
                Box::pin(self.adopt_in_page(&mut node, path, &children, inner)).await?;
            } else {
                self.adopt(&mut node, &children, inner).await?;
            }
        }
        Ok(node)
    }

    fn inside(&self, node: &Node, place: Place) -> Place {
        let own_box = node.bounds.filter(|bounds| !bounds.is_empty());
        Place {
            setting: Setting {
                in_page: place.setting.in_page || (node.role == Role::Document && self.peer.toolkit.is_browser()),
                in_dropdown: place.setting.in_dropdown || node.role == Role::Combobox,
                in_grid: place.setting.in_grid,
            },
            clip: match node.role {
                Role::Menu | Role::MenuBar | Role::Combobox => None,
                Role::ScrollArea => {
                    own_box.and_then(|own| place.clip.map_or(Some(own), |clip| clip.intersection(own))).or(place.clip)
                }
                _ => place.clip,
            },
            keep_offscreen: node.role.is_row() || (place.keep_offscreen && node.role == Role::Cell),
            depth: place.depth + 1,
        }
    }

    async fn adopt(&self, node: &mut Node, children: &[String], place: Place) -> Result<()> {
        let mut visits = self.visit_all(node.handle, children, place).await?;
        if !self.peer.toolkit.is_browser()
            && matches!(node.role, Role::Generic | Role::Group | Role::Window | Role::Dialog)
        {
            put_in_reading_order(&mut visits);
        }
        self.attach(node, visits);
        Ok(())
    }

    pub(super) fn attach(&self, node: &mut Node, visits: impl IntoIterator<Item = Visit>) {
        let mut nodes = self.nodes.lock();
        for visit in visits {
            match visit {
                Visit::Read(child) => {
                    node.children.push(child.handle);
                    nodes.push(*child);
                }
                Visit::Hidden => node.unread.hidden += 1,
                Visit::Offscreen => node.unread.offscreen += 1,
                Visit::Dead => {}
            }
        }
    }

    /// One result for each child, in their order.
    pub(super) async fn visit_all(&self, parent: Handle, children: &[String], place: Place) -> Result<Vec<Visit>> {
        let worth_trying = match self.reach == Reach::Shown && children.len() >= LONG_LIST {
            true => Some(Box::pin(self.stretch_on_show(children, place.clip)).await?),
            false => None,
        };
        let mut visits = Vec::with_capacity(children.len());
        for batch in children.chunks(BATCH) {
            let has_room = self.nodes.lock().len() < TREE_LIMIT;
            let tried = |offset: usize| {
                has_room && worth_trying.as_ref().is_none_or(|all| all.contains(&(visits.len() + offset)))
            };
            let visit = |(offset, child): (usize, _)| match tried(offset) && !String::is_empty(child) {
                true => self.visit(String::as_str(child), parent, place).left_future(),
                false => std::future::ready(Ok(Visit::Offscreen)).right_future(),
            };
            let batch: Vec<_> = batch.iter().enumerate().map(visit).collect();
            visits.extend(try_join_all(batch).await?);
        }
        Ok(visits)
    }

    /// Chromium stops for many seconds if all of them are asked for at once. Those that are not needed are left empty.
    async fn wide_children(&self, path: &str, count: usize, clip: Option<Rect>) -> Result<Vec<String>> {
        let mut children = vec![String::new(); count];
        if self.reach == Reach::Whole {
            self.fetch_children(path, (0..count).collect(), &mut children).await?;
        } else {
            self.fetch_children(path, samples_of(count), &mut children).await?;
            let on_show = self.stretch_on_show(&children, clip).await?;
            self.fetch_children(path, on_show.into_iter().collect(), &mut children).await?;
        }
        Ok(children)
    }

    async fn fetch_children(&self, path: &str, indices: Vec<usize>, children: &mut [String]) -> Result<()> {
        for batch in indices.chunks(BATCH) {
            let link = self.link().patient();
            let link = &link;
            let child_at =
                |index: usize| async move { link.object(path, ACCESSIBLE, "GetChildAtIndex", &wire(index)).await };
            for (index, child) in batch.iter().zip(try_join_all(batch.iter().copied().map(child_at)).await?) {
                children[*index] = child.unwrap_or_default();
            }
        }
        Ok(())
    }

    /// Measures every so many children, and keeps the gaps that are not wholly above or below the view.
    async fn stretch_on_show(&self, children: &[String], clip: Option<Rect>) -> Result<HashSet<usize>> {
        let view = clip.unwrap_or(self.frame.size);
        let last = children.len() - 1;
        let samples = samples_of(children.len());
        let boxes =
            try_join_all(samples.iter().map(|at| {
                self.bounds(Some(children[*at].as_str()).filter(|path| !path.is_empty()).unwrap_or(NULL_PATH))
            }))
            .await?;
        let side =
            |bounds: &Option<Rect>| bounds.map(|b| i32::from(b.y >= view.bottom()) - i32::from(b.bottom() <= view.y));
        let sides: Vec<_> = boxes.iter().map(side).collect();
        let may_show =
            |gap: &usize| !matches!((sides[*gap], sides[gap + 1]), (Some(1), Some(1)) | (Some(-1), Some(-1)));
        let gaps = (0..samples.len() - 1).filter(may_show).flat_map(|gap| samples[gap]..=samples[gap + 1]);
        Ok(gaps.chain(0..LIST_ENDS).chain(last - LIST_ENDS..=last).collect())
    }
}
