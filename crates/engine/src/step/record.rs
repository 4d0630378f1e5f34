//! A step's entry in the journal: written ahead of the action, and never holding a secret.

use std::time::Instant;

use tactum_journal::{Ending, Intent, StepId, Target};
use tactum_scene::{Chord, Key, Modifiers, Role, Selector, text};

use super::gate::Permit;
use super::{Plan, Stake};
use crate::call::Call;
use crate::reply::{Outcome, Reply, Route};
use crate::request::Request;
use crate::stop::{Extra, Result, Stop};

const CHANGES_KEPT: usize = 40;

pub(crate) struct Entry<'a> {
    call: &'a Call<'a>,
    request: &'a Request,
    intent: Intent,
    started: Instant,
    step: Option<StepId>,
}

fn arguments(request: &Request, may_be_secret: bool) -> serde_json::Value {
    let (_, mut arguments) = request.arguments();
    let is_a_letter = |keys: &str| {
        Chord::parse(keys, Modifiers::CTRL)
            .is_ok_and(|chord| matches!(chord.key, Key::Char(_)) && (chord.modifiers - Modifiers::SHIFT).is_empty())
    };
    arguments.retain(|name, _| name != "reason" && name != "steps");
    for (name, value) in &mut arguments {
        if may_be_secret
            && (name == "text" || name == "value" || (name == "keys" && value.as_str().is_some_and(is_a_letter)))
        {
            *value = "[redacted]".into();
        }
    }
    arguments.into()
}

impl<'a> Entry<'a> {
    /// Until the target is known, any text may be a password.
    pub fn new(call: &'a Call, request: &'a Request) -> Self {
        let intent = Intent {
            agent: call.client.agent.clone(),
            desktop: call.engine.settings.desktop_name.clone(),
            tool: request.tool_name(),
            arguments: arguments(request, true),
            reason: request.reason().map(Into::into),
            ..Intent::default()
        };
        Self { call, request, intent, started: Instant::now(), step: None }
    }

    pub fn describe(&mut self, plan: &Plan, stake: &Stake) {
        let scene = &plan.view.scene;
        let selector_of = |index: usize| Selector {
            role: Some(scene[index].role),
            label: Some(scene[index].label.clone()).filter(|label| !label.is_empty()),
            within: None,
        };
        let row_of = |index: usize| scene.ancestors(index).find(|at| Role::is_row(scene[*at].role));
        self.intent.arguments = arguments(self.request, plan.secret);
        self.intent.window = Some(plan.view.window.title.clone());
        self.intent.target = plan
            .target
            .zip(stake.target_id.clone())
            .map(|(index, id)| Target { id, description: scene[index].describe() });
        self.intent.selector = plan.target.map(|index| {
            Selector { within: row_of(index).map(|row| Box::new(selector_of(row))), ..selector_of(index) }.to_string()
        });
        self.assess(stake);
    }

    /// For a step on a synthetic control, whose value is a name and never a secret.
    pub fn describe_synthetic(&mut self, window: &str, stake: &Stake) {
        self.intent.arguments = arguments(self.request, false);
        self.intent.window = Some(window.into());
        self.intent.selector = stake.target_id.clone();
        self.intent.target = stake.target_id.clone().map(|id| Target { id, description: stake.summary.clone() });
        self.assess(stake);
    }

    pub fn assess(&mut self, stake: &Stake) {
        self.intent.app = Some(stake.app.name.clone()).filter(|name| !name.is_empty());
        (self.intent.risk, self.intent.risk_reasons) =
            (Some(stake.rating.level.name().into()), stake.rating.reasons.clone());
    }

    /// A costly step that cannot be recorded does not run.
    pub fn open(&mut self, permit: &Permit, stake: &Stake) -> Result<()> {
        self.intent.approver = permit.approver().map(Into::into);
        let is_costly = stake.rating.is_high();
        match self.call.engine.journal.begin(&self.intent, is_costly) {
            Ok(step) => self.step = Some(step),
            Err(error) if is_costly => {
                let cause = text::printable(&error.to_string());
                return Err(Stop::new(
                    Outcome::Failed,
                    format!("not run, because the journal cannot be written: {cause}"),
                ));
            }
            Err(_) => {}
        }
        Ok(())
    }

    pub fn close(self, mut result: Result<Reply>) -> Result<Reply> {
        let (outcome, message) = match &result {
            Ok(reply) => (reply.outcome, reply.message.clone()),
            Err(stop) => (stop.outcome, Some(stop.message.clone())),
        };
        let reply = result.as_ref().ok();
        let is_change =
            |line: &&str| ["+ ", "- ", "~ ", "opened ", "closed "].iter().any(|mark| line.starts_with(mark));
        let ending = Ending {
            outcome: outcome.name(),
            message,
            route: reply.and_then(|reply| reply.route).map(Route::name),
            changes: reply
                .iter()
                .flat_map(|reply| reply.outline.lines())
                .filter(is_change)
                .take(CHANGES_KEPT)
                .map(Into::into)
                .collect(),
            ms: self.started.elapsed().as_millis() as u64,
        };
        let journal = &self.call.engine.journal;
        let picture = match result.as_ref().err().and_then(|stop| stop.extra.as_deref()) {
            Some(Extra::Approval(held)) => self.call.engine.consent.picture(&held.id),
            _ => None,
        };
        let written = match (self.step, picture) {
            (Some(step), _) => journal.finish(step, &ending),
            (None, Some(picture)) => journal.record_with_picture(&self.intent, &ending, &picture),
            (None, None) => journal.record(&self.intent, &ending),
        };
        if let (Err(error), Ok(reply)) = (written, &mut result) {
            reply.add_line(format!("… not journalled: {}", text::printable(&error.to_string())));
            reply.add_detail("journal_error", error.to_string());
        }
        result
    }
}
