//! What exactly a step would do: the words that a person is shown, and the fingerprint that binds their yes to it.

use std::hash::{DefaultHasher, Hash, Hasher};

use tactum_risk::{AppName, Rating};
use tactum_scene::{Lookup, Role, Scene, States, text};

use super::Plan;
use crate::call::Call;
use crate::request::Request;
use crate::watch::View;

const DETAILS_LIMIT: usize = 12;

#[derive(Clone)]
pub(crate) struct Stake {
    pub window: Option<u64>,
    pub app: AppName,
    pub target_id: Option<String>,
    pub rating: Rating,
    /// Names the call.
    pub subject: String,
    /// The target and the words around it. A run's approval is bound to this, since its earlier steps fill in the rest.
    pub identity: String,
    /// `identity`, and what is entered or selected around the target.
    pub fingerprint: String,
    pub summary: String,
    pub details: Vec<String>,
}

/// The same call, whatever reason is given for it.
pub(crate) fn subject_of(request: &Request) -> String {
    let (tool, mut arguments) = request.arguments();
    arguments.retain(|name, _| name != "reason");
    format!("{tool} {}", serde_json::Value::from(arguments))
}

impl Stake {
    pub fn of(call: &Call, request: &Request, plan: &Plan) -> Self {
        let (view, scene) = (&plan.view, &plan.view.scene);
        let target_id = plan.target.map(|index| call.presenter(view).id(index));
        let named = plan.target.filter(|index| *index != Scene::ROOT).map(|index| {
            let context = scene
                .meaning(index)
                .context_words()
                .map(|words| format!(" for {}", text::quote(&text::shorten(&words, 80))));
            format!(" {}{}", scene[index].describe(), context.unwrap_or_default())
        });
        let (index, id) = (plan.target.unwrap_or(Scene::ROOT), target_id.clone().unwrap_or_default());
        let reason =
            request.reason().map(|reason| format!("The agent says: {}", text::quote(&text::shorten(reason, 300))));
        Self {
            window: Some(view.window.number),
            app: view.window.app_name(),
            rating: plan.rating.clone(),
            subject: format!("w{} {}", view.window.number, subject_of(request)),
            identity: format!("{id}\n{}", identity(scene, index)),
            fingerprint: fingerprint(view, index, &id),
            summary: format!("{}{} in {}", plan.verb, named.unwrap_or_default(), view.window.describe()),
            details: details(scene, index).into_iter().chain(reason).collect(),
            target_id,
        }
    }
}

fn shown_in(scene: &Scene, root: usize) -> impl Iterator<Item = usize> {
    scene.subtree(root).filter(|at| scene[*at].is_shown())
}

/// The dialog or form whose question the target answers.
fn question_around(scene: &Scene, index: usize) -> Option<usize> {
    scene.enclosing(index, |role| role.is_dialog() || role == Role::Alert).or_else(|| scene.modal())
}

fn identity(scene: &Scene, index: usize) -> u64 {
    let mut hasher = DefaultHasher::new();
    let row = scene.enclosing(index, Role::is_row).map(|row| &scene[row].label);
    (scene[index].role, Some(&scene[index].label).filter(|_| index != Scene::ROOT), row).hash(&mut hasher);
    let asked = question_around(scene, index).into_iter().flat_map(|dialog| shown_in(scene, dialog));
    asked
        .filter(|at| scene[*at].role.is_text() || scene[*at].role.is_dialog())
        .for_each(|at| scene[at].label.hash(&mut hasher));
    hasher.finish()
}

fn fingerprint(view: &View, index: usize, id: &str) -> String {
    let scene = &view.scene;
    let mut hasher = DefaultHasher::new();
    let form = scene.enclosing(index, |role| role == Role::Form);
    let beside = scene
        .nearby_text(index)
        .filter(|at| scene[*at].visible.zip(scene[index].visible).is_some_and(|(a, b)| a.shares_line_with(b)));
    (identity(scene, index), &view.window.title, beside.map(|at| &scene[at].label)).hash(&mut hasher);
    for element in shown_in(scene, question_around(scene, index).or(form).unwrap_or(Scene::ROOT)).map(|at| &scene[at]) {
        let chosen = element.states & (States::CHECKED | States::SELECTED);
        if element.role.is_field() || !chosen.is_empty() || (form.is_some() && element.role.is_text()) {
            (&element.label, &element.value, element.node.text_length, chosen).hash(&mut hasher);
        }
    }
    format!("{id}\n{:x}", hasher.finish())
}

/// What a person needs beyond the target's name: the dialog's question, the form's entries, the selection, the command.
fn details(scene: &Scene, index: usize) -> Vec<String> {
    let around = question_around(scene, index).or_else(|| scene.enclosing(index, |role| role == Role::Form));
    let quoted = |words: &str| text::quote(&text::shorten(words, 300));
    let detail = |at: usize| {
        let element = &scene[at];
        let value = element.value.as_deref().map(str::trim).filter(|value| !value.is_empty());
        match element.role {
            Role::Terminal => value
                .and_then(|value| value.lines().last())
                .map(|line| format!("The terminal's last line: {}", quoted(line))),
            role if role.is_row() && element.states.contains(States::SELECTED) => {
                Some(format!("Selected: {}", quoted(&element.label)))
            }
            role if role.is_field() && (around.is_some() || at == index) => {
                value.map(|value| format!("{} holds {}", element.describe(), quoted(value)))
            }
            role if role.is_text() && around.is_some() && element.spoken_by.is_none() && !element.label.is_empty() => {
                Some(format!("It says: {}", quoted(&element.label)))
            }
            _ => None,
        }
    };
    shown_in(scene, around.unwrap_or(Scene::ROOT)).filter_map(detail).take(DETAILS_LIMIT).collect()
}

impl Call<'_> {
    /// An approval ends the moment that its target is seen to have changed, even if it changes back.
    pub fn void_outdated_approvals(&self, view: &View) {
        self.engine.consent.void_where(view.window.number, |_, recorded| {
            let Some((id, _)) = recorded.split_once('\n').filter(|(id, _)| !id.is_empty()) else { return true };
            match self.engine.ids.lock().look_up(id, &view.scene, &|_| false) {
                Lookup::Found(index) => fingerprint(view, index, id) == recorded,
                Lookup::Stale(_) => false,
                Lookup::Missing => true,
            }
        });
    }
}
