//! `set`: makes a control hold a value, whatever its kind, and never submits.

mod date;

use tactum_desktop::{Act, Input};
use tactum_risk::{Rating, Step};
use tactum_scene::{Abilities, Affordances, Chord, Element, NamedKey, Purpose, Role, Scene, States, text};

use super::click::{Aimed, Gesture};
use super::text::{holds_text, quote_unless_secret, with_plain_newlines};
use crate::call::Call;
use crate::reply::Outcome;
use crate::request::Set;
use crate::resolve::{Found, Whereabouts};
use crate::step::{Hands, Plan, Planned, Proof, Sight, check_operable};
use crate::stop::{Result, Stop};
use crate::watch::View;

pub(super) fn truth_of(value: &str) -> Option<bool> {
    match value.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" | "checked" | "selected" => Some(true),
        "false" | "off" | "no" | "0" | "unchecked" => Some(false),
        _ => None,
    }
}

fn number_in(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn holds_number(element: &Element, wanted: f64) -> Sight {
    // A spin button shows its number in the person's locale, perhaps with a unit.
    let digits = |value: &str| {
        value
            .replace(',', ".")
            .replace('−', "-")
            .chars()
            .filter(|c| c.is_ascii_digit() || ".-".contains(*c))
            .collect::<String>()
    };
    match element.value.as_deref().and_then(|value| number_in(value).or_else(|| number_in(&digits(value)))) {
        Some(held) if (held - wanted).abs() <= wanted.abs() * 1e-6 => Sight::Seen,
        _ => holds_text(element, &wanted.to_string()),
    }
}

fn refuse(element: &Element, wants: &str) -> Stop {
    Stop::invalid(format!("{} takes {wants}", element.describe()))
}

impl Call<'_> {
    pub(super) fn plan_set<'r>(&'r self, set: &'r Set, at: Whereabouts) -> Result<Planned<'r>> {
        let Found { view, index } = self.resolve_for_set(&set.target, at)?;
        let scene = &view.scene;
        let index =
            scene[index].spoken_by.filter(|_| !scene.affordances(index).contains(Affordances::SET)).unwrap_or(index);
        let index = super::file::button_captioned_by(scene, index).unwrap_or(index);
        check_operable(&view, index)?;
        let (element, value) = (&scene[index], set.value.as_str());
        let abilities = element.node.abilities;
        if element.states.contains(States::READONLY) {
            return Err(Stop::new(Outcome::Blocked, format!("{} is read-only", element.describe())));
        }
        let plan = match element.role {
            Role::Terminal => Err(refuse(element, "no value; use `type`")),
            Role::Cell if element.value.is_some() => self.plan_cell(&view, index, value),
            Role::DateField if scene.descendants(index).any(|at| scene[at].role == Role::SpinButton) => {
                self.plan_date(&view, index, value)
            }
            Role::Slider | Role::SpinButton if !value.trim().is_empty() => self.plan_number(&view, index, value),
            Role::Combobox => self.plan_dropdown(&view, index, value),
            role if role.takes_text() || abilities.contains(Abilities::SET_TEXT) => self.plan_text(&view, index, value),
            role if role.is_checkable() || abilities.contains(Abilities::TOGGLE) => {
                self.plan_switch(&view, index, value)
            }
            role if role == Role::Tab || role.is_row() || abilities.contains(Abilities::SELECT) => {
                self.plan_selection(&view, index, value)
            }
            Role::Button | Role::Dialog | Role::Window => return self.plan_file(set, &view, index),
            _ if !scene.descendants(index).is_empty() => self.plan_member(&view, index, value),
            _ => Err(refuse(element, "no value; use `click`")),
        };
        plan.map(Planned::Step)
    }

    fn resolve_for_set(&self, target: &str, at: Whereabouts) -> Result<Found> {
        match self.sheet_cell(target, at)? {
            Some(cell) => Ok(cell),
            None if target.trim() == super::file::CHOOSER => self.await_chooser(at),
            None => self.resolve(target, Purpose::Act(Affordances::SET), at),
        }
    }

    pub(super) fn plan_value<'a>(
        &self,
        view: &View,
        index: usize,
        value: &str,
        deliver: impl FnOnce(&mut Hands, &View) -> Result<Proof> + 'a,
    ) -> Plan<'a> {
        let verb = format!("put {} in", quote_unless_secret(value, view.scene[index].states.contains(States::SECRET)));
        let planned = view.clone();
        Plan::new(view, Some(index), verb, self.rate(view, Step::Set { target: index, value }), move |hands| {
            deliver(hands, &planned)
        })
    }

    pub(super) fn plan_text(&self, view: &View, index: usize, value: &str) -> Result<Plan<'_>> {
        let (element, value) = (&view.scene[index], with_plain_newlines(value));
        if !element.states.contains(States::MULTILINE) {
            self.check_path(&value)?;
            if value.contains('\n') {
                return Err(refuse(
                    element,
                    "one line, and `set` never submits; leave out the line break, and `press` return if you mean to",
                ));
            }
        }
        Ok(self.plan_value(view, index, &value.clone(), move |hands, view| hands.write_text(view, index, &value)))
    }

    fn plan_number(&self, view: &View, index: usize, value: &str) -> Result<Plan<'_>> {
        let element = &view.scene[index];
        let number = number_in(value).ok_or_else(|| {
            refuse(element, &format!("a number such as 12.5, not {}", text::quote(&text::shorten(value, 40))))
        })?;
        if let Some(range) = element.node.range.filter(|range| !(range.min..=range.max).contains(&number)) {
            return Err(refuse(element, &format!("a number from {} to {}, not {number}", range.min, range.max)));
        }
        Ok(self.plan_value(view, index, value, move |hands, view| {
            let element = &view.scene[index];
            if matches!(holds_number(element, number), Sight::Seen) {
                return Ok(Proof::Needless);
            }
            // A page may hear of a number field's change only if it was typed.
            let is_typed = element.role == Role::SpinButton
                && element.node.selection.is_some()
                && view.scene.enclosing(index, |role| role == Role::Document).is_some();
            if is_typed || !hands.try_act(view.handle(index), Act::SetNumber(number))? {
                if element.role == Role::Slider {
                    return Err(Stop::new(
                        Outcome::Failed,
                        format!(
                            "{} takes no value through accessibility; `drag` it, or `press` arrow keys on it",
                            element.describe()
                        ),
                    ));
                }
                hands.write_text(view, index, &number.to_string())?;
            }
            Ok(Proof::element(view, index, move |element| holds_number(element, number)))
        }))
    }

    fn plan_switch(&self, view: &View, index: usize, value: &str) -> Result<Plan<'_>> {
        let element = &view.scene[index];
        let is_radio = matches!(element.role, Role::Radio | Role::MenuItemRadio);
        let wanted = match (truth_of(value), element.parent) {
            (Some(false), _) if is_radio && element.states.contains(States::CHECKED) => {
                return Err(refuse(element, "only true; set another of its group instead"));
            }
            (Some(wanted), _) => wanted,
            (None, Some(_)) if is_radio => {
                let has_others = |at: &usize| {
                    view.scene.descendants(*at).any(|other| other != index && view.scene[other].role == element.role)
                };
                return self.plan_member(
                    view,
                    view.scene.ancestors(index).find(has_others).unwrap_or(Scene::ROOT),
                    value,
                );
            }
            (None, _) => return Err(refuse(element, "true or false")),
        };
        if element.states.contains(States::CHECKED) == wanted && !element.states.contains(States::MIXED) {
            return Ok(Plan::new(view, Some(index), "leave", Rating::low(), |_| Ok(Proof::Needless)));
        }
        Ok(self.plan_value(view, index, &wanted.to_string(), move |hands, view| {
            hands.press(view, index)?;
            // From half-checked, the first press may lead either way.
            let handle = view.handle(index);
            if view.scene[index].states.contains(States::MIXED)
                && hands.await_node(handle, |node| !node.states.contains(States::MIXED))?
                && hands.node(handle)?.states.contains(States::CHECKED) != wanted
            {
                hands.press(view, index)?;
            }
            Ok(Proof::state(view, index, States::CHECKED, wanted))
        }))
    }

    fn plan_selection(&self, view: &View, index: usize, value: &str) -> Result<Plan<'_>> {
        let element = &view.scene[index];
        let wanted = match (truth_of(value), element.parent) {
            (Some(wanted), _) => wanted,
            (None, Some(container)) => return self.plan_member(view, container, value),
            (None, None) => return Err(refuse(element, "true or false")),
        };
        let planned = view.clone();
        Ok(Plan::new(
            view,
            Some(index),
            if wanted { "select" } else { "deselect" },
            self.rate(view, Step::Activate(index)),
            move |hands| {
                if planned.scene[index].states.contains(States::SELECTED) == wanted {
                    return Ok(Proof::Needless);
                }
                if !hands.try_act(planned.handle(index), Act::Select(wanted))? {
                    let modifiers = if wanted { Default::default() } else { hands.call.desktop().primary_modifier() };
                    let point = hands.point_of(&planned, index)?;
                    hands.send(&Gesture { modifiers, ..Gesture::PLAIN }.at(point))?;
                }
                Ok(Proof::state(&planned, index, States::SELECTED, wanted))
            },
        ))
    }

    /// A group, list or tab strip holds the label of its chosen member.
    fn plan_member(&self, view: &View, container: usize, value: &str) -> Result<Plan<'_>> {
        let (view, container) = self.deepen(view, container)?;
        let scene = &view.scene;
        let is_member = |at: &usize| {
            (matches!(scene[*at].role, Role::Radio | Role::MenuItemRadio | Role::Tab) || scene[*at].role.is_row())
                && !scene[*at].states.contains(States::HIDDEN)
        };
        let members: Vec<_> = scene.descendants(container).filter(is_member).collect();
        if members.is_empty() {
            return Err(refuse(&scene[container], "no value; name a control inside it"));
        }
        let member = super::menu::pick_one(&view, &members, value, &scene[container].describe())?;
        check_operable(&view, member)?;
        if scene[member].role.is_checkable() {
            self.plan_switch(&view, member, "true")
        } else {
            self.plan_selection(&view, member, "true")
        }
    }

    fn plan_cell(&self, view: &View, index: usize, value: &str) -> Result<Plan<'_>> {
        if value.contains(['\n', '\r', '\t']) {
            return Err(refuse(&view.scene[index], "one line; set each cell by itself"));
        }
        let value = value.to_owned();
        Ok(self.plan_value(view, index, &value.clone(), move |hands, view| {
            let (before, number) = (view.scene[index].value.clone(), number_in(&value));
            if !number.map_or(Ok(false), |number| hands.try_act(view.handle(index), Act::SetNumber(number)))? {
                hands.focus_cell(view, index)?;
                // Delete drops what autocompletion offers. Return only ends the entry, as leaving the cell would.
                hands
                    .send(&Input::Text(value.clone()))
                    .and_then(|()| hands.send(&Input::Keys { chord: Chord::plain(NamedKey::Delete), repeat: 1 }))?;
                if !value.is_empty() {
                    hands.send(&Input::Keys { chord: Chord::plain(NamedKey::Return), repeat: 1 })?;
                }
            }
            Ok(Proof::element(view, index, move |cell| match number {
                Some(number) => holds_number(cell, number),
                None if !value.starts_with('=') => holds_text(cell, &value),
                None if cell.value != before => Sight::Seen,
                None => Sight::Altered("the cell shows what it did before, which the formula may also give".into()),
            }))
        }))
    }
}

impl Hands<'_> {
    /// The default action, or a click where there is none.
    pub(super) fn press(&mut self, view: &View, index: usize) -> Result<()> {
        if !self.try_act(view.handle(index), Act::Press)? {
            let point = Aimed { view: view.clone(), hits: vec![index], point: None }.point(self)?;
            self.send(&Gesture::PLAIN.at(point))?;
        }
        Ok(())
    }

    fn focus_cell(&mut self, view: &View, index: usize) -> Result<()> {
        let handle = view.handle(index);
        if self.try_act(handle, Act::Focus)?
            && self.await_node(handle, |cell| cell.states.intersects(States::FOCUSED | States::SELECTED))?
        {
            return Ok(());
        }
        self.focus(view, index)
    }
}
