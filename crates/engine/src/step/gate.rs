//! The gate. Only this file can make a [`Permit`], and nothing can be delivered without one.

use std::time::Instant;

use tactum_consent::{Answer, Kind, Question, Tracked};
use tactum_desktop::Cancel;
use tactum_risk::Unattended;

use super::Stake;
use crate::act::run::Batch;
use crate::call::Call;
use crate::reply::{ApprovalView, Outcome};
use crate::stop::{Extra, Result, Stop};

pub(crate) struct Permit {
    approver: Option<String>,
}

impl Permit {
    /// `None` for a step that needed nobody's yes.
    pub fn approver(&self) -> Option<&str> {
        self.approver.as_deref()
    }
}

/// A yes that was given and not yet used, because the work then had to wait for another. It expires, and `revoke`
/// ends it.
pub(crate) struct Unspent {
    approver: String,
    expires: Instant,
    revoked: Cancel,
    _tracked: Tracked,
}

impl Unspent {
    pub fn approver(&self) -> Option<&str> {
        (Instant::now() < self.expires && !self.revoked.is_cancelled()).then_some(&self.approver)
    }
}

/// The yes to a step that then needed the foreground too.
pub(crate) struct Carried {
    binding: (String, String),
    yes: Unspent,
}

impl Call<'_> {
    pub fn gate(&self, stake: &Stake, batch: Option<&Batch>) -> Result<Permit> {
        self.check_may_act()?;
        if !stake.rating.is_high() {
            return Ok(Permit { approver: None });
        }
        let is_for_this =
            |carried: &mut Carried| (&carried.binding.0, &carried.binding.1) == (&stake.subject, &stake.fingerprint);
        let carried = self
            .session
            .lock()
            .carried
            .take_if(is_for_this)
            .and_then(|carried| carried.yes.approver().map(String::from));
        let approver = match carried.or_else(|| batch?.spend_cover(&stake.identity)) {
            Some(approver) => approver,
            None => self.ask(Kind::Action, stake)?,
        };
        Ok(Permit { approver: Some(approver) })
    }

    pub fn keep_unspent(&self, approver: String) -> Unspent {
        let revoked = Cancel::default();
        Unspent {
            approver,
            expires: Instant::now() + self.rules.approval_lifetime(),
            _tracked: self.engine.consent.track(&revoked),
            revoked,
        }
    }

    pub(super) fn carry_over(&self, permit: Permit, stake: &Stake) {
        let binding = (stake.subject.clone(), stake.fingerprint.clone());
        self.session.lock().carried =
            permit.approver.map(|approver| Carried { binding, yes: self.keep_unspent(approver) });
    }

    pub(super) fn ask_for_foreground(&self, stake: &Stake) -> Result<()> {
        if !self.desktop().is_attended() || self.rules.may_take_foreground(&stake.app) || self.client.leave.foreground {
            return Ok(());
        }
        self.ask(Kind::Foreground, stake).map(drop)
    }

    /// Returns who said yes.
    pub fn ask(&self, kind: Kind, stake: &Stake) -> Result<String> {
        let (outcome, summary, reasons) = match kind {
            Kind::Foreground => {
                let why = "this app takes that input only with the person's keyboard and pointer";
                (Outcome::NeedsForeground, format!("take the foreground to {}", stake.summary), vec![why.to_owned()])
            }
            _ => (Outcome::NeedsApproval, stake.summary.clone(), stake.rating.reasons.clone()),
        };
        let why = tactum_scene::text::printable(&reasons.join("; "));
        match self.rules.unattended() {
            Unattended::Allow => return Ok("policy (unattended)".into()),
            Unattended::Deny => {
                return Err(Stop::new(
                    Outcome::Denied,
                    format!("the policy denies all that would need a yes: {summary} ({why})"),
                ));
            }
            Unattended::Ask => {}
        }
        let question = Question {
            client: self.client.key.clone(),
            agent: self.client.agent.clone(),
            kind,
            window: stake.window,
            subject: stake.subject.clone(),
            fingerprint: stake.fingerprint.clone(),
            summary: summary.clone(),
            details: stake.details.clone(),
            reasons: reasons.clone(),
            lifetime: self.rules.approval_lifetime(),
        };
        match self.engine.consent.ask(question) {
            Answer::Approved { approver } => Ok(approver),
            Answer::Denied => {
                Err(Stop::new(Outcome::Denied, format!("the person said no to: {summary}. Do not try it another way")))
            }
            Answer::Pending { id, is_new } => {
                if let Some(picture) = is_new.then(|| self.picture_for_approver(stake)).flatten() {
                    self.engine.consent.attach_picture(&id, picture);
                }
                let message = format!(
                    "held: {summary} ({why}). Ask the person to run `tactum approve {id}`, then repeat this same call"
                );
                let approval = ApprovalView { id, summary, reasons };
                Err(Stop { extra: Some(Box::new(Extra::Approval(approval))), ..Stop::new(outcome, message) })
            }
        }
    }
}
