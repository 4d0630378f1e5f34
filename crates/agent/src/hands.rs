//! The loop's way to an engine: through the daemon, or in the same process.

use tactum_consent::Resolution;
use tactum_daemon::Daemon;
use tactum_daemon::protocol::{Answer, Ask, Caller, PersonAsk, Rendered};
use tactum_desktop::Cancel;
use tactum_engine::request::Request;
use tactum_engine::{Client, Engine, Leave};

use crate::Seen;

pub trait Hands: Sync {
    fn call(&self, request: &Request, leave: &Leave, cancel: &Cancel) -> Seen;

    /// Waits for the person's answer to a held step.
    fn is_approved(&self, approval: &str, cancel: &Cancel) -> bool;

    /// Returns when a person revokes, or on cancellation.
    fn await_revocation(&self, cancel: &Cancel);

    /// False if there was nothing to give back.
    fn give_back_clipboard(&self) -> Result<bool, String>;
}

pub struct Remote {
    pub daemon: Daemon,
    pub caller: Caller,
}

impl Hands for Remote {
    fn call(&self, request: &Request, leave: &Leave, cancel: &Cancel) -> Seen {
        let working_dir = leave.folder.as_ref().unwrap_or(&self.caller.working_dir).clone();
        let caller =
            Caller { leave: leave.clone(), working_dir, json: true, with_outline: true, ..self.caller.clone() };
        self.daemon.call(&caller, request.clone(), cancel).into()
    }

    fn is_approved(&self, approval: &str, cancel: &Cancel) -> bool {
        let answer = self.daemon.ask(&Ask::Person(PersonAsk::AwaitDecision { id: approval.into() }), cancel);
        matches!(answer, Ok(Answer::Resolved(Some(Resolution::Approved))))
    }

    fn await_revocation(&self, cancel: &Cancel) {
        if self.daemon.ask(&Ask::AwaitRevocation, cancel).is_err() {
            // The loop's own calls will tell of trouble with the daemon.
            cancel.pause(std::time::Duration::MAX);
        }
    }

    fn give_back_clipboard(&self) -> Result<bool, String> {
        let answer = self.daemon.ask(&Ask::GiveBackClipboard(self.caller.clone()), &Cancel::default());
        answer.map(|answer| matches!(answer, Answer::GaveBack(true))).map_err(|error| error.to_string())
    }
}

pub struct Embedded<'a> {
    pub engine: &'a Engine,
    pub client: Client,
}

impl Hands for Embedded<'_> {
    fn call(&self, request: &Request, leave: &Leave, cancel: &Cancel) -> Seen {
        let working_dir = leave.folder.as_ref().unwrap_or(&self.client.working_dir).clone();
        let client = Client { leave: leave.clone(), working_dir, json: true, ..self.client.clone() };
        Rendered::with_outline(self.engine.call(&client, request, cancel)).into()
    }

    fn is_approved(&self, approval: &str, cancel: &Cancel) -> bool {
        self.engine.consent().wait_decided(approval, cancel) == Some(Resolution::Approved)
    }

    fn await_revocation(&self, cancel: &Cancel) {
        self.engine.await_revocation(cancel);
    }

    fn give_back_clipboard(&self) -> Result<bool, String> {
        self.engine.give_back_clipboard(&self.client)
    }
}
