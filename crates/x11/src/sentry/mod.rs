//! The thread that looks after the person's focus, window order and pointer while apps are worked on.
//!
//! It listens only while there is something to look after, and is otherwise asleep.

mod claim;
mod intent;

use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::XIEventMask;
use x11rb::protocol::xproto::{EventMask, GrabMode};
use x11rb::wrapper::ConnectionExt as _;

use self::claim::Claim;
use crate::devices::PERSON;
use crate::fault::{Outcome, unless_gone};
use crate::focus;
use crate::link::Link;
use crate::seat::Seats;
use crate::watch::Watch;
use crate::worker::Worker;

/// How long after the work a window may still be its doing.
const AFTER_ACTION: Duration = Duration::from_secs(3);
const AFTER_LAUNCH: Duration = Duration::from_secs(15);
/// The longest that the person's clicks and moves are kept waiting.
const LONGEST_HOLD: Duration = Duration::from_millis(400);

pub(crate) struct Sentry {
    state: Arc<Mutex<State>>,
    worker: Worker,
}

struct State {
    link: Link,
    watch: Arc<Watch>,
    seats: Arc<Seats>,
    listening: bool,
    /// How many callers are at work.
    working: usize,
    claim: Option<Claim>,

    hold_ends: Option<Instant>,

    /// How many callers have changed the order on purpose, and will put it back.
    lifting: usize,
    /// The person has pressed a key since the focus was last judged.
    typed: bool,
    /// The focus or the order may have changed since they were last judged.
    stirred: bool,
}

/// Runs its closure when it is dropped.
pub(crate) struct Until<F: FnMut()>(F);

impl<F: FnMut()> Drop for Until<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl Sentry {
    pub fn start(link: Link, watch: Arc<Watch>, seats: Arc<Seats>) -> Outcome<Self> {
        let socket = link.stream().as_fd().try_clone_to_owned()?;
        let state = State {
            link,
            watch,
            seats,
            listening: false,
            working: 0,
            claim: None,
            hold_ends: None,

            lifting: 0,
            typed: false,
            stirred: false,
        };
        let state = Arc::new(Mutex::new(state));
        let worker = Worker::start("x11-sentry", socket, {
            let state = state.clone();
            move || state.lock().turn()
        })?;
        Ok(Self { state, worker })
    }

    /// Guards against `pid`, or against all apps for `None`, until a while after the result is dropped.
    pub fn guard(&self, pid: Option<u32>) -> Until<impl FnMut()> {
        self.change(|state| {
            state.working += 1;
            state.stake_claim(pid)
        });
        Until(move || {
            self.change(|state| {
                state.working -= 1;
                if let Some(claim) = &mut state.claim {
                    claim.extend(pid, Instant::now() + if pid.is_some() { AFTER_ACTION } else { AFTER_LAUNCH });
                }
                Ok(())
            })
        })
    }

    /// Stops guarding, for a caller that is about to take the focus with the person's leave.
    pub fn stand_down(&self) {
        self.change(State::drop_claim);
    }

    /// Keeps apps from grabbing the person's pointer, by grabbing it first. Its events wait and are then delivered.
    /// The hold goes on for `after` once the result is dropped.
    pub fn hold_pointer(&self, after: Duration) -> Until<impl FnMut()> {
        self.change(State::hold);
        Until(move || {
            self.change(|state| {
                state.hold_ends = state.hold_ends.min(Some(Instant::now() + after));
                Ok(())
            })
        })
    }

    /// Lets the caller change the order of windows.
    pub fn allow_lift(&self) -> Until<impl FnMut()> {
        self.state.lock().lifting += 1;
        Until(|| {
            self.change(|state| {
                state.lifting -= 1;
                state.stirred = true;
                Ok(())
            })
        })
    }

    /// The work itself goes on whether or not it can be guarded, and will meet a broken connection by itself.
    fn change(&self, change: impl FnOnce(&mut State) -> Outcome<()>) {
        let mut state = self.state.lock();
        let _ = change(&mut state);
        let _ = state.link.flush();
        drop(state);
        self.worker.wake();
    }
}

impl State {
    fn stake_claim(&mut self, pid: Option<u32>) -> Outcome<()> {
        self.listen(true)?;
        // What the person did before this work must not be put down to it.
        self.catch_up()?;
        let survey = self.watch.current()?;
        if self.claim.is_none() {
            self.claim = Claim::stake(&self.link, &survey)?;
        }
        if let Some(claim) = &mut self.claim {
            claim.suspect(&self.link, pid, &survey)?;
        }
        Ok(self.link.sync()?)
    }

