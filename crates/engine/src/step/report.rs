//! The reply to an action: its outcome, then what changed, with the outline of any window that opened.

use std::time::{Duration, Instant};

use tactum_scene::{Role, Scene, States};

use super::settle::Verdict;
use crate::call::Call;
use crate::present::{DEFAULT_BUDGET, window_line};
use crate::reply::{ChangeView, Reply, Route};
use crate::stop::Result;
use crate::watch::{Need, View};
use crate::windows::Win;

const CHANGES_BUDGET: usize = 1_000;
/// A window is on screen a little before its tree is there, and a page later still.
const TREE_PATIENCE: Duration = Duration::from_millis(800);
const CONTENT_PATIENCE: Duration = Duration::from_millis(2_500);

/// The desktop before a step or a run.
#[derive(Clone, Default)]
pub(crate) struct Before {
    pub windows: Vec<Win>,
    /// The first view of each window that was acted on.
    pub views: Vec<View>,
}

impl Before {
    /// Whether it is of an app that was acted on. What the person does elsewhere is no effect of ours.
    pub fn concerns(&self, window: &Win) -> bool {
        self.views.iter().any(|view| view.window.app.pid == window.app.pid || window.owner == Some(view.window.id))
    }

    fn earlier(&self, window: &Win) -> Option<&Win> {
        self.windows.iter().find(|other| other.number == window.number)
    }

    fn opened<'a>(&self, now: &'a [Win]) -> Vec<&'a Win> {
        now.iter().filter(|window| self.concerns(window) && self.earlier(window).is_none()).collect()
    }

    fn closed(&self, now: &[Win]) -> Vec<&Win> {
        self.windows
            .iter()
            .filter(|window| self.concerns(window) && now.iter().all(|other| other.number != window.number))
            .collect()
    }

    fn moved<'a>(&self, now: &'a [Win]) -> Vec<&'a Win> {
        let has_moved = |window: &&Win| {
            self.earlier(window).is_some_and(|was| (was.bounds, was.minimized) != (window.bounds, window.minimized))
        };
        now.iter().filter(|window| self.concerns(window)).filter(has_moved).collect()
    }

    pub fn differs_from(&self, now: &[Win]) -> bool {
        !(self.opened(now).is_empty() && self.closed(now).is_empty() && self.moved(now).is_empty())
    }
}

fn has_content(scene: &Scene) -> bool {
    let is_loading =
        |at: usize| scene[at].role == Role::Document && scene[at].is_shown() && scene[at].states.contains(States::BUSY);
    scene.indices().any(|at| scene[at].role.is_control() || scene[at].role.is_text())
        && !scene.indices().any(is_loading)
}

impl Call<'_> {
    pub fn report(&self, before: &Before, verdict: Verdict, route: Option<Route>) -> Reply {
        let mut reply = Reply { outcome: verdict.outcome, route, changes: Some(Vec::new()), ..Reply::default() };
        let via = route
            .filter(|route| matches!(route, Route::Background | Route::Foreground))
            .map(|route| format!(" ({})", route.name()));
        let said = verdict.message.as_ref().map(|message| format!(": {message}"));
        reply.add_line(format!("{}{}{}", verdict.outcome.name(), via.unwrap_or_default(), said.unwrap_or_default()));
        reply.message = verdict.message;
        // An app that has just been silent for a whole deadline is not waited for again.
        if !verdict.app_is_silent {
            self.tell_changes(before, &mut reply);
        }
        reply
    }

    pub fn tell_changes(&self, before: &Before, reply: &mut Reply) {
        let mut now = self.windows().unwrap_or_else(|_| before.windows.clone());
        for earlier in &before.views {
            let Some(window) = now.iter().find(|window| window.number == earlier.window.number) else { continue };
            let need = Need::SHOWN.doubting(self.desktop().habits(window.id).drops_events);
            let Ok(view) = self.view(window, need) else { continue };
            let presenter = self.presenter(&view);
            if (view.epoch, &window.title) != (earlier.epoch, &earlier.window.title) || before.views.len() > 1 {
                presenter.header(reply);
            }
            (reply.window, reply.epoch) = (Some(window.view()), Some(view.epoch));
            presenter.changes_since(&earlier.scene, CHANGES_BUDGET, reply);
        }
        now = self.windows().unwrap_or(now);
        for window in before.closed(&now).into_iter().filter(|window| self.check_window(window).is_ok()) {
            reply.add_line(format!("closed {}", window.describe()));
            reply
                .changes
                .get_or_insert_default()
                .push(ChangeView::WindowClosed { id: window.id_text(), title: window.title.clone() });
        }
        for window in before.moved(&now).into_iter().filter(|window| self.check_window(window).is_ok()) {
            reply.add_line(format!("~ {} box={:?}", window_line(window), <[i32; 4]>::from(window.bounds)));
            reply.changes.get_or_insert_default().push(ChangeView::WindowChanged(window.view()));
        }
        let opened: Vec<_> =
            before.opened(&now).into_iter().filter(|window| self.check_window(window).is_ok()).collect();
        for window in &opened {
            reply.add_line(format!("opened {}", window_line(window)));
            reply.changes.get_or_insert_default().push(ChangeView::WindowOpened(window.view()));
            self.session.lock().known_windows.insert(window.number);
        }
        if let Some(front) = opened.first() {
            _ = self.introduce(front, DEFAULT_BUDGET / 2, reply);
        }
    }

    /// Turns to a window that has just opened, and adds its outline once there is something in it.
    pub fn introduce(&self, window: &Win, budget: usize, reply: &mut Reply) -> Result<()> {
        self.turn_to(window);
        let look = |doubt| self.view(&self.window(Some(&window.id_text()))?, Need::SHOWN.doubting(doubt));
        let started = Instant::now();
        let has_no_tree = |view: &View| started.elapsed() > TREE_PATIENCE && view.scene.len() <= 2;
        let filled = self.keep_trying(CONTENT_PATIENCE, |doubt| {
            Ok(look(doubt).ok().filter(|view| has_content(&view.scene) || has_no_tree(view)))
        })?;
        let view = filled.map_or_else(|| look(false), Ok)?;
        self.outline(&view, Scene::ROOT, budget, reply);
        Ok(())
    }
}
