//! The person's side of the gate: who may say yes, and the record of what was decided.

use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use tactum_consent::{DecideError, Kind, Pending};
use tactum_desktop::Cancel;
use tactum_journal::{Decision, Verdict};
use tactum_scene::text::{printable, quote};

use super::Session;
use crate::protocol::{Answer, PersonAsk, Role, Surface};

impl Session<'_> {
    pub(super) fn answer_person(&self, ask: PersonAsk, cancel: &Cancel) -> Result<Answer, String> {
        let engine = &self.server.engine;
        match ask {
            PersonAsk::Pending => Ok(Answer::Pending(engine.consent().pending())),
            PersonAsk::Grants => Ok(Answer::Grants(engine.consent().grants())),
            PersonAsk::Picture { id } => {
                Ok(Answer::Picture(engine.consent().picture(&id).map(|png| BASE64_STANDARD.encode(png))))
            }
            PersonAsk::AwaitChange => self.await_change(cancel),
            PersonAsk::MaySayYes => self.may_say_yes().map(|()| Answer::Done),
            PersonAsk::Decide { id, yes, surface } => {
                match (yes, surface) {
                    (false, _) => {}
                    (true, Surface::Form) => self.may_answer_form(&id)?,
                    (true, _) => self.may_say_yes()?,
                }
                self.decide(&id, yes, surface.approver())
            }
            PersonAsk::Prompt { id } => {
                self.may_say_yes()?;
                let question = describe(&self.waiting(&id)?);
                let yes = engine.desktop().ask_person(&question, cancel).map_err(|error| error.to_string())?;
                self.decide(&id, yes, "the person, at the system's prompt")
            }
            PersonAsk::AwaitDecision { id } => Ok(Answer::Resolved(engine.consent().wait_decided(&id, cancel))),
            PersonAsk::FindWindow(query) => {
                engine.find_window(&query).map(|(window, label)| Answer::Window(window, label))
            }
            PersonAsk::Grant { window, label, steps, minutes } => {
                self.may_say_yes()?;
                let by = Surface::Terminal.approver();
                self.server.hosts.lock().note_grant(window, &self.lineage);
                engine.consent().grant(window, &label, steps, Duration::from_secs(u64::from(minutes) * 60), by);
                self.journal(Verdict::Granted, by, None, format!("{steps} steps on {label}, for {minutes} minutes"));
                Ok(Answer::Done)
            }
            PersonAsk::Revoke(surface) => {
                let ended = engine.consent().revoke();
                let summary = format!(
                    "on {}: grants {}, approvals {}, running calls {}",
                    self.server.choice, ended.grants, ended.approvals, ended.running
                );
                self.journal(Verdict::Revoked, &self.naysayer(surface.approver()), None, summary);
                Ok(Answer::Revoked(ended))
            }
        }
    }

    /// Marks this connection's peer as an agent.
    pub(super) fn note_host(&self) {
        let Some(origin) = &self.origin else { return };
        let own_grants = self.server.hosts.lock().note_host(&origin.host);
        for window in own_grants {
            self.server.engine.consent().grant(window, "", 0, Duration::ZERO, "");
            self.journal(Verdict::Revoked, "Tactum", None, "a grant that came from the agent's own host".into());
        }
    }

    pub(super) fn note_held(&self, approval: &str) {
        self.held.lock().insert(approval.into());
        if let Some(shell) = self.origin.as_ref().and_then(|origin| origin.shell.as_ref()) {
            self.server.hosts.lock().note_held_at(shell, approval, &self.waiting_ids());
        }
    }

    fn await_change(&self, cancel: &Cancel) -> Result<Answer, String> {
        match &mut *self.changes.lock() {
            Some((changes, stop)) => {
                let stop = stop.clone();
                cancel.on_cancel(move || stop.cancel());
                changes.next().ok_or("the watch was cancelled")?;
            }
            first @ None => {
                let stop = Cancel::default();
                *first = Some((self.server.engine.consent().changes(&stop), stop));
            }
        }
        Ok(Answer::Done)
    }

    fn may_say_yes(&self) -> Result<(), String> {
        if self.role != Role::Visitor || self.lineage.is_empty() {
            return Err("only a person can approve, with `tactum approve` in a terminal of their own".into());
        }
        match self.server.hosts.lock().host_of(&self.lineage, &self.waiting_ids()) {
            None => Ok(()),
            Some(host) => Err(format!(
                "this command was started by {} (pid {}), which hosts the agent, so it cannot say yes. \
                 A person must run it in another terminal",
                quote(&host.name),
                host.pid
            )),
        }
    }

    fn may_answer_form(&self, id: &str) -> Result<(), String> {
        let is_own = self.role == Role::Mcp && self.held.lock().contains(id);
        if !is_own || self.waiting(id).is_ok_and(|pending| pending.kind == Kind::PolicyChange) {
            return Err("a form can approve only its own client's steps. Run `tactum approve` in a terminal".into());
        }
        Ok(())
    }

    fn decide(&self, id: &str, yes: bool, approver: &str) -> Result<Answer, String> {
        let by = if yes { approver.into() } else { self.naysayer(approver) };
        match self.server.engine.consent().decide(id, yes, &by) {
            Ok(Pending { agent, summary, .. }) => {
                self.journal(if yes { Verdict::Approved } else { Verdict::Denied }, &by, Some(agent), summary);
            }
            Err(DecideError::AlreadyDecided { approved, .. }) if approved == yes => {}
            Err(error) => return Err(printable(&error.to_string())),
        }
        Ok(Answer::Decided(yes))
    }

    /// Anyone may say no, but the journal does not put an agent's no down to the person.
    fn naysayer(&self, approver: &str) -> String {
        let is_agents = self.role == Role::Visitor && self.may_say_yes().is_err();
        if is_agents { "a process of the agent's host" } else { approver }.into()
    }

    fn waiting(&self, id: &str) -> Result<Pending, String> {
        let found = self.server.engine.consent().pending().into_iter().find(|pending| pending.id == id);
        found.ok_or_else(|| format!("approval {} is not waiting", quote(id)))
    }

    fn waiting_ids(&self) -> Vec<String> {
        self.server.engine.consent().pending().into_iter().map(|pending| pending.id).collect()
    }

    /// A no must hold even on a full disk. A yes is safe then too, since the step itself will not run unrecorded.
    fn journal(&self, verdict: Verdict, by: &str, agent: Option<String>, summary: String) {
        if let Err(error) = self.server.engine.journal().decision(&Decision { verdict, by: by.into(), agent, summary })
        {
            eprintln!("{error}");
        }
    }
}

impl Surface {
    fn approver(self) -> &'static str {
        match self {
            Self::Terminal => "the person, at a terminal",
            Self::Console => "the person, in the console",
            Self::Form => "the person, in the MCP client's form",
        }
    }
}

/// The exact question, in lines that no screen text or agent's word can forge or hide.
pub fn describe(pending: &Pending) -> String {
    let wish = match pending.kind {
        Kind::Action => "asks to take this step",
        Kind::Foreground => "asks to take the foreground",
        Kind::PolicyChange => "met a change that loosens the policy",
    };
    let mut lines =
        vec![format!("The agent {} {wish}:", quote(&pending.agent)), format!("  {}", printable(&pending.summary))];
    lines.extend(pending.details.iter().map(|detail| format!("    {}", printable(detail))));
    lines.extend(pending.reasons.iter().map(|reason| format!("  Held because: {}", printable(reason))));
    lines.join("\n")
}
