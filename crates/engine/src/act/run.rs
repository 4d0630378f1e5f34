//! `run`: many steps in one call, previewed as a whole, each resolved and gated when it is due.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::{Duration, Instant};

use tactum_consent::{Kind, Lease};
use tactum_risk::Rating;
use tactum_scene::text;

use crate::call::Call;
use crate::reply::{Outcome, Reply, milliseconds};
use crate::request::{Request, Run};
use crate::resolve::Whereabouts;
use crate::step::gate::Unspent;
use crate::step::{Before, Entry, Planned, Stake, Verdict, check_epoch, subject_of};
use crate::stop::Result;

/// The person's one yes to a previewed run, and for each held step the identities that it covers.
struct Cover {
    yes: Unspent,
    identities: HashMap<usize, Vec<String>>,
}

/// A run that stopped for a yes. The same call goes on from there.
pub(crate) struct Paused {
    subject: String,
    next: usize,
    /// How many parts of the next step are done, if that step has parts.
    parts_done: usize,
    cover: Option<Cover>,
}

/// A run under way.
#[derive(Default)]
pub(crate) struct Batch {
    due: Cell<usize>,
    parts_done: Cell<usize>,
    cover: RefCell<Option<Cover>>,
    before: RefCell<Option<Before>>,
    has_acted: Cell<bool>,
    leases: RefCell<Vec<Lease>>,
}

impl Batch {
    pub fn has_acted(&self) -> bool {
        self.has_acted.get()
    }

    /// Who approved the step that is due, if the preview showed it as it now is. Each showing counts once.
    pub fn spend_cover(&self, identity: &str) -> Option<String> {
        let mut cover = self.cover.borrow_mut();
        let Cover { yes, identities } = cover.as_mut()?;
        let shown = identities.get_mut(&self.due.get())?;
        shown.swap_remove(shown.iter().position(|covered| covered == identity)?);
        yes.approver().map(Into::into)
    }

    /// Keeps the first sight of each window for the closing diff.
    pub fn note(&self, step: &Before) {
        let mut before = self.before.borrow_mut();
        let before = before.get_or_insert_with(|| Before { windows: step.windows.clone(), views: Vec::new() });
        let is_first_sight =
            |view: &&crate::watch::View| before.views.iter().all(|seen| seen.window.number != view.window.number);
        let first_sights: Vec<_> = step.views.iter().filter(is_first_sight).cloned().collect();
        before.views.extend(first_sights);
    }

    /// No other agent gets between two steps, however long the first takes.
    pub fn hold(&self, lease: Lease) {
        self.leases.borrow_mut().push(lease);
    }
}

fn is_held(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::NeedsApproval | Outcome::NeedsForeground)
}

fn acts(request: &Request) -> bool {
    request.common().is_some() || matches!(request, Request::Open(_))
}

/// A step as the agent wrote it, without its text, which may be a password.
fn sketch(step: &Request) -> String {
    let (tool, arguments) = step.arguments();
    let named = ["target", "path", "app", "url", "action"].iter().filter_map(|name| arguments.get(*name)?.as_str());
    format!(
        "{tool}{}",
        named.map(|name| format!(" {}", text::printable(&text::shorten(name, 120)))).collect::<String>()
    )
}

