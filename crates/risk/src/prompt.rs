//! Rates an answer such as "OK", "Yes" or "No" by the question around it.

use tactum_scene::{Element, Role, Scene, States};

use crate::Context;
use crate::label::{Command, costs_spoken_of, rate_costs};
use crate::lexicon::{Class, Reading};
use crate::rating::Rating;

/// A box with more elements than this is a page or a tool, and not one question.
const LARGEST_QUESTION: usize = 60;
const MOST_ANSWERS: usize = 5;
/// With more inputs than this, a dialog's texts caption settings.
const MOST_INPUTS_IN_A_QUESTION: usize = 3;
const TEXTS_READ: usize = 16;
const QUESTION_MARKS: [char; 4] = ['?', '？', '؟', '\u{037E}'];

/// What a dialog, a form or a plain box around a button shows.
struct Prompt<'a> {
    scene: &'a Scene,
    scope: usize,
    titles: Vec<&'a str>,
    texts: Vec<&'a str>,
    inputs: Vec<usize>,
    buttons: Vec<usize>,
    has_tabs: bool,
}

impl Context<'_> {
    /// For a button whose own label names no cost.
    pub fn rate_answer(self, button: usize, answer: &Command) -> Rating {
        let scene = self.scene;
        let (says_yes, says_no) = (answer.agrees(), answer.reading.has(Class::No));
        let dialog = scene.enclosing(button, is_dialog_or_alert);
        let scope = if says_yes || says_no {
            dialog.or_else(|| box_with_text(scene, button))
        } else {
            dialog.filter(|at| is_one_question(scene, *at))
        };
        let Some(prompt) = scope.map(|scope| Prompt::read(scene, scope)) else { return Rating::low() };

        if prompt.asks_to_save() {
            return if says_no { Rating::high("declines to save, which discards unsaved work") } else { Rating::low() };
        }
        if says_no || !(says_yes || prompt.is_confirmed_by(button, answer)) {
            return Rating::low();
        }
        prompt.cost_of(button, answer).found_in("what it confirms")
    }
}

/// Pages and some toolkits draw a question without calling it a dialog.
fn box_with_text(scene: &Scene, button: usize) -> Option<usize> {
    let has_text = |at: &usize| scene.descendants(*at).any(|piece| is_free_text(scene, piece));
    let mut small = scene.ancestors(button).take_while(|at| scene.descendants(*at).len() <= LARGEST_QUESTION);
    scene.enclosing(button, |role| role == Role::Form).or_else(|| small.find(has_text))
}

fn is_one_question(scene: &Scene, dialog: usize) -> bool {
    let buttons = scene.descendants(dialog).filter(|at| scene[*at].role == Role::Button && scene[*at].is_shown());
    scene.descendants(dialog).len() <= LARGEST_QUESTION && buttons.count() <= MOST_ANSWERS
}

fn is_free_text(scene: &Scene, index: usize) -> bool {
    let element = &scene[index];
    (element.role.is_text() || matches!(element.role, Role::Alert | Role::Status))
        && !element.label.is_empty()
        && !element.states.contains(States::HIDDEN)
        && element.spoken_by.is_none_or(|speaker| scene[speaker].role.is_text() || scene[speaker].role.is_field())
}

impl<'a> Prompt<'a> {
    fn read(scene: &'a Scene, scope: usize) -> Self {
        let (mut titles, mut texts, mut inputs, mut buttons) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut has_tabs = false;
        // A window's or a page's title names a document, which may be called anything.
        if !matches!(scene[scope].role, Role::Window | Role::Document) {
            titles.extend([scene[scope].label.as_str(), &scene[scope].node.help]);
        }
        for at in scene.descendants(scope).filter(|at| !scene[*at].states.contains(States::HIDDEN)) {
            match scene[at].role {
                Role::Button => buttons.push(at),
                Role::TabList => has_tabs = true,
                role if role.is_field() || role.is_checkable() => inputs.push(at),
                _ if texts.len() == TEXTS_READ || !is_free_text(scene, at) => {}
                Role::Heading if texts.is_empty() && buttons.is_empty() => titles.push(&scene[at].label),
                _ => texts.push(scene[at].label.as_str()),
            }
        }
        Self { scene, scope, titles, texts, inputs, buttons, has_tabs }
    }

