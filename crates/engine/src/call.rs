//! One call of one client, from its request to its reply.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tactum_desktop::{Cancel, Desktop};

use crate::knowledge::Knowledge;
use crate::projection::is_synthetic;
use crate::reply::{Outcome, Reply};
use crate::request::Request;
use crate::rules::Rules;
use crate::session::Session;
use crate::stop::{Extra, Result, Stop};
use crate::{Client, Engine};

/// Toolkits drop events, so a wait looks again this often even if it hears nothing.
const BACKSTOP: Duration = Duration::from_millis(250);
/// A page that never rests must not make a wait spin.
const LEAST_GAP: Duration = Duration::from_millis(4);

pub(crate) struct Call<'a> {
    pub engine: &'a Engine,
    pub client: &'a Client,
    pub cancel: &'a Cancel,
    pub rules: Rules,
    pub knowledge: Arc<Knowledge>,
    pub session: Arc<Mutex<Session>>,
    /// The step that is due is a part of a synthetic control's work, or of an undo.
    pub is_within_task: Cell<bool>,
    /// The step that is due puts back a value that this client changed.
    pub is_taking_back: Cell<bool>,
}

impl Call<'_> {
    pub fn desktop(&self) -> &dyn Desktop {
        self.engine.desktop()
    }

    pub fn answer(&self, request: &Request) -> Reply {
        let mut reply = self.settle_up(request.check_limits().and_then(|()| match request {
            Request::Run(run) => self.run(request, run),
            _ => self.perform(request, None),
        }));
        self.lead_with_new_windows(&mut reply);
        reply
    }

    /// One tool, alone or as a step of a `run`.
    pub fn perform(&self, request: &Request, batch: Option<&crate::act::run::Batch>) -> Result<Reply> {
        self.check_leave(request)?;
        if is_synthetic(request) {
            return self.project(request, batch);
        }
        let mut reply = self.use_tool(request, batch)?;
        match request {
            Request::Open(open) if reply.elements.is_some() => {
                open.path.iter().for_each(|path| self.note_opened(path));
                self.offer_projections(&mut reply);
            }
            Request::Observe(observe)
                if observe.within.is_none() && observe.cursor.is_none() && reply.changes.is_none() =>
            {
                self.offer_projections(&mut reply);
            }
            _ => {}
        }
        Ok(reply)
    }

    fn use_tool(&self, request: &Request, batch: Option<&crate::act::run::Batch>) -> Result<Reply> {
        match request {
            Request::List(list) => self.list(list),
            Request::Observe(observe) => self.observe(observe),
            Request::Find(find) => self.find(find),
            Request::Read(read) => self.read(read),
            Request::Screenshot(screenshot) => self.screenshot(screenshot),
            Request::Wait(wait) => self.wait(wait),
            Request::History(history) => self.history(request, history, batch),
            Request::Open(open) => self.open(request, open, batch),
            Request::Run(_) => Err(Stop::invalid("a run cannot hold another run; list its steps in this one")),
            _ => self.act(request, batch),
        }
    }

    pub fn settle_up(&self, result: Result<Reply>) -> Reply {
        result.unwrap_or_else(|mut stop| {
            let candidates = stop.extra.take_if(|extra| matches!(**extra, Extra::Candidates(..)));
            let mut reply = stop.into_reply();
            if let Some(Extra::Candidates(view, indices)) = candidates.map(|extra| *extra) {
                reply.candidates = Some(self.presenter(&view).flat_list(&indices, &mut reply));
            }
            reply
        })
    }

    pub fn check_cancelled(&self) -> Result<()> {
        match self.cancel.is_cancelled() {
            true => Err(Stop::new(Outcome::Failed, "stopped: the call was cancelled, or a person revoked it")),
            false => Ok(()),
        }
    }

    /// Tries `attempt` now, at each event and at the backstop, until it gives a value or `patience` runs out. It is told
    /// when nothing was heard, so that it can doubt its mirror.
    pub fn keep_trying<T>(
        &self,
        patience: Duration,
        mut attempt: impl FnMut(bool) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let deadline = Instant::now() + patience;
        let mut backstop = Instant::now() + BACKSTOP.min(patience / 3);
        let mut doubt = false;
        loop {
            let (heard, tried_at) = (self.engine.feed.count(), Instant::now());
            if let Some(value) = attempt(doubt)? {
                return Ok(Some(value));
            }
            if tried_at >= deadline {
                return Ok(None);
            }
            self.cancel.pause(LEAST_GAP.saturating_sub(tried_at.elapsed()));
            self.engine.feed.wait(heard, backstop.min(deadline), self.cancel);
            self.check_cancelled()?;
            doubt = Instant::now() >= backstop.min(deadline);
            if doubt {
                backstop = Instant::now() + BACKSTOP;
            }
        }
    }
}
