//! All that can be done in one step, as questions with enumerated options, and the action that a set of choices means.

use serde_json::{Map, Value, json};
use tactum_engine::request::{Aim, Click, Common, Direction, Observe, Open, Press, Request, Scroll, Set, Type};
use tactum_scene::text::shorten;

use super::Rules;
use super::candidates::{first_distinct, pieces_of, spelled_out, words_of};
use super::entry::{Entry, entries};
use super::operation::{Operation, SPAN, VALUE};
use super::state::{self, Readings};
use crate::{Action, Element, Situation};

const VALUES_SHOWN: usize = 24;
const SPANS_SHOWN: usize = 16;
const ANSWERS_SHOWN: usize = 120;
const SHOWN_OF_A_VALUE: usize = 400;

/// By DeskMind's names, in which `cmd` is whatever key the platform uses for shortcuts.
const CHORDS: [(&str, &str); 15] = [
    ("return", "Confirm"),
    ("cmd+shift+n", "New folder"),
    ("cmd+n", "New document or window"),
    ("cmd+f", "Find"),
    ("cmd+c", "Copy"),
    ("option+cmd+v", "Move the copied files here"),
    ("cmd+v", "Paste"),
    ("cmd+z", "Undo"),
    ("cmd+down", "Open the selected item"),
    ("cmd+up", "Go to the enclosing folder"),
    ("escape", "Cancel"),
    ("tab", "Next field"),
    ("cmd+s", "Save"),
    ("cmd+a", "Select all"),
    ("delete", "Delete backwards"),
];

/// One option of a question.
pub(super) struct Choice<'a> {
    pub key: String,
    description: Value,
    element: Option<&'a Element>,
    /// The value, option, chord, app or window that it stands for.
    text: String,
}

pub(super) struct Menu<'a> {
    situation: &'a Situation<'a>,
    pub entries: Vec<Entry<'a>>,
    pub operations: Vec<Operation>,
    questions: Vec<(&'static str, Vec<Choice<'a>>)>,
}

fn named<'a>(key: &str, description: &str, text: &str) -> Choice<'a> {
    Choice { key: key.into(), description: description.into(), element: None, text: text.into() }
}

fn numbered<'a>(field: &str, texts: Vec<String>) -> Vec<Choice<'a>> {
    let choice = |(text, number): (String, usize)| Choice {
        key: number.to_string(),
        description: json!({field: text}),
        element: None,
        text,
    };
    texts.into_iter().zip(1..).map(choice).collect()
}

impl<'a> Menu<'a> {
    pub fn of(situation: &'a Situation<'a>, rules: &Rules, readings: &Readings) -> Self {
        let mut menu =
            Self { situation, entries: entries(situation, rules), operations: Vec::new(), questions: Vec::new() };
        let has_caret = situation.look.elements.iter().any(|element| element.is("focused") && element.takes("type"));
        for &operation in Operation::ALL {
            let is_possible = match operation {
                Operation::Ask => situation.goal.may_ask,
                Operation::TypeFocused => has_caret,
                _ => true,
            };
            let unasked = operation.questions().iter().filter(|question| menu.choices(question).is_empty());
            let questions: Vec<_> =
                unasked.map(|question| (*question, menu.choices_for(operation, question, readings))).collect();
            if is_possible && questions.iter().all(|(_, choices)| !choices.is_empty()) {
                menu.operations.push(operation);
                menu.questions.extend(questions);
            }
        }
        menu
    }

    pub fn choices(&self, question: &str) -> &[Choice<'a>] {
        self.questions.iter().find(|(name, _)| *name == question).map_or(&[], |(_, choices)| choices)
    }

