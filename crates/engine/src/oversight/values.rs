//! What a control held before a step, in the form that `set` would take to put it back.

use tactum_risk::Step;
use tactum_scene::{Affordances, Purpose, Role, Scene, States};

use crate::call::Call;
use crate::projection::Deed;
use crate::request::Request;
use crate::resolve::Whereabouts;
use crate::step::Plan;
use crate::stop::Result;
use crate::watch::View;

/// A longer text is not read twice on every step for the sake of an undo.
const LONGEST_TEXT_KEPT: usize = 200_000;

pub(super) struct Held {
    id: String,
    value: String,
}

fn is_one_of_several(role: Role) -> bool {
    matches!(role, Role::Radio | Role::Tab) || role.is_row()
}

fn is_chosen(scene: &Scene, index: usize) -> bool {
    scene[index].states.intersects(if scene[index].role.is_checkable() { States::CHECKED } else { States::SELECTED })
}

/// The member of the target's group that choosing the target unseats.
fn chosen_fellow(scene: &Scene, target: usize) -> Option<usize> {
    let fellows = |group: usize| scene.descendants(group).filter(|at| scene[*at].role == scene[target].role);
    fellows(scene.ancestors(target).find(|group| fellows(*group).nth(1).is_some())?).find(|at| is_chosen(scene, *at))
}

impl Call<'_> {
    fn value_of(&self, view: &View, index: usize) -> Option<String> {
        let element = &view.scene[index];
        match element.role {
            _ if element.states.intersects(States::SECRET | States::MIXED) => None,
            // A cell shows a formula's result, and putting that back would lose the formula.
            Role::Cell | Role::Terminal => None,
            role if role.is_checkable() || is_one_of_several(role) => Some(is_chosen(&view.scene, index).to_string()),
            _ if element.node.text_length > LONGEST_TEXT_KEPT => None,
            _ if element.node.value_is_cut() => self.desktop().read_text(view.window.id, view.handle(index)).ok(),
            _ => element.value.clone(),
        }
    }

    pub fn value_held_by(&self, id: &str) -> Result<Option<String>> {
        let found = self.resolve(id, Purpose::Act(Affordances::SET), Whereabouts::looking(None))?;
        Ok(self.value_of(&found.view, found.index))
    }

    pub(super) fn value_at_stake(&self, request: &Request, plan: &Plan) -> Option<Held> {
        let (view, target) = (&plan.view, plan.target?);
        let role = view.scene[target].role;
        let toggles = matches!(request, Request::Click(_)) && role.is_checkable() && !role.is_menu_item();
        if !toggles && !matches!(request, Request::Set(_) | Request::Type(_)) {
            return None;
        }
        let index = is_one_of_several(role).then(|| chosen_fellow(&view.scene, target)).flatten().unwrap_or(target);
        Some(Held { value: self.value_of(view, index)?, id: self.presenter(view).id(index) })
    }

    pub(super) fn change_of_value(&self, Held { id, value: old }: Held) -> Option<Deed> {
        match self.value_held_by(&id) {
            Ok(Some(new)) => (new != old).then_some(Deed::Value { id, old, new }),
            _ => Some(Deed::Lasting),
        }
    }

    /// Taking back the agent's own edit wipes none of the person's text.
    pub(super) fn rate_if_taking_back(&self, request: &Request, plan: &mut Plan) {
        if let (Request::Set(_), Some(target)) = (request, plan.target)
            && self.is_taking_back.get()
            && plan.view.scene[target].states.contains(States::MULTILINE)
        {
            let (app, scene) = (plan.view.window.app_name(), &plan.view.scene);
            let step = Step::Type { target: Some(target), text: "" };
            plan.rating = self.rules.rate(|policy| policy.rate_step(&app, scene, &step));
        }
    }
}
