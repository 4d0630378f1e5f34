//! A part of a scene as running text, in reading order.

use crate::{Role, Scene, States, outline, text};

/// `full_text` supplies the whole text of an element whose value was cut short.
pub fn read(scene: &Scene, root: usize, full_text: &mut dyn FnMut(usize) -> Option<String>) -> String {
    let mut value_of = |index: usize| {
        let is_cut = scene[index].node.value_is_cut() && !scene[index].states.contains(States::SECRET);
        is_cut.then(|| full_text(index)).flatten().or_else(|| scene[index].value.clone())
    };
    let element = &scene[root];
    if element.role.is_field() || (element.role == Role::Cell && element.value.is_some()) {
        return value_of(root).unwrap_or_default();
    }
    let mut prose = String::new();
    let mut last = None;
    for index in scene.subtree(root) {
        let element = &scene[index];
        let hidden_apart = (element.states - scene[root].states).contains(States::HIDDEN);
        let in_menu_bar = root == Scene::ROOT && scene.enclosing(index, |role| role == Role::MenuBar).is_some();
        let is_title = index == root
            && !scene.descendants(root).is_empty()
            && !element.role.is_control()
            && !element.role.is_row();
        if hidden_apart
            || in_menu_bar
            || (index != root && !outline::is_worth_listing(scene, index))
            || (is_title && !element.role.is_text())
        {
            continue;
        }
        // A label's own line breaks are part of its content.
        let own_text = element.role.is_text() && text::tidy(&element.node.name) == element.label;
        let label = if own_text {
            element.node.name.replace(text::EMBEDDED_OBJECT, "").trim().to_owned()
        } else {
            element.label.clone()
        };
        let piece = match value_of(index).filter(|value| !value.is_empty()) {
            Some(value) if label.is_empty() => value,
            Some(value) if element.role.is_row() => format!("{label} | {value}"),
            Some(value) => format!("{}: {value}", label.trim_end_matches(':')),
            None if label.is_empty() => continue,
            None => label,
        };
        let paragraph = |at: usize| scene.enclosing(at, |role| role == Role::Paragraph);
        let runs_on = last.is_some_and(|last: usize| {
            let on_one_line =
                scene[last].node.bounds.zip(element.node.bounds).is_some_and(|(a, b)| a.shares_line_with(b));
            on_one_line || paragraph(last).is_some_and(|shared| paragraph(index) == Some(shared))
        });
        if !prose.is_empty() {
            prose.push(if runs_on { ' ' } else { '\n' });
        }
        prose.push_str(&piece);
        last = Some(index);
    }
    prose
}
