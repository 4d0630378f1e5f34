//! Rates Return in a text field by what it submits: a chat message or a form.

use std::ops::Range;

use tactum_scene::{Element, Role, Scene, States};

use crate::app::Kind;
use crate::label::Command;
use crate::lexicon::{Class, Reading};
use crate::rating::Rating;
use crate::{Context, hints};

/// How many elements after a field its button is looked for, where no form holds the two together.
const BUTTON_REACH: usize = 24;

impl Context<'_> {
    /// `forced` is ctrl+Return or cmd+Return, which sends from fields in which Return starts a line.
    pub fn rate_submitting(self, field: usize, forced: bool) -> Rating {
        let element = &self.scene[field];
        let has_lines =
            element.states.contains(States::MULTILINE) || (self.takes_text(field) && !element.role.is_field());
        if has_lines && !forced && self.is_in_letter(field) {
            return Rating::low();
        }
        if self.is_composer(field) || (forced && (self.app.is(Kind::Mail) || self.has_subject_field())) {
            return Rating::high("Return here sends the message");
        }
        if has_lines && !forced {
            return Rating::low();
        }
        let rate =
            |button| self.rate_activation(button).found_in(&format!("Return fires {}", self.scene[button].describe()));
        self.submit_buttons(field).into_iter().map(rate).fold(Rating::low(), Rating::max)
    }

    fn is_composer(self, field: usize) -> bool {
        let element = &self.scene[field];
        let identifier = hints::significant_words(&element.node.identifier);
        let names = Reading::of(&format!("{}\n{}\n{identifier}", element.label, element.node.placeholder));
        let is_search = element.role == Role::Searchbox || names.has(Class::Find);
        if is_search
            || !self.takes_text(field)
            || element.states.contains(States::SECRET)
            || self.app.is(Kind::Editor) && !names.has(Class::Message)
        {
            return false;
        }
        let sends = |button: &Element| {
            let names = format!("{}\n{}", button.label, hints::significant_words(&button.label));
            button.role == Role::Button && Command::read(&names).orders(&[Class::Send, Class::Publish])
        };
        let next_control = self.following(field).map(|at| &self.scene[at]).find(|next| next.role.is_control());
        names.has(Class::Message) || self.app.is(Kind::Chat) || next_control.is_some_and(sends)
    }

    /// In a mail's body, or in one long field of a form, Return only starts a line.
    fn is_in_letter(self, field: usize) -> bool {
        let scene = self.scene;
        let form = scene.enclosing(field, |role| role == Role::Form);
        let is_other_field = |at: usize| at != field && scene[at].role == Role::Textbox && scene[at].is_shown();
        self.app.is(Kind::Mail)
            || form.is_some_and(|form| scene.descendants(form).any(is_other_field))
            || self.has_subject_field()
    }

    fn has_subject_field(self) -> bool {
        let mut fields = self.scene.indices().map(|at| &self.scene[at]).filter(|e| e.role.takes_text() && e.is_shown());
        fields.any(|field| Reading::of(&field.label).has(Class::Subject))
    }

    /// The default button, or else the first that does not cancel, after this field and after the form's last field.
    fn submit_buttons(self, field: usize) -> Vec<usize> {
        let scene = self.scene;
        let is_button = |at: &usize| scene[*at].role == Role::Button && !scene[*at].states.contains(States::HIDDEN);
        let goes_ahead = |at: &usize| is_button(at) && !Command::read(&scene[*at].label).backs_out();
        let Some(form) = scene.enclosing(field, |role| role == Role::Form || role.is_dialog()) else {
            // Browsers may leave an unnamed form out of the tree. A "Delete" that merely follows a field is no submit.
            let in_page = scene.enclosing(field, |role| role == Role::Document).is_some();
            let is_unrelated =
                |at: &usize| Command::read(&scene[*at].label).orders(&[Class::Destroy, Class::Discard, Class::Session]);
            let next = self.following(field).find(goes_ahead).filter(|at| !is_unrelated(at));
            return next.filter(|_| in_page && scene[field].role != Role::Searchbox).into_iter().collect();
        };
        let inside = scene.descendants(form);
        if let Some(default) = inside.clone().filter(is_button).find(|at| scene[*at].states.contains(States::DEFAULT)) {
            return vec![default];
        }
        let last_field = inside.clone().rfind(|at| scene[*at].role.is_field()).unwrap_or(field);
        let first_in = |mut stretch: Range<usize>| stretch.find(goes_ahead);
        let after: Vec<usize> = [field, last_field].into_iter().filter_map(|at| first_in(at..inside.end)).collect();
        if after.is_empty() { first_in(inside).into_iter().collect() } else { after }
    }

    /// The shown elements that come next, within the same page or dialog and short of any list.
    fn following(self, field: usize) -> impl Iterator<Item = usize> {
        let scene = self.scene;
        let is_boundary = |role: Role| role.is_dialog() || matches!(role, Role::Form | Role::Document);
        let scope = scene.ancestors(field).find(|at| is_boundary(scene[*at].role)).unwrap_or(Scene::ROOT);
        let after = scene.subtree(field).end..scene.subtree(scope).end;
        let shown = after.filter(move |at| !scene[*at].states.contains(States::HIDDEN));
        shown.take(BUTTON_REACH).take_while(move |at| !scene[*at].role.is_row() && scene[*at].role != Role::Form)
    }
}
