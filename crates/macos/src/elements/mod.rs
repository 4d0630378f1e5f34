//! A window's accessibility tree: reading it, and acting through it.

mod act;
mod context;
mod describe;
mod menus;
mod places;
mod record;
mod roles;
mod toolkit;
mod walk;

use std::ops::Range;

pub(crate) use places::Places;
pub use record::RECORDED_LABELS;
pub(crate) use record::record;
use tactum_desktop::{Act, Elements, Error, EventSink, Habits, Reach, Result, TEXT_LIMIT, WindowId};
use tactum_scene::{Handle, Node, Point, Scene, States};
pub(crate) use toolkit::Toolkit;
use walk::Walk;

use crate::MacDesktop;
use crate::seam::Element;

impl Elements for MacDesktop {
    fn subscribe(&self, sink: EventSink) {
        self.outbox.subscribe(sink);
    }

    fn flush_events(&self, window: WindowId) -> Result<()> {
        let pid = self.registry.window(window)?.0.app.pid;
        self.application(pid).read(&["AXRole"])?;
        self.mac.drain_notices();
        self.outbox.flush();
        self.registry.catch_up(pid, false);
        Ok(())
    }

    fn habits(&self, window: WindowId) -> Habits {
        self.registry.window(window).map(|(window, _)| self.toolkit(window.app.pid).habits()).unwrap_or_default()
    }

    fn read(&self, window: WindowId, root: Option<Handle>, reach: Reach) -> Result<Vec<Node>> {
        let target = self.registry.target(window)?;
        self.watch(target.window.app.pid)?;
        Walk::new(self, &target, reach).subtree(root.map_or(target.element, |root| Element(root.0)))
    }

    fn read_nodes(&self, window: WindowId, handles: &[Handle]) -> Result<Vec<Option<Node>>> {
        let target = self.registry.target(window)?;
        let walk = Walk::new(self, &target, Reach::Whole);
        handles.iter().map(|handle| walk.single(Element(handle.0))).collect()
    }

    fn read_cells(
        &self,
        window: WindowId,
        table: Handle,
        rows: Range<usize>,
        columns: Range<usize>,
    ) -> Result<Vec<Vec<Node>>> {
        let target = self.registry.target(window)?;
        let table = self.remote(Element(table.0));
        // A cell's text is in the elements inside it, and a scene knows how to gather that.
        let read_cell = |cell: Element| {
            let scene = Scene::from_nodes(Walk::new(self, &target, Reach::Whole).subtree(cell)?);
            let (own, inner) = (&scene[Scene::ROOT], scene.indices().find_map(|at| scene[at].value.clone()));
            let name = if own.label.is_empty() { inner.unwrap_or_default() } else { own.label.clone() };
            Ok(Node { name, children: Vec::new(), ..Node::clone(&own.node) })
        };
        let read_row = |row| table.to(row).page("AXChildren", columns.clone())?.into_iter().map(read_cell).collect();
        table.page("AXRows", rows)?.into_iter().map(read_row).collect()
    }

    fn read_text(&self, window: WindowId, handle: Handle) -> Result<String> {
        self.registry.target(window)?;
        let element = self.remote(Element(handle.0)).read(&["AXRole", "AXSubrole", "AXValue"])?;
        if roles::is_secret(&element) {
            return Err(Error::Unsupported("a password field is never read".into()));
        }
        Ok(element.text("AXValue").chars().take(TEXT_LIMIT).collect())
    }

    fn hit_test(&self, window: WindowId, point: Point) -> Result<Option<Handle>> {
        let target = self.registry.target(window)?;
        let bounds = target.window.bounds;
        let global = Point { x: bounds.x.saturating_add(point.x), y: bounds.y.saturating_add(point.y) };
        if let Some(hit) = self.application(target.window.app.pid).element_at(global)?
            && hit.lineage()?.contains(&target.element)
        {
            return Ok(Some(Handle(hit.element.0)));
        }
        // The app answers for whichever of its windows is on top there, so for one beneath it geometry decides.
        let scene = Scene::from_nodes(self.read(window, None, Reach::Shown)?);
        let within = scene.modal().map_or(scene.indices(), |modal| scene.subtree(modal));
        let hits = scene.at_point(point);
        let shown = hits.iter().filter(|at| !scene[**at].states.contains(States::HIDDEN));
        Ok(shown.min_by_key(|at| !within.contains(at)).map(|at| scene[*at].node.handle))
    }

    fn unflagged_focus(&self, window: WindowId) -> Result<Option<Handle>> {
        let target = self.registry.target(window)?;
        if self.key_window_in(&target)?.is_none() {
            return Ok(None);
        }
        Ok(self
            .application(target.window.app.pid)
            .follow("AXFocusedUIElement")?
            .map(|focused| Handle(focused.element.0)))
    }

    fn act(&self, window: WindowId, handle: Handle, act: &Act) -> Result<()> {
        let target = self.registry.target(window)?;
        act::perform(self, &target, self.remote(Element(handle.0)), act)
    }
}
