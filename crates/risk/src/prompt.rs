//! Rates an answer such as "OK", "Yes" or "No" by the question around it.

use tactum_scene::{Role, Scene, States};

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
    texts: Vec<&'a str>,
    inputs: Vec<usize>,
    buttons: Vec<usize>,
    has_tabs: bool,
}

impl Context<'_> {
    /// For a button whose own label names no cost and does not back out.
    pub fn rate_answer(self, button: usize, answer: &Command) -> Rating {
        let scene = self.scene;
        let (says_yes, says_no) = (answer.agrees(), answer.reading.has(Class::No));
        let dialog = scene.enclosing(button, |role| role.is_dialog() || role == Role::Alert);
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
        prompt.cost().found_in("what it confirms")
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
        let mut prompt =
            Self { scene, scope, texts: Vec::new(), inputs: Vec::new(), buttons: Vec::new(), has_tabs: false };
        // A window's or a page's title names a document, which may be called anything.
        if !matches!(scene[scope].role, Role::Window | Role::Document) {
            prompt.texts.extend([scene[scope].label.as_str(), &scene[scope].node.help]);
        }
        for at in scene.descendants(scope).filter(|at| !scene[*at].states.contains(States::HIDDEN)) {
            match scene[at].role {
                Role::Button => prompt.buttons.push(at),
                Role::TabList => prompt.has_tabs = true,
                role if role.is_field() || role.is_checkable() => prompt.inputs.push(at),
                _ if prompt.texts.len() < TEXTS_READ && is_free_text(scene, at) => prompt.texts.push(&scene[at].label),
                _ => {}
            }
        }
        prompt
    }

    fn questions(&self) -> impl Iterator<Item = &'a str> {
        let sentences = self.texts.iter().flat_map(|text| text.split_inclusive(QUESTION_MARKS));
        let asked = sentences.filter(|sentence| sentence.ends_with(QUESTION_MARKS));
        asked.map(|text| text.rsplit(". ").next().and_then(|last| last.rsplit('。').next()).unwrap_or(text))
    }

    /// "Save changes?", to which yes is the safe answer, but not "Close without saving?" or "It exists. Save anyway?".
    fn asks_to_save(&self) -> bool {
        let mut asked: Vec<&str> = self.questions().collect();
        if asked.is_empty() {
            asked.clone_from(&self.texts);
        }
        let readings: Vec<Reading> = asked.into_iter().map(Reading::of).collect();
        readings.iter().any(|reading| reading.has(Class::Save))
            && readings.iter().all(|reading| costs_spoken_of(reading).is_empty())
            && !self.texts.iter().any(|text| Reading::of(text).has(Class::Exists))
    }

    /// Whether a button with a label of its own, such as "Format" or "Make it so", is the dialog's way to go ahead.
    fn is_confirmed_by(&self, button: usize, answer: &Command) -> bool {
        if answer.reading.has(Class::Save) && self.questions().next().is_none() {
            return false;
        }
        let others = self.buttons.iter().filter(|at| **at != button).map(|at| Command::read(&self.scene[*at].label));
        let rivals: Vec<Command> = others.filter(|other| !other.backs_out() && !other.reading.has(Class::No)).collect();
        let goes_ahead = |rival: &Command| !rival.costs.is_empty() || rival.agrees();
        let stands_out = self.scene[button].states.contains(States::DEFAULT) || answer.rating() != Rating::low();
        rivals.is_empty() || (stands_out && !rivals.iter().any(goes_ahead))
    }

    fn cost(&self) -> Rating {
        // A notice with one button tells of what has already happened.
        let is_notice = self.buttons.len() == 1 && self.inputs.is_empty() && self.questions().next().is_none();
        if is_notice && Reading::of(&self.scene[self.buttons[0]].label).has(Class::Ok) {
            return Rating::low();
        }
        let is_question = !self.has_tabs && self.inputs.len() <= MOST_INPUTS_IN_A_QUESTION;
        let mut rating = Rating::low();
        for (position, text) in self.texts.iter().enumerate() {
            let is_title = position == 0 && *text == self.scene[self.scope].label;
            if is_title || !self.has_tabs {
                rating = rating.max(rate_statement(text, is_title || is_question));
            }
        }
        for input in self.inputs.iter().map(|at| &self.scene[*at]) {
            let command = Command::read(&input.label);
            if input.role.takes_text() && command.reading.has(Class::Money) {
                rating = rating.max(Rating::high(format!("a payment, with {}", input.describe())));
            } else if is_question && input.states.contains(States::CHECKED) {
                rating = rating.max(rate_costs(&command.reading, &command.costs));
            }
        }
        rating
    }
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
            Class::Access if verbs_count => "grants access",
            Class::Money if verbs_count => "spends or moves money",
            _ => return None,
        };
        Some(Rating::high(format!("{meaning} (\"{}\")", reading.words(hit))))
    });
    warnings.fold(Rating::low(), Rating::max)
}
