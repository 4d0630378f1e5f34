//! A window's nodes at one moment, in reading order, each with the label and visibility that follow from the rest.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::meaning::Census;
use crate::{Handle, Node, Point, Rect, Role, States, label, text};

/// Larger than any desktop, and small enough that nothing inside it overflows.
const EVERYWHERE: Rect = Rect::new(-(1 << 28), -(1 << 28), 1 << 29, 1 << 29);

#[derive(Debug)]
pub struct Element {
    pub node: Arc<Node>,
    pub role: Role,
    pub label: String,
    pub value: Option<String>,
    /// The node's own states, and those that it inherits.
    pub states: States,
    /// The part of its box that is not scrolled away.
    pub visible: Option<Rect>,
    pub parent: Option<usize>,
    /// The element that already says what this one says, as a button says the text inside it.
    pub spoken_by: Option<usize>,
    /// One past its last descendant.
    pub(crate) end: usize,
    folded_label: OnceLock<String>,
}

impl Element {
    pub fn is_shown(&self) -> bool {
        !self.states.intersects(States::HIDDEN | States::OFFSCREEN)
    }

    /// A document with an address, as a browser's page is.
    pub fn is_page(&self) -> bool {
        self.role == Role::Document && !self.node.url.is_empty()
    }

    pub fn folded_label(&self) -> &str {
        self.folded_label.get_or_init(|| text::fold(&self.label))
    }

    /// How messages name it: `button "Save"`.
    pub fn describe(&self) -> String {
        match self.label.as_str() {
            "" => self.role.name().to_owned(),
            label => format!("{} {}", self.role.name(), text::quote(&text::shorten(label, 80))),
        }
    }
}

/// Elements are addressed by index. The root is 0, and an element's descendants follow it directly.
#[derive(Debug)]
pub struct Scene {
    pub(crate) elements: Vec<Element>,
    by_handle: HashMap<Handle, usize>,
    pub(crate) census: OnceLock<Census>,
}

impl Scene {
    pub const ROOT: usize = 0;

    /// Children that `node_of` does not know, and second appearances of a node, are left out.
    pub fn build(root: Arc<Node>, node_of: impl Fn(Handle) -> Option<Arc<Node>>) -> Self {
        let mut scene = Self { elements: Vec::new(), by_handle: HashMap::new(), census: OnceLock::new() };
        let mut pending = vec![(root, None, None)];
        while let Some((node, parent, clip)) = pending.pop() {
            let index = scene.elements.len();
            if *scene.by_handle.entry(node.handle).or_insert(index) != index {
                continue;
            }
            let element = scene.place(node, parent, clip);
            let clip = match element.role {
                // Menus and dropdown lists open over the window's edge.
                Role::Menu | Role::MenuBar | Role::Combobox => None,
                Role::ScrollArea | Role::Document => element.visible.or(clip),
                _ => clip,
            };
            let children = element.node.children.iter().rev().filter_map(|child| node_of(*child));
            pending.extend(children.map(|child| (child, Some(index), clip)));
            scene.elements.push(element);
        }
        for index in (1..scene.elements.len()).rev() {
            let (end, parent) = (scene[index].end, scene[index].parent.unwrap_or(Self::ROOT));
            scene.elements[parent].end = scene[parent].end.max(end);
        }
        scene.merge_menus_into_their_titles();
        label::assign(&mut scene);
        scene
    }

    /// The first node is the root.
    pub fn from_nodes(nodes: impl IntoIterator<Item = Node>) -> Self {
        let mut nodes = nodes.into_iter().map(Arc::new).peekable();
        let root = nodes.peek().cloned().unwrap_or_default();
        let by_handle: HashMap<_, _> = nodes.map(|node| (node.handle, node)).collect();
        Self::build(root, |handle| by_handle.get(&handle).cloned())
    }

