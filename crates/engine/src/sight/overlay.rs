//! What is read from a window's blind spots, as nodes beneath them.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use tactum_desktop::{Image, TextLine};
use tactum_scene::{Abilities, Handle, Node, Point, Rect, Role, Scene, Source, States, Unread};
use tactum_vision::{Form, Picture, Structure, changed_boxes};

use super::camera::frame_of;
use crate::call::Call;
use crate::stop::Result;
use crate::windows::Win;

/// Set in the handles of what is read from pixels, which no back end knows.
const PIXEL_MARK: u64 = 0b011 << 60;
/// Smaller drawings are icons.
const LEAST_SIDE: i32 = 48;
/// Once something in a window has been used by its pixels, looks include them for this long.
const KEPT_FOR: Duration = Duration::from_secs(120);
/// Icons read as stray letters, less surely than this.
const SURE_OF_ONE_LETTER: f32 = 0.8;

/// What was last read from one window's pixels.
#[derive(Default)]
pub(crate) struct Sighted {
    in_use_until: Option<Instant>,
    /// The area that `nodes` were read from, and how it looked.
    read_from: Option<(Rect, Image)>,
    nodes: Vec<Node>,
    /// A scene of the tree, and that scene with `nodes` in it.
    merged: Option<(Arc<Scene>, Arc<Scene>)>,
    /// Pixels do not say where the focus is, so it is taken to be where the last click was.
    last_click: Option<Point>,
}

pub(crate) fn is_of_pixels(handle: Handle) -> bool {
    handle.0 >> 60 == PIXEL_MARK >> 60
}

/// The parts of a window that its app draws itself.
pub(crate) fn blind_spots(scene: &Scene) -> Vec<usize> {
    let window_area = scene[Scene::ROOT].visible.map_or(i64::MAX, Rect::area);
    let is_blind = |at: &usize| {
        let element = &scene[*at];
        let Some(spot) = element.visible else { return false };
        // An icon view or a custom widget: large, named or focusable, and with nothing inside.
        let is_mute_view = element.role == Role::Generic
            && element.node.unread == Unread::default()
            && spot.area() >= window_area / 4
            && (!element.label.is_empty() || element.node.abilities.contains(Abilities::FOCUS));
        is_mute_view || (element.role == Role::Canvas && spot.w.min(spot.h) >= LEAST_SIDE)
    };
    let has_no_own_parts = |at: &usize| scene.descendants(*at).all(|part| is_of_pixels(scene[part].node.handle));
    let spots: Vec<_> = scene.indices().filter(is_blind).filter(has_no_own_parts).collect();
    let says_something =
        |at: usize| !is_of_pixels(scene[at].node.handle) && (scene[at].role.is_control() || scene[at].role.is_text());
    if spots.is_empty() && !scene.indices().any(says_something) { vec![Scene::ROOT] } else { spots }
}

/// A field's blinking caret reads as a thin letter.
pub(crate) fn is_caret_added(without: Option<&str>, with: Option<&str>) -> bool {
    let (Some(without), Some(with)) = (without, with) else { return false };
    let mut thin = with.char_indices().filter(|(_, c)| "l|I1]".contains(*c));
    thin.any(|(at, _)| format!("{}{}", &with[..at], &with[at + 1..]).trim() == without)
}

fn pixel_node(role: Role, name: &str, bounds: Rect, confidence: f32) -> Node {
    let source = Source::Ocr((confidence * 100.0).round() as u8);
    let abilities = if role == Role::Dialog { Abilities::empty() } else { Abilities::PRESS };
    Node { bounds: Some(bounds), source, abilities, ..Node::new(Handle::default(), role, name) }
}

/// Text, buttons, fields, and last any panel that dims what is behind it.
fn elements_in(picture: &Picture, lines: &[TextLine]) -> Vec<Node> {
    let structure = Structure::new(picture, lines);
    let text_boxes: Vec<_> = lines.iter().map(|line| picture.mapping().to_points(line.bounds)).collect();
    let is_field = |bounds: Rect| {
        let mut inside = text_boxes.iter().filter(|text| bounds.contains(text.center()));
        // A field's text starts at its left edge and a button's stands in the middle.
        let starts_at_left = |text: &Rect| text.x - bounds.x <= 10 && bounds.right() - text.right() >= 24;
        (14..=44).contains(&bounds.h)
            && bounds.w >= 3 * bounds.h
            && inside.next().is_none_or(starts_at_left)
            && inside.next().is_none()
    };
    let is_paper = |shape: &tactum_vision::Shape| shape.colour.0.iter().all(|channel| *channel >= 245);
    let shapes = structure.shapes();
    let fields = shapes
        .iter()
        .filter(|shape| matches!(shape.form, Form::Rectangle | Form::Bar) && is_paper(shape) && is_field(shape.bounds));
    let mut nodes: Vec<_> = fields
        .map(|shape| Node { value: Some(String::new()), ..pixel_node(Role::Textbox, "", shape.bounds, 0.7) })
        .collect();
    for (line, bounds) in lines.iter().zip(&text_boxes) {
        if let Some(field) = nodes
            .iter_mut()
            .find(|node| node.role == Role::Textbox && node.bounds.is_some_and(|field| field.contains(bounds.center())))
        {
            let is_masked = line.text.chars().all(|c| "*•●· ".contains(c));
            (field.value, field.text_length) = (Some(line.text.clone()), line.text.chars().count());
            field.states.set(States::SECRET, is_masked);
        } else if line.text.chars().count() > 1 || line.confidence >= SURE_OF_ONE_LETTER {
            let button = structure.button_around(line);
            nodes.push(pixel_node(
                if button.is_some() { Role::Button } else { Role::Text },
                &line.text,
                button.unwrap_or(*bounds),
                line.confidence,
            ));
        }
    }
    nodes.sort_by_key(|node| node.bounds.map(|bounds| (bounds.center().y / 12, bounds.x)));
    if let Some(overlay) = structure.overlay() {
        let is_read =
            |close: &Rect| nodes.iter().any(|node| node.bounds.is_some_and(|bounds| bounds.contains(close.center())));
        let cross = overlay
            .close
            .filter(|close| !is_read(&close.bounds))
            .map(|close| Node { help: "Close".into(), ..pixel_node(Role::Button, "", close.bounds, 0.7) });
        nodes.extend(cross.into_iter().chain([pixel_node(Role::Dialog, "", overlay.panel, 0.7)]));
    }
    nodes
}

