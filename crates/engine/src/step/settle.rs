//! Waiting for a step's effect, and judging it.

use std::time::{Duration, Instant};

use tactum_scene::{Element, Handle, Purpose, Scene, States, Target, text};

use super::Before;
use super::evidence::Evidence;
use super::hands::{Hands, PATIENCE};
use crate::call::Call;
use crate::reply::Outcome;
use crate::sight::{Repaint, is_of_pixels};
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};
use crate::windows::Win;

/// For a command that promises a dialog, and for what the window manager does.
const WINDOW_PATIENCE: Duration = Duration::from_millis(2_000);
const TOOLTIP_DELAY: Duration = Duration::from_millis(700);
const EXPECT_PATIENCE: Duration = Duration::from_millis(3_000);
/// After the effect, the rest of its burst of events is awaited for at most this long.
const BURST: Duration = Duration::from_millis(120);
const LONGEST_GAP_IN_BURST: Duration = Duration::from_millis(30);

pub(crate) enum Sight {
    Seen,
    /// With what is seen instead.
    NotSeen(String),
    /// Something happened, though not just what was asked, and more may yet.
    Altered(String),
    /// With the reason that looking cannot tell.
    Unknowable(String),
}

type Test<T> = Box<dyn Fn(&T) -> Sight>;

/// What would show that a step worked.
pub(crate) enum Proof {
    /// The control already was as asked.
    Needless,
    /// If `focus_leaves` is given, the focus coming to any element but that one counts as a change.
    AnyChange {
        focus_leaves: Option<Handle>,
        promises_dialog: bool,
    },
    /// A test of the element at this index of the planned view, as it is later.
    Element(Box<View>, usize, Test<Element>),
    Scene(Test<Scene>),
    /// Things are somewhere else, which a diff leaves out.
    Movement,
    /// Any change, allowing for the delay before a tooltip.
    Hover,
    Windows(Test<[Win]>),
}

pub(crate) struct Verdict {
    pub outcome: Outcome,
    pub message: Option<String>,
    pub app_is_silent: bool,
}

impl Proof {
    pub fn any_change() -> Self {
        Self::AnyChange { focus_leaves: None, promises_dialog: false }
    }

    pub fn element(view: &View, index: usize, test: impl Fn(&Element) -> Sight + 'static) -> Self {
        Self::Element(Box::new(view.clone()), index, Box::new(test))
    }

    pub fn state(view: &View, index: usize, state: States, wanted: bool) -> Self {
        Self::element(view, index, move |element| match element.states.intersects(state) == wanted {
            true => Sight::Seen,
            false => Sight::NotSeen(format!(
                "{} is {}{}",
                element.describe(),
                if wanted { "not " } else { "still " },
                state.names().join(" or ")
            )),
        })
    }
}

impl Verdict {
    pub const DONE: Self = Self { outcome: Outcome::Done, message: None, app_is_silent: false };

    fn of(sight: Sight) -> Self {
        match sight {
            Sight::Seen => Self::DONE,
            Sight::NotSeen(instead) => Self { outcome: Outcome::NoEffect, message: Some(instead), ..Self::DONE },
            Sight::Altered(why) | Sight::Unknowable(why) => Self {
                outcome: Outcome::Unverified,
                message: Some(format!("delivered, but {why}. Look before you repeat it")),
                ..Self::DONE
            },
        }
    }
}

fn has_dialog_or_new_controls(before: &View, after: &View) -> bool {
    let scene = &after.scene;
    scene.indices().any(|at| {
        scene[at].is_shown()
            && (scene[at].role.is_field() || scene[at].role.is_dialog())
            && before.scene.index_of(after.handle(at)).is_none_or(|old| !before.scene[old].is_shown())
    })
}