    fn place(&self, node: Arc<Node>, parent: Option<usize>, clip: Option<Rect>) -> Element {
        let inherited = parent.map_or(States::empty(), |parent| self[parent].states & States::HIDDEN);
        let mut states = node.states | inherited;
        let bounds = node.bounds.filter(|bounds| !bounds.is_empty());
        let visible = bounds.and_then(|bounds| clip.unwrap_or(EVERYWHERE).intersection(bounds));
        let inside_offscreen = bounds.is_none() && parent.is_some_and(|at| self[at].states.contains(States::OFFSCREEN));
        if inside_offscreen || (bounds.is_some() && visible.is_none()) {
            states |= States::OFFSCREEN;
        }
        if states.contains(States::HIDDEN) {
            states -= States::OFFSCREEN;
        }
        Element {
            role: node.role,
            label: text::tidy(&node.name),
            value: node.value.clone().filter(|_| !states.contains(States::SECRET)),
            visible: visible.filter(|_| !states.intersects(States::HIDDEN | States::OFFSCREEN)),
            states,
            parent,
            spoken_by: None,
            end: self.elements.len() + 1,
            folded_label: OnceLock::new(),
            node,
        }
    }

    /// Qt and AppKit hang a menu beneath the item that opens it; GTK makes them one element, and so does a scene.
    fn merge_menus_into_their_titles(&mut self) {
        for index in 1..self.len() {
            let Some(title) = self[index].parent.filter(|_| self[index].role == Role::Menu) else { continue };
            let is_its_list = self[title].node.role == Role::Menu
                && self[title].node.children.len() == 1
                && (self[index].label.is_empty() || self[index].label == self[title].label);
            if self[title].node.role == Role::MenuItem || is_its_list {
                self.elements[title].role = Role::Menu;
                self.elements[index].role = Role::Generic;
                self.elements[index].label.clear();
            }
        }
    }

    #[expect(clippy::len_without_is_empty, reason = "a scene always has its root")]
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.len()
    }

    pub fn index_of(&self, handle: Handle) -> Option<usize> {
        self.by_handle.get(&handle).copied()
    }

    pub fn descendants(&self, index: usize) -> Range<usize> {
        index + 1..self[index].end
    }

    /// The element and its descendants.
    pub fn subtree(&self, index: usize) -> Range<usize> {
        index..self[index].end
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let within = move |child: usize| (child < self[index].end).then_some(child);
        std::iter::successors(within(index + 1), move |child| within(self[*child].end))
    }

    /// Nearest first.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self[index].parent, |ancestor| self[*ancestor].parent)
    }

    /// The element itself or its nearest ancestor with a role that passes `test`.
    pub fn enclosing(&self, index: usize, test: impl Fn(Role) -> bool) -> Option<usize> {
        std::iter::once(index).chain(self.ancestors(index)).find(|at| test(self[*at].role))
    }

    /// The innermost element with the keyboard focus.
    pub fn focused(&self) -> Option<usize> {
        let has_focus = |at: &usize| self[*at].states & (States::FOCUSED | States::HIDDEN) == States::FOCUSED;
        self.descendants(Self::ROOT).rev().find(has_focus)
    }

    /// The topmost sheet or in-page dialog that keeps input from the rest of the window.
    pub fn modal(&self) -> Option<usize> {
        let is_modal = |e: &Element| e.role.is_dialog() && e.is_shown() && e.states.contains(States::MODAL);
        self.descendants(Self::ROOT).rev().find(|at| is_modal(&self[*at]))
    }

    /// The entries of a menu or menu bar, without those of its submenus.
    pub fn menu_entries(&self, menu: usize) -> Vec<usize> {
        let is_entry = |role: Role| role == Role::Menu || role.is_menu_item();
        let directly_inside =
            |at: usize| !self.ancestors(at).take_while(|a| *a != menu).any(|a| is_entry(self[a].role));
        self.descendants(menu).filter(|at| is_entry(self[*at].role) && directly_inside(*at)).collect()
    }

    /// The elements shown at `point`, smallest first.
    pub fn at_point(&self, point: Point) -> Vec<usize> {
        let mut hits: Vec<_> =
            self.indices().rev().filter(|at| self[*at].visible.is_some_and(|b| b.contains(point))).collect();
        hits.sort_by_key(|at| self[*at].visible.map(Rect::area));
        hits
    }

    /// Changes when a shown control comes, goes, is renamed, enabled or disabled; not with values, text or focus.
    pub fn controls_fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for element in self.elements.iter().filter(|e| e.is_shown() && (e.role.is_control() || e.role.is_row())) {
            (element.node.handle, element.role, &element.label, element.states & States::DISABLED).hash(&mut hasher);
        }
        hasher.finish()
    }
}

impl std::ops::Index<usize> for Scene {
    type Output = Element;

    fn index(&self, index: usize) -> &Element {
        &self.elements[index]
    }
}
