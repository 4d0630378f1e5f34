//! Choosing from a dropdown: without opening it where the toolkit allows, else as a person would.

use tactum_desktop::{Act, Input};
use tactum_scene::{Chord, Element, NamedKey, Role, Scene, States, text};

use super::focus::field_of;
use super::menu::{pick, pick_one};
use crate::call::Call;
use crate::reply::Outcome;
use crate::step::{Hands, Plan, Proof, Sight, check_operable};
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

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

/// The arrow keys that lead from the current option to the wanted one, passing over separators and disabled ones.
fn arrows_to(scene: &Scene, options: &[usize], is_current: impl Fn(&Element) -> bool, wanted: usize) -> Option<Input> {
    let enabled =
        || options.iter().filter(|at| !scene[**at].states.contains(States::DISABLED) && !scene[**at].label.is_empty());
    let (from, to) = (enabled().position(|at| is_current(&scene[*at]))?, enabled().position(|at| *at == wanted)?);
    let key = if to > from { NamedKey::Down } else { NamedKey::Up };
    Some(Input::Keys { chord: Chord::plain(key), repeat: to.abs_diff(from) as u32 })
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
            let options = options_of(scene, dropdown);
            let is_open = scene[option].is_shown()
                && (scene[dropdown].states.contains(States::EXPANDED)
                    || options.iter().any(|other| *other != option && scene[*other].is_shown()));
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
                hands.take_option(view, &options, option)?;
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
        let is_current = |option: &Element| Some(&option.label) == scene[dropdown].value.as_ref();
        let Some(arrows) = arrows_to(scene, &options_of(scene, dropdown), is_current, option) else { return Ok(false) };
        if !self.try_act(view.handle(dropdown), Act::Focus)? {
            return Ok(false);
        }
        self.focus(view, dropdown)?;
        self.send(&arrows)?;
        Ok(true)
    }

    /// Chooses from an open list. Keys come before a pointer, since GTK4 misreports where such a list lies.
    fn take_option(&mut self, view: &View, options: &[usize], option: usize) -> Result<()> {
        let scene = &view.scene;
        if self.try_act(view.handle(option), Act::Press)? {
            return Ok(());
        }
        let is_highlighted = |option: &Element| option.states.intersects(States::FOCUSED | States::SELECTED);
        let Some(arrows) = arrows_to(scene, options, is_highlighted, option) else { return self.press(view, option) };
        if !is_highlighted(&scene[option]) {
            self.send(&arrows)?;
        }
        self.send(&Input::Keys { chord: Chord::plain(NamedKey::Return), repeat: 1 })
    }

    /// For a dropdown whose options exist only while it is open.
    fn choose_once_open(&mut self, view: &View, dropdown: usize, value: &str) -> Result<Proof> {
        let scene = &view.scene;
        let opener = scene.descendants(dropdown).find(|at| scene[*at].role == Role::Button).unwrap_or(dropdown);
        self.press(view, opener)?;
        let new_options = |now: &View| {
            let is_new = |at: &usize| scene.index_of(now.handle(*at)).is_none_or(|old| !scene[old].is_shown());
            let options: Vec<_> = options_of(&now.scene, Scene::ROOT).into_iter().filter(is_new).collect();
            // A long list shows only some of its options.
            let list = now.scene[*options.iter().find(|at| now.scene[**at].is_shown())?].parent;
            Some(
                options
                    .into_iter()
                    .filter(|at| now.scene[*at].is_shown() || now.scene[*at].parent == list)
                    .collect::<Vec<_>>(),
            )
        };
        let has_it = |now: &View| new_options(now).filter(|options| !pick(&now.scene, options, value).is_empty());
        let opened = match self.await_view(has_it)? {
            None => {
                let whole = self.call.view(&view.window, Need::WHOLE)?;
                new_options(&whole).map(|options| (whole, options))
            }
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
        self.take_option(&open, &options, option)?;
        let label = open.scene[option].label.clone();
        Ok(Proof::element(view, dropdown, move |dropdown| shows(dropdown, &label)))
    }
}
