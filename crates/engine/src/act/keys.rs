//! `press`: a chord is judged by the button or menu item that it would fire.

use tactum_desktop::{Act, Input};
use tactum_risk::{Rating, Step};
use tactum_scene::{Affordances, Chord, Key, Modifiers, NamedKey, Role, Scene, States};

use super::promises_dialog;
use crate::call::Call;
use crate::request::{Common, Press, Request, STEP_LIMIT};
use crate::resolve::Whereabouts;
use crate::step::{Plan, Planned, Proof, Sight};
use crate::stop::{Result, Stop};
use crate::watch::View;

const COMMAND_KEYS: Modifiers = Modifiers::CTRL.union(Modifiers::CMD).union(Modifiers::ALT);

fn may_be_shortcut(chord: &Chord) -> bool {
    chord.modifiers.intersects(COMMAND_KEYS)
        || matches!(chord.key, Key::Function(_) | Key::Named(NamedKey::Delete | NamedKey::Insert))
}

fn confirms(chord: &Chord) -> bool {
    matches!(chord.key, Key::Named(NamedKey::Return | NamedKey::Space))
}

fn is_live(scene: &Scene, index: usize) -> bool {
    scene[index].is_shown() && !scene[index].states.contains(States::DISABLED)
}

fn open_menu_items(scene: &Scene) -> impl Iterator<Item = usize> {
    scene.indices().filter(|at| {
        scene[*at].role.is_menu_item()
            && is_live(scene, *at)
            && scene.ancestors(*at).any(|menu| scene[menu].role == Role::Menu)
    })
}

/// The control that the chord is known to fire.
fn fired_by(scene: &Scene, focus: Option<usize>, chord: &Chord) -> Option<usize> {
    let by_shortcut = scene.indices().find(|at| scene[*at].node.shortcut == Some(*chord));
    if by_shortcut.is_some() || !confirms(chord) || chord.modifiers.intersects(COMMAND_KEYS) {
        return by_shortcut;
    }
    let is_return = chord.key == Key::Named(NamedKey::Return);
    let highlighted =
        open_menu_items(scene).find(|at| scene[*at].states.intersects(States::SELECTED | States::FOCUSED));
    let pressed = focus.filter(|at| {
        matches!(scene[*at].role, Role::Button | Role::Link) || (!is_return && scene[*at].role.is_checkable())
    });
    let keeps_return =
        focus.is_some_and(|at| scene[at].states.contains(States::MULTILINE) || scene[at].role == Role::Terminal);
    // A page has a default button in each form, and Return fires only that of its own.
    let scope = focus
        .and_then(|at| scene.enclosing(at, |role| matches!(role, Role::Form | Role::Document) || role.is_dialog()))
        .or(scene.modal());
    let default = scene
        .subtree(scope.unwrap_or(Scene::ROOT))
        .find(|at| scene[*at].states.contains(States::DEFAULT) && !scene[*at].states.contains(States::HIDDEN));
    highlighted
        .or(pressed)
        .or(default
            .filter(|_| is_return && !keeps_return && scope.is_none_or(|scope| scene[scope].role != Role::Document)))
}

