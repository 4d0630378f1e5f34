//! Names for elements that their toolkit left unnamed, and which text is thereby said twice.

use crate::{Abilities, Role, Scene, States, text};

const BORROWED_LABEL_LIMIT: usize = 120;
/// How far above a field its caption may end, in points.
const CAPTION_GAP: i32 = 16;

pub(crate) fn assign(scene: &mut Scene) {
    // Backwards, so that a container can borrow from children that already have their labels.
    for index in scene.indices().rev() {
        let role = scene[index].role;
        if role.is_row() {
            sum_up_row(scene, index);
        } else if role == Role::Combobox {
            value_from_button(scene, index);
        } else if role == Role::Cell && scene.descendants(index).any(|at| scene[at].role.is_control()) {
            // Its name only repeats that of the control in it.
            scene.elements[index].label.clear();
        } else if takes_name_from_content(scene, index) {
            name_from_content(scene, index);
        }
    }
    for index in scene.indices().skip(1) {
        name_from_caption(scene, index);
        let role = scene[index].role;
        if scene[index].label.is_empty()
            && (role.is_control() || role.is_row() || matches!(role, Role::Image | Role::Canvas | Role::ProgressBar))
        {
            scene.elements[index].label = own_hint(scene, index);
        }
        if role.is_field() || role.is_checkable() || role == Role::Group {
            silence_caption(scene, index);
        }
        silence_echo(scene, index);
    }
}

fn takes_name_from_content(scene: &Scene, index: usize) -> bool {
    let role = scene[index].role;
    // A GTK tab holds its whole page, and a menu its items.
    let holds_more = matches!(role, Role::Menu | Role::Tab) && !scene[index].label.is_empty();
    (role.is_control() && !role.is_field() && !holds_more)
        || matches!(role, Role::Cell | Role::ColumnHeader | Role::RowHeader | Role::Heading)
        || (role == Role::Generic && scene[index].node.abilities.contains(Abilities::PRESS))
}

/// The static pieces inside an element, leaving out what belongs to controls or rows nested in it.
fn content(scene: &Scene, index: usize) -> Vec<usize> {
    let mut pieces = Vec::new();
    let mut at = index + 1;
    while at < scene[index].end {
        let element = &scene[at];
        let hidden_apart = (element.states - scene[index].states).contains(States::HIDDEN);
        if element.role.is_control() || element.role.is_row() || hidden_apart {
            at = element.end;
            continue;
        }
        let is_static = element.role.is_text() || matches!(element.role, Role::Image | Role::Cell | Role::RowHeader);
        if is_static && !element.label.is_empty() && element.spoken_by.is_none() && element.value.is_none() {
            pieces.push(at);
        }
        at += 1;
    }
    pieces
}

fn joined(scene: &Scene, pieces: &[usize], separator: &str) -> String {
    let mut texts: Vec<_> = pieces.iter().map(|at| scene[*at].label.as_str()).collect();
    // A cell may hold its text twice, once for each of two styles.
    if separator == " " {
        texts.dedup();
    }
    texts.join(separator)
}

/// Words if there are any, else the names of images.
fn words_of(scene: &Scene, pieces: &[usize]) -> Vec<usize> {
    let words: Vec<_> = pieces.iter().copied().filter(|at| scene[*at].role != Role::Image).collect();
    if words.is_empty() { pieces.to_vec() } else { words }
}

fn name_from_content(scene: &mut Scene, index: usize) {
    let pieces = content(scene, index);
    if scene[index].label.is_empty() {
        let words = words_of(scene, &pieces);
        let only_icons = words.iter().all(|at| scene[*at].role == Role::Image);
        scene.elements[index].label = match text::tidy(&scene[index].node.help) {
            tooltip if only_icons && !tooltip.is_empty() => tooltip,
            _ => text::shorten(&joined(scene, &words, " "), BORROWED_LABEL_LIMIT),
        };
    }
    for piece in pieces {
        if scene[piece].role == Role::Image || scene[index].label.contains(&scene[piece].label) {
            scene.elements[piece].spoken_by = Some(index);
        }
    }
}

/// A row is named by its first text and shows the others as its value, so that it takes one line.
fn sum_up_row(scene: &mut Scene, row: usize) {
    let pieces = content(scene, row);
    let mut words = words_of(scene, &pieces);
    // Browsers name a row by all of its content run together.
    if words.len() > 1 && scene[row].label.starts_with(&joined(scene, &words[..2], " ")) {
        scene.elements[row].label.clear();
    }
    if let Some(first) = words.first().filter(|_| scene[row].label.is_empty()) {
        scene.elements[row].label = scene[*first].label.clone();
    }
    if let Some(own) = words.iter().position(|at| scene[*at].label == scene[row].label) {
        words.remove(own);
    }
    if scene[row].value.is_none() && !words.is_empty() {
        scene.elements[row].value = Some(joined(scene, &words, " | "));
    }
    for piece in pieces {
        scene.elements[piece].spoken_by = Some(row);
    }
}

