//! A running console, and the consent and journal behind it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use tactum_consent::{Answer, Consent, Grant, Kind, Pending, Question, Revoked};
use tactum_console::{Console, Source, SourceResult, serve};
use tactum_desktop::Cancel;
use tactum_journal::{Journal, Step};
use tempfile::TempDir;

pub struct Desk {
    pub consent: Consent,
    pub journal: Journal,
    pub console: Console,
    _state: TempDir,
}

pub struct Local {
    consent: Consent,
    journal: Journal,
    changes: Mutex<Receiver<()>>,
    stop: Cancel,
}

impl Desk {
    pub fn open() -> Self {
        let state = TempDir::new().unwrap();
        let (consent, journal) = (Consent::new(), Journal::new(&state));
        let console = serve(Local::over(&consent, &journal), None).unwrap();
        Self { consent, journal, console, _state: state }
    }

    pub fn raise(&self, summary: &str) -> String {
        match self.consent.ask(question(summary)) {
            Answer::Pending { id, .. } => id,
            other => panic!("expected a question, got {other:?}"),
        }
    }

    pub fn is_waiting(&self, id: &str) -> bool {
        self.consent.pending().iter().any(|pending| pending.id == id)
    }
}

pub fn question(text: &str) -> Question {
    Question {
        client: "one".into(),
        agent: text.into(),
        kind: Kind::Action,
        window: Some(1),
        subject: text.into(),
        fingerprint: String::new(),
        summary: text.into(),
        details: vec![text.into()],
        reasons: vec![text.into()],
        lifetime: Duration::from_secs(300),
    }
}

pub fn approved() -> Answer {
    Answer::Approved { approver: "console".into() }
}

impl Local {
    pub fn over(consent: &Consent, journal: &Journal) -> Arc<Self> {
        let (stop, (tell, changes)) = (Cancel::default(), mpsc::channel());
        let feeds: [Box<dyn Iterator<Item = ()> + Send>; 2] =
            [Box::new(consent.changes(&stop)), Box::new(journal.follow(&stop).unwrap().map(drop))];
        for mut feed in feeds {
            let tell = tell.clone();
            thread::spawn(move || feed.try_for_each(|()| tell.send(())));
        }
        Arc::new(Self { consent: consent.clone(), journal: journal.clone(), changes: changes.into(), stop })
    }
}

impl Source for Local {
    fn pending(&self) -> SourceResult<Vec<Pending>> {
        Ok(self.consent.pending())
    }

    fn picture(&self, id: &str) -> SourceResult<Option<Vec<u8>>> {
        Ok(self.consent.picture(id))
    }

    fn grants(&self) -> SourceResult<Vec<Grant>> {
        Ok(self.consent.grants())
    }

    fn recent_steps(&self, count: usize) -> SourceResult<Vec<Step>> {
        Ok(self.journal.last(count, None)?)
    }

    fn decide(&self, id: &str, yes: bool) -> SourceResult<()> {
        Ok(self.consent.decide(id, yes, "console").map(drop)?)
    }

    fn revoke(&self) -> SourceResult<Revoked> {
        Ok(self.consent.revoke())
    }

    fn wait_for_change(&self, cancel: &Cancel) {
        let stop = self.stop.clone();
        cancel.on_cancel(move || stop.cancel());
        _ = self.changes.lock().recv();
    }
}
