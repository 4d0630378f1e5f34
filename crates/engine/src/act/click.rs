//! `click`: through accessibility where that means the same, else with a pointer.

use tactum_desktop::{Act, Button, Input};
use tactum_risk::{Rating, Step};
use tactum_scene::{Abilities, Affordances, Chord, Handle, Modifiers, NamedKey, Point, Purpose, Role, Scene, States};

use super::promises_dialog;
use crate::call::Call;
use crate::reply::Outcome;
use crate::request::{Aim, Click, MouseButton};
use crate::resolve::{Found, Whereabouts};
use crate::sight::{blind_spots, is_of_pixels};
use crate::step::{Hands, Plan, Proof, check_operable};
use crate::stop::Result;
use crate::watch::{Need, View};

/// Where a pointer action goes.
pub(super) struct Aimed {
    pub view: View,
    /// The element meant, then others that a point may reach instead. Empty where nothing is known of the point.
    pub hits: Vec<usize>,
    pub point: Option<Point>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Gesture {
    pub button: Button,
    pub count: u8,
    pub modifiers: Modifiers,
}

impl Gesture {
    pub const PLAIN: Self = Self { button: Button::Left, count: 1, modifiers: Modifiers::empty() };

    pub fn at(self, at: Point) -> Input {
        Input::Click { at, button: self.button, count: self.count, modifiers: self.modifiers }
    }

    fn verb(self) -> String {
        let held: String = self.modifiers.iter_names().map(|(name, _)| format!("{}-", name.to_lowercase())).collect();
        let button = match self.button {
            Button::Left => "",
            Button::Right => "right-",
            Button::Middle => "middle-",
        };
        format!("{held}{}{button}click", ["", "", "double-", "triple-"][usize::from(self.count.min(3))])
    }
}

impl Aimed {
    pub fn target(&self) -> Option<usize> {
        self.hits.first().copied()
    }

    /// For an element, this may scroll it into view.
    pub fn point(&self, hands: &mut Hands) -> Result<Point> {
        self.point.map_or_else(|| hands.point_of(&self.view, self.target().unwrap_or(Scene::ROOT)), Ok)
    }

    pub fn verb(&self, verb: &str) -> String {
        self.point.map_or_else(
            || verb.to_owned(),
            |point| format!("{verb} at {},{}{}", point.x, point.y, if self.hits.is_empty() { "" } else { " on" }),
        )
    }
}

/// An area that the app draws itself says nothing of what a click there does.
fn is_opaque(scene: &Scene, index: usize) -> bool {
    let is_panel = scene[index].role == Role::Dialog && is_of_pixels(scene[index].node.handle);
    let spots = blind_spots(scene);
    let has_no_tree = spots == [Scene::ROOT] && !is_of_pixels(scene[index].node.handle);
    (scene[index].role == Role::Canvas && scene[index].spoken_by.is_none())
        || spots.contains(&index)
        || is_panel
        || has_no_tree
}

impl Call<'_> {
    pub(super) fn aim(&self, aim: &Aim, at: Whereabouts) -> Result<Aimed> {
        if let Some(target) = &aim.target {
            let Found { view, index } = self.resolve(target, Purpose::Act(Affordances::CLICK), at)?;
            return Ok(Aimed { view, hits: vec![index], point: None });
        }
        match (aim.x.zip(aim.y), &aim.image) {
            (Some((x, y)), Some(image)) => {
                let (window, point) = self.point_in_image(image, x, y)?;
                self.aim_at_point(
                    self.place(Whereabouts { window: Some(&window.id_text()), in_run: false, ..at })?,
                    point,
                )
            }
            (Some((x, y)), None) => {
                self.aim_at_point(self.place(at)?, Point { x: x.floor() as i32, y: y.floor() as i32 })
            }
            (None, _) => Ok(Aimed { view: self.place(at)?, hits: Vec::new(), point: None }),
        }
    }

    fn aim_at_point(&self, mut view: View, point: Point) -> Result<Aimed> {
        let mut hits = self.elements_at(&view, point)?;
        if hits.first().is_some_and(|hit| is_opaque(&view.scene, *hit))
            && let Ok(Some(seeing)) = self.try_seeing(&view)
        {
            seeing.window.watched.sighted.lock().keep_in_use();
            (hits, view) = (self.elements_at(&seeing, point)?, seeing);
        }
        if hits.first().is_some_and(|hit| is_opaque(&view.scene, *hit)) {
            hits.clear();
        }
        Ok(Aimed { view, hits, point: Some(point) })
    }