impl Sighted {
    pub fn keep_in_use(&mut self) {
        self.in_use_until = Some(Instant::now() + KEPT_FOR);
    }

    pub fn is_in_use(&self) -> bool {
        self.in_use_until.is_some_and(|until| Instant::now() < until)
    }

    pub fn note_click(&mut self, at: Point) {
        (self.last_click, self.merged) = (Some(at), None);
    }

    /// What stands where something stood is that thing, so that a relabelled button's id goes stale.
    fn adopt(&mut self, mut nodes: Vec<Node>, only_caret_changed: bool) {
        static NEXT: AtomicU64 = AtomicU64::new(PIXEL_MARK);
        for node in &mut nodes {
            let is_in_its_place = |old: &Node| {
                let is_same_kind = old.role == node.role || (old.name == node.name && !old.name.is_empty());
                is_same_kind
                    && old
                        .bounds
                        .zip(node.bounds)
                        .is_some_and(|(old, new)| old.shares_line_with(new) && old.intersection(new).is_some())
            };
            match self.nodes.iter().position(is_in_its_place).map(|at| self.nodes.swap_remove(at)) {
                // A highlight under the pointer may hide a button's outline, and changes nothing.
                Some(old)
                    if (&old.name, &old.value) == (&node.name, &node.value)
                        && old.bounds.zip(node.bounds).is_some_and(|(old, new)| old.contains(new.center())) =>
                {
                    *node = old
                }
                Some(old) if only_caret_changed && is_caret_added(old.value.as_deref(), node.value.as_deref()) => {
                    *node = old
                }
                Some(old) => node.handle = old.handle,
                None => node.handle = Handle(NEXT.fetch_add(1, Ordering::Relaxed)),
            }
        }
        (self.nodes, self.merged) = (nodes, None);
    }

    fn merge(&self, window: &Win, tree: &Scene, spots: &[usize]) -> Scene {
        let mut changed: HashMap<_, _> = self.nodes.iter().map(|node| (node.handle, node.clone())).collect();
        changed
            .extend(spots.iter().chain([&Scene::ROOT]).map(|at| (tree[*at].node.handle, Node::clone(&tree[*at].node))));
        let panels =
            self.nodes.iter().filter(|node| node.role == Role::Dialog).map(|panel| (panel.handle, panel.bounds));
        let holders: Vec<_> = panels.chain(spots.iter().map(|at| (tree[*at].node.handle, tree[*at].visible))).collect();
        for node in &self.nodes {
            let center = node.bounds.unwrap_or_default().center();
            let holder = holders.iter().find(|(handle, bounds)| {
                *handle != node.handle && bounds.is_some_and(|bounds| bounds.contains(center))
            });
            if let Some(holder) = holder.and_then(|(handle, _)| changed.get_mut(handle)) {
                holder.children.push(node.handle);
            }
            if node.role == Role::Textbox
                && self.last_click.zip(node.bounds).is_some_and(|(click, field)| field.contains(click))
            {
                changed.entry(node.handle).and_modify(|field| field.states |= States::FOCUSED);
            }
        }
        let mut root = changed.remove(&tree[Scene::ROOT].node.handle).unwrap_or_default();
        // The gate judges an "OK" by the dialog around it.
        if root.role == Role::Window && (window.owner.is_some() || window.modal) {
            root.role = Role::Dialog;
        }
        let node_of = |handle| {
            changed.get(&handle).cloned().map(Arc::new).or_else(|| Some(tree[tree.index_of(handle)?].node.clone()))
        };
        Scene::build(Arc::new(root), node_of)
    }
}

impl Call<'_> {
    /// `tree`, with what can be read in its blind spots as they look now.
    pub fn with_pixels(&self, window: &Win, tree: Arc<Scene>) -> Result<Arc<Scene>> {
        let spots = blind_spots(&tree);
        let Some(area) = spots.iter().filter_map(|at| tree[*at].visible).reduce(Rect::union) else { return Ok(tree) };
        let picture =
            self.picture_of(window, &tree)?.crop(area.intersection(frame_of(window, &tree)).unwrap_or(area))?;
        let image = picture.image();
        let mut sighted = window.watched.sighted.lock();
        let earlier = sighted.read_from.as_ref().filter(|(earlier, _)| *earlier == area).map(|(_, earlier)| earlier);
        if earlier != Some(image) {
            let only_caret_changed = earlier.is_some_and(|earlier| changed_boxes(earlier, image).is_empty());
            sighted.adopt(elements_in(&picture, &self.engine.eyes.read(self.desktop(), image)?), only_caret_changed);
            sighted.read_from = Some((area, image.clone()));
        }
        let merged = match sighted.merged.take().filter(|(from, _)| Arc::ptr_eq(from, &tree)) {
            Some((_, merged)) => merged,
            None => Arc::new(sighted.merge(window, &tree, &spots)),
        };
        sighted.merged = Some((tree, merged.clone()));
        Ok(merged)
    }
}
