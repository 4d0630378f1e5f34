//! A client's hold on one desktop's daemon, which it starts when there is none.

use std::os::unix::net::UnixStream;
use std::sync::Arc;

use parking_lot::Mutex;
use tactum_desktop::Cancel;
use tactum_engine::reply::Outcome;
use tactum_engine::request::Request;

use crate::protocol::{Answer, Ask, Caller, Rendered, Role};
use crate::{DesktopChoice, Error, Folders, Link, Result, address, cannot, launch};

/// A daemon may leave just as a client arrives. One that does so every time is failing to start.
const ATTEMPTS: usize = 5;

pub struct Daemon {
    choice: DesktopChoice,
    role: Role,
    link: Mutex<Option<Arc<Link>>>,
}

impl Daemon {
    /// Connects on first use.
    pub fn new(choice: DesktopChoice, role: Role) -> Self {
        Self { choice, role, link: Mutex::new(None) }
    }

    /// A visit to the desktop's daemon, if it is running.
    pub fn running(choice: &DesktopChoice) -> Result<Option<Link>> {
        let Ok(stream) = UnixStream::connect(address::socket(&Folders::of_user()?, choice)) else { return Ok(None) };
        match Link::greet(stream, Role::Visitor) {
            Err(Error::NotSent) => Ok(None),
            greeted => greeted.map(Some),
        }
    }

    pub fn link(&self) -> Result<Arc<Link>> {
        let mut link = self.link.lock();
        match &*link {
            Some(link) => Ok(link.clone()),
            None => Ok(link.insert(Arc::new(self.connect()?)).clone()),
        }
    }

    /// Moves on to a new daemon only if the old one cannot have seen the request.
    pub fn ask(&self, ask: &Ask, cancel: &Cancel) -> Result<Answer> {
        let link = self.link()?;
        if cancel.is_cancelled() {
            return Err(Error::Failed("the call was cancelled before it began".into()));
        }
        match link.ask(ask.clone(), cancel) {
            Err(Error::NotSent) => {
                self.link.lock().take_if(|current| Arc::ptr_eq(current, &link));
                self.link()?.ask(ask.clone(), cancel)
            }
            answer => answer,
        }
    }

    /// Trouble with the daemon comes back as a `failed` reply.
    pub fn call(&self, caller: &Caller, request: Request, cancel: &Cancel) -> Rendered {
        match self.ask(&Ask::Call(caller.clone(), Box::new(request)), cancel) {
            Ok(Answer::Reply(reply)) => reply,
            Ok(other) => Rendered::refusal(Outcome::Failed, other.unexpected(), caller.json),
            Err(error) => Rendered::refusal(Outcome::Failed, error, caller.json),
        }
    }

    fn connect(&self) -> Result<Link> {
        let folders = Folders::of_user()?;
        let socket = address::socket(&folders, &self.choice);
        for _ in 0..ATTEMPTS {
            let stream = launch::connect_or_start(&socket, &folders, &self.choice);
            match Link::greet(stream.map_err(cannot("start Tactum's daemon"))?, self.role) {
                Err(Error::NotSent) => {}
                greeted => return greeted,
            }
        }
        Err(Error::Failed(format!("Tactum's daemon ends as soon as it starts. See {}", folders.log().display())))
    }
}

impl Answer {
    /// The error for an answer that does not fit its question.
    pub fn unexpected(&self) -> Error {
        Error::Failed("the daemon is of another build. Run `tactum desktop stop` and try again".into())
    }
}