    fn statements(&self) -> impl Iterator<Item = &'a str> {
        self.titles.iter().chain(&self.texts).copied()
    }

    fn questions(&self) -> impl Iterator<Item = &'a str> {
        let stretches = self.statements().flat_map(|text| text.split_inclusive(QUESTION_MARKS));
        let asked = stretches.filter(|stretch| is_a_question(stretch));
        asked.map(|text| text.rsplit(". ").next().and_then(|last| last.rsplit('。').next()).unwrap_or(text))
    }

    fn asks(&self) -> bool {
        self.questions().next().is_some()
    }

    fn answers_but(&self, button: usize) -> impl Iterator<Item = Command> {
        self.buttons.iter().filter(move |at| **at != button).map(|at| Command::read(&self.scene[*at].label))
    }

    /// "Save changes?", to which yes is the safe answer, but not "Close without saving?" or "It exists. Save anyway?".
    fn asks_to_save(&self) -> bool {
        let readings: Vec<Reading> = self.questions().map(Reading::of).collect();
        readings.iter().any(|reading| reading.has(Class::Save))
            && readings.iter().all(|reading| costs_spoken_of(reading).is_empty())
            && !self.statements().any(|text| Reading::of(text).has(Class::Exists))
    }

    /// Whether a button with a label of its own, such as "Format" or "Make it so", is the dialog's way to go ahead.
    fn is_confirmed_by(&self, button: usize, answer: &Command) -> bool {
        let (refusals, rivals): (Vec<_>, Vec<_>) = self.answers_but(button).partition(Command::declines);
        if answer.backs_out() {
            let is_plain = |refusal: &Command| !refusal.reading.has(Class::Careful);
            return self.asks() && rivals.is_empty() && refusals.iter().any(is_plain);
        }
        if answer.reading.has(Class::Save) {
            return self.asks() && self.statements().any(|text| Reading::of(text).has(Class::Exists));
        }
        let goes_ahead = |rival: &Command| !rival.costs.is_empty() || rival.agrees();
        let stands_out = self.scene[button].states.contains(States::DEFAULT) || answer.rating() != Rating::low();
        (rivals.is_empty() && !refusals.is_empty()) || (stands_out && !rivals.iter().any(goes_ahead))
    }

    fn cost_of(&self, button: usize, answer: &Command) -> Rating {
        // A lone "OK" under no question acknowledges what has already happened.
        if answer.reading.has(Class::Ok) && self.buttons == [button] && self.inputs.is_empty() && !self.asks() {
            return Rating::low();
        }
        let is_simple = !self.has_tabs && self.inputs.len() <= MOST_INPUTS_IN_A_QUESTION;
        // Text that merely stands near a button is a prompt only if it asks, or if there is a way to refuse.
        let is_dialog = is_dialog_or_alert(self.scene[self.scope].role)
            || (self.buttons.len() <= MOST_ANSWERS && self.answers_but(button).any(|other| other.declines()));
        let titles = self.titles.iter().map(|title| rate_statement(title, true));
        let texts = self.texts.iter().filter(|_| !self.has_tabs);
        let texts = texts.map(|text| rate_statement(text, is_simple && (is_dialog || is_a_question(text))));
        let inputs = self.inputs.iter().map(|at| rate_input(&self.scene[*at], is_simple && is_dialog));
        titles.chain(texts).chain(inputs).fold(Rating::low(), Rating::max)
    }
}

fn is_dialog_or_alert(role: Role) -> bool {
    role.is_dialog() || role == Role::Alert
}

/// A field for a card number, or a ticked option such as "Erase the disk first".
fn rate_input(input: &Element, ticks_count: bool) -> Rating {
    let command = Command::read(&input.label);
    if input.role.takes_text() && command.reading.has(Class::Money) {
        return Rating::high(format!("a payment, with {}", input.describe()));
    }
    if ticks_count && input.states.contains(States::CHECKED) { command.costs_alone() } else { Rating::low() }
}

/// Greek asks with a semicolon.
fn is_a_question(text: &str) -> bool {
    text.contains(QUESTION_MARKS) || text.ends_with(';')
}

/// Among many settings only an outright warning counts, since their captions hold every sort of verb.
fn rate_statement(text: &str, verbs_count: bool) -> Rating {
    let reading = Reading::of(text);
    let costs = if verbs_count { costs_spoken_of(&reading) } else { Vec::new() };
    if !costs.is_empty() {
        return rate_costs(&reading, &costs);
    }
    let warnings = reading.hits().iter().filter_map(|hit| {
        let meaning = match hit.class {
            Class::Warning => "a step that it warns of",
            Class::Exists => "replaces existing data",
            Class::Asks | Class::Clear if verbs_count && is_a_question(text) => "a step that it asks about",
            Class::Access if verbs_count => "grants access",
            Class::Money if verbs_count => "spends or moves money",
            _ => return None,
        };
        Some(Rating::high(format!("{meaning} (\"{}\")", reading.words(hit))))
    });
    warnings.fold(Rating::low(), Rating::max)
}
