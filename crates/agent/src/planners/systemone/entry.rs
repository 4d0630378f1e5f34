//! The elements that a model is shown: at most 40, those that the goal speaks of first.

use tactum_scene::Role;

use super::Rules;
use super::operation::Operation;
use crate::{Element, Situation};

const ELEMENTS_SHOWN: usize = 40;
const OPTIONS_SHOWN: usize = 40;
/// The most synthetic controls among them, so that a full folder leaves room for the window's own.
const SYNTHETIC_SHOWN: usize = 32;

pub(super) struct Entry<'a> {
    /// From 1.
    pub index: usize,
    pub element: &'a Element,
    pub label: String,
    pub operations: Vec<Operation>,
    /// A dropdown's options, each with its key.
    pub options: Vec<(String, &'a str)>,
}

impl Entry<'_> {
    pub fn current_value(&self) -> Option<String> {
        let is_checked = || self.element.role.is_checkable().then(|| self.element.is("checked").to_string());
        self.element.value.clone().or_else(is_checked)
    }
}

fn operations_of(element: &Element) -> Vec<Operation> {
    use Operation::*;
    let is_editable = element.value.as_ref().is_some_and(|text| !text.is_empty()) && !element.is_cut;
    match element.id.strip_prefix("syn:").map(|rest| rest.split(':').next().unwrap_or_default()) {
        Some("openfile") => vec![Open],
        Some("rename") => vec![Rename],
        Some(_) if element.role == Role::Combobox => element.options.first().map(|_| Select).into_iter().collect(),
        Some(_) if element.takes("set") => vec![TypeText],
        Some(_) => vec![Click],
        None if element.takes("type") && is_editable => vec![Click, TypeText, AppendText, ReplaceText],
        None if element.takes("set") && element.role.is_field() => vec![Click, TypeText],
        None if element.role.is_row() => vec![Click, Open],
        None if element.takes("click") => vec![Click],
        None if element.takes("scroll") || matches!(element.role, Role::Table | Role::Tree | Role::List) => {
            vec![Scroll]
        }
        None => Vec::new(),
    }
}

/// 0 if the goal names the file, 1 if its stem or kind, else 2. `goal` is in lower case.
fn distance(goal: &str, name: &str) -> u8 {
    let name = name.to_lowercase();
    let parts = name.split(|c: char| !c.is_alphanumeric()).filter(|part| part.len() > 1);
    match !name.is_empty() && goal.contains(&name) {
        true => 0,
        false => 2 - u8::from(parts.into_iter().any(|part| goal.contains(part))),
    }
}

fn item_of(element: &Element) -> Option<(&str, &str)> {
    let (kind, item) = element.id.strip_prefix("syn:")?.split_once(':')?;
    matches!(kind, "move" | "rename" | "openfile" | "trash").then_some((kind, item))
}

/// Keeps the `limit` items of the lowest rank, in their order.
fn best<T, Rank: Ord>(items: impl IntoIterator<Item = T>, limit: usize, rank: impl Fn(&T) -> Rank) -> Vec<T> {
    let mut numbered: Vec<_> = items.into_iter().enumerate().collect();
    numbered.sort_by_cached_key(|(_, item)| rank(item));
    numbered.truncate(limit);
    numbered.sort_by_key(|(place, _)| *place);
    numbered.into_iter().map(|(_, item)| item).collect()
}

pub(super) fn entries<'a>(situation: &Situation<'a>, rules: &Rules) -> Vec<Entry<'a>> {
    let (goal, look) = (situation.goal.words.to_lowercase(), situation.look);
    let usable = |element: &&Element| !operations_of(element).is_empty();
    let synthetic = best(look.synthetic.iter().filter(usable), SYNTHETIC_SHOWN, |element| {
        item_of(element).map(|(kind, item)| {
            let is_way_about = element.role == Role::Link;
            let distance = if is_way_about { distance(&goal, item).min(1) } else { distance(&goal, item) };
            (distance + u8::from(kind == "trash"), !is_way_about, kind != "move")
        })
    });
    let own = best(look.elements.iter().filter(usable), ELEMENTS_SHOWN - synthetic.len(), |element| {
        (
            !element.is("multiline"),
            !element.is("default") && !element.is("focused"),
            distance(&goal, &element.label),
            !element.role.is_field(),
        )
    });
    let shown: Vec<_> = synthetic.into_iter().chain(own).collect();
    let all_options =
        shown.iter().enumerate().flat_map(|(at, element)| element.options.iter().map(move |option| (at, option)));
    let options = best(all_options, OPTIONS_SHOWN, |(at, option)| {
        (distance(&goal, option), item_of(shown[*at]).map(|(_, item)| distance(&goal, item)))
    });
    let entry = |(at, element): (usize, &&'a Element)| {
        let own = options.iter().filter(|(owner, _)| *owner == at).zip(1..);
        let options: Vec<_> =
            own.map(|((_, option), number)| (format!("{}:{number}", at + 1), option.as_str())).collect();
        let mut operations = operations_of(element);
        operations.retain(|operation| *operation != Operation::Select || !options.is_empty());
        Entry { index: at + 1, element, label: rules.label(element), operations, options }
    };
    shown.iter().enumerate().map(entry).collect()
}
