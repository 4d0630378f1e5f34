//! Where keys will land, and moving that.

use tactum_desktop::Act;
use tactum_scene::{Affordances, Purpose, Role, Scene, States};

use super::click::Gesture;
use crate::call::Call;
use crate::reply::Outcome;
use crate::resolve::Whereabouts;
use crate::step::{Hands, check_operable};
use crate::stop::{Result, Stop};
use crate::watch::View;

impl Call<'_> {
    /// The element that has the window's keyboard focus, if that can be known.
    pub(super) fn focus_in(&self, view: &View) -> Result<Option<usize>> {
        let scene = &view.scene;
        let focus = match self.flagged_focus(view)? {
            None => self.desktop().unflagged_focus(view.window.id)?.and_then(|handle| scene.index_of(handle)),
            flagged => flagged,
        };
        // In a table the focus is the table's, and the selected row is what keys act on.
        let row_of = |table: usize| {
            scene.descendants(table).find(|at| scene[*at].role.is_row() && scene[*at].states.contains(States::SELECTED))
        };
        Ok(focus
            .map(|at| scene[at].spoken_by.filter(|row| scene[*row].role.is_row()).or_else(|| row_of(at)).unwrap_or(at)))
    }

    fn flagged_focus(&self, view: &View) -> Result<Option<usize>> {
        let scene = &view.scene;
        let is_flagged = |states: States| states & (States::FOCUSED | States::HIDDEN) == States::FOCUSED;
        let mut flagged: Vec<_> = scene.descendants(Scene::ROOT).filter(|at| is_flagged(scene[*at].states)).collect();
        if flagged.iter().filter(|at| scene[**at].role.is_control()).count() > 1 {
            // An inactive window may announce where its focus went, but not where it left.
            let handles: Vec<_> = flagged.iter().map(|at| view.handle(*at)).collect();
            let mut fresh = self.desktop().read_nodes(view.window.id, &handles)?.into_iter();
            flagged.retain(|_| fresh.next().flatten().is_some_and(|node| is_flagged(node.states)));
        }
        // A page goes on flagging its own focus while the browser's address bar has the keys.
        let in_page = |at: &usize| scene.enclosing(*at, |role| role == Role::Document).is_some();
        let outside = || flagged.iter().find(|at| scene[**at].role.is_field() && !in_page(at));
        Ok(flagged.last().filter(|last| in_page(last)).and_then(|_| outside()).or(flagged.last()).copied())
    }

    /// The named target, or else the focused element. `presume` may spare asking a window that flags none.
    pub(super) fn keyboard_target(
        &self,
        target: Option<&str>,
        wanted: Affordances,
        at: Whereabouts,
        presume: fn(&Scene) -> Option<usize>,
    ) -> Result<(View, Option<usize>)> {
        let Some(target) = target else {
            let view = self.place(at)?;
            let focus = presume(&view.scene)
                .filter(|_| view.scene.focused().is_none())
                .map_or_else(|| self.focus_in(&view), |known| Ok(Some(known)))?;
            return Ok((view, focus));
        };
        let found = self.resolve(target, Purpose::Act(wanted), at)?;
        let index = field_of(&found.view.scene, found.index);
        check_operable(&found.view, index)?;
        Ok((found.view, Some(index)))
    }
}

/// The field that a caption names or that a dropdown holds; anything else stands for itself.
pub(super) fn field_of(scene: &Scene, index: usize) -> usize {
    match scene[index].role {
        Role::Combobox => scene.descendants(index).find(|at| scene[*at].role.takes_text()).unwrap_or(index),
        role if role.is_text() || role == Role::Cell => scene[index].spoken_by.unwrap_or(index),
        _ => index,
    }
}

impl Hands<'_> {
    /// Keys must not go out until the focus is seen to be where they are meant for.
    pub(super) fn focus(&mut self, view: &View, index: usize) -> Result<()> {
        let (scene, handle) = (&view.scene, view.handle(index));
        let has_focus = |hands: &Hands, now: &View| {
            let focus = hands.call.focus_in(now).ok().flatten()?;
            now.scene.successor(scene, index).filter(|at| {
                now.scene.subtree(*at).contains(&focus)
                    || now.scene.subtree(focus).contains(at) && scene[index].role.is_row()
            })
        };
        if has_focus(self, view).is_some() {
            return Ok(());
        }
        let role = scene[index].role;
        let was_asked = self.try_act(handle, Act::Focus)?;
        if was_asked && self.await_view(|now| has_focus(self, now))?.is_some() {
            return Ok(());
        }
        // A click moves the focus too, where a click does nothing else.
        if role.takes_text()
            || role.is_row()
            || matches!(role, Role::Cell | Role::Canvas | Role::Document | Role::Table | Role::Tree | Role::List)
        {
            let selection = scene[index].node.selection.clone();
            let point = self.point_of(view, index)?;
            self.send(&Gesture::PLAIN.at(point))?;
            if let Some(selection) = selection {
                self.try_act(handle, Act::SelectText(selection))?;
            }
            if role == Role::Canvas || self.await_view(|now| has_focus(self, now))?.is_some() {
                return Ok(());
            }
        }
        Err(Stop::new(
            Outcome::Failed,
            format!("{} would not take the keyboard focus, so no key was sent", scene[index].describe()),
        ))
    }
}
