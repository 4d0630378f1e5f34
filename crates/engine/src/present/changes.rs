//! What changed, as lines and as data.

use tactum_scene::{Change, Scene, States, diff, outline as form, text};

use super::Presenter;
use crate::call::Call;
use crate::reply::{ChangeView, Former, Reply};
use crate::windows::Win;

/// More removals than this are counted rather than named.
const REMOVALS_NAMED: usize = 6;

pub(crate) fn window_line(window: &Win) -> String {
    let view = window.view();
    let flags = [
        (view.focused, "focused"),
        (view.modal, "modal"),
        (view.minimized, "minimized"),
        (view.elsewhere, "elsewhere"),
    ];
    let mut line = window.describe();
    line.extend(flags.iter().filter(|(set, _)| *set).map(|(_, name)| format!(" {name}")));
    line.extend(view.owner.map(|owner| format!(" of={owner}")));
    line
}

impl Presenter<'_> {
    /// Adds what differs from `before`, within a budget of tokens.
    pub fn changes_since(&self, before: &Scene, budget: usize, reply: &mut Reply) {
        let after = &self.view.scene;
        let is_news = |change: &Change| match *change {
            // The header has the title, and losing the focus is implied by another element's gaining it.
            Change::Changed { old, new } => {
                let (was, is) = (&before[old], &after[new]);
                let only_lost_focus = (&was.label, &was.value, was.states - States::FOCUSED, was.node.text_length)
                    == (&is.label, &is.value, is.states, is.node.text_length);
                new != Scene::ROOT && !only_lost_focus
            }
            Change::Added { new } => new != Scene::ROOT,
            Change::Removed { old } => old != Scene::ROOT,
        };
        let all: Vec<_> = diff(before, after).into_iter().filter(is_news).collect();
        let (mut spent, mut removals, mut told) = (0, 0, 0);
        for change in &all {
            let (line, view) = self.change(before, *change);
            removals += usize::from(matches!(change, Change::Removed { .. }));
            spent += form::tokens(&line) + 1;
            if spent > budget {
                break;
            }
            if removals <= REMOVALS_NAMED {
                reply.add_line(line);
                told += 1;
            }
            reply.changes.get_or_insert_default().push(view);
        }
        let (removed, others): (Vec<&Change>, Vec<_>) =
            all[told..].iter().partition(|change| matches!(change, Change::Removed { .. }));
        if !others.is_empty() {
            reply.add_line(format!("… {} more added or changed: observe", others.len()));
        }
        if !removed.is_empty() {
            reply.add_line(format!("… {} more removed", removed.len()));
        }
        reply.changes.get_or_insert_default();
        if spent > budget {
            reply.partial = Some(true);
        }
    }

    fn change(&self, before: &Scene, change: Change) -> (String, ChangeView) {
        match change {
            Change::Added { new } => {
                let element = self.element(new);
                (format!("+ {}", self.line(new, &element, form::Style::OUTLINE)), ChangeView::Added(element))
            }
            Change::Changed { old, new } => {
                let (was, is, element) = (&before[old], &self.view.scene[new], self.element(new));
                let mut line = format!("~ {}", self.line(new, &element, form::Style::OUTLINE));
                if was.label != is.label && !is.role.is_text() {
                    line += &format!(" was {}", text::quote(&text::shorten(&was.label, 60)));
                }
                line += if was.value != is.value && is.value.as_deref() == Some("") { " = \"\"" } else { "" };
                line.extend(
                    (was.states - is.states - States::FOCUSED - States::COLLAPSED)
                        .names()
                        .iter()
                        .map(|state| format!(" not-{state}")),
                );
                let was = Former {
                    label: was.label.clone(),
                    value: was.value.as_deref().map(|value| text::shorten(value, 200)),
                    states: was.states.names(),
                };
                (line, ChangeView::Changed { element, was })
            }
            Change::Removed { old } => {
                let element = &before[old];
                let id = self
                    .call
                    .engine
                    .ids
                    .lock()
                    .known_id(self.view.window.number, element.node.handle)
                    .map(String::from);
                let name = id.clone().filter(|_| !element.role.is_text()).unwrap_or_else(|| element.describe());
                (format!("- {name}"), ChangeView::Removed { id, role: element.role, label: element.label.clone() })
            }
        }
    }
}

impl Call<'_> {
    /// A dialog that opened after the last reply is the first thing that the next one says.
    pub fn lead_with_new_windows(&self, reply: &mut Reply) {
        let Ok(all) = self.windows() else { return };
        let allowed = self.allowed(&all);
        let mut session = self.session.lock();
        let is_new =
            |window: &&&Win| session.apps.contains(&window.app.pid) && !session.known_windows.contains(&window.number);
        let new: Vec<_> = allowed.iter().filter(is_new).collect();
        let in_use = allowed.iter().find(|window| session.trail.first() == Some(&window.number));
        session.apps.extend(in_use.map(|window| window.app.pid));
        let of_known_apps: Vec<_> = allowed
            .iter()
            .filter(|window| session.apps.contains(&window.app.pid))
            .map(|window| window.number)
            .collect();
        session.known_windows.extend(of_known_apps);
        for window in new {
            reply.outline.insert_str(0, &format!("new window {}\n", window_line(window)));
            reply.new_windows.push(window.view());
        }
    }
}
