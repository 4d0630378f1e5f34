//! One read of one window: the app, the way from its coordinates to the window's, and what was fetched in bulk.

use std::collections::HashMap;
use std::sync::Arc;

use atspi_common::{Role as Native, State};
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use tactum_desktop::{Reach, Result};
use tactum_scene::{Handle, Node, Point, Rect, Role, States};

use super::frames::Frame;
use super::link::{ACCESSIBLE, COMPONENT, Link, ROOT_PATH, Reference, SELECTION};
use super::objects::{Object, Setting};
use super::peer::Peer;
use super::roles::{self, NativeStates};
use crate::toolkit::Toolkit;

/// No real tree is this deep; a loop of parents is.
pub(super) const DEPTH_LIMIT: usize = 200;

/// What `Cache.GetItems` says of an object.
#[derive(Clone, Default)]
pub(super) struct Basics {
    pub role: u32,
    pub name: String,
    pub description: String,
    pub child_count: usize,
    pub attributes: Option<HashMap<String, String>>,
}

type CacheItem = (Reference, Reference, Reference, i32, i32, Vec<String>, String, u32, String, Vec<u32>);

pub(crate) struct Reader {
    pub peer: Arc<Peer>,
    pub(super) frame: Frame,
    pub(super) reach: Reach,
    pub(super) cache: HashMap<String, (NativeStates, Basics)>,
    pub(super) nodes: Mutex<Vec<Node>>,
}

impl Reader {
    pub fn new(frame: Frame, reach: Reach) -> Self {
        Self { peer: frame.peer.clone(), frame, reach, cache: HashMap::new(), nodes: Mutex::default() }
    }

    pub(super) fn link(&self) -> &Link {
        &self.peer.link
    }

    /// The app fills each item in when asked, so this is as fresh as single calls. It may leave objects out.
    pub(super) async fn fetch_cache(&mut self) -> Result<()> {
        // A huge cache takes longer than the usual deadline to build, so a frozen app is told by a small call beside it.
        let (small, patient) = (self.link().name(ROOT_PATH), self.link().patient());
        let items = patient.call::<Vec<CacheItem>>("/org/a11y/atspi/cache", "org.a11y.atspi.Cache", "GetItems", &());
        let (_, items) = futures_util::try_join!(small, items)?;
        let entries =
            items.into_iter().flatten().map(|(object, _, _, _, children, _, name, role, description, states)| {
                // A container that makes its children on demand gives -1.
                let basics =
                    Basics { role, name, description, child_count: children.try_into().unwrap_or(1), attributes: None };
                (object.1.to_string(), (NativeStates::from_words(&states), basics))
            });
        self.cache = entries.collect();
        Ok(())
    }

    /// `None` for a dead object.
    pub(super) async fn states(&self, path: &str) -> Result<Option<NativeStates>> {
        let states = match self.cache.get(path) {
            Some((states, _)) => Some(*states),
            None => self
                .link()
                .call::<Vec<u32>>(path, ACCESSIBLE, "GetState", &())
                .await?
                .map(|words| NativeStates::from_words(&words)),
        };
        Ok(states.filter(|states| !states.has(State::Defunct)))
    }

    pub(super) async fn bounds(&self, path: &str) -> Result<Option<Rect>> {
        let extents = self.peer.extents(path).await?;
        Ok(extents.map(|extents| extents.moved_by(-self.frame.origin.x, -self.frame.origin.y)))
    }

    /// Whether it is `HIDDEN` or `OFFSCREEN`, and its box if that was needed to tell.
    pub(super) async fn presence(
        &self,
        path: &str,
        states: NativeStates,
        setting: Setting,
    ) -> Result<(States, Option<Rect>)> {
        if !states.has(State::Visible) {
            return Ok((States::HIDDEN, None));
        }
        let showing = states.has(State::Showing);
        if !showing && self.peer.toolkit.is_browser() {
            return Ok((States::OFFSCREEN, None));
        }
        let bounds = self.bounds(path).await?;
        let absence = match bounds {
            // GTK3 calls every cell of a table showing, and gives those that are scrolled away no box.
            None if showing && setting.in_grid => States::OFFSCREEN,
            _ if showing => States::empty(),
            None => States::HIDDEN,
            Some(bounds) if bounds.is_empty() => States::HIDDEN,
            Some(_) if self.peer.toolkit.knows_the_screen() => States::OFFSCREEN,
            Some(_) => States::empty(),
        };
        Ok((absence, bounds))
    }

    pub async fn read_nodes(&self, handles: &[Handle]) -> Result<Vec<Option<Node>>> {
        try_join_all(handles.iter().map(|handle| async {
            let Ok(object) = self.peer.object(*handle) else { return Ok(None) };
            self.read_alone(*handle, &object).await
        }))
        .await
    }

