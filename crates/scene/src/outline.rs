//! The outline: which elements earn a line, and what that line says.

use std::fmt::Write;

use crate::{Abilities, Element, Role, Scene, States, text};

const LABEL_LIMIT: usize = 100;
const TEXT_LIMIT: usize = 300;
const VALUE_LIMIT: usize = 200;

/// Whether the element tells a reader anything that its neighbours do not.
pub fn is_worth_listing(scene: &Scene, index: usize) -> bool {
    use Role::*;
    let element = &scene[index];
    if index == Scene::ROOT {
        return true;
    }
    if element.spoken_by.is_some() {
        return false;
    }
    let has_value = element.value.as_ref().is_some_and(|value| !value.is_empty());
    let repeats_parent = || element.parent.is_some_and(|parent| scene[parent].label == element.label);
    match element.role {
        Scrollbar | Separator => false,
        Dialog | AlertDialog | Document | Table | Tree | Canvas | ProgressBar => true,
        // A spreadsheet shows hundreds of empty cells, each named by its address.
        Cell if element.value.is_some() => has_value || element.states.contains(States::FOCUSED),
        role if role.is_control() => true,
        _ if element.node.abilities.contains(Abilities::PRESS) && scene.descendants(index).is_empty() => true,
        role if role.is_text() || role.is_row() => !element.label.is_empty() || has_value,
        _ => (!element.label.is_empty() && !repeats_parent()) || has_value,
    }
}

/// The nearest ancestor that has a line of its own.
pub fn listed_parent(scene: &Scene, index: usize) -> Option<usize> {
    scene.ancestors(index).find(|at| is_worth_listing(scene, *at))
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Static text needs no id to be read, so it has none in an outline.
    pub ids_for_text: bool,
    /// States that go without saying.
    pub implied: States,
}

impl Style {
    pub const OUTLINE: Self = Self { ids_for_text: false, implied: States::empty() };
    pub const LIST: Self = Self { ids_for_text: true, ..Self::OUTLINE };
}

/// One element on one line.
pub fn line(element: &Element, id: &str, style: Style) -> String {
    let mut line = String::new();
    let is_plain_text =
        (element.role.is_text() || element.role == Role::Status) && !element.node.abilities.contains(Abilities::PRESS);
    if is_plain_text && !style.ids_for_text {
        line.push_str(if element.role == Role::Heading { "# " } else { "" });
        line.push_str(&text::quote(&text::shorten(&element.label, TEXT_LIMIT)));
    } else {
        line.push_str(id);
        if !element.label.is_empty() {
            let limit = if is_plain_text { TEXT_LIMIT } else { LABEL_LIMIT };
            _ = write!(line, " {}", text::quote(&text::shorten(&element.label, limit)));
        }
    }
    if let Some(value) = element.value.as_ref().filter(|value| !value.is_empty()) {
        _ = write!(line, " = {}", text::quote(&text::shorten(value, VALUE_LIMIT)));
        if element.node.text_length > VALUE_LIMIT {
            _ = write!(line, " ({} chars)", element.node.text_length);
        }
    }
    for state in (element.states - States::MULTILINE - States::COLLAPSED - style.implied).names() {
        _ = write!(line, " {state}");
    }
    line
}

/// A cautious estimate: tokenizers spend about one token on three ASCII characters of an outline, and one on any other.
pub fn tokens(text: &str) -> usize {
    text.chars().map(|c| if c.is_ascii() { 1 } else { 3 }).sum::<usize>().div_ceil(3)
}