    pub(super) fn plan_click(&self, click: &Click, at: Whereabouts) -> Result<Plan<'_>> {
        let held =
            click.modifiers.iter().flatten().map(|name| Modifiers::parse(name, self.desktop().primary_modifier()));
        let gesture = Gesture {
            button: match click.button.unwrap_or_default() {
                MouseButton::Left => Button::Left,
                MouseButton::Right => Button::Right,
                MouseButton::Middle => Button::Middle,
            },
            count: click.count.unwrap_or(1),
            modifiers: held.collect::<std::result::Result<_, _>>()?,
        };
        self.plan_gesture(self.aim(&click.aim, at)?, gesture)
    }

    pub(super) fn plan_gesture(&self, mut aimed: Aimed, gesture: Gesture) -> Result<Plan<'_>> {
        let view = aimed.view.clone();
        let scene = &view.scene;
        // A right click belongs to the very cell or word that it lands on.
        if gesture.button == Button::Left {
            aimed.hits.iter_mut().for_each(|hit| *hit = scene.click_receiver(*hit).unwrap_or(*hit));
        }
        let target = aimed.target();
        if let Some(target) = target {
            check_operable(&view, target)?;
            if let Some(dropdown) = scene
                .ancestors(target)
                .find(|at| scene[*at].role == Role::Combobox)
                .filter(|_| scene[target].role == Role::Option)
            {
                return self.plan_choice(&view, dropdown, target);
            }
        }
        let rate = |hit: &usize| match gesture {
            _ if is_opaque(scene, *hit) => self.rate(&view, Step::Unidentified),
            // A double click opens a file just as Return does.
            Gesture { count: 2.., .. } if scene[*hit].role.is_row() => {
                self.rate(&view, Step::Keys { focus: Some(*hit), fires: None, chord: &Chord::plain(NamedKey::Return) })
            }
            // A middle click pastes the selection.
            Gesture { button: Button::Middle, .. } if scene[*hit].role == Role::Terminal => {
                self.rate(&view, Step::Type { target: Some(*hit), text: "\n" })
            }
            // Toolkits let any button fire an item of an open menu.
            Gesture { button: Button::Right, .. }
                if !scene[scene.click_receiver(*hit).unwrap_or(*hit)].role.is_menu_item() =>
            {
                Rating::low()
            }
            _ => self.rate_click(&view, *hit),
        };
        let rating =
            aimed.hits.iter().map(rate).reduce(Rating::max).unwrap_or_else(|| self.rate(&view, Step::Unidentified));
        Ok(Plan::new(&view, target, aimed.verb(&gesture.verb()), rating, move |hands| deliver(hands, &aimed, gesture)))
    }
}

fn deliver(hands: &mut Hands, aimed: &Aimed, gesture: Gesture) -> Result<Proof> {
    let (view, scene) = (&aimed.view, &aimed.view.scene);
    let proof = aimed
        .target()
        .filter(|_| gesture == Gesture::PLAIN)
        .map_or_else(Proof::any_change, |target| proof_of_click(view, target));
    if let Some(target) = aimed.target() {
        let (element, handle) = (&scene[target], view.handle(target));
        let abilities = element.node.abilities;
        // Within a field, a slider or a picture, the very point matters.
        let point_matters = aimed.point.is_some() && !(element.role.is_control() || element.role.is_row())
            || (aimed.point.is_some() && element.role.is_field() && element.role != Role::Combobox);
        let opens_row = gesture == Gesture { count: 2, ..Gesture::PLAIN }
            && element.role.is_row()
            && !abilities.contains(Abilities::PRESS);
        // Accessibility reaches what cannot be scrolled to, and a pointer will try again and say why not.
        if element.states.contains(States::OFFSCREEN)
            && let Err(stop) = hands.reveal(view, target)
        {
            if stop.outcome != Outcome::Failed {
                return Err(stop);
            }
            hands.baseline = Some(hands.call.view(&view.window, Need::FRESH)?);
        }
        let is_done = match gesture {
            _ if point_matters => false,
            Gesture::PLAIN if element.role.takes_text() => hands.try_act(handle, Act::Focus)?,
            // A menu opened through accessibility grabs the person's keyboard, and a click on an item needs no open menu.
            Gesture::PLAIN
                if element.role == Role::Menu
                    && !element.states.contains(States::HIDDEN)
                    && hands.can_send_in_background(&gesture.at(Point::default())) =>
            {
                false
            }
            Gesture::PLAIN if abilities.contains(Abilities::SELECT) && !abilities.contains(Abilities::TOGGLE) => {
                hands.try_act(handle, Act::Select(true))?
                    || (abilities.contains(Abilities::PRESS) && hands.try_act(handle, Act::Press)?)
            }
            Gesture::PLAIN => {
                (!element.role.is_row() || abilities.contains(Abilities::PRESS)) && hands.try_act(handle, Act::Press)?
            }
            _ if opens_row => hands.try_act(handle, Act::Select(true))? && hands.try_act(handle, Act::Press)?,
            Gesture { button: Button::Right, count: 1, .. } if abilities.contains(Abilities::SHOW_MENU) => {
                hands.try_act(handle, Act::ShowMenu)?
            }
            _ => false,
        };
        if is_done {
            return Ok(proof);
        }
    }
    let point = aimed.point(hands)?;
    hands.send(&gesture.at(point))?;
    Ok(proof)
}

pub(super) fn proof_of_click(view: &View, target: usize) -> Proof {
    let element = &view.scene[target];
    let (abilities, is) = (element.node.abilities, |state| element.states.contains(state));
    match element.role {
        Role::Radio | Role::MenuItemRadio => Proof::state(view, target, States::CHECKED, true),
        Role::Checkbox | Role::Switch if !is(States::MIXED) => {
            Proof::state(view, target, States::CHECKED, !is(States::CHECKED))
        }
        Role::MenuItemCheckbox if !is(States::HIDDEN) => Proof::any_change(),
        Role::MenuItemCheckbox => Proof::state(view, target, States::CHECKED, !is(States::CHECKED)),
        Role::Tab | Role::Row | Role::Cell if abilities.contains(Abilities::SELECT) => {
            Proof::state(view, target, States::SELECTED, true)
        }
        role if role.takes_text() && is(States::FOCUSED) => Proof::state(view, target, States::FOCUSED, true),
        role => Proof::AnyChange {
            focus_leaves: role.is_field().then(Handle::default),
            promises_dialog: promises_dialog(&view.scene, target),
        },
    }
}
