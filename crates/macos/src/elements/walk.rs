//! A read of a tree, at one round trip an element. Long lists are paged, and what is passed over is counted.

use std::collections::{HashMap, VecDeque};

use tactum_desktop::{Error, Reach, Result, TREE_LIMIT};
use tactum_scene::{Grid, Node, Rect, Role, States};

use super::context::{Context, inner_context, is_closed_menu};
use super::places::Place;
use super::{describe, roles};
use crate::ax::{Attributes, Remote};
use crate::seam::Element;
use crate::windows::Target;
use crate::{MacDesktop, notices};

/// The most children of one element that a read takes. The rows of a longer table are there for `read_cells`.
pub(super) const PAGE: usize = 2_000;

#[derive(Clone, Copy)]
struct Visit {
    element: Element,
    /// Index into the nodes read so far.
    parent: Option<usize>,
    context: Context,
    clip: Option<Rect>,
}

pub(super) struct Walk<'a> {
    desktop: &'a MacDesktop,
    target: &'a Target,
    reach: Reach,
    app_is_front: bool,
    /// The window's box as its elements were measured, which a move may have left the listing behind.
    frame: Rect,
    nodes: Vec<Node>,
    index_of: HashMap<Element, usize>,
    queue: VecDeque<Visit>,
}

impl<'a> Walk<'a> {
    pub fn new(desktop: &'a MacDesktop, target: &'a Target, reach: Reach) -> Self {
        Self {
            desktop,
            target,
            reach,
            app_is_front: desktop.mac.front_pid() == Some(target.window.app.pid),
            frame: target.window.bounds,
            nodes: Vec::new(),
            index_of: HashMap::new(),
            queue: VecDeque::new(),
        }
    }

