//! `menu`: follows a path through closed menus, and invokes or lists what it names.

use tactum_desktop::Act;
use tactum_risk::Step;
use tactum_scene::{Role, Scene, States, text};

use super::click::{Aimed, Gesture, proof_of_click};
use crate::call::Call;
use crate::reply::{Outcome, Reply};
use crate::request::{Aim, Click, Common, Menu, Request};
use crate::resolve::Whereabouts;
use crate::step::{Plan, Planned, Proof, Sight, check_operable};
use crate::stop::{Result, Stop};
use crate::watch::View;

pub(super) fn menu_bar(scene: &Scene) -> Option<usize> {
    let in_page = |at: usize| scene.enclosing(at, |role| role == Role::Document).is_some();
    scene
        .indices()
        .filter(|at| scene[*at].role == Role::MenuBar)
        .min_by_key(|at| (in_page(*at), !scene[*at].is_shown()))
}

/// A context menu, or the menu of a button.
fn open_popup(scene: &Scene) -> Option<usize> {
    let is_popup = |at: &usize| {
        scene[*at].role == Role::Menu
            && scene[*at].is_shown()
            && scene.ancestors(*at).all(|above| !matches!(scene[above].role, Role::Menu | Role::MenuBar))
    };
    scene
        .indices()
        .rev()
        .find(|at| is_popup(at) && scene.menu_entries(*at).iter().any(|entry| scene[*entry].is_shown()))
}

/// An exact name, or else the only entry that has those words.
pub(super) fn pick(scene: &Scene, entries: &[usize], wanted: &str) -> Vec<usize> {
    let wanted = text::fold(wanted);
    let matching = |test: &dyn Fn(&str) -> bool| {
        entries.iter().copied().filter(|at| test(scene[*at].folded_label())).collect::<Vec<_>>()
    };
    let mut picked = Some(matching(&|label| label == wanted))
        .filter(|exact| !exact.is_empty())
        .unwrap_or_else(|| matching(&|label| text::contains_words(label, &wanted)));
    if picked.iter().any(|at| !scene[*at].states.contains(States::DISABLED)) {
        picked.retain(|at| !scene[*at].states.contains(States::DISABLED));
    }
    picked
}

pub(super) fn pick_one(view: &View, entries: &[usize], wanted: &str, place: &str) -> Result<usize> {
    const NAMED: usize = 40;
    let quoted = text::quote(&text::shorten(wanted, 80));
    match pick(&view.scene, entries, wanted).as_slice() {
        [only] => Ok(*only),
        [] => {
            let labels = entries.iter().map(|at| &view.scene[*at].label).filter(|label| !label.is_empty());
            let listed: Vec<_> = labels.take(NAMED).map(|label| text::quote(&text::shorten(label, 60))).collect();
            Err(Stop::new(
                Outcome::NotFound,
                format!(
                    "{place} has no {quoted}. It has: {}{}",
                    listed.join(", "),
                    if entries.len() > NAMED { ", …" } else { "" }
                ),
            ))
        }
        several => Err(Stop::new(Outcome::Ambiguous, format!("{quoted} matches several in {place}:"))
            .with_candidates(view, several.iter().copied().take(NAMED).collect())),
    }
}

impl Call<'_> {
    /// A submenu was read with the menu that holds it, and an app may rebuild it if that is read again.
    fn read_menu(&self, view: View, menu: usize, root: usize) -> Result<(View, usize)> {
        let is_submenu = menu != root && view.scene.ancestors(menu).any(|at| view.scene[at].role == Role::Menu);
        if is_submenu && view.scene[menu].node.unread.hidden == 0 { Ok((view, menu)) } else { self.deepen(&view, menu) }
    }

    pub(super) fn plan_menu(&self, menu: &Menu, at: Whereabouts) -> Result<Planned<'_>> {
        let names: Vec<_> = menu
            .path
            .split(['>', '→', '›'])
            .map(|name| name.trim().trim_end_matches('-').trim())
            .filter(|name| !name.is_empty())
            .collect();
        let view = self.place(at)?;
        let starts_here = |root: &usize| {
            names.first().is_none_or(|first| !pick(&view.scene, &view.scene.menu_entries(*root), first).is_empty())
        };
        let popup = open_popup(&view.scene);
        let Some(root) = popup.filter(starts_here).or(menu_bar(&view.scene)).or(popup) else {
            return plan_through_buttons(menu, &names, &view);
        };
        let (mut view, mut here) = (view, root);
        for name in &names {
            if view.scene[here].role != Role::MenuBar || view.scene.menu_entries(here).is_empty() {
                (view, here) = self.read_menu(view, here, root)?;
            }
            let place = if here == root { "the menu".into() } else { view.scene[here].describe() };
            here = pick_one(&view, &view.scene.menu_entries(here), name, &place)?;
        }
        if matches!(view.scene[here].role, Role::Menu | Role::MenuBar) {
            let (view, here) = self.read_menu(view, here, root)?;
            let mut reply = Reply::default();
            self.turn_to(&view.window);
            self.presenter(&view).header(&mut reply);
            let entries: Vec<_> =
                view.scene.menu_entries(here).into_iter().filter(|at| !view.scene[*at].label.is_empty()).collect();
            reply.elements = Some(self.presenter(&view).menu_list(&entries, &mut reply));
            return Ok(Planned::Answer(Box::new(reply)));
        }
        check_operable(&view, here)?;
        let planned = view.clone();
        Ok(Planned::Step(Plan::new(
            &view,
            Some(here),
            "choose",
            self.rate(&view, Step::Activate(here)),
            move |hands| {
                if !hands.try_act(planned.handle(here), Act::Press)? {
                    let point = Aimed { view: planned.clone(), hits: vec![here], point: None }.point(hands)?;
                    hands.send(&Gesture::PLAIN.at(point))?;
                }
                Ok(proof_of_choosing(&planned, here))
            },
        )))
    }
}

/// Some apps bring a closed menu's ticks up to date only as it opens, so an unchanged one proves nothing.
fn proof_of_choosing(view: &View, item: usize) -> Proof {
    match proof_of_click(view, item) {
        Proof::Element(view, item, test) if view.scene[item].states.contains(States::HIDDEN) => {
            Proof::element(&view, item, move |element| match test(element) {
                Sight::NotSeen(instead) => Sight::Altered(format!("{instead}, as far as its closed menu tells")),
                sight => sight,
            })
        }
        proof => proof,
    }
}

/// Where a button opens the menu, its items exist only while it is open, so each name is a click of its own.
fn plan_through_buttons<'a>(menu: &Menu, names: &[&str], view: &View) -> Result<Planned<'a>> {
    let buttons: Vec<_> =
        view.scene.indices().filter(|at| view.scene[*at].role == Role::Button && view.scene[*at].is_shown()).collect();
    pick_one(
        view,
        &buttons,
        names.first().copied().unwrap_or_default(),
        "this window has no menu bar, so a path starts at the button that opens a menu, and it",
    )?;
    let click = |(number, name): (usize, &&str)| {
        let target = format!("{}{}", if number == 0 { "button " } else { "" }, text::quote(name));
        Request::Click(Click {
            aim: Aim { target: Some(target), ..Aim::default() },
            common: Common { expect: None, epoch: None, ..menu.common.clone() },
            ..Click::default()
        })
    };
    Ok(Planned::Parts(names.iter().enumerate().map(click).collect()))
}
