//! Scenes written by hand, for tests and examples.

use crate::{Handle, Node, Rect, Role, Scene, States};

#[derive(Clone, Debug)]
pub struct Sketch {
    node: Node,
    children: Vec<Sketch>,
}

impl Sketch {
    /// Until [`Sketch::handle`] says otherwise, an element's handle follows from its place in the tree.
    pub fn new(role: Role, name: &str) -> Self {
        Self { node: Node::new(Handle::default(), role, name), children: Vec::new() }
    }

    pub fn with(mut self, edit: impl FnOnce(&mut Node)) -> Self {
        edit(&mut self.node);
        self
    }

    pub fn handle(self, handle: u64) -> Self {
        self.with(|node| node.handle = Handle(handle))
    }

    pub fn value(self, value: &str) -> Self {
        self.with(|node| (node.value, node.text_length) = (Some(value.to_owned()), value.chars().count()))
    }

    pub fn states(self, states: States) -> Self {
        self.with(|node| node.states = states)
    }

    pub fn at(self, x: i32, y: i32, w: i32, h: i32) -> Self {
        self.with(|node| node.bounds = Some(Rect::new(x, y, w, h)))
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Sketch>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn scene(self) -> Scene {
        let mut nodes = Vec::new();
        self.flatten(&mut nodes);
        Scene::from_nodes(nodes)
    }

    fn flatten(mut self, nodes: &mut Vec<Node>) -> Handle {
        let place = nodes.len();
        if self.node.handle == Handle::default() {
            self.node.handle = Handle(u64::MAX - place as u64);
        }
        nodes.push(self.node);
        nodes[place].children = self.children.into_iter().map(|child| child.flatten(nodes)).collect();
        nodes[place].handle
    }
}
