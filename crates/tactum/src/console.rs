//! `tactum console`: feeds the local page from all of the user's daemons and the journal.

use std::process::ExitCode;
use std::sync::{Arc, mpsc};

use anyhow::Result;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use parking_lot::Mutex;
use tactum_consent::{Grant, Pending, Revoked};
use tactum_console::{Source, SourceResult};
use tactum_daemon::protocol::{Answer, PersonAsk, Surface};
use tactum_daemon::{Folders, Link, Lookout};
use tactum_desktop::Cancel;
use tactum_journal::{Journal, Step};

use crate::output::say;
use crate::person;
use crate::terminal::Terminal;

struct Daemons {
    lookout: Lookout,
    journal: Journal,
    changes: Mutex<mpsc::Receiver<()>>,
}

pub fn run(port: Option<u16>) -> Result<ExitCode> {
    let folders = Folders::of_user()?;
    Link::to_all(&folders).iter().try_for_each(|link| link.ask_person(PersonAsk::MaySayYes).map(drop))?;

    // One waiting signal stands for any number of changes.
    let (signal, changes) = mpsc::sync_channel(1);
    let changed = move || _ = signal.try_send(());
    let journal = Journal::new(&folders.state);
    let (steps, for_steps) = (journal.follow(&Cancel::default())?, changed.clone());
    std::thread::spawn(move || steps.for_each(|_| for_steps()));
    let source = Daemons { lookout: Lookout::start(&folders, changed)?, journal, changes: Mutex::new(changes) };

    let console = tactum_console::serve(Arc::new(source), port)?;
    // The address holds the secret, so a terminal that shows it is out of bounds to agents.
    let _marked = Terminal::open().ok();
    say(format_args!(
        "{}\nOpen this address in a browser, and give it to no agent. Ctrl+C ends the console.",
        console.url()
    ))?;
    console.wait();
    Ok(ExitCode::SUCCESS)
}

impl Daemons {
    /// A daemon that has just ended has nothing to add.
    fn ask_all(&self, ask: &PersonAsk) -> impl Iterator<Item = Answer> {
        self.lookout.links().into_iter().filter_map(|link| link.ask_person(ask.clone()).ok())
    }
}

impl Source for Daemons {
    fn pending(&self) -> SourceResult<Vec<Pending>> {
        Ok(self.lookout.links().iter().flat_map(|link| link.pending().unwrap_or_default()).collect())
    }

    fn picture(&self, id: &str) -> SourceResult<Option<Vec<u8>>> {
        let picture = |answer| if let Answer::Picture(base64) = answer { base64 } else { None };
        let found = self.ask_all(&PersonAsk::Picture { id: id.into() }).find_map(picture);
        Ok(found.map(|base64| BASE64_STANDARD.decode(base64)).transpose()?)
    }

    fn grants(&self) -> SourceResult<Vec<Grant>> {
        let grants = |answer| if let Answer::Grants(grants) = answer { grants } else { Vec::new() };
        Ok(self.ask_all(&PersonAsk::Grants).flat_map(grants).collect())
    }

    fn recent_steps(&self, count: usize) -> SourceResult<Vec<Step>> {
        Ok(self.journal.last(count, None)?)
    }

    fn decide(&self, id: &str, yes: bool) -> SourceResult<()> {
        Ok(person::decide(id, yes, Surface::Console).map(drop)?)
    }

    fn revoke(&self) -> SourceResult<Revoked> {
        Ok(person::revoke_everywhere(Surface::Console)?)
    }

    /// The console runs until the process ends, so nothing cancels this.
    fn wait_for_change(&self, _: &Cancel) {
        _ = self.changes.lock().recv();
    }
}
