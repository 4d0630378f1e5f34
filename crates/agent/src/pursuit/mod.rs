//! The loop: look, ask the planner, act, until the goal is reached or something stops it.

mod looking;
mod tidying;

use std::convert::Infallible;
use std::time::{Duration, Instant};

use tactum_desktop::Cancel;
use tactum_engine::Leave;
use tactum_engine::reply::{ApprovalView, Outcome};
use tactum_engine::request::{Open, Request};

use crate::watchdog::{Watchdog, fingerprint, is_refusal};
use crate::{Action, Ending, Hands, Planner, Report, Seen, Situation, Turn};

#[derive(Clone, Debug)]
pub struct Goal {
    pub words: String,
    /// With a folder, the pursuit starts in the file manager, on that folder.
    pub leave: Leave,
    pub most_steps: usize,
    pub longest: Duration,
    /// The planner may put questions to the person.
    pub may_ask: bool,
    /// A held step waits for the person's answer. If not, the planner is told that it was held.
    pub awaits_approval: bool,
}

pub enum Progress<'a> {
    Began { step: usize, action: &'a Action },
    Held(&'a ApprovalView),
    Ended(&'a Seen),
}

pub trait Person {
    fn watch(&mut self, _progress: Progress) {}

    /// `None` if there is no answer, or on cancellation.
    fn answer(&mut self, _question: &str, _cancel: &Cancel) -> Option<String> {
        None
    }
}

/// Nobody.
impl Person for () {}

impl Goal {
    pub const USUAL_STEPS: usize = 50;
    pub const USUAL_SECONDS: u64 = 1_200;

    pub fn new(words: impl Into<String>, leave: Leave) -> Self {
        let (most_steps, longest) = (Self::USUAL_STEPS, Duration::from_secs(Self::USUAL_SECONDS));
        Self { words: words.into(), leave, most_steps, longest, may_ask: false, awaits_approval: false }
    }
}

type End = (Ending, String);

struct Pursuit<'a> {
    goal: &'a Goal,
    hands: &'a dyn Hands,
    person: &'a mut dyn Person,
    /// The caller's cancellation, the end of the time allowed, or a revocation.
    stop: &'a Cancel,
    history: Vec<Turn>,
    watchdog: Watchdog,
    /// The ids of the windows that its steps opened, oldest first.
    opened: Vec<String>,
    own_times: Vec<Duration>,
    report: Report,
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn median(times: &mut [Duration]) -> Duration {
    times.sort();
    match times.len() {
        0 => Duration::ZERO,
        count => (times[(count - 1) / 2] + times[count / 2]) / 2,
    }
}

/// However it ends, it then closes what it opened and gives the clipboard back.
pub fn pursue(
    goal: &Goal,
    planner: &mut dyn Planner,
    hands: &dyn Hands,
    person: &mut dyn Person,
    cancel: &Cancel,
) -> Report {
    let (started, stop) = (Instant::now(), Cancel::default());
    cancel.on_cancel({
        let stop = stop.clone();
        move || stop.cancel()
    });
    let (history, watchdog, opened, own_times, report) = Default::default();
    let mut pursuit = Pursuit { goal, hands, person, stop: &stop, history, watchdog, opened, own_times, report };
    let (outcome, message) = std::thread::scope(|scope| {
        let _stops_watchers = StopOnDrop(&stop);
        scope.spawn(|| stop.pause(goal.longest).then(|| stop.cancel()));
        scope.spawn(|| {
            let _revoked = StopOnDrop(&stop);
            hands.await_revocation(&stop);
        });
        let Err(end) = pursuit.go(planner);
        match end.0 {
            Ending::Done | Ending::GaveUp => end,
            _ if !stop.is_cancelled() => end,
            _ if started.elapsed() >= goal.longest => {
                (Ending::OutOfTime, format!("the {} seconds allowed are over", goal.longest.as_secs()))
            }
            _ => (Ending::Cancelled, "a person stopped it".into()),
        }
    });
    pursuit.tidy_up();
    let own_ms_median = milliseconds(median(&mut pursuit.own_times));
    Report {
        outcome,
        message,
        steps: pursuit.history.len(),
        ms: milliseconds(started.elapsed()),
        own_ms_median,
        ..pursuit.report
    }
}

struct StopOnDrop<'a>(&'a Cancel);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Pursuit<'_> {
    fn go(&mut self, planner: &mut dyn Planner) -> Result<Infallible, End> {
        self.begin()?;
        let mut screen = 0;
        loop {
            let looked_at = Instant::now();
            let (windows, look) = self.look()?;
            let earlier = std::mem::replace(&mut screen, fingerprint(&look));
            if let Some((turn, time)) = self.history.last_mut().zip(self.own_times.last_mut()) {
                (turn.changed, *time) = (screen != earlier, *time + looked_at.elapsed());
            }
            self.check_not_stopped()?;
            let asked_at = Instant::now();
            let situation = Situation {
                goal: self.goal,
                look: &look,
                windows: &windows,
                history: &self.history,
                note: self.watchdog.note,
            };
            let decision = planner.decide(&situation, self.stop);
            self.report.planner_ms += milliseconds(asked_at.elapsed());
            let actions = decision.map_err(|error| (Ending::PlannerFailed, error.0))?.actions;
            if actions.is_empty() {
                return Err((Ending::PlannerFailed, "the planner chose nothing".into()));
            }
            self.watchdog.check_repeat(screen, &actions)?;
            for action in actions {
                if !self.take(action)?.went_through() {
                    break;
                }
            }
        }
    }

    fn begin(&mut self) -> Result<(), End> {
        let Some(folder) = &self.goal.leave.folder else { return Ok(()) };
        let app = self.goal.leave.file_manager().cloned();
        let opened = self.call(&Request::Open(Open { app, path: Some(folder.clone()), ..Open::default() }));
        match opened.outcome {
            outcome if outcome.went_through() => Ok(()),
            outcome => {
                let ending = if is_refusal(outcome) { Ending::HeldBack } else { Ending::Failed };
                Err((ending, format!("the folder cannot be opened: {}", opened.message.unwrap_or_default())))
            }
        }
    }

    fn check_not_stopped(&self) -> Result<(), End> {
        if self.stop.is_cancelled() { Err((Ending::Cancelled, String::new())) } else { Ok(()) }
    }

    fn take(&mut self, action: Action) -> Result<Outcome, End> {
        self.check_not_stopped()?;
        match &action {
            Action::Finish(words) | Action::GiveUp(words) if self.watchdog.is_held_back() => {
                return Err((Ending::HeldBack, format!("its last step was refused. The planner says: {words}")));
            }
            Action::Finish(words) => return Err((Ending::Done, words.clone())),
            Action::GiveUp(words) => return Err((Ending::GaveUp, words.clone())),
            _ if self.history.len() >= self.goal.most_steps => {
                return Err((Ending::OutOfSteps, format!("the {} steps allowed are used up", self.goal.most_steps)));
            }
            _ => self.person.watch(Progress::Began { step: self.history.len() + 1, action: &action }),
        }
        self.own_times.push(Duration::ZERO);
        let result = match &action {
            Action::Call(request) => self.call_until_answered(request),
            Action::Ask(question) => self.ask(question),
            Action::Malformed(why) | Action::Finish(why) | Action::GiveUp(why) => Seen::said(Outcome::Invalid, why),
        };
        self.person.watch(Progress::Ended(&result));
        if is_refusal(result.outcome) {
            self.report.refused.push(format!("{action}: {}", result.message.as_deref().unwrap_or_default()));
        }
        let (outcome, verdict) = (result.outcome, self.watchdog.check_result(&action, &result));
        let changed = result.effects().next().is_some();
        self.history.push(Turn { action, result, changed });
        verdict.map(|()| outcome)
    }

    fn ask(&mut self, question: &str) -> Seen {
        match self.goal.may_ask.then(|| self.person.answer(question, self.stop)).flatten() {
            Some(answer) => {
                let mut seen = Seen::said(Outcome::Done, format!("the person answers: {answer}"));
                seen.text = Some(answer);
                seen
            }
            None => Seen::said(Outcome::Failed, "nobody is there to answer. Decide by yourself, or give up"),
        }
    }

    /// After the person's yes the same call goes through.
    fn call_until_answered(&mut self, request: &Request) -> Seen {
        loop {
            let seen = self.call(request);
            let Some(approval) = seen.approval.as_ref().filter(|_| self.goal.awaits_approval) else { return seen };
            self.person.watch(Progress::Held(approval));
            if !self.hands.is_approved(&approval.id, self.stop) {
                let refusal = format!("the person did not approve: {}. Do not try it another way", approval.summary);
                return Seen::said(Outcome::Denied, refusal);
            }
        }
    }

    fn call(&mut self, request: &Request) -> Seen {
        let started = Instant::now();
        let seen = self.hands.call(request, &self.goal.leave, self.stop);
        if let Some(time) = self.own_times.last_mut() {
            *time += started.elapsed();
        }
        self.report.changes.extend(seen.effects().map(Into::into));
        self.report.foreground += seen.foreground_count();
        self.opened.extend(seen.opened_windows().map(Into::into));
        seen
    }
}