    fn choices_for(&self, operation: Operation, question: &str, readings: &Readings) -> Vec<Choice<'a>> {
        let Situation { goal, look, windows, history, .. } = self.situation;
        let able = || self.entries.iter().filter(move |entry| entry.operations.contains(&operation));
        let read_elsewhere = || readings.others().iter().rev().flat_map(|(_, text)| pieces_of(text)).map(String::from);
        let current = look.window.clone().unwrap_or_default();
        match (operation, question) {
            (_, VALUE) => {
                let answered = state::answers(history).flat_map(|(_, answer)| [answer.to_owned()].into_iter().chain(spelled_out(answer)));
                let page = state::page_text(look);
                let likely = first_distinct(answered.chain(spelled_out(&goal.words)), VALUES_SHOWN * 2 / 3);
                let others = read_elsewhere().take(VALUES_SHOWN / 4).chain(words_of(&goal.words)).chain(pieces_of(&page).map(Into::into));
                numbered("value", first_distinct(likely.into_iter().chain(others), VALUES_SHOWN))
            }
            (_, SPAN) => {
                let texts: Vec<_> = able().filter_map(|entry| entry.element.value.as_deref()).collect();
                let occurs = |piece: &String| texts.iter().any(|text| text.contains(piece));
                let (goal_words, lower) = (spelled_out(&goal.words), goal.words.to_lowercase());
                let mut lines: Vec<_> = texts.iter().flat_map(|text| text.lines()).collect();
                lines.sort_by_cached_key(|line| std::cmp::Reverse(words_of(line).filter(|word| word.len() > 2 && lower.contains(&word.to_lowercase())).count()));
                let pieces = lines.into_iter().flat_map(pieces_of).map(String::from);
                numbered("text", first_distinct(goal_words.into_iter().filter(occurs).chain(pieces), SPANS_SHOWN))
            }
            (Operation::Answer, _) => {
                let page = state::page_text(look);
                numbered("value", first_distinct(pieces_of(&page).map(String::from).chain(read_elsewhere()), ANSWERS_SHOWN))
            }
            (Operation::Select, _) => able().flat_map(|entry| entry.options.iter().map(|(key, option)| Choice {
                key: key.clone(),
                description: json!({"element": format!("[{key}] {} → {option}", entry.label), "current_value": entry.element.value}),
                element: Some(entry.element),
                text: (*option).into(),
            })).collect(),
            (Operation::Key, _) if look.window.is_none() => Vec::new(),
            (Operation::Key, _) => {
                let own = look.chords.iter().filter(|keys| CHORDS.iter().all(|(usual, _)| usual != keys));
                let keys_of = |keys: &str| if keys == "delete" { "backspace".into() } else { keys.replace("cmd", "mod") };
                let usual = CHORDS.iter().map(|(keys, meaning)| named(keys, meaning, &keys_of(keys)));
                usual.chain(own.map(|keys| named(keys, "A shortcut of this app's", keys))).collect()
            }
            (Operation::FocusApp, _) => {
                let running = windows.iter().map(|window| &window.app);
                let others = goal.leave.apps.iter().filter(|app| !running.clone().any(|name| name.eq_ignore_ascii_case(app)));
                let apps = first_distinct(running.clone().chain(others).filter(|app| **app != current.app), VALUES_SHOWN);
                apps.iter().map(|app| named(app, app, app)).collect()
            }
            (Operation::FocusWindow, _) => {
                let others = windows.iter().filter(|window| window.id != current.id).take(VALUES_SHOWN);
                others.map(|window| named(&window.id, &format!("{}: {}", window.app, window.title), &window.id)).collect()
            }
            _ => able().map(|entry| Choice {
                key: entry.index.to_string(),
                description: json!({
                    "element": format!("[{}] {}", entry.index, entry.label),
                    "role": entry.element.role,
                    "current_value": shorten(&entry.current_value().unwrap_or_default(), SHOWN_OF_A_VALUE),
                }),
                element: Some(entry.element),
                text: String::new(),
            }).collect(),
        }
    }

    pub fn questions(&self, goal: &str, rules: &Rules) -> Map<String, Value> {
        let question = |name: &str, criteria: Map<String, Value>| {
            let mut instructions = json!({"goal": goal, "rules": rules.of_question(name)});
            if let Some(operation) = self
                .operations
                .iter()
                .find(|operation| name.ends_with("_target") && operation.questions().contains(&name))
            {
                instructions["operation"] = operation.name().into();
            }
            (name.to_owned(), json!({"type": "choice", "instructions": instructions, "criteria": criteria}))
        };
        let operations =
            self.operations.iter().map(|operation| (operation.name().to_owned(), rules.description(*operation).into()));
        let asked =
            self.questions.iter().filter(|(_, choices)| choices.len() > 1 || rules.omit_single_options != Some(true));
        let others = asked.map(|(name, choices)| {
            question(name, choices.iter().map(|choice| (choice.key.clone(), choice.description.clone())).collect())
        });
        [question("operation", operations.collect())].into_iter().chain(others).collect()
    }

    /// `chosen` has one choice for each of the operation's questions.
    pub fn action(&self, operation: Operation, chosen: &[&Choice]) -> Action {
        let Situation { goal, look, windows, .. } = self.situation;
        let element = chosen.first().and_then(|choice| choice.element).cloned().unwrap_or_default();
        let (text, old) = (
            chosen.last().map(|choice| choice.text.clone()).unwrap_or_default(),
            element.value.clone().unwrap_or_default(),
        );
        let in_window = Common { window: look.window.as_ref().map(|window| window.id.clone()), ..Common::default() };
        // An id is bound to its element, but keys go wherever the focus is by then.
        let unchanged = Common { epoch: look.epoch, ..in_window.clone() };
        let aim = Aim { target: Some(element.id.clone()), ..Aim::default() };
        let set = |value| Request::Set(Set { target: element.id.clone(), value, common: in_window.clone() });
        let observe = |window: &str| Request::Observe(Observe { window: Some(window.into()), ..Observe::default() });
        let request = match operation {
            Operation::Click | Operation::Open => {
                let count = (operation == Operation::Open && !element.id.starts_with("syn:")).then_some(2);
                Request::Click(Click { aim, count, common: in_window, ..Click::default() })
            }
            Operation::Rename | Operation::TypeText | Operation::Select => set(text),
            Operation::AppendText if !element.is("multiline") => set(old + &text),
            Operation::AppendText if old.ends_with('\n') => set(format!("{old}{text}\n")),
            Operation::AppendText => set(format!("{old}\n{text}")),
            Operation::ReplaceText if old.contains(&chosen[1].text) => set(old.replacen(&chosen[1].text, &text, 1)),
            Operation::ReplaceText => return Action::Malformed("the text to replace is not in that field".into()),
            Operation::Scroll => {
                Request::Scroll(Scroll { aim, direction: Some(Direction::Down), amount: None, common: in_window })
            }
            Operation::Key => Request::Press(Press { keys: text, common: unchanged, ..Press::default() }),
            Operation::TypeFocused => Request::Type(Type { text, target: None, common: unchanged }),
            Operation::FocusWindow => observe(&text),
            Operation::FocusApp => match windows.iter().find(|window| window.app == text) {
                Some(window) => observe(&window.id),
                None => Request::Open(Open { app: Some(text), ..Open::default() }),
            },
            Operation::Ask => return Action::Ask(format!("What exactly is meant by: {}", goal.words)),
            Operation::Answer => return Action::Finish(text),
            Operation::Done => return Action::Finish("the planner finds the goal reached".into()),
            Operation::Blocked => return Action::GiveUp("the planner sees no way to the goal".into()),
        };
        request.into()
    }
}