impl Call<'_> {
    pub(super) fn settle(&self, before: &Before, proof: Proof, hands: &Hands) -> Verdict {
        let (planned, window) = (hands.baseline.as_ref().unwrap_or(hands.view), &hands.view.window);
        let (habits, delivered_at) = (hands.habits, hands.delivered_at);
        let usual = PATIENCE + habits.press_lag + habits.event_lag;
        let sight = match proof {
            Proof::Needless => return Verdict { message: Some("it already was so".into()), ..Verdict::DONE },
            Proof::AnyChange { focus_leaves, promises_dialog } => {
                let scrolled_from = hands.baseline.as_ref().map(|_| hands.view.scene.clone());
                let evidence =
                    Evidence { scrolled_from, ..Evidence::new(planned, focus_leaves, delivered_at, habits.press_lag) };
                self.await_change(
                    before,
                    hands.repaint.as_ref(),
                    evidence,
                    promises_dialog,
                    if promises_dialog { WINDOW_PATIENCE } else { usual },
                )
            }
            Proof::Element(view, index, test) => {
                self.await_sight(usual * 2, |doubt| self.see_element(&view, index, &test, doubt))
            }
            Proof::Scene(test) => {
                self.await_sight(usual, |doubt| Ok(test(&self.view(window, Need::SHOWN.doubting(doubt))?.scene)))
            }
            Proof::Movement => self.await_movement(hands, usual),
            Proof::Hover => self.await_change(
                before,
                hands.repaint.as_ref(),
                Evidence { tooltips_count: true, ..Evidence::new(planned, None, delivered_at, Duration::ZERO) },
                false,
                usual + TOOLTIP_DELAY,
            ),
            Proof::Windows(test) => self.await_sight(WINDOW_PATIENCE, |_| Ok(test(&self.windows()?))),
        };
        self.wait_for_quiet(window);
        sight.map_or_else(
            |stop| Verdict {
                app_is_silent: stop.outcome == Outcome::Unresponsive,
                ..Verdict::of(Sight::Unknowable(format!("its effect could not be read: {}", stop.message)))
            },
            Verdict::of,
        )
    }

    pub fn wait_for_quiet(&self, window: &Win) {
        let quiet = (self.desktop().habits(window.id).event_lag / 2).min(LONGEST_GAP_IN_BURST);
        self.engine.feed.wait_for_quiet(window.number, quiet, Instant::now() + BURST);
    }

    pub(super) fn await_sight(&self, patience: Duration, look: impl Fn(bool) -> Result<Sight>) -> Result<Sight> {
        let mut last = Sight::NotSeen(String::new());
        let sight = self.keep_trying(patience, |doubt| match look(doubt)? {
            so_far @ (Sight::NotSeen(_) | Sight::Altered(_)) => {
                last = so_far;
                Ok(None)
            }
            sight => Ok(Some(sight)),
        })?;
        Ok(sight.unwrap_or(last))
    }

    fn see_element(
        &self,
        planned: &View,
        index: usize,
        test: &dyn Fn(&Element) -> Sight,
        doubt: bool,
    ) -> Result<Sight> {
        let (window, handle) = (&planned.window, planned.handle(index));
        self.engine.feed.doubt(window.number, handle);
        let view = self.view(window, Need::SHOWN.doubting(doubt))?;
        if let Some(now) = view.scene.successor(&planned.scene, index) {
            return Ok(test(&view.scene[now]));
        }
        let alone =
            if is_of_pixels(handle) { None } else { self.desktop().read_nodes(window.id, &[handle])?.pop().flatten() };
        Ok(match alone {
            Some(node) => test(&Scene::from_nodes([node])[Scene::ROOT]),
            None => Sight::Unknowable("the target then went away".into()),
        })
    }

    fn await_change(
        &self,
        before: &Before,
        repaint: Option<&Repaint>,
        mut evidence: Evidence,
        promises_dialog: bool,
        patience: Duration,
    ) -> Result<Sight> {
        let planned = &before.views[0];
        let mut has_changed = false;
        let mut look = |evidence: &mut Evidence, doubt: bool, promises_dialog: bool| {
            let (asked_at, windows) = (Instant::now(), self.windows()?);
            let Some(window) = windows.iter().find(|window| window.number == planned.window.number) else {
                return Ok(Some(()));
            };
            if before.differs_from(&windows) {
                return Ok(Some(()));
            }
            let view = match self.view(window, Need::SHOWN.doubting(doubt)) {
                // A window's tree goes a moment before the window does.
                Err(stop) if stop.outcome == Outcome::Removed => return Ok(None),
                view => view?,
            };
            has_changed |= evidence.weigh(&view, asked_at, &|handle| self.is_gone(window, handle))
                || repaint.is_some_and(|repaint| self.has_repainted(&view, repaint));
            Ok::<_, Stop>(
                (has_changed && (!promises_dialog || has_dialog_or_new_controls(planned, &view))).then_some(()),
            )
        };
        let mut seen = self.keep_trying(patience, |doubt| look(&mut evidence, doubt, promises_dialog))?;
        if let Some(until) = evidence.in_doubt_until().filter(|_| seen.is_none()) {
            seen = self.keep_trying(until.saturating_duration_since(Instant::now()), |doubt| {
                look(&mut evidence, doubt, false)
            })?;
        }
        Ok(if seen.is_some() || has_changed { Sight::Seen } else { Sight::Unknowable("no change was seen".into()) })
    }

    /// Whether the selector matches something on show or scrolled away, or the window's title.
    pub fn is_present(&self, selector: &str, window: &Win) -> Result<bool> {
        self.is_present_with(selector, window, Need::SHOWN)
    }

    fn is_present_with(&self, selector: &str, window: &Win, need: Need) -> Result<bool> {
        Ok(match Target::parse(selector)? {
            Target::Selector(selector) => {
                !self.present_matches(window, &selector, need)?.1.is_empty() || titles(window, &selector)
            }
            Target::Id(_) => self
                .resolve(selector, Purpose::Read, crate::resolve::Whereabouts::looking(None))
                .is_ok_and(|found| !found.view.scene[found.index].states.contains(States::HIDDEN)),
        })
    }

    pub fn await_expected(&self, expect: Option<&str>, was_there: bool, before: &Before, verdict: Verdict) -> Verdict {
        let Some(expect) = expect else { return verdict };
        let found = self.keep_trying(EXPECT_PATIENCE, |doubt| {
            let windows = self.windows()?;
            let mut concerned = windows.iter().filter(|window| before.concerns(window));
            Ok(concerned
                .any(|window| self.is_present_with(expect, window, Need::SHOWN.doubting(doubt)).unwrap_or(false))
                .then_some(()))
        });
        match found {
            // What was there all along proves nothing.
            Ok(Some(())) if was_there || verdict.outcome == Outcome::NoEffect => verdict,
            Ok(Some(())) => Verdict::DONE,
            Ok(None) => Verdict::of(Sight::NotSeen(format!(
                "delivered, but the expected {} did not appear. Look before you repeat it",
                text::printable(expect)
            ))),
            Err(stop) => Verdict::of(Sight::Unknowable(stop.message)),
        }
    }
}

/// A window's title answers a bare label too.
pub(crate) fn titles(window: &Win, selector: &tactum_scene::Selector) -> bool {
    let is_bare = selector.within.is_none()
        && selector.role.is_none_or(|role| {
            role == tactum_scene::Role::Window || (role.is_dialog() && (window.modal || window.owner.is_some()))
        });
    is_bare
        && selector
            .label
            .as_ref()
            .is_some_and(|label| text::contains_words(&text::fold(&window.title), &text::fold(label)))
}
