//! A second seat, and its visit to one app.
//!
//! A visit lasts beyond the call, because losing the focus closes menus and ends edits. It ends when the person turns
//! to the app, or after a while.

use std::time::{Duration, Instant};

use tactum_desktop::Input;
use x11rb::protocol::xinput::{ConnectionExt as _, DeviceId};
use x11rb::protocol::xproto::{ConnectionExt as _, GrabMode, Window};
use x11rb::wrapper::ConnectionExt as _;

use super::device::Seat;
use super::pointing::Pointing;
use crate::devices::PERSON;
use crate::fault::{Outcome, unless_gone, unsupported};
use crate::focus::{self, Focus};
use crate::link::AppId;
use crate::target::Target;
use crate::xtest::{self, Hands};
use crate::{keys, sent};

const VISIT_LENGTH: Duration = Duration::from_secs(120);

pub(crate) struct Station {
    seat: Seat,
    visit: Option<Visit>,
    pointing: Pointing,
}

#[derive(Clone, Copy)]
struct Visit {
    app: AppId,
    window: Window,
    takes_core_keys: bool,
    ends: Instant,
}

impl Station {
    pub(super) fn new(seat: Seat) -> Self {
        Self { seat, visit: None, pointing: Pointing::default() }
    }

    pub fn keyboard(&self) -> DeviceId {
        self.seat.devices.keyboard
    }

    pub(super) fn app(&self) -> Option<AppId> {
        self.visit.map(|visit| visit.app)
    }

    /// Whether an open menu holds the keyboard.
    pub(super) fn is_grabbed(&self) -> bool {
        self.seat.is_grabbed().unwrap_or(true)
    }

    pub(super) fn arrive(&mut self, target: &Target) -> Outcome<()> {
        let (app, window, takes_core_keys) = (target.app(), target.window, target.takes_core_keys);
        if self.app() != Some(app) {
            self.leave();
        }
        let earlier = self.visit.replace(Visit { app, window, takes_core_keys, ends: Instant::now() + VISIT_LENGTH });
        let seat = &self.seat;
        seat.let_go()?;
        keys::copy_layout(&seat.link, seat.devices.keyboard)?;
        // From now on the app's grabs and changes of focus fall on this seat.
        seat.link.xinput_xi_set_client_pointer(window, seat.devices.pointer)?.check()?;
        let has_focus = unless_gone(seat.focus_line())?.is_some_and(|line| line.contains(&window));
        if !has_focus && seat.link.is_viewable(window)? {
            seat.focus(window)?;
        }
        if let Some(earlier) = earlier.filter(|earlier| earlier.window != window) {
            focus::tell_app(target.link, earlier.window, false)?;
        }
        // Qt and Chromium go by this alone, and may have heard otherwise since the last call.
        focus::tell_app(target.link, window, true)?;
        target.ready()
    }

    /// Sends real events from this seat.
    pub fn send(&mut self, target: &Target, input: &Input) -> Outcome<()> {
        // Qt reads a real key with the modifiers of the person's keyboard, but a sent one with its own.
        if input.is_keyboard() && target.is_qt_like() {
            return sent::send(target, self.keyboard(), input);
        }
        if !target.link.is_viewable(target.window)? {
            return unsupported("a window that is minimized or on another workspace takes no real input; restore it");
        }
        if input.is_keyboard() { self.send_keys(target, input) } else { self.pointing.send(&self.seat, target, input) }
    }

    /// Whatever fails here has gone, and needs nothing more.
    pub(super) fn leave(&mut self) {
        let _ = self.pointing.withdraw(&self.seat);
        if let Some(visit) = self.visit.take() {
            let _ = self.hand_back(visit);
        }
    }

    /// Returns when it is next needed.
    pub(super) fn tend(&mut self) -> Option<Instant> {
        let now = Instant::now();
        if self.visit?.ends <= now {
            self.leave();
        }
        if self.pointing.stays_until().is_some_and(|end| end <= now) {
            let _ = self.pointing.withdraw(&self.seat);
        }
        // The app may have moved the focus by itself.
        let _ = self.seat.catch_falling_focus();
        self.pointing.stays_until().or(self.visit.map(|visit| visit.ends))
    }

    fn send_keys(&self, target: &Target, input: &Input) -> Outcome<()> {
        let (link, hands) = (&self.seat.link, Hands::new(&self.seat.link)?);
        keys::type_input(target, Some(self.keyboard()), input, |held, strokes| {
            let _alone = link.alone()?;
            link.bounds(target.window)?;
            let focus = self.seat.focus_line()?;
            let is_in_popup = || focus.last().is_some_and(|&outermost| target.shows_popup(link, outermost));
            if !focus.contains(&target.window) && !is_in_popup() {
                return Err(target.interrupted("the window closed, or another took the keys"));
            }
            if matches!(input, Input::Keys { .. }) && xtest::is_desktop_shortcut(link, held, strokes[0])? {
                return unsupported("the desktop keeps this chord for itself");
            }
            hands.strike(held, strokes)
        })
    }

    fn hand_back(&self, visit: Visit) -> Outcome<()> {
        // A new link has the person's seat, and cannot end a grab that another of ours holds there.
        let person = &self.seat.link.another()?;
        // Any window names the app, and the visited one may have closed. Toolkits keep hidden ones under the root.
        let listed = person.ask_property(person.root, person.atoms._NET_CLIENT_LIST_STACKING)?.numbers()?;
        let windows = listed.into_iter().chain(person.query_tree(person.root)?.reply()?.children);
        for window in windows.filter(|&window| person.app_of(window) == visit.app) {
            self.seat.link.xinput_xi_set_client_pointer(window, PERSON.pointer)?.ignore_error();
        }
        self.seat.rest_focus()?;
        let focus = Focus::read(person)?.filter(|focus| person.app_of(focus.window) == visit.app);
        if focus.is_none_or(|focus| focus.window != visit.window) {
            focus::tell_app(person, visit.window, false)?;
        }
        if let Some(focus) = focus {
            // Apps keep one idea of the focus for all keyboards. GTK ignores sent events, but a grab reminds it.
            focus::tell_app(person, focus.window, true)?;
            if !visit.takes_core_keys && person.grab_device(PERSON.keyboard, focus.exact, GrabMode::SYNC)? {
                person.release_device(PERSON.keyboard)?;
            }
        }
        focus::mend_active_window(person)?;
        Ok(person.sync()?)
    }
}

impl Drop for Station {
    fn drop(&mut self) {
        self.leave();
    }
}