/// GTK4 shows a dropdown's choice only as the label of the button inside it.
fn value_from_button(scene: &mut Scene, dropdown: usize) {
    let button = scene.descendants(dropdown).find(|at| scene[*at].role == Role::Button && !scene[*at].label.is_empty());
    let has_field = scene.descendants(dropdown).any(|at| scene[at].role.takes_text());
    if let Some(button) = button.filter(|_| !has_field && scene[dropdown].value.as_ref().is_none_or(String::is_empty)) {
        scene.elements[dropdown].value = Some(scene[button].label.clone());
        scene.elements[button].spoken_by = Some(dropdown);
    }
}

/// Text right before, after or inside a control that only says the control's label.
fn silence_caption(scene: &mut Scene, index: usize) {
    const REACH: usize = 2;
    let label = text::fold(&scene[index].label);
    let says_it = |at: &usize| {
        scene[*at].role == Role::Text && scene[*at].spoken_by.is_none() && text::fold(&scene[*at].label) == label
    };
    if let Some(caption) = (index.saturating_sub(REACH)..scene.len().min(index + REACH + 1)).find(says_it) {
        scene.elements[caption].spoken_by = Some(index);
    }
}

fn name_from_caption(scene: &mut Scene, index: usize) {
    let element = &scene[index];
    let declared = element.node.caption.and_then(|caption| scene.index_of(caption)).filter(|at| *at != index);
    let needs_caption = element.role.is_field() || element.role.is_checkable();
    let Some(caption) = declared.or_else(|| needs_caption.then(|| adjacent_caption(scene, index)).flatten()) else {
        return;
    };
    if scene[index].label.is_empty() {
        scene.elements[index].label = text::shorten(&scene[caption].label, BORROWED_LABEL_LIMIT);
    }
    if scene[caption].role == Role::Text && text::fold(&scene[caption].label) == text::fold(&scene[index].label) {
        scene.elements[caption].spoken_by.get_or_insert(index);
    }
}

/// Text just to the left of a field or just above it. Grids list their children in any order, so geometry decides.
fn adjacent_caption(scene: &Scene, field: usize) -> Option<usize> {
    const NEIGHBOURS: usize = 40;
    let bounds = scene[field].node.bounds?;
    let family = scene.ancestors(field).find(|at| scene.children(*at).nth(1).is_some())?;
    let nearby = field.saturating_sub(NEIGHBOURS).max(family + 1)..(field + NEIGHBOURS).min(scene[family].end);
    let neighbours = nearby
        .filter(|at| scene[*at].role.is_control() || (scene[*at].role == Role::Text && !scene[*at].label.is_empty()))
        .filter_map(|at| Some((at, scene[at].node.bounds.filter(|_| !scene[at].states.contains(States::HIDDEN))?)));
    let left = neighbours.clone().filter(|(_, b)| b.shares_line_with(bounds) && b.right() <= bounds.x + 2);
    let is_document = scene[field].states.contains(States::MULTILINE) && scene[field].label.is_empty();
    let above = || {
        neighbours.clone().find(|(at, b)| {
            (0..=CAPTION_GAP).contains(&bounds.y.saturating_sub(b.bottom()))
                && b.x.abs_diff(bounds.x) <= 8
                && (!is_document || scene[*at].label.ends_with(':'))
        })
    };
    let (caption, _) = left.max_by_key(|(_, b)| b.right()).or_else(above)?;
    (scene[caption].role == Role::Text && scene[caption].spoken_by.is_none()).then_some(caption)
}

fn own_hint(scene: &Scene, index: usize) -> String {
    let (node, role) = (&scene[index].node, scene[index].role);
    let developer_names = [&node.icon, &node.identifier].into_iter().filter(|_| role.is_control());
    let hint = [&node.placeholder, &node.help].into_iter().chain(developer_names).find(|hint| !hint.trim().is_empty());
    hint.map(|hint| text::shorten(&text::tidy(hint), BORROWED_LABEL_LIMIT)).unwrap_or_default()
}

/// Text that only repeats its parent's label or value, as the text node inside a web field does.
fn silence_echo(scene: &mut Scene, index: usize) {
    let element = &scene[index];
    if !element.role.is_text() || element.spoken_by.is_some() {
        return;
    }
    let speaks = |at: &usize| scene[*at].role != Role::Generic || !scene[*at].label.is_empty();
    let Some(owner) = scene.ancestors(index).find(speaks).filter(|owner| *owner != Scene::ROOT) else { return };
    let is_container = scene[owner].role.is_dialog() || scene[owner].role == Role::Document;
    if scene[owner].role.is_field() || (scene[owner].label == element.label && !is_container) {
        scene.elements[index].spoken_by = Some(owner);
    }
}
