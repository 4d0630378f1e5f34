//! The one path that every change takes: resolve, assess, gate, recheck, deliver, settle, verify, record.

mod evidence;
pub(crate) mod gate;
mod hands;
mod movement;
mod record;
mod report;
mod settle;
mod stake;

use std::time::Duration;

pub(crate) use hands::Hands;
pub(crate) use record::Entry;
pub(crate) use report::Before;
pub(crate) use settle::{Proof, Sight, Verdict, titles};
pub(crate) use stake::{Stake, subject_of};
use tactum_risk::Rating;
use tactum_scene::{Node, Role, Scene, States, Target};

use crate::act::run::Batch;
use crate::call::Call;
use crate::reply::{Outcome, Reply};
use crate::request::Request;
use crate::resolve::Whereabouts;
use crate::sight::is_of_pixels;
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};
use crate::windows::Win;

/// How long an action waits for a target that is not there yet. In a run, the step before may still be opening it.
const TARGET_PATIENCE: Duration = Duration::from_millis(600);
const TARGET_PATIENCE_IN_RUN: Duration = Duration::from_millis(3_000);
/// The most elements that are read again to vouch for a target.
const WITNESSES: usize = 24;

type Deliver<'a> = Box<dyn FnOnce(&mut Hands) -> Result<Proof> + 'a>;

/// An action that has been resolved and assessed, and not yet allowed.
pub(crate) struct Plan<'a> {
    pub view: View,
    /// The element that it will really affect.
    pub target: Option<usize>,
    pub rating: Rating,
    /// For a person: `click`, `set to "x"`. It never holds a secret.
    pub verb: String,
    /// Its text or keys may be a password.
    pub secret: bool,
    /// False where changing the order of windows is the very point.
    pub keeps_order: bool,
    pub deliver: Deliver<'a>,
}

#[expect(clippy::large_enum_variant, reason = "nearly every value is a step, and lives for one call")]
pub(crate) enum Planned<'a> {
    Step(Plan<'a>),
    /// Nothing needs doing but to say this.
    Answer(Box<Reply>),
    /// Each part can change where the next one lands, so each must be resolved and gated when it is due.
    Parts(Vec<Request>),
}

impl<'a> Plan<'a> {
    pub fn new(
        view: &View,
        target: Option<usize>,
        verb: impl Into<String>,
        rating: Rating,
        deliver: impl FnOnce(&mut Hands) -> Result<Proof> + 'a,
    ) -> Self {
        let secret = target.is_some_and(|index| view.scene[index].states.contains(States::SECRET));
        Self {
            view: view.clone(),
            target,
            rating,
            verb: verb.into(),
            secret,
            keeps_order: true,
            deliver: Box::new(deliver),
        }
    }
}

