//! Tells editing a document from wiping it or walking away from it.

use std::collections::HashSet;

use tactum_scene::{Abilities, Rect, Role, Scene, States};

use crate::Context;
use crate::app::Kind;
use crate::rating::Rating;

/// A new value is an edit while it loses no more than this many characters, and no more than this part of the text.
const MOST_LOST_IN_AN_EDIT: usize = 200;
const PART_LOST_IN_AN_EDIT: usize = 4;
/// A text this short with no letter in it is a display of a number or a sum.
const LONGEST_DISPLAY: usize = 40;
/// A form's text area that holds more than this is as costly to lose as a document.
const LONGEST_FIELD: usize = 300;
/// A document takes up at least this part of its window.
const PART_FILLED_BY_A_DOCUMENT: i64 = 3;
const UNSAVED_MARKS: [char; 3] = ['*', '•', '●'];
const UNSAVED_WORDS: [&str; 5] = ["— edited", "- edited", "[modified]", "(modified)", "[+]"];

impl<'a> Context<'a> {
    /// Whether typed keys go into this element as text.
    pub fn takes_text(self, index: usize) -> bool {
        let element = &self.scene[index];
        let is_editable = element.node.abilities.contains(Abilities::SET_TEXT) && element.role != Role::Cell;
        element.role.takes_text() || is_editable
    }

    /// Whether the Edit menu now acts on text, and not on a list of files, messages or notes.
    pub fn is_editing_text(self) -> bool {
        let scene = self.scene;
        match scene.focused() {
            Some(focus) if self.takes_text(focus) => true,
            _ if self.app.is(Kind::Editor) => true,
            Some(focus) if self.is_in_collection(focus) => false,
            _ => !self.app.is(Kind::Mail) && scene.indices().any(|at| scene[at].is_shown() && self.is_editor(at)),
        }
    }

    pub fn is_in_collection(self, index: usize) -> bool {
        let is_collection = |role| matches!(role, Role::Table | Role::Tree | Role::List | Role::Listbox);
        self.scene.enclosing(index, |role| role.is_row() || is_collection(role)).is_some()
    }

    /// Rates putting `value` in place of all that the element holds.
    pub fn rate_replacing(self, index: usize, value: &str) -> Rating {
        let Some((text, length)) = self.document_text(index) else { return Rating::low() };
        // Of a long text only the start is known; the rest is surely lost as far as the new value is shorter.
        let shortfall =
            if self.scene[index].node.value_is_cut() { length.saturating_sub(value.chars().count()) } else { 0 };
        let lost = characters_lost(text.trim(), value).max(shortfall);
        if lost > MOST_LOST_IN_AN_EDIT.min(length / PART_LOST_IN_AN_EDIT) {
            return Rating::high(format!("wipes a document's existing text ({})", in_characters(length)));
        }
        Rating::low()
    }

    /// Rates input that takes the place of the selection.
    pub fn rate_overtyping(self, focus: Option<usize>) -> Rating {
        let Some(focus) = focus else { return Rating::low() };
        let selected = self.scene[focus].node.selection.as_ref().map_or(0, ExactSizeIterator::len);
        match self.document_text(focus) {
            // Some toolkits leave the last line break out of a select-all.
            Some((_, length)) if selected > 0 && selected + 1 >= length => {
                Rating::high(format!("wipes a document's existing text ({}, all selected)", in_characters(length)))
            }
            _ => Rating::low(),
        }
    }

    pub fn has_unsaved_work(self) -> bool {
        let scene = self.scene;
        let tabs = scene.indices().filter(|at| scene[*at].role == Role::Tab && self.app.is(Kind::Editor));
        scene.indices().any(|at| scene[at].states.contains(States::MODIFIED))
            || tabs.chain([Scene::ROOT]).any(|at| is_marked_unsaved(&scene[at].label))
    }

    fn is_editor(self, index: usize) -> bool {
        let element = &self.scene[index];
        self.takes_text(index)
            && element.role != Role::Terminal
            && (element.states.contains(States::MULTILINE) || element.role == Role::Document)
            && !element.states.contains(States::READONLY)
    }

    /// The known start of a document's text and its whole length, unless it is no document or holds nothing.
    fn document_text(self, index: usize) -> Option<(&'a str, usize)> {
        let element = &self.scene[index];
        let text = element.value.as_deref().filter(|text| self.is_editor(index) && !text.trim().is_empty())?;
        let length = element.node.text_length.max(text.chars().count());
        let is_a_sum = length <= LONGEST_DISPLAY && !text.trim().contains(|c: char| c.is_alphabetic() || c == '\n');
        let is_display = self.app.is(Kind::Calculator) || (is_a_sum && !self.app.is(Kind::Editor));
        let is_field = length <= LONGEST_FIELD && self.is_part_of_a_form(index);
        (!is_display && !is_field).then_some((text, length))
    }

    /// Whether a text area is one field among others, and not what its window is there to edit.
    fn is_part_of_a_form(self, index: usize) -> bool {
        let (scene, element) = (self.scene, &self.scene[index]);
        if scene.enclosing(index, |role| role == Role::Form || role.is_dialog()).is_some() {
            return true;
        }
        if element.role == Role::Document || self.app.is(Kind::Editor) || self.app.is(Kind::Mail) {
            return false;
        }
        let area_of = |at: usize| scene[at].node.bounds.filter(|bounds| !bounds.is_empty()).map(Rect::area);
        let areas = area_of(index).zip(area_of(Scene::ROOT));
        let is_small = areas.is_some_and(|(own, window)| own * PART_FILLED_BY_A_DOCUMENT < window);
        let is_other_field = |at: usize| {
            at != index && scene[at].is_shown() && scene[at].role.is_field() && scene[at].role != Role::Searchbox
        };
        is_small || (!element.label.is_empty() && scene.indices().any(is_other_field))
    }
}

fn in_characters(length: usize) -> String {
    format!("{length} character{}", if length == 1 { "" } else { "s" })
}

/// The lesser of two counts: what lies between the common start and end, and the words that are gone.
fn characters_lost(old: &str, new: &str) -> usize {
    let start = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let end = old.chars().rev().zip(new.trim_end().chars().rev()).take_while(|(a, b)| a == b).count();
    let kept_ends = (start + end).min(new.chars().count());
    let kept_words: HashSet<&str> = new.split_whitespace().collect();
    let gone = old.split_whitespace().filter(|word| !kept_words.contains(word)).map(|word| word.chars().count());
    let shrinkage = old.chars().count().saturating_sub(new.chars().count());
    let lost = old.chars().count().saturating_sub(kept_ends).min(gone.sum::<usize>().max(shrinkage));
    if new.contains(old) { 0 } else { lost }
}

/// `*notes.txt - Mousepad`, `notes.txt* — Kate`, `Notes — Edited`.
fn is_marked_unsaved(title: &str) -> bool {
    let document = title.split(['—', '–']).next().and_then(|start| start.split(" - ").next()).unwrap_or(title).trim();
    let lower = title.to_lowercase();
    document.starts_with(UNSAVED_MARKS)
        || document.ends_with(UNSAVED_MARKS)
        || UNSAVED_WORDS.iter().any(|words| lower.contains(words))
}