impl Call<'_> {
    /// The worst that a key could fire where the tree does not say what it will: mnemonics, and a focus that is not known.
    pub(super) fn rate_stray_key(&self, view: &View, focus: Option<usize>, chord: &Chord) -> Rating {
        let scene = &view.scene;
        let in_text = focus.is_some_and(|at| scene[at].role.takes_text());
        let is_button = |at: &usize| {
            scene[*at].role == Role::Button
                && is_live(scene, *at)
                && scene.enclosing(*at, |role| role == Role::Document).is_none()
        };
        let in_dialog = |at: &usize| {
            view.window.owner.is_some() || view.window.modal || scene.enclosing(*at, Role::is_dialog).is_some()
        };
        // All of a terminal's keys go to its command line, which is rated as such.
        let is_blind = !view.window.app_name().is_terminal()
            && !scene.indices().any(|at| scene[at].role.is_control() || scene[at].role.is_text());
        let reachable: Vec<usize> = match chord.key {
            _ if is_blind && (confirms(chord) || may_be_shortcut(chord)) => return self.rate(view, Step::Unidentified),
            Key::Char(letter) if !chord.modifiers.intersects(Modifiers::CTRL | Modifiers::CMD) => {
                let with_alt = chord.modifiers.contains(Modifiers::ALT);
                let buttons = scene.indices().filter(is_button).filter(|at| with_alt || (!in_text && in_dialog(at)));
                // Any letter of a label may be its mnemonic.
                buttons
                    .chain(open_menu_items(scene))
                    .filter(|at| scene[*at].label.to_lowercase().contains(letter))
                    .collect()
            }
            _ if confirms(chord) && focus.is_none() => {
                scene.indices().filter(is_button).chain(open_menu_items(scene)).collect()
            }
            _ => Vec::new(),
        };
        let rate = |at: usize| match self.rate(view, Step::Activate(at)) {
            rating if rating.is_high() => {
                Rating::high(format!("that key could fire {}", scene[at].describe())).max(rating)
            }
            _ => Rating::low(),
        };
        reachable.into_iter().map(rate).find(Rating::is_high).unwrap_or_default()
    }

    pub(super) fn plan_press(&self, press: &Press, at: Whereabouts) -> Result<Planned<'_>> {
        let chord = Chord::parse(&press.keys, self.desktop().primary_modifier())?;
        let (mut view, mut focus) = self.keyboard_target(press.target.as_deref(), Affordances::all(), at, |_| None)?;
        if let Some(bar) = super::menu::menu_bar(&view.scene).filter(|_| may_be_shortcut(&chord)) {
            let focused = focus.map(|index| view.handle(index));
            view = self.deepen(&view, bar)?.0;
            focus = focused.and_then(|handle| view.scene.index_of(handle));
        }
        let scene = &view.scene;
        let fires = fired_by(scene, focus, &chord);
        let repeat = press.repeat.unwrap_or(1);
        let has_lines = focus.is_some_and(|at| scene[at].states.contains(States::MULTILINE));
        // The first press may open a dialog, which the second would answer.
        if repeat > 1 && ((confirms(&chord) && !has_lines) || fires.is_some_and(|at| promises_dialog(scene, at))) {
            if repeat as usize > STEP_LIMIT {
                return Err(Stop::invalid(format!(
                    "{chord} can be repeated at most {STEP_LIMIT} times here, since each press is judged by itself"
                )));
            }
            let common = Common { expect: None, epoch: None, ..press.common.clone() };
            let once = |number| {
                Request::Press(Press {
                    keys: press.keys.clone(),
                    target: press.target.clone().filter(|_| number == 0),
                    repeat: None,
                    common: common.clone(),
                })
            };
            return Ok(Planned::Parts((0..repeat).map(once).collect()));
        }
        let mut rating = self.rate(&view, Step::Keys { focus, fires, chord: &chord });
        if fires.is_none() || (focus.is_none() && confirms(&chord) && view.window.owner.is_none()) {
            rating = rating.max(self.rate_stray_key(&view, focus, &chord));
        }
        let is_secret =
            focus.is_some_and(|at| scene[at].states.contains(States::SECRET)) && matches!(chord.key, Key::Char(_));
        let times = if repeat > 1 { format!(" {repeat} times") } else { String::new() };
        let named = if is_secret { "a key".into() } else { tactum_scene::text::printable(&chord.to_string()) };
        let verb = format!(
            "press {named}{times}{}",
            if fires.is_some() {
                ", which fires"
            } else if focus.is_some() {
                " on"
            } else {
                ""
            }
        );
        let (planned, must_focus) = (view.clone(), focus.filter(|_| press.target.is_some()));
        let plan = Plan::new(&view, fires.or(focus), verb, rating, move |hands| {
            let input = Input::Keys { chord, repeat };
            let proof = proof_of_keys(&planned, focus, fires, chord);
            // Pressing what the key would press spares the person's keyboard, and reaches controls that take no focus.
            let stands_in =
                fires.filter(|at| repeat == 1 && (must_focus == Some(*at) || !hands.can_send_in_background(&input)));
            if let Some(control) = stands_in
                && hands.try_act(planned.handle(control), Act::Press)?
            {
                return Ok(proof);
            }
            must_focus.map(|index| hands.focus(&planned, index)).transpose()?;
            hands.send(&input)?;
            Ok(proof)
        });
        Ok(Planned::Step(Plan { secret: is_secret || (focus.is_none() && matches!(chord.key, Key::Char(_))), ..plan }))
    }
}

fn proof_of_keys(view: &View, focus: Option<usize>, fires: Option<usize>, chord: Chord) -> Proof {
    use NamedKey::*;
    let moves = matches!(chord.key, Key::Named(Up | Down | Left | Right | Home | End | PageUp | PageDown));
    let selects_all = chord.key == Key::Char('a') && chord.modifiers.intersects(Modifiers::CTRL | Modifiers::CMD);
    match focus.filter(|at| view.scene[*at].role == Role::Textbox && (moves || selects_all)) {
        Some(field) => {
            let before = view.scene[field].node.clone();
            Proof::element(view, field, move |now| {
                match (&now.node.selection, &now.node.value) != (&before.selection, &before.value) {
                    true => Sight::Seen,
                    false => Sight::Altered("the caret was not seen to move".into()),
                }
            })
        }
        None => Proof::AnyChange {
            focus_leaves: focus.map(|at| view.handle(at)),
            promises_dialog: fires.is_some_and(|at| promises_dialog(&view.scene, at)),
        },
    }
}