impl Call<'_> {
    pub fn act(&self, request: &Request, batch: Option<&Batch>) -> Result<Reply> {
        let mut entry = Entry::new(self, request);
        match self.plan_and_recheck(request, batch) {
            Ok(Planned::Answer(reply)) => Ok(*reply),
            Ok(Planned::Parts(parts)) => self.run_parts(request, &parts, batch),
            Ok(Planned::Step(plan)) => {
                let result = self.oversee(request, plan, |plan| {
                    let stake = Stake::of(self, request, &plan);
                    entry.describe(&plan, &stake);
                    self.carry_out(request, plan, &stake, batch, &mut entry)
                });
                entry.close(result)
            }
            Err(stop) => entry.close(Err(stop)),
        }
    }

    pub fn whereabouts<'r>(&self, request: &'r Request, batch: Option<&Batch>) -> Whereabouts<'r> {
        Whereabouts {
            window: request.common().and_then(|common| common.window.as_deref()),
            acting: true,
            in_run: batch.is_some(),
            patience: if batch.is_some_and(Batch::has_acted) { TARGET_PATIENCE_IN_RUN } else { TARGET_PATIENCE },
            need: Need::SHOWN,
        }
    }

    fn plan_and_recheck<'r>(&'r self, request: &'r Request, batch: Option<&Batch>) -> Result<Planned<'r>> {
        // A menu can be listed under any policy.
        if !matches!(request, Request::Menu(_)) {
            self.check_may_act()?;
        }
        let at = self.whereabouts(request, batch);
        // Showing the target anew would renew its id's idea of what stands beside it.
        let meant = match request.target().map(Target::parse) {
            Some(Ok(Target::Id(id))) => self.engine.ids.lock().meaning_of(&id).cloned(),
            _ => None,
        };
        let mut planned = self.plan_when_operable(request, at)?;
        if let Planned::Step(plan) = &planned
            && (plan.rating.is_high() || !self.is_vouched_for(&plan.view, plan.target)?)
        {
            let need = if plan.rating.is_high() { Need::FRESH } else { Need::SHOWN.doubting(true) };
            planned = self.plan(request, Whereabouts { need, ..at })?;
        }
        let Planned::Step(Plan { view, target, rating, .. }) = &planned else { return Ok(planned) };
        if let Some((meant, target)) = meant.zip(*target)
            && rating.is_high()
            && meant.holds_for(&view.scene, target)
            && !meant.same_neighbour(&view.scene, target)
        {
            let message = "the text beside the target has changed since you saw it, so nothing was done. It is now:";
            return Err(Stop::new(Outcome::Stale, message).with_candidates(view, vec![target]));
        }
        check_epoch(request, view)?;
        Ok(planned)
    }

    /// A button may be enabled, or a panel shown, a moment after the step that causes it.
    fn plan_when_operable<'r>(&'r self, request: &'r Request, at: Whereabouts) -> Result<Planned<'r>> {
        let mut refusal = None;
        let planned = self.keep_trying(at.patience, |doubt| {
            match self.plan(request, Whereabouts { need: at.need.doubting(doubt), ..at }) {
                Err(stop) if stop.may_pass => {
                    refusal = Some(stop);
                    Ok(None)
                }
                planned => planned.map(Some),
            }
        })?;
        planned.ok_or_else(|| refusal.unwrap_or_else(|| Stop::new(Outcome::Blocked, "the target cannot be operated")))
    }

    /// Whether the app, asked afresh, still says of the target and of what gives it its meaning what the mirror says.
    fn is_vouched_for(&self, view: &View, target: Option<usize>) -> Result<bool> {
        let Some(target) = target.filter(|at| !is_of_pixels(view.handle(*at))) else { return Ok(false) };
        let scene = &view.scene;
        let texts_of = |index: Option<usize>| {
            index
                .into_iter()
                .flat_map(|at| scene.subtree(at))
                .filter(|at| scene[*at].is_shown() && !scene[*at].node.name.is_empty())
                .take(WITNESSES)
        };
        let caption = scene[target].node.caption.and_then(|caption| scene.index_of(caption));
        let named_by = Some(target).filter(|at| scene[*at].node.name.is_empty() && !scene[*at].role.is_field());
        let context = texts_of(scene.enclosing(target, Role::is_row))
            .chain(texts_of(scene.enclosing(target, Role::is_dialog)).filter(|at| scene[*at].role.is_text()));
        let witnesses: Vec<_> = [Some(target), caption, scene.nearby_text(target)]
            .into_iter()
            .flatten()
            .chain(texts_of(named_by))
            .chain(context)
            .collect();
        let witnesses: Vec<_> = witnesses.into_iter().filter(|at| !is_of_pixels(view.handle(*at))).collect();
        let handles: Vec<_> = witnesses.iter().map(|at| view.handle(*at)).collect();
        let fresh = self.desktop().read_nodes(view.window.id, &handles)?;
        let decisive = States::HIDDEN | States::DISABLED | States::CHECKED | States::SECRET | States::READONLY;
        let differs = |(index, fresh): &(usize, Option<Node>)| {
            let (index, known) = (*index, &scene[*index].node);
            !fresh.as_ref().is_some_and(|fresh| {
                let as_target = (&fresh.value, fresh.bounds, fresh.states & decisive)
                    == (&known.value, known.bounds, known.states & decisive);
                (fresh.role, &fresh.name, &fresh.help) == (known.role, &known.name, &known.help)
                    && (index != target || as_target)
            })
        };
        let outdated: Vec<_> = witnesses.into_iter().zip(fresh).filter(differs).collect();
        outdated.iter().for_each(|(index, _)| self.engine.feed.doubt(view.window.number, view.handle(*index)));
        Ok(outdated.is_empty())
    }

    fn carry_out(
        &self,
        request: &Request,
        plan: Plan,
        stake: &Stake,
        batch: Option<&Batch>,
        entry: &mut Entry,
    ) -> Result<Reply> {
        let window = plan.view.window.clone();
        self.check_may_act()?;
        let _lease = self.take_lease(&window)?;
        if let Some(batch) = batch {
            batch.hold(self.take_lease(&window)?);
        }
        let watched = window.watched.clone();
        let _turn = watched.turn.try_lock().ok_or_else(|| {
            Stop::new(
                Outcome::Blocked,
                format!(
                    "another of your calls is acting on {}; send steps one after another, or as one `run`",
                    window.id_text()
                ),
            )
        })?;
        self.turn_to(&window);
        let permit = self.gate(stake, batch)?;
        entry.open(&permit, stake)?;
        let before = Before { windows: self.windows()?, views: vec![plan.view.clone()] };
        batch.inspect(|batch| batch.note(&before));
        let expected_already =
            request.expect().is_some_and(|expect| self.is_present(expect, &window).is_ok_and(|present| present));
        watched.drift.lock().set_in_step(true);
        let mut hands = Hands::new(self, permit, stake, &plan.view);
        let (mut deliver, mut verdict) = (Some(plan.deliver), None);
        // Settling is inside, since a dialog may take the focus at any time before it ends.
        let mut work = || {
            let proof = deliver.take().map(|deliver| deliver(&mut hands));
            verdict = proof.map(|proof| match proof {
                Err(stop) if stop.outcome == Outcome::Unverified => {
                    Ok(self.settle(&before, Proof::any_change(), &hands))
                }
                proof => proof.map(|proof| self.settle(&before, proof, &hands)),
            });
        };
        if plan.keeps_order {
            self.desktop().keeping_focus(Some(window.app.pid), &mut work)
        } else {
            work()
        }
        let verdict = verdict.unwrap_or_else(|| Err(Stop::new(Outcome::Failed, "the desktop did not run the step")));
        let verdict = verdict.map(|verdict| self.await_expected(request.expect(), expected_already, &before, verdict));
        // All that scrolling brought into view would crowd out the step's own effect.
        let scrolled = hands.baseline.take().filter(|_| !matches!(request, Request::Scroll(_)));
        let before = Before { views: scrolled.clone().map_or(before.views, |view| vec![view]), ..before };
        let route = hands.finish(verdict.as_ref().err());
        let reply = verdict.map(|verdict| {
            let mut reply = Reply { target: stake.target_id.clone(), ..self.report(&before, verdict, route) };
            scrolled.inspect(|_| reply.add_line("… the view was scrolled to the target"));
            reply
        });
        watched.drift.lock().set_in_step(false);
        reply
    }

    pub fn check_may_act(&self) -> Result<()> {
        self.check_cancelled()?;
        match self.rules.read_only() {
            true => Err(Stop::new(Outcome::Denied, "the policy is read-only: looking is allowed, acting is not")),
            false => Ok(()),
        }
    }

    pub fn take_lease(&self, window: &Win) -> Result<tactum_consent::Lease> {
        // A dialog is part of the work in its owner.
        let key = format!("{}/{}", self.engine.settings.desktop_name, window.owner.unwrap_or(window.id).0);
        self.engine.leases.take(&key, &self.client.key, &self.client.agent).map_err(|held| {
            let (agent, seconds) = (tactum_scene::text::quote(&held.agent), held.remaining.as_secs_f64().ceil());
            Stop::new(Outcome::Blocked, format!("another agent, {agent}, holds the lease on {}. Looking still works; act again in {seconds} s or more", window.id_text()))
        })
    }
}

