//! `read as=choices`: a form's fields and option groups, so that one `run` can fill it.

use serde::Serialize;
use tactum_scene::{Abilities, Role, Scene, States, text};

use crate::act::options_of;
use crate::call::Call;
use crate::reply::Reply;
use crate::stop::Result;
use crate::watch::View;

const OPTIONS_SHOWN: usize = 60;
const FIELDS_SHOWN: usize = 300;

#[derive(Serialize)]
struct Choice {
    id: String,
    role: Role,
    label: String,
    value: Option<String>,
    required: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<[f64; 2]>,
}

impl Choice {
    fn line(&self) -> String {
        let mut line = format!("{} {}", self.id, text::quote(&text::shorten(&self.label, 100)));
        line.extend(self.value.as_ref().map(|value| format!(" = {}", text::quote(&text::shorten(value, 200)))));
        line += if self.required { " required" } else { "" };
        line.extend(self.range.map(|[min, max]| format!(" from {min} to {max}")));
        line += if self.options.is_empty() { "" } else { " of" };
        line.extend(
            self.options
                .iter()
                .take(OPTIONS_SHOWN)
                .map(|option| format!(" {}", text::quote(&text::shorten(option, 60)))),
        );
        line.extend(
            (self.options.len() > OPTIONS_SHOWN).then(|| format!(" and {} more", self.options.len() - OPTIONS_SHOWN)),
        );
        line
    }
}

/// The radio buttons that follow one another from `first`, under their nearest common container.
fn radio_group(scene: &Scene, first: usize) -> (usize, Vec<usize>) {
    let run_within = |container: usize| {
        (first..scene.subtree(container).end)
            .filter(|at| scene[*at].role.is_control())
            .take_while(|at| scene[*at].role == Role::Radio)
            .collect::<Vec<_>>()
    };
    let container = scene.ancestors(first).find(|at| run_within(*at).len() > 1).unwrap_or(first);
    (container, run_within(container))
}

impl Call<'_> {
    pub(super) fn read_choices(&self, view: &View, root: usize, reply: &mut Reply) -> Result<()> {
        let (view, root) = self.whole_view_of(view, root)?;
        let (scene, presenter) = (&view.scene, self.presenter(&view));
        let is_part = |at: usize| {
            scene.ancestors(at).any(|above| scene[above].role.is_field() || scene[above].role == Role::Menu)
        };
        let is_field = |at: &usize| {
            let element = &scene[*at];
            let holds_value = element.role.is_field()
                || element.role.is_checkable()
                || element.node.abilities.contains(Abilities::TOGGLE);
            holds_value
                && !element.states.intersects(States::HIDDEN | States::DISABLED | States::READONLY)
                && !is_part(*at)
        };
        let (mut choices, mut grouped) = (Vec::new(), Vec::new());
        let mut fields = scene.subtree(root).filter(is_field);
        for index in fields.by_ref().take(FIELDS_SHOWN) {
            if grouped.contains(&index) {
                continue;
            }
            let element = &scene[index];
            let (mut label, mut value, mut options) =
                (element.label.clone(), element.value.clone(), options_of(scene, index));
            if element.role == Role::Radio {
                let (container, radios) = radio_group(scene, index);
                let title = Some(container).filter(|at| {
                    matches!(scene[*at].role, Role::Group | Role::RadioGroup) && !scene[*at].label.is_empty()
                });
                label =
                    title.or_else(|| scene.nearby_text(index)).map(|at| scene[at].label.clone()).unwrap_or_default();
                (grouped, options) = (radios.clone(), radios);
            } else if !element.role.is_field() {
                value = Some(element.states.contains(States::CHECKED).to_string());
            }
            let chosen = options.iter().find(|at| scene[**at].states.intersects(States::CHECKED | States::SELECTED));
            choices.push(Choice {
                id: presenter.id(index),
                role: element.role,
                value: value.or(chosen.map(|at| scene[*at].label.clone())),
                required: std::iter::once(&index)
                    .chain(&options)
                    .any(|at| scene[*at].states.contains(States::REQUIRED)),
                options: options.iter().map(|at| scene[*at].label.clone()).collect(),
                range: element.node.range.map(|range| [range.min, range.max]),
                label,
            });
        }
        choices.iter().for_each(|choice| reply.add_line(choice.line()));
        reply.text = Some(reply.outline.clone());
        if fields.next().is_some() {
            reply.add_line("… more fields: name a part of the form as `target`");
            reply.partial = Some(true);
        } else if choices.is_empty() {
            reply.add_line("no fields");
        }
        reply.add_detail("choices", choices);
        Ok(())
    }
}