    pub fn single(&self, element: Element) -> Result<Option<Node>> {
        let context = self.context_of(element);
        // A menu item's role depends on whether it has a submenu.
        let relatives: &[_] = if context.in_menu { &["AXParent", "AXChildren"] } else { &["AXParent"] };
        match self.remote(element).read(&[&describe::attributes_to_ask(context), relatives].concat()) {
            Ok(facts) if facts.element("AXParent").is_none() => Ok(None),
            Ok(facts) => self.describe(element, &facts, context, None).map(Some),
            Err(Error::Gone) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Breadth first, so that the limit on size cuts the deepest parts and not the last.
    pub fn subtree(mut self, root: Element) -> Result<Vec<Node>> {
        let context = self.context_of(root);
        let clip = match context.scroll_area {
            Some(area) => self.remote(area).read(&["AXPosition", "AXSize"])?.frame(),
            None => None,
        };
        self.visit(Visit { element: root, parent: None, context, clip })?;
        while let Some(visit) = self.queue.pop_front() {
            let Some(parent) = visit.parent.filter(|_| !self.index_of.contains_key(&visit.element)) else { continue };
            if self.nodes.len() >= TREE_LIMIT {
                self.nodes[parent].unread.offscreen += 1;
                continue;
            }
            match self.visit(visit) {
                Ok(()) | Err(Error::Gone) => {}
                // An element that cannot describe itself is no loss to the rest, but the read is then partial.
                Err(Error::Failed(_) | Error::Unsupported(_)) => self.nodes[parent].unread.offscreen += 1,
                Err(error) => return Err(error),
            }
        }
        let pid = self.target.window.app.pid;
        if self.nodes.iter().any(|node| node.role == Role::Document && !node.children.is_empty()) {
            self.desktop.places.page_arrived(pid);
        } else if root == self.target.element && self.desktop.places.awaits_page(pid) {
            self.nodes[0].states |= States::BUSY;
        }
        Ok(self.nodes)
    }

    fn remote(&self, element: Element) -> Remote<'a> {
        self.desktop.remote(element)
    }

    fn context_of(&self, element: Element) -> Context {
        self.desktop.places.get(element).map(|place| place.context).unwrap_or_default()
    }

    fn visit(&mut self, visit: Visit) -> Result<()> {
        let Visit { element, parent, context, clip } = visit;
        let children: &[_] =
            if context.may_be_huge { &["AXVisibleRows", "AXVisibleChildren", "AXHeader"] } else { &["AXChildren"] };
        let facts = self.remote(element).read(&[&describe::attributes_to_ask(context), children].concat())?;
        let frame = facts.frame().filter(|frame| !frame.is_empty());
        if element == self.target.element {
            self.frame = frame.unwrap_or(self.frame);
        }
        if let Some(parent) = parent {
            let is_loose =
                self.nodes[parent].role != Role::Menu && context.in_menu && !context.in_menu_bar && !context.in_page;
            match facts.role() {
                // A column repeats the cells of the rows.
                "AXColumn" => return Ok(()),
                // Of the application's own children, only the menu bar and open menus belong here.
                role if role != "AXMenu" && is_loose => return Ok(()),
                "AXMenu" if self.nodes[parent].role == Role::Menu => return self.splice_menu(visit, parent, &facts),
                _ => {}
            }
        }
        let floats = matches!(facts.role(), "AXMenu" | "AXPopover" | "AXSheet");
        let clip = clip.filter(|_| !floats);
        let is_offscreen = clip.zip(frame).is_some_and(|(clip, frame)| clip.intersection(frame).is_none());
        if let Some(parent) = parent.filter(|_| is_offscreen && self.reach == Reach::Shown) {
            self.nodes[parent].unread.offscreen += 1;
            return Ok(());
        }
        let mut node = self.describe(element, &facts, context, parent.map(|at| Element(self.nodes[at].handle.0)))?;
        node.states.set(States::OFFSCREEN, is_offscreen);
        let children = self.children_of(&mut node, &facts, context)?;
        let inner = inner_context(&node, &facts, context, children.len());
        let clip = match (node.role, clip, frame) {
            (Role::ScrollArea, Some(clip), Some(frame)) => Some(clip.intersection(frame).unwrap_or_default()),
            (Role::ScrollArea, ..) => frame.or(clip),
            _ => clip,
        };
        let starts_row = node.role.is_row() && !inner.in_page;
        let index = self.nodes.len();
        if let Some(parent) = parent {
            self.nodes[parent].children.push(node.handle);
        }
        self.nodes.push(node);
        self.index_of.insert(element, index);
        self.queue.extend(children.into_iter().enumerate().map(|(position, element)| {
            let context = Context { leads_row: if starts_row { position == 0 } else { inner.leads_row }, ..inner };
            Visit { element, parent: Some(index), context, clip }
        }));
        if element == self.target.element {
            self.queue_menus(&facts)?;
        }
        self.watch_server_of(element)
    }

    fn describe(
        &self,
        element: Element,
        facts: &Attributes,
        context: Context,
        parent: Option<Element>,
    ) -> Result<Node> {
        let mut node = describe::node_of(element, facts, context);
        // A background app's menu bar is not on screen, and its commands are judged as if it had no window.
        let is_dormant = context.in_menu_bar && !self.app_is_front;
        if is_dormant {
            node.states -= States::DISABLED;
        }
        let frame = facts.frame().filter(|_| !is_dormant && !context.in_closed_menu);
        node.bounds = frame.map(|frame| frame.moved_by(self.frame.x.saturating_neg(), self.frame.y.saturating_neg()));
        // AppKit tells of unsaved work on the close button, where it draws the dot.
        if let Some(button) = facts.element("AXCloseButton").filter(|_| facts.flag("AXEdited").is_none()) {
            node.states.set(States::MODIFIED, self.remote(button).read(&["AXEdited"]).is_ok_and(|b| b.is("AXEdited")));
        }
        let parent = parent.or_else(|| self.desktop.places.get(element)?.parent);
        let (pid, role, focused) = (self.target.window.app.pid, node.role, node.states.contains(States::FOCUSED));
        self.desktop.places.put(element, Place { pid, parent, context, role, focused });
        Ok(node)
    }

    fn children_of(&self, node: &mut Node, facts: &Attributes, context: Context) -> Result<Vec<Element>> {
        let element = self.remote(Element(node.handle.0));
        let columns = facts.elements("AXColumns");
        if roles::is_leaf(node.role, facts) {
            return Ok(Vec::new());
        }
        if is_closed_menu(node, facts) && self.reach == Reach::Shown {
            node.unread.hidden = facts.elements("AXChildren").len();
            return Ok(Vec::new());
        }
        if !context.may_be_huge {
            let all = facts.elements("AXChildren");
            let rows = facts.number("AXRowCount").filter(|_| node.role == Role::Table);
            node.grid = rows.map(|rows| Grid { rows: rows as usize, columns: columns.len() });
            node.unread.offscreen = all.len().saturating_sub(PAGE);
            return Ok(all.iter().take(PAGE).filter(|child| !columns.contains(child)).copied().collect());
        }
        // Some toolkits answer with an empty list for whatever they do not have.
        let has_rows = matches!(facts.role(), "AXTable" | "AXOutline") && facts.get("AXVisibleRows").is_some();
        let (all, visible) = if has_rows { ("AXRows", "AXVisibleRows") } else { ("AXChildren", "AXVisibleChildren") };
        let visible = facts.elements(visible);
        let only_visible = self.reach == Reach::Shown && (has_rows || (node.role == Role::List && !visible.is_empty()));
        let mut children = if only_visible { visible.to_vec() } else { element.page(all, 0..PAGE)? };
        let total = if only_visible || children.len() == PAGE { element.count(all)? } else { children.len() };
        if total > PAGE && !only_visible {
            let beyond: Vec<_> = visible.iter().filter(|shown| !children.contains(shown)).collect();
            children.extend(beyond);
        }
        node.unread.offscreen = total.saturating_sub(children.len());
        node.grid = has_rows.then_some(Grid { rows: total, columns: columns.len().max(1) });
        Ok(facts.element("AXHeader").filter(|_| has_rows).into_iter().chain(children).collect())
    }

    /// AppKit hangs a menu beneath the item that opens it. Here its items become that item's own children.
    fn splice_menu(&mut self, visit: Visit, title: usize, menu: &Attributes) -> Result<()> {
        let is_closed = visit.context.in_closed_menu || menu.frame().is_none_or(Rect::is_empty);
        let items = menu.elements("AXChildren");
        if is_closed && self.reach == Reach::Shown {
            self.nodes[title].unread.hidden = items.len();
        } else {
            let context = Context { in_closed_menu: is_closed, ..visit.context };
            self.nodes[title].unread.offscreen = items.len().saturating_sub(PAGE);
            self.queue.extend(items.iter().take(PAGE).map(|item| Visit {
                element: *item,
                context,
                clip: None,
                ..visit
            }));
        }
        Ok(())
    }

    /// The menu bar, and any menu that is open by itself, hang from the application and not from the window.
    fn queue_menus(&mut self, window: &Attributes) -> Result<()> {
        let app = self.desktop.application(self.target.window.app.pid);
        let app =
            app.read(&["AXRole", "AXChildren", "AXWindows", "AXMenuBar", "AXExtrasMenuBar", "AXFocusedWindow"])?;
        let is_listed = |child: &Element| {
            app.elements("AXWindows").contains(child)
                || [app.element("AXMenuBar"), app.element("AXExtrasMenuBar")].contains(&Some(*child))
        };
        let opens_menus = app
            .element("AXFocusedWindow")
            .is_none_or(|focused| focused == self.target.element || window.elements("AXChildren").contains(&focused));
        let visit = |element, in_menu_bar| {
            let context = Context { in_menu: true, in_menu_bar, ..Context::default() };
            Visit { element, parent: Some(0), context, clip: None }
        };
        let loose = app.elements("AXChildren").iter().filter(|child| opens_menus && !is_listed(child));
        self.queue.extend(loose.map(|menu| visit(*menu, false)));
        self.queue.extend(app.element("AXMenuBar").map(|bar| visit(bar, true)));
        Ok(())
    }

    /// A sandboxed app's Open and Save panels are served, and announced, by another process.
    fn watch_server_of(&self, element: Element) -> Result<()> {
        let host = self.target.window.app.pid;
        match self.desktop.mac.ax().pid_of(element) {
            Some(pid) if pid != host && !self.desktop.places.is_watched(pid) => {
                self.desktop.places.watch(pid, host, false);
                self.desktop.application(pid).observe(notices::OF_CONTENT).or(Ok(()))
            }
            _ => Ok(()),
        }
    }
}