pub(crate) fn check_epoch(request: &Request, view: &View) -> Result<()> {
    match request.common().and_then(|common| common.epoch) {
        Some(epoch) if epoch != view.epoch => {
            let message = format!(
                "the controls of {} have changed: it is at epoch {}, not {epoch}. Use `observe`",
                view.window.id_text(),
                view.epoch
            );
            Err(Stop::new(Outcome::Stale, message))
        }
        _ => Ok(()),
    }
}

/// For a moment after a change of tab, a browser may say that both pages are on show.
fn shares_its_place_with_another_page(scene: &Scene, index: usize) -> bool {
    let is_page = |at: &usize| scene[*at].is_page();
    let Some(page) = scene.ancestors(index).filter(is_page).last() else { return false };
    let is_rival = |other: &usize| {
        !scene.subtree(page).contains(other)
            && scene[*other].visible.is_some()
            && scene[*other].visible == scene[page].visible
    };
    scene.indices().filter(is_page).any(|other| is_rival(&other))
}

/// Refuses a target that a person could not operate either.
pub(crate) fn check_operable(view: &View, index: usize) -> Result<()> {
    let (scene, element) = (&view.scene, &view.scene[index]);
    let in_menu = scene.ancestors(index).any(|at| matches!(scene[at].role, Role::Menu | Role::Combobox));
    let why =
        match scene.modal().filter(|modal| !scene.subtree(*modal).contains(&index) && index != Scene::ROOT && !in_menu)
        {
            Some(modal) => format!("is behind the modal {}. Answer that first", scene[modal].describe()),
            None if element.states.contains(States::DISABLED) => "is disabled".into(),
            None if element.states.contains(States::HIDDEN) && !in_menu => {
                "is hidden, as in a closed panel or a background tab. Bring it into view first".into()
            }
            None if shares_its_place_with_another_page(scene, index) => {
                "is on a page that is being switched for another. Look again".into()
            }
            None => return Ok(()),
        };
    Err(Stop { may_pass: true, ..Stop::new(Outcome::Blocked, format!("{} {why}", element.describe())) })
}
