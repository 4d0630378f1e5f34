//! The window that input is meant for, and whether its app keeps up.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use tactum_desktop::{APP_DEADLINE, Cancel, Error};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt as _, EventMask, MapState, Window};

use crate::fault::{Fault, Outcome};
use crate::link::{AppId, Link};
use crate::{process, survey};

/// An app that answers no ping has read its events once it is seen asleep so often in a row, this far apart. Once would
/// not do: it also sleeps while it waits for the server.
const NAPS: usize = 4;
const GLANCE: Duration = Duration::from_millis(4);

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

    /// Qt and the browsers take core keys and answer pings. They accept sent keys, and for a menu or a drag most grab every
    /// pointer that they can get.
    pub fn is_qt_like(&self) -> bool {
        self.takes_core_keys && self.answers_pings
    }

    /// Whether `window` is an open menu, or the like, of the target's app. It asks on `link`.
    pub fn shows_popup(&self, link: &Link, window: Window) -> bool {
        let attributes = || link.get_window_attributes(window).ok()?.reply().ok();
        link.app_of(window) == self.app()
            && attributes().is_some_and(|it| it.override_redirect && it.map_state == MapState::VIEWABLE)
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
            return self.await_sleep();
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

    fn await_sleep(&self) -> Outcome<()> {
        let (pid, deadline) = (self.pid()?, Instant::now() + APP_DEADLINE);
        let mut naps = 0;
        while naps < NAPS {
            if Instant::now() > deadline {
                // One that runs all the time, such as a game, reads its events as it goes.
                return if process::is_stopped(pid) { Err(Error::Unresponsive.into()) } else { Ok(()) };
            }
            std::thread::sleep(GLANCE);
            self.link.bounds(self.window)?;
            naps = if process::is_asleep(pid) { naps + 1 } else { 0 };
        }
        Ok(())
    }
}