impl Call<'_> {
    pub fn run(&self, request: &Request, run: &Run) -> Result<Reply> {
        let is_resumed =
            self.session.lock().paused_run.as_ref().is_some_and(|paused| paused.subject == subject_of(request));
        if !is_resumed && (run.common.window.is_some() || run.common.epoch.is_some()) {
            let window = self.window(run.common.window.as_deref())?;
            self.turn_to(&window);
            if run.common.epoch.is_some() {
                check_epoch(request, &self.view(&window, crate::watch::Need::SHOWN)?)?;
            }
        }
        self.run_steps(request, &run.steps)
    }

    /// The parts of one action, such as the words and the Return of a typed line.
    pub fn run_parts(&self, request: &Request, parts: &[Request], batch: Option<&Batch>) -> Result<Reply> {
        let Some(batch) = batch else {
            if request.common().is_some_and(|common| common.epoch.is_some()) {
                check_epoch(request, &self.place(self.whereabouts(request, None))?)?;
            }
            return self.run_steps(request, parts);
        };
        let mut last = Reply::default();
        for (number, part) in parts.iter().enumerate().skip(batch.parts_done.take()) {
            let reply = self.settle_up(self.perform(part, Some(batch)));
            batch.has_acted.set(true);
            if !reply.outcome.went_through() {
                batch.parts_done.set(number);
                return Ok(reply);
            }
            last = reply;
        }
        Ok(last)
    }

    /// What the step would put at stake if it were run now. Empty where that cannot be told yet.
    fn foresee(&self, step: &Request) -> Vec<Stake> {
        if crate::projection::is_synthetic(step) {
            return Vec::new();
        }
        if let Request::Open(open) = step {
            return self.plan_open(step, open).map(|(_, stake)| stake).into_iter().collect();
        }
        let at = Whereabouts { patience: Duration::ZERO, ..self.whereabouts(step, None) };
        match step.common().map(|_| self.plan(step, at)) {
            Some(Ok(Planned::Step(plan))) => vec![Stake::of(self, step, &plan)],
            Some(Ok(Planned::Parts(parts))) => parts.iter().flat_map(|part| self.foresee(part)).collect(),
            _ => Vec::new(),
        }
    }

    /// Asks once for all the steps that can already be seen to be costly.
    fn preview(&self, request: &Request, steps: &[Request]) -> Result<Option<Cover>> {
        let (mut lines, mut identities, mut held) = (Vec::new(), HashMap::<_, Vec<_>>::new(), Vec::new());
        let (mut same_window, mut same_focus, mut same_content) = (true, true, true);
        for (index, step) in steps.iter().enumerate() {
            // Once a step may have opened a window or moved the focus, what is here now says nothing of where later ones land.
            let follows_focus = matches!(step, Request::Press(_) | Request::Type(_)) && step.target().is_none();
            let edits = matches!(step, Request::Set(_));
            let can_foresee = matches!(step, Request::Open(_))
                || (same_window && (same_focus || !follows_focus) && (same_content || !edits));
            let stakes = if can_foresee { self.foresee(step) } else { Vec::new() };
            same_content &= edits || !acts(step);
            same_window &= !matches!(step, Request::Open(_)) && !crate::projection::is_synthetic(step);
            same_focus &=
                !acts(step) || matches!(step, Request::Type(typing) if follows_focus && !typing.text.contains('\t'));
            if stakes.is_empty() {
                lines.push(format!("{}. {}", index + 1, sketch(step)));
            }
            for stake in stakes {
                lines.push(format!(
                    "{}. {}{}",
                    index + 1,
                    stake.summary,
                    if stake.rating.is_high() { " (held)" } else { "" }
                ));
                if stake.rating.is_high() {
                    identities.entry(index).or_default().push(stake.identity.clone());
                    held.push(stake);
                }
            }
        }
        let Some(first) = held.first() else { return Ok(None) };
        let summaries: Vec<_> = held.iter().map(|stake| stake.summary.as_str()).collect();
        let whole = Stake {
            rating: held.iter().map(|stake| stake.rating.clone()).fold(Rating::low(), Rating::max),
            // A grant is for one window, and counts steps rather than runs.
            window: None,
            subject: subject_of(request),
            fingerprint: held.iter().map(|stake| format!("\n{}", stake.fingerprint)).collect(),
            summary: format!("run {} steps, among them: {}", steps.len(), summaries.join("; ")),
            details: lines.into_iter().chain(first.details.clone()).collect(),
            ..first.clone()
        };
        let is_granted =
            |stake: &Stake| self.engine.consent.grants().iter().any(|grant| Some(grant.window) == stake.window);
        if held.iter().all(is_granted) {
            return Ok(None);
        }
        match self.check_may_act().and_then(|()| self.ask(Kind::Action, &whole)) {
            Ok(approver) => Ok(Some(Cover { yes: self.keep_unspent(approver), identities })),
            Err(stop) => {
                let mut entry = Entry::new(self, request);
                entry.assess(&whole);
                entry.close(Err(stop)).map(|_| None)
            }
        }
    }

    fn run_steps(&self, request: &Request, steps: &[Request]) -> Result<Reply> {
        let subject = subject_of(request);
        let paused = self.session.lock().paused_run.take_if(|paused| paused.subject == subject);
        let Paused { next, parts_done, cover, .. } = match paused {
            Some(paused) => paused,
            None => Paused { subject: subject.clone(), next: 0, parts_done: 0, cover: self.preview(request, steps)? },
        };
        let is_there =
            |expect: &str| self.window(None).and_then(|window| self.is_present(expect, &window)).unwrap_or(false);
        let expected_already = request.expect().is_some_and(is_there);
        let batch = Batch { parts_done: parts_done.into(), cover: cover.into(), ..Batch::default() };
        let (mut reply, mut replies, mut told) = (Reply::default(), Vec::new(), Reply::default());
        for (index, step) in steps.iter().enumerate().skip(next) {
            let started = Instant::now();
            batch.due.set(index);
            let mut own = self.settle_up(self.check_cancelled().and_then(|()| self.perform(step, Some(&batch))));
            own.ms = milliseconds(started);
            batch.has_acted.set(batch.has_acted() || acts(step));
            tell_step(index, step, &mut own, &mut told);
            reply.route = reply.route.max(own.route);
            if own.outcome != Outcome::Done {
                let said = own.message.as_deref().unwrap_or_default();
                (reply.outcome, reply.approval) = (own.outcome, own.approval.clone());
                reply.message = Some(format!("step {} of {}: {said}", index + 1, steps.len()));
            }
            replies.push(own);
            if is_held(reply.outcome) {
                self.session.lock().paused_run = Some(Paused {
                    subject: subject.clone(),
                    next: index,
                    parts_done: batch.parts_done.get(),
                    cover: batch.cover.take(),
                });
            }
            if !reply.outcome.went_through() {
                break;
            }
        }
        let before = batch.before.take();
        if let Some(before) = before.as_ref().filter(|_| reply.outcome.went_through() && request.expect().is_some()) {
            let so_far = Verdict { outcome: reply.outcome, message: reply.message.take(), ..Verdict::DONE };
            Verdict { outcome: reply.outcome, message: reply.message, .. } =
                self.await_expected(request.expect(), expected_already, before, so_far);
            told.outline.extend(
                reply
                    .message
                    .iter()
                    .filter(|_| reply.outcome == Outcome::NoEffect)
                    .map(|message| format!("\n{message}")),
            );
        }
        let through = next + replies.iter().filter(|own| own.outcome.went_through()).count();
        reply.add_line(format!("{}: {through} of {} steps ran", reply.outcome.name(), steps.len()));
        if !told.outline.is_empty() {
            reply.add_line(told.outline.trim_start());
        }
        (reply.images, reply.steps, reply.changes) = (told.images, Some(replies), Some(Vec::new()));
        before.inspect(|before| self.tell_changes(before, &mut reply));
        Ok(reply)
    }
}

/// An action that worked needs no words, since the closing diff has its changes. Anything else is told in full.
fn tell_step(index: usize, step: &Request, own: &mut Reply, told: &mut Reply) {
    told.images.append(&mut own.images);
    let is_plain_action = step.common().is_some() && own.changes.is_some();
    if is_plain_action {
        (own.changes, own.elements, own.window) = (None, None, None);
        own.outline.truncate(own.outline.find('\n').unwrap_or(own.outline.len()));
    }
    if !is_plain_action || own.outcome != Outcome::Done {
        told.add_line(format!("{}. {}: {}", index + 1, step.tool_name(), own.outline));
    }
}
