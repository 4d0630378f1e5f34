//! Takes a synthetic control's work through the gate and into the journal.

use tactum_risk::{AppName, Rating};
use tactum_scene::{Role, Scene, Sketch};

use super::control::Kind;
use super::undo::Deed;
use crate::act::run::Batch;
use crate::call::Call;
use crate::reply::{Outcome, Reply, Route};
use crate::request::{Common, Request};
use crate::step::gate::Permit;
use crate::step::{Before, Entry, Stake, Verdict, subject_of};
use crate::stop::{Result, Stop};
use crate::watch::View;

/// The reply, and how to take the work back.
pub(super) type Worked = Result<(Reply, Option<Deed>)>;

pub(super) struct Task<'a> {
    /// `None` for an undo, whose window may have closed.
    pub view: Option<View>,
    pub app: AppName,
    /// What the policy rates. `None` where the work is made of ordinary steps, each of which passes the gate itself.
    pub rated_as: Option<Kind>,
    /// For a person: `move "a.txt" to "Reports"`.
    pub summary: String,
    /// The state of the files concerned, to which a yes is bound.
    pub stamp: String,
    pub work: Box<dyn FnOnce(&Permit) -> Worked + 'a>,
}

impl<'a> Task<'a> {
    pub fn through_steps(view: &View, summary: String, work: impl FnOnce(&Permit) -> Worked + 'a) -> Self {
        let (app, view) = (view.window.app_name(), Some(view.clone()));
        Self { view, app, rated_as: None, summary, stamp: String::new(), work: Box::new(work) }
    }

    pub fn direct(view: &View, kind: Kind, summary: String, work: impl FnOnce(&Permit) -> Worked + 'a) -> Self {
        Self { rated_as: Some(kind), ..Self::through_steps(view, summary, work) }
    }
}

/// The reply to work that went by script or through the file system.
pub(super) fn scripted() -> Reply {
    Reply { route: Some(Route::Script), ..Reply::default() }
}

pub(super) fn in_window(view: &View) -> Common {
    Common { window: Some(view.window.id_text()), ..Common::default() }
}

impl Call<'_> {
    /// Rated as a button with that label would be, so that the person's rules hold for it too.
    pub(super) fn rate_label(&self, app: &AppName, label: &str) -> Rating {
        let scene = Sketch::new(Role::Window, "").children([Sketch::new(Role::Button, label)]).scene();
        self.rules.rate(|policy| policy.rate_element(app, &scene, Scene::ROOT + 1))
    }

    pub(super) fn commit(
        &self,
        request: &Request,
        task: Task,
        batch: Option<&Batch>,
        mut entry: Entry,
    ) -> Result<Reply> {
        let window = task.view.as_ref().map(|view| &view.window);
        let summary =
            window.map_or(task.summary.clone(), |window| format!("{} in {}", task.summary, window.describe()));
        let reason = request.reason().map(|reason| format!("The agent says: {}", tactum_scene::text::quote(reason)));
        let stake = Stake {
            window: window.map(|window| window.number),
            rating: task.rated_as.map(|kind| self.rate_label(&task.app, kind.command())).unwrap_or_default(),
            app: task.app.clone(),
            target_id: request.target().map(Into::into),
            subject: subject_of(request),
            identity: summary.clone(),
            fingerprint: format!("\n{}\n{}", task.summary, task.stamp),
            details: reason.into_iter().collect(),
            summary,
        };
        entry.describe_synthetic(window.map_or("", |window| &window.title), &stake);
        let result = self.carry_out_task(request, task, &stake, batch, &mut entry);
        entry.close(result)
    }

    fn carry_out_task(
        &self,
        request: &Request,
        Task { view, summary, work, .. }: Task,
        stake: &Stake,
        batch: Option<&Batch>,
        entry: &mut Entry,
    ) -> Result<Reply> {
        let _lease = view.as_ref().map(|view| self.take_lease(&view.window)).transpose()?;
        let permit = self.gate(stake, batch)?;
        entry.open(&permit, stake)?;
        let before = Before { windows: self.windows()?, views: view.into_iter().collect() };
        batch.inspect(|batch| batch.note(&before));
        // The steps that the work is made of are taken back as one.
        let was_within = self.is_within_task.replace(true);
        let worked = work(&permit);
        self.is_within_task.set(was_within);
        let (worked, deed) = worked?;
        let verdict = Verdict { outcome: worked.outcome, message: worked.message, ..Verdict::DONE };
        let Verdict { outcome, message, .. } = self.await_expected(request.expect(), false, &before, verdict);
        let mut reply = Reply { outcome, route: worked.route, changes: Some(Vec::new()), ..Reply::default() };
        let said = message.as_ref().map(|message| format!(". {message}"));
        reply.add_line(format!("{}: {summary}{}", outcome.name(), said.unwrap_or_default()));
        (reply.message, reply.target) = (message, stake.target_id.clone());
        self.tell_changes(&before, &mut reply);
        self.tell_of_other_window(worked.window, worked.changes, &mut reply);
        if outcome.went_through() && !matches!(deed, Some(Deed::Draft { .. })) {
            reply.add_detail("effect", &summary);
        }
        deed.into_iter().for_each(|deed| self.remember(summary.clone(), deed));
        Ok(reply)
    }

    /// A file opens in another app, whose windows `tell_changes` leaves out.
    fn tell_of_other_window(
        &self,
        window: Option<crate::reply::WindowView>,
        changes: Option<Vec<crate::reply::ChangeView>>,
        reply: &mut Reply,
    ) {
        let Some(window) = window.and_then(|window| self.window(Some(&window.id)).ok()) else { return };
        if reply.window.as_ref().is_none_or(|told| told.pid != window.app.pid) {
            reply.changes.get_or_insert_default().extend(changes.into_iter().flatten());
            _ = self.introduce(&window, crate::present::DEFAULT_BUDGET, reply);
        }
    }

    /// One ordinary step of a task. One that does not go through ends the task with its own outcome.
    pub(super) fn step(&self, request: &Request) -> Result<Reply> {
        let reply = self.perform(request, None)?;
        match reply.outcome {
            // Many commands leave no trace in a window, so the task looks for its effect itself.
            Outcome::Done | Outcome::Unverified | Outcome::NoEffect => Ok(reply),
            outcome => Err(Stop {
                extra: reply.approval.map(|approval| Box::new(crate::stop::Extra::Approval(approval))),
                ..Stop::new(outcome, reply.message.unwrap_or_default())
            }),
        }
    }
}
