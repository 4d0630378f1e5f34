//! Keeps the survey of windows current from the server's events, and tells listeners when it changes.

use std::collections::HashSet;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;

use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt as _, EventMask, Window};

use crate::fault::Outcome;
use crate::link::Link;
use crate::survey::{self, Survey};
use crate::worker::Worker;

type Listener = Arc<dyn Fn() + Send + Sync>;

pub(crate) struct Watch {
    mirror: Arc<Mutex<Mirror>>,
    listeners: Arc<Mutex<Vec<Listener>>>,
    worker: Worker,
}

struct Mirror {
    link: Link,
    watched: HashSet<Window>,
    survey: Arc<Survey>,
    /// The survey has changed since the listeners last heard.
    untold: bool,
}

impl Watch {
    pub fn start(link: Link) -> Outcome<Self> {
        link.listen(link.root, EventMask::SUBSTRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE | EventMask::FOCUS_CHANGE)?;
        let socket: OwnedFd = link.stream().as_fd().try_clone_to_owned()?;
        let mut mirror = Mirror { link, watched: HashSet::new(), survey: Arc::default(), untold: false };
        mirror.resurvey()?;
        let mirror = Arc::new(Mutex::new(mirror));
        let listeners = Arc::new(Mutex::new(Vec::<Listener>::new()));
        let worker = Worker::start("x11-watch", socket, {
            let (mirror, listeners) = (mirror.clone(), listeners.clone());
            move || {
                let mut locked = mirror.lock();
                let outcome = locked.catch_up();
                let changed = std::mem::take(&mut locked.untold);
                drop(locked);
                if changed || outcome.is_err() {
                    let listeners = listeners.lock().clone();
                    listeners.iter().for_each(|listener| listener());
                }
                outcome.map(|()| None)
            }
        })?;
        Ok(Self { mirror, listeners, worker })
    }

    pub fn subscribe(&self, listener: Listener) {
        self.listeners.lock().push(listener);
    }

    /// Holds every change that the server made before this call.
    pub fn current(&self) -> Outcome<Arc<Survey>> {
        let mut mirror = self.mirror.lock();
        // Events come in order with replies, so after one round trip all earlier ones are here.
        mirror.link.get_input_focus()?.reply()?;
        mirror.catch_up()?;
        if mirror.untold {
            self.worker.wake();
        }
        Ok(mirror.survey.clone())
    }
}

impl Mirror {
    /// Surveys at most this often in a row, so that a window in constant motion cannot hold a caller.
    const MOST_SURVEYS: usize = 3;

    fn catch_up(&mut self) -> Outcome<()> {
        for _ in 0..Self::MOST_SURVEYS {
            if !self.drain()? {
                return Ok(());
            }
            self.resurvey()?;
        }
        // Events may be left in our queue, where they would wake nobody. The server's reply to this wakes the worker.
        drop(self.link.get_input_focus()?);
        Ok(self.link.flush()?)
    }

    /// Whether any waiting event could change the survey.
    fn drain(&mut self) -> Outcome<bool> {
        let mut stale = false;
        while let Some(event) = self.link.poll_for_event()? {
            stale |= match event {
                Event::PropertyNotify(change) => change.atom != self.link.atoms._NET_WM_USER_TIME,
                Event::DestroyNotify(end) => self.watched.remove(&end.window),
                // The id may be that of a window which went before it could be watched.
                Event::CreateNotify(new) => self.watched.remove(&new.window),
                Event::ClientMessage(_) | Event::MappingNotify(_) | Event::Error(_) => false,
                _ => true,
            };
        }
        Ok(stale)
    }

    fn resurvey(&mut self) -> Outcome<()> {
        let events = EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE | EventMask::FOCUS_CHANGE;
        let survey =
            survey::take(&self.link, |id| if self.watched.insert(id) { self.link.listen(id, events) } else { Ok(()) })?;
        if survey != *self.survey {
            self.survey = Arc::new(survey);
            self.untold = true;
        }
        Ok(())
    }
}
