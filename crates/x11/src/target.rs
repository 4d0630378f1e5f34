//! The window that input is meant for, and whether its app keeps up.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use tactum_desktop::{APP_DEADLINE, Cancel, Error};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt as _, EventMask, Window};
use x11rb::wrapper::ConnectionExt as _;

use crate::fault::{Fault, Outcome};
use crate::link::{AppId, Link};
use crate::survey;

/// The time that an app which answers no ping gets to read its events.
const BLIND_WAIT: Duration = Duration::from_millis(30);

pub(crate) struct Target<'a> {
    pub link: &'a Link,
    pub window: Window,
    pub cancel: &'a Cancel,
    /// The toolkit listens for the old core key events, as Qt, Chromium, Tk and xterm do and GTK does not.
    pub takes_core_keys: bool,
    answers_pings: bool,

    /// Keys or clicks that have gone out.
    sent: Cell<usize>,
}

impl<'a> Target<'a> {
    pub fn new(link: &'a Link, window: Window, cancel: &'a Cancel) -> Outcome<Self> {
        link.listen(window, EventMask::STRUCTURE_NOTIFY)?;
        // Pings are answered to the root window: by GTK under one of these masks, by Qt under the other.
        link.listen(link.root, EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY)?;
        let answers_pings =
            link.ask_property(window, link.atoms.WM_PROTOCOLS)?.numbers()?.contains(&link.atoms._NET_WM_PING);
        let takes_core_keys =
            link.get_window_attributes(window)?.reply()?.all_event_masks.contains(EventMask::KEY_PRESS);
        Ok(Self { link, window, cancel, takes_core_keys, answers_pings, sent: Cell::new(0) })
    }

    pub fn app(&self) -> AppId {
        self.link.app_of(self.window)
    }

    pub fn pid(&self) -> Outcome<u32> {
        survey::ask_pid(self.link, self.window)?()
    }

    /// Says what an error in the midst of input means, given what has gone out.
    pub fn explain(&self, fault: Fault) -> Fault {
        match fault.0 {
            _ if self.sent.get() == 0 => fault,
            Error::Interrupted { .. } | Error::OutcomeUnknown => fault,
            Error::Gone => self.interrupted("the window closed"),
            other => self.interrupted(&other.to_string()),
        }
    }

    /// Qt and Chromium take core keys and answer pings. They accept sent keys, and for a menu or a drag they grab every
    /// pointer that they can get.
    pub fn is_qt_like(&self) -> bool {
        self.takes_core_keys && self.answers_pings
    }

    pub fn count_sent(&self, count: usize) {
        self.sent.set(self.sent.get() + count);
    }

    pub fn interrupted(&self, cause: &str) -> Fault {
        Fault(Error::Interrupted { sent: self.sent.get(), cause: cause.into() })
    }

    /// Waits until the app has read all that was sent, before more is.
    pub fn ready(&self) -> Outcome<()> {
        if self.cancel.is_cancelled() {
            return Err(self.interrupted("it was cancelled"));
        }
        self.ping()
    }

    /// Waits until the app has read the last of the input, which may well close the window.
    pub fn finished(&self) -> Outcome<()> {
        match self.ping() {
            Err(Fault(Error::Gone)) => Ok(()),
            Err(Fault(Error::Unresponsive)) => Err(Error::OutcomeUnknown.into()),
            other => other,
        }
    }

    /// An app answers a ping only after the events before it.
    fn ping(&self) -> Outcome<()> {
        static SERIAL: AtomicU32 = AtomicU32::new(1);
        let (link, atoms) = (self.link, &self.link.atoms);
        if !self.answers_pings {
            link.sync()?;
            if self.sent.get() > 0 {
                self.cancel.pause(BLIND_WAIT);
            }
            return link.bounds(self.window).map(drop);
        }
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let question = [atoms._NET_WM_PING, 0, self.window, serial, 0];
        let event = ClientMessageEvent::new(32, self.window, atoms.WM_PROTOCOLS, question);
        link.send_event(false, self.window, EventMask::NO_EVENT, event)?.check()?;
        let deadline = Instant::now() + APP_DEADLINE;
        while let Some(event) = link.event_before(deadline)? {
            match event {
                Event::ClientMessage(answer) if answer.data.as_data32() == question => return Ok(()),
                Event::DestroyNotify(end) if end.window == self.window => return Err(Error::Gone.into()),
                _ => {}
            }
        }
        Err(Error::Unresponsive.into())
    }
}
