//! The `state` of a request. Its keys keep the order that DeskMind's models were trained on.

use serde_json::{Value, json};
use tactum_scene::text::shorten;

use super::menu::Menu;
use super::operation::Operation;
use crate::{Action, Seen, Situation, Turn, Window};

const PAGE_LIMIT: usize = 2_500;
const VALUE_LIMIT: usize = 400;
const READING_LIMIT: usize = 800;
const ACTIONS_SHOWN: usize = 6;
const EFFECTS_SHOWN: usize = 12;
const WINDOWS_REMEMBERED: usize = 4;

/// The text of the windows that were looked at, oldest first. The model has no memory of its own.
#[derive(Default)]
pub(super) struct Readings(Vec<(Window, String)>);

/// The files of a folder, which its tree may not show, and then all that is not a mere command.
pub(super) fn page_text(look: &Seen) -> String {
    let files = look.synthetic.iter().filter_map(|control| control.id.strip_prefix("syn:rename:"));
    let pieces = look.elements.iter().flat_map(|element| {
        let is_content = !element.role.is_control() || element.role.is_field();
        [Some(element.label.as_str()), element.value.as_deref()].into_iter().flatten().filter(move |_| is_content)
    });
    shorten(&files.chain(pieces).filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("\n"), PAGE_LIMIT)
}

impl Readings {
    pub fn note(&mut self, look: &Seen) {
        let Some(window) = &look.window else { return };
        self.0.retain(|(seen, _)| seen.title != window.title && seen.title != window.title.trim_start_matches('*'));
        self.0.push((window.clone(), shorten(&page_text(look), READING_LIMIT)));
        self.0.drain(..self.0.len().saturating_sub(WINDOWS_REMEMBERED + 1));
    }

    /// All but the window that is being looked at.
    pub fn others(&self) -> &[(Window, String)] {
        self.0.split_last().map_or(&[], |(_, others)| others)
    }
}

pub(super) fn answers(history: &[Turn]) -> impl Iterator<Item = (&str, &str)> {
    history.iter().filter_map(|turn| match &turn.action {
        Action::Ask(question) => Some((question.as_str(), turn.result.text.as_deref()?)),
        _ => None,
    })
}

fn recent_action(turn: &Turn) -> Value {
    let (kind, arguments) = match &turn.action {
        Action::Call(request) => (request.tool_name(), serde_json::to_value(request).unwrap_or_default()),
        Action::Ask(_) => ("ask_user".into(), Value::Null),
        _ => ("none".into(), Value::Null),
    };
    let text = arguments["value"].as_str().or(arguments["text"].as_str()).map(|text| shorten(text, VALUE_LIMIT));
    let mut action =
        json!({"action": turn.action.to_string(), "kind": kind, "text": text, "page_changed": turn.changed});
    if !turn.result.outcome.went_through() {
        (action["ok"], action["error"]) = (false.into(), shorten(turn.result.first_line(), VALUE_LIMIT).into());
    }
    action
}

fn last<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}

pub(super) fn describe(situation: &Situation, menu: &Menu, readings: &Readings) -> Value {
    let Situation { look, history, .. } = situation;
    let window = look.window.clone().unwrap_or_default();
    let elements = menu.entries.iter().map(|entry| {
        let operations: Vec<_> = entry.operations.iter().copied().map(Operation::name).collect();
        let mut element = json!({
            "index": entry.index.to_string(),
            "id": entry.element.id,
            "role": entry.element.role,
            "label": entry.label,
            "operations": operations,
        });
        if !entry.options.is_empty() {
            let option = |(key, option): &(String, &str)| json!({"index": key, "label": option, "value": option});
            element["options"] = entry.options.iter().map(option).collect();
        }
        if let Some(value) = entry.current_value() {
            element["current_value"] = shorten(&value, VALUE_LIMIT).into();
        }
        if entry.element.is("focused") {
            element["focused"] = true.into();
        }
        element
    });
    let effects: Vec<_> = history.iter().flat_map(|turn| turn.result.effects()).collect();
    let in_page = |element: &crate::Element| element.role.is_dialog() && element.is("modal");
    json!({
        "page": {"url": window.app, "title": window.title, "text": page_text(look)},
        "elements": elements.collect::<Vec<_>>(),
        "recent_actions": last(history, ACTIONS_SHOWN).iter().map(recent_action).collect::<Vec<_>>(),
        "effects_so_far": last(&effects, EFFECTS_SHOWN),
        "modal_dialog_open": window.modal || look.elements.iter().any(in_page),
        "user_answers": answers(history).map(|(question, answer)| json!({"question": question, "answer": answer})).collect::<Vec<_>>(),
        "read_in_other_windows": readings.others().iter().map(|(window, text)| json!({"window": window.title, "text": text})).collect::<Vec<_>>(),
        "note": situation.note.or(look.message.as_deref()).unwrap_or_default(),
    })
}
