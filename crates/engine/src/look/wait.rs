//! `wait`: sleeps on the app's events until something is so.

use std::time::{Duration, Instant};

use tactum_desktop::Reach;
use tactum_scene::{Element, Match, Purpose, Scene, Selector, States, Target, prose, text};

use crate::call::Call;
use crate::reply::{Outcome, Reply};
use crate::request::{Condition, Wait};
use crate::resolve::Whereabouts;
use crate::step::titles;
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};
use crate::windows::Win;

const USUAL_TIMEOUT_MS: u64 = 5_000;
/// Text that has stood still for this long has stopped changing.
const STABLE_AFTER: Duration = Duration::from_millis(700);

fn holds(element: &Element, wanted: &str) -> bool {
    let same = |held: &str| {
        held == wanted
            || text::tidy(held) == text::tidy(wanted)
            || held.trim().parse::<f64>().is_ok_and(|number| wanted.trim().parse() == Ok(number))
    };
    let is_on = element.states.intersects(States::CHECKED | States::SELECTED);
    element
        .value
        .as_deref()
        .map_or_else(|| same(&element.label) || (!element.role.is_text() && wanted.parse() == Ok(is_on)), same)
}

impl Call<'_> {
    /// What matches and is not hidden. What is out of view is only read if nothing in view matches.
    pub fn present_matches(&self, window: &Win, selector: &Selector, need: Need) -> Result<(View, Vec<usize>)> {
        let view = self.view(window, need)?;
        let present = view
            .scene
            .search(selector, Purpose::Read)
            .into_iter()
            .map(|found| found.index)
            .filter(|at| !view.scene[*at].states.contains(States::HIDDEN));
        let present: Vec<_> = present.collect();
        if present.is_empty()
            && need.reach == Reach::Shown
            && view.scene.indices().any(|at| view.scene[at].node.unread.offscreen > 0)
        {
            return self.present_matches(window, selector, Need::WHOLE);
        }
        if present.is_empty() {
            let is_there = |scene: &Scene, found: &Match| !scene[found.index].states.contains(States::HIDDEN);
            let search = |scene: &Scene, selector: &Selector| {
                scene.search(selector, Purpose::Read).into_iter().filter(|found| is_there(scene, found)).collect()
            };
            let (view, seen, _) = self.search_pixels(view, selector, search);
            return Ok((view, seen.into_iter().flatten().map(|found| found.index).collect()));
        }
        Ok((view, present))
    }

    /// The view and the elements that the wait is about. `None` while their window is not there.
    fn awaited(
        &self,
        wait: &Wait,
        target: Option<&Target>,
        first_window: Option<&Win>,
        doubt: bool,
    ) -> Result<Option<(View, Vec<usize>)>> {
        let need = Need::SHOWN.doubting(doubt);
        // Something has not gone just because a dialog now stands in front of it.
        let pinned = first_window.filter(|_| wait.state == Some(Condition::Gone)).map(Win::id_text);
        let at = Whereabouts { need, ..Whereabouts::looking(pinned.as_deref().or(wait.window.as_deref())) };
        if let Some(cell) = wait.target.as_deref().and_then(|target| self.sheet_cell(target, at).ok().flatten()) {
            return Ok(Some((cell.view, vec![cell.index])));
        }
        let looked = match target {
            None => self.place(at).map(|view| (self.seeing(&view), vec![Scene::ROOT])),
            Some(Target::Id(id)) => {
                self.resolve(id, Purpose::Read, Whereabouts { window: wait.window.as_deref(), ..at }).map(|found| {
                    let is_present = !found.view.scene[found.index].states.contains(States::HIDDEN);
                    (found.view, is_present.then_some(found.index).into_iter().collect())
                })
            }
            Some(Target::Selector(selector)) => self.window(at.window).and_then(|window| {
                let (view, mut present) = self.present_matches(&window, selector, need)?;
                if wait.state == Some(Condition::Enabled) {
                    let best = view.scene.best(selector, Purpose::Read);
                    present.retain(|at| best.iter().any(|found| found.index == *at));
                }
                present.extend((present.is_empty() && titles(&window, selector)).then_some(Scene::ROOT));
                Ok((view, present))
            }),
        };
        match looked {
            Err(stop) if matches!(stop.outcome, Outcome::Removed | Outcome::Stale) => Ok(None),
            Err(stop)
                if stop.outcome == Outcome::NotFound
                    && !matches!(target, Some(Target::Id(_)))
                    && (first_window.is_some() || wait.state != Some(Condition::Gone)) =>
            {
                Ok(None)
            }
            looked => looked.map(Some),
        }
    }

    pub fn wait(&self, wait: &Wait) -> Result<Reply> {
        let (started, condition) = (Instant::now(), wait.state.unwrap_or_default());
        let timeout = Duration::from_millis(wait.timeout_ms.unwrap_or(USUAL_TIMEOUT_MS));
        let target = wait.target.as_deref().map(Target::parse).transpose()?;
        let first_window = self.window(wait.window.as_deref()).ok();
        let (mut last, mut content) = (None, (None, started));
        let met = self.keep_trying(timeout, |doubt| {
            // An assertion gets one look, so that look must be a fresh one.
            last = self.awaited(wait, target.as_ref(), first_window.as_ref(), doubt || timeout.is_zero())?;
            let Some((view, present)) = &last else { return Ok((condition == Condition::Gone).then(Vec::new)) };
            let scene = &view.scene;
            let fits = |at: &usize| {
                wait.value.as_ref().is_none_or(|value| holds(&scene[*at], value))
                    && (condition != Condition::Enabled || !scene[*at].states.contains(States::DISABLED))
            };
            let fitting: Vec<_> = present.iter().copied().filter(fits).collect();
            Ok(match condition {
                Condition::Gone => fitting.is_empty().then_some(fitting),
                Condition::Present | Condition::Enabled => Some(fitting).filter(|fitting| !fitting.is_empty()),
                Condition::Stable => {
                    let now = fitting.first().map(|at| {
                        (
                            prose::read(scene, *at, &mut |_| None),
                            scene.subtree(*at).map(|inner| scene[inner].node.text_length).sum::<usize>(),
                        )
                    });
                    if now != content.0 {
                        content = (now, Instant::now());
                    }
                    Some(fitting).filter(|fitting| {
                        !fitting.is_empty() && content.1.elapsed() >= STABLE_AFTER.min(timeout * 9 / 10)
                    })
                }
            })
        })?;
        let Some(fitting) = met else { return Err(self.timed_out(wait, target.as_ref(), timeout, last)) };
        let mut reply =
            Reply { outline: format!("done after {} ms", started.elapsed().as_millis()), ..Reply::default() };
        if let Some((view, _)) = &last {
            self.turn_to(&view.window);
            let shown: Vec<_> = fitting.into_iter().filter(|at| *at != Scene::ROOT).take(3).collect();
            reply.elements = Some(self.presenter(view).flat_list(&shown, &mut reply));
        }
        Ok(reply)
    }

    fn timed_out(
        &self,
        wait: &Wait,
        target: Option<&Target>,
        timeout: Duration,
        last: Option<(View, Vec<usize>)>,
    ) -> Stop {
        let awaited = target.map_or("the window".into(), Target::to_string);
        let state = crate::reply::serialized_name(wait.state.unwrap_or_default());
        let holding = if wait.value.is_some() { " with that value" } else { "" };
        let timed_out = format!("timed out after {} ms: {awaited} is not {state}{holding}", timeout.as_millis());
        match (last, target) {
            (None, _) => Stop::new(Outcome::NotFound, format!("{timed_out}; its window is not there. Use `list`")),
            (Some((view, present)), Some(Target::Selector(selector))) if present.is_empty() => {
                let near = view.scene.near_misses(selector, 5);
                let unread = self
                    .try_seeing(&view)
                    .err()
                    .map(|stop| format!(". Its blind spots could not be read: {}", stop.message))
                    .unwrap_or_default();
                Stop::new(
                    Outcome::NotFound,
                    format!("{timed_out}{unread}{}", if near.is_empty() { "" } else { ". Nearest:" }),
                )
                .with_candidates(&view, near)
            }
            (Some((view, present)), _) => {
                let seen = present.into_iter().filter(|at| *at != Scene::ROOT).take(5).collect();
                Stop::new(Outcome::Failed, format!("{timed_out}. Last seen:")).with_candidates(&view, seen)
            }
        }
    }
}