    fn drop_claim(&mut self) -> Outcome<()> {
        let Some(claim) = &mut self.claim else { return Ok(()) };
        claim.lift_traps(&self.link)?;
        self.link.sync()?;
        // A trap may have sprung just before, and holds the person's keys until it is dealt with.
        let outcome = self.drain();
        if let Some(mut claim) = self.claim.take() {
            claim.lift_traps(&self.link)?;
        }
        self.link.release_device(PERSON.keyboard)?;
        outcome.and(Ok(self.link.sync()?))
    }

    fn hold(&mut self) -> Outcome<()> {
        let link = &self.link;
        let under = link.window_under_pointer()?;
        // One hold after another must not add up: this lets through what has been waiting.
        let _alone = link.alone()?;
        link.release_device(PERSON.pointer)?;
        link.grab_device(PERSON.pointer, under, GrabMode::SYNC)?;
        self.hold_ends = Some(Instant::now() + LONGEST_HOLD);
        Ok(())
    }

    fn end_hold(&mut self) -> Outcome<()> {
        if self.hold_ends.take().is_some() { self.link.release_device(PERSON.pointer) } else { Ok(()) }
    }

    fn listen(&mut self, on: bool) -> Outcome<()> {
        if std::mem::replace(&mut self.listening, on) == on {
            return Ok(());
        }
        let raw = XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE | XIEventMask::RAW_BUTTON_PRESS;
        let root = EventMask::SUBSTRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE;
        self.link.use_devices()?;
        self.link.listen_to_person(if on { raw } else { 0u32.into() })?;
        self.link.listen(self.link.root, if on { root } else { EventMask::NO_EVENT })
    }

    fn turn(&mut self) -> Outcome<Option<Instant>> {
        // Windows go at any moment, and one request that fails must not end the watch. A broken connection fails
        // again below.
        let _ = self.catch_up();
        let now = Instant::now();
        if self.hold_ends.is_some_and(|end| end <= now) {
            self.end_hold()?;
        }
        let claim_ends = self.claim.as_ref().filter(|_| self.working == 0).map(Claim::ends);
        if claim_ends.is_some_and(|end| end <= now) {
            let _ = self.drop_claim();
        }
        let alarm = [self.seats.tend(), self.hold_ends, claim_ends].into_iter().flatten().min();
        if alarm.is_none() && self.working == 0 {
            self.listen(false)?;
        }
        self.link.flush()?;
        // Waiting for replies has queued events, which would wake nobody.
        while let Some(event) = self.link.poll_for_event()? {
            let _ = self.handle(event);
            self.link.flush()?;
        }
        Ok(if self.stirred { Some(now) } else { alarm })
    }

    fn catch_up(&mut self) -> Outcome<()> {
        self.drain()?;
        if !std::mem::take(&mut self.stirred) {
            return Ok(());
        }
        let (survey, focus) = (self.watch.current()?, focus::Focus::read(&self.link)?);
        // What was just read may be the person's doing, in which case their input is among the events by now.
        self.drain()?;
        if self.stirred {
            return Ok(());
        }
        if let Some(claim) = &mut self.claim {
            claim.review_focus(&self.link, focus, &survey)?;
            if self.lifting == 0 {
                claim.review_order(&self.link, &survey)?;
            }
        }
        if std::mem::take(&mut self.typed)
            && let Some(focus) = self.claim.as_ref().map(Claim::home).or(focus)
        {
            self.seats.leave(self.link.app_of(focus.window));
        }
        if self.seats.is_in_use() { focus::mend_active_window(&self.link) } else { Ok(()) }
    }

    fn drain(&mut self) -> Outcome<()> {
        while let Some(event) = self.link.poll_for_event()? {
            unless_gone(self.handle(event))?;
        }
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Outcome<()> {
        let (link, atoms) = (&self.link, &self.link.atoms);
        self.stirred |= match &event {
            Event::PropertyNotify(change) => {
                [atoms._NET_ACTIVE_WINDOW, atoms._NET_CLIENT_LIST_STACKING].contains(&change.atom)
            }
            Event::XinputFocusIn(_) | Event::FocusOut(_) | Event::MapNotify(_) | Event::ConfigureNotify(_) => true,
            _ => false,
        };
        if let Some(claim) = &mut self.claim {
            claim.handle(link, &event)?;
        }
        match event {
            _ if !self.seats.is_in_use() => {}
            // Whose key it was is judged later: just now the focus may be with a thief.
            Event::XinputRawKeyPress(_) => (self.typed, self.stirred) = (true, true),
            Event::XinputRawButtonPress(_) => self.seats.leave(link.app_of(link.window_under_pointer()?)),
            // A menu that comes later than expected. This is a race with its grab.
            Event::CreateNotify(new) if new.override_redirect && self.seats.visits_grabber(link.app_of(new.window)) => {
                self.hold()?;
            }
            _ => {}
        }
        Ok(())
    }
}