    pub(super) async fn read_alone(&self, handle: Handle, object: &Object) -> Result<Option<Node>> {
        let path = &self.peer.locate(object).await?;
        let Some(states) = self.states(path).await? else { return Ok(None) };
        let (absence, bounds) = self.presence(path, states, object.setting).await?;
        if !absence.is_empty() && !object.is_sheet_cell() && !self.is_attached(path).await? {
            return Ok(None);
        }
        if object.is_made_up() && !object.is_sheet_cell() {
            return Ok(Some(Node::new(handle, object.role, "")));
        }
        let mut node = self.describe(handle, path, states, object.setting).await?.node;
        (node.states, node.bounds) = (node.states | absence, bounds);
        if object.is_sheet_cell() {
            Self::dress_sheet_cell(&mut node);
        } else if handle == self.frame.handle {
            self.frame.dress_root(&mut node);
        }
        Ok(Some(node))
    }

    /// A GTK3 widget that was taken out of its window lives on for as long as the app holds it.
    async fn is_attached(&self, path: &str) -> Result<bool> {
        let mut at = path.to_owned();
        for _ in 0..DEPTH_LIMIT {
            match self.link().parent(&at).await? {
                Some(parent) if parent == ROOT_PATH => return Ok(true),
                Some(parent) => at = parent,
                None => break,
            }
        }
        Ok(false)
    }

    pub(super) async fn object_at(&self, within: &str, point: Point) -> Result<Option<String>> {
        let at = (
            point.x.saturating_add(self.frame.origin.x),
            point.y.saturating_add(self.frame.origin.y),
            self.peer.coordinates(),
        );
        Ok(self.link().object(within, COMPONENT, "GetAccessibleAtPoint", &at).await?.filter(|found| found != within))
    }

    /// A GTK3 notebook's page hangs beneath its tab, whose box is only the label, so the app's hit test stops short of it.
    async fn page_at(&self, notebook: &str, point: Point) -> Result<Option<String>> {
        let is_notebook = self.peer.toolkit == Toolkit::Gtk3
            && roles::native(self.basics(notebook).await?.role) == Native::PageTabList;
        if !is_notebook {
            return Ok(None);
        }
        let Some(tab) = self.link().object(notebook, SELECTION, "GetSelectedChild", &0).await? else { return Ok(None) };
        let Some(page) = self.link().object(&tab, ACCESSIBLE, "GetChildAtIndex", &0).await? else { return Ok(None) };
        Ok(self.bounds(&page).await?.is_some_and(|bounds| bounds.contains(point)).then_some(page))
    }

    pub async fn hit_test(&self, point: Point) -> Result<Option<Handle>> {
        let mut path = self.frame.path.clone();
        let mut innermost = None;
        for _ in 0..DEPTH_LIMIT {
            let inner = match self.object_at(&path, point).await? {
                None => self.page_at(&path, point).await?,
                inner => inner,
            };
            let Some(inner) = inner else { break };
            innermost = self.peer.objects.lock().find(&inner).or(innermost);
            path = inner;
        }
        match innermost {
            Some(hit) => Ok(self.control_around(hit).await?.or(innermost)),
            None => Ok(None),
        }
    }

    /// Qt's hit test ends at the viewport inside a text area, which is no element of its own to a person.
    async fn control_around(&self, hit: Handle) -> Result<Option<Handle>> {
        let object = self.peer.object(hit)?;
        if self.peer.toolkit != Toolkit::Qt || object.role != Role::Generic {
            return Ok(None);
        }
        let parent = self.link().parent(&object.path).await?;
        let objects = self.peer.objects.lock();
        let parent = parent.and_then(|parent| objects.find(&parent));
        Ok(parent.filter(|parent| objects.get(*parent).is_some_and(|parent| parent.role.is_control())))
    }

    pub(super) fn place(&self, path: &str, parent: Handle, setting: Setting) -> Handle {
        self.peer.objects.lock().place(path, parent, setting)
    }
}

impl Peer {
    /// AT-SPI's code for screen or window coordinates. Window ones are wrong in Qt and differ for each popup in GTK3.
    fn coordinates(&self) -> u32 {
        u32::from(!self.toolkit.knows_the_screen())
    }

    /// `None` for what is not laid out, which GTK3 puts at the far end of the number range.
    pub(super) async fn extents(&self, path: &str) -> Result<Option<Rect>> {
        let extents =
            self.link.call::<(i32, i32, i32, i32)>(path, COMPONENT, "GetExtents", &self.coordinates()).await?;
        Ok(extents
            .map(|(x, y, w, h)| Rect { x, y, w, h })
            .filter(|rect| rect.x > i32::MIN / 2 && rect.y > i32::MIN / 2))
    }
}
