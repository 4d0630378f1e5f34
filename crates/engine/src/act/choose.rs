//! Choosing from a dropdown: without opening it where the toolkit allows, else as a person would.

use tactum_desktop::{Act, Input};
use tactum_scene::{Chord, Element, NamedKey, Role, Scene, States, text};

use super::focus::field_of;
use super::menu::{pick, pick_one};
use crate::call::Call;
use crate::reply::Outcome;
use crate::step::{Hands, Plan, Proof, Sight, check_operable};
use crate::stop::{Result, Stop};
use crate::watch::View;

pub(crate) fn options_of(scene: &Scene, dropdown: usize) -> Vec<usize> {
    scene.descendants(dropdown).filter(|at| scene[*at].role.is_row() || scene[*at].role.is_menu_item()).collect()
}

fn shows(dropdown: &Element, label: &str) -> Sight {
    match &dropdown.value {
        Some(value) if text::fold(value) == text::fold(label) => Sight::Seen,
        Some(value) => Sight::NotSeen(format!("{} holds {}", dropdown.describe(), text::quote(value))),
        None => Sight::Altered("the dropdown does not say what it holds".into()),
    }
}

impl Call<'_> {
    pub(super) fn plan_dropdown(&self, view: &View, index: usize, value: &str) -> Result<Plan<'_>> {
        let (view, index) = self.deepen(view, index)?;
        let scene = &view.scene;
        let (options, field) = (options_of(scene, index), field_of(scene, index));
        let is_listed = options.iter().any(|at| scene[*at].folded_label() == text::fold(value));
        if !is_listed
            && (field != index || scene[index].node.selection.is_some())
            && !scene[field].states.contains(States::READONLY)
        {
            return self.plan_text(&view, field, value);
        }
        if options.is_empty() {
            let value = value.to_owned();
            return Ok(self.plan_value(&view, index, &value.clone(), move |hands, view| {
                hands.choose_once_open(view, index, &value)
            }));
        }
        self.plan_choice(&view, index, pick_one(&view, &options, value, &scene[index].describe())?)
    }

    pub(super) fn plan_choice(&self, view: &View, dropdown: usize, option: usize) -> Result<Plan<'_>> {
        check_operable(view, dropdown).and_then(|()| check_operable(view, option))?;
        let label = view.scene[option].label.clone();
        Ok(self.plan_value(view, dropdown, &label.clone(), move |hands, view| {
            let (scene, handle) = (&view.scene, view.handle(dropdown));
            let is_open = scene[dropdown].states.contains(States::EXPANDED) && scene[option].is_shown();
            if matches!(shows(&scene[dropdown], &label), Sight::Seen) && !is_open {
                return Ok(Proof::Needless);
            }
            let has_it = |node: &tactum_scene::Node| {
                node.value.as_deref().is_some_and(|value| text::fold(value) == text::fold(&label))
            };
            let is_selected = |hands: &mut Hands| {
                Ok::<_, Stop>(
                    hands.try_act(view.handle(option), Act::Select(true))? && hands.await_node(handle, has_it)?,
                )
            };
            if is_open {
                hands.press(view, option)?;
            } else if !is_selected(hands)? && !hands.step_to(view, dropdown, option)? {
                return hands.choose_once_open(view, dropdown, &label);
            }
            Ok(Proof::element(view, dropdown, move |dropdown| shows(dropdown, &label)))
        }))
    }
}

impl Hands<'_> {
    /// Arrow keys move a closed dropdown through its enabled options. False if it cannot be given the focus.
    fn step_to(&mut self, view: &View, dropdown: usize, option: usize) -> Result<bool> {
        let scene = &view.scene;
        let enabled: Vec<_> = options_of(scene, dropdown)
            .into_iter()
            .filter(|at| !scene[*at].states.contains(States::DISABLED) && !scene[*at].label.is_empty())
            .collect();
        let current = enabled.iter().position(|at| Some(&scene[*at].label) == scene[dropdown].value.as_ref());
        let (Some(current), Some(wanted)) = (current, enabled.iter().position(|at| *at == option)) else {
            return Ok(false);
        };
        if !self.try_act(view.handle(dropdown), Act::Focus)? {
            return Ok(false);
        }
        self.focus(view, dropdown)?;
        let key = if wanted > current { NamedKey::Down } else { NamedKey::Up };
        self.send(&Input::Keys { chord: Chord::plain(key), repeat: wanted.abs_diff(current) as u32 })?;
        Ok(true)
    }

    /// For a dropdown whose options exist only while it is open.
    fn choose_once_open(&mut self, view: &View, dropdown: usize, value: &str) -> Result<Proof> {
        let scene = &view.scene;
        let opener = scene.descendants(dropdown).find(|at| scene[*at].role == Role::Button).unwrap_or(dropdown);
        self.press(view, opener)?;
        let new_options = |now: &View| {
            let is_new = |at: &usize| scene.index_of(now.handle(*at)).is_none_or(|old| !scene[old].is_shown());
            Some(
                options_of(&now.scene, Scene::ROOT)
                    .into_iter()
                    .filter(|at| now.scene[*at].is_shown())
                    .filter(is_new)
                    .collect::<Vec<_>>(),
            )
            .filter(|options| !options.is_empty())
        };
        let opened =
            self.await_view(|now| new_options(now).filter(|options| !pick(&now.scene, options, value).is_empty()))?;
        let opened = match opened {
            None => self.await_view(new_options)?,
            found => found,
        };
        let (open, options) = opened.ok_or_else(|| {
            Stop::new(Outcome::Failed, format!("{} showed no options when it was opened", scene[dropdown].describe()))
        })?;
        let option = pick_one(&open, &options, value, &scene[dropdown].describe())
            .inspect_err(|_| _ = self.send(&Input::Keys { chord: Chord::plain(NamedKey::Escape), repeat: 1 }))?;
        // A list of commands may call itself a dropdown, and the gate has only judged a choice.
        if open.scene[option].role.is_menu_item()
            && self.call.rate(&open, tactum_risk::Step::Activate(option)).is_high()
        {
            return Err(Stop::new(
                Outcome::Blocked,
                format!(
                    "{} is a costly command, not a value. The list is open: `click` it",
                    open.scene[option].describe()
                ),
            ));
        }
        self.press(&open, option)?;
        let label = open.scene[option].label.clone();
        Ok(Proof::element(view, dropdown, move |dropdown| shows(dropdown, &label)))
    }
}
