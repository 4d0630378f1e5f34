//! The second seats that serve one app at a time, and that app's visit.
//!
//! A visit lasts beyond the call, because losing the focus closes menus and ends edits. It ends when the person turns
//! to the app, or after a while.

use std::time::{Duration, Instant};

use tactum_desktop::{Error, Input};
use tactum_scene::Point;
use x11rb::protocol::xinput::{ConnectionExt as _, DeviceId};
use x11rb::protocol::xproto::{ConnectionExt as _, GrabMode, Window};
use x11rb::wrapper::ConnectionExt as _;

use super::device::Seat;
use super::holes::Holes;

use crate::devices::PERSON;
use crate::fault::{Outcome, unless_gone, unsupported};
use crate::focus::{self, Focus};
use crate::link::{AppId, Link};
use crate::target::Target;
use crate::xtest::{self, Hands};
use crate::{gesture, keys, sent};

const VISIT_LENGTH: Duration = Duration::from_secs(120);
/// How long the pointer hovers: time enough for a tooltip to show and be read.
const HOVER_LENGTH: Duration = Duration::from_secs(5);
/// How long it stays after a click. Apps ask where it is when they place a menu, which may be a little later.
const LINGER: Duration = Duration::from_millis(600);
/// Toolkits join two clicks that are this close in time and place.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(410);
const DOUBLE_CLICK_DISTANCE: u32 = 5;

#[derive(Default)]
pub(crate) struct Station {
    /// Sends no core events. It serves all pointing, and the keys of GTK.
    quiet: Option<Seat>,
    /// Serves the keys of toolkits that listen for core events.
    core: Option<Seat>,
    visit: Option<Visit>,
    holes: Holes,
    hover_ends: Option<Instant>,
    last_click: Option<(Point, Instant)>,
}

#[derive(Clone, Copy)]
struct Visit {
    app: AppId,
    window: Window,
    takes_core_keys: bool,
    ends: Instant,
}

impl Station {
    pub fn app(&self) -> Option<AppId> {
        self.visit.map(|visit| visit.app)
    }

    /// The keyboard that the visited app takes for its own.
    pub fn keyboard(&self) -> Option<DeviceId> {
        self.key_seat().map(|seat| seat.devices.keyboard)
    }

    /// Whether an open menu holds one of the keyboards.
    pub fn is_grabbed(&self) -> bool {
        [&self.quiet, &self.core]
            .into_iter()
            .flatten()
            .any(|seat| seat.is_grabbed(seat.devices.keyboard).unwrap_or(true))
    }

    pub(super) fn arrive(&mut self, target: &Target) -> Outcome<()> {
        let (app, window, takes_core_keys) = (target.app(), target.window, target.takes_core_keys);
        if self.visit.is_some_and(|visit| visit.app != app || visit.takes_core_keys != takes_core_keys) {
            self.leave();
        }
        let seat = made(if takes_core_keys { &mut self.core } else { &mut self.quiet }, target, takes_core_keys)?;
        let earlier = self.visit.replace(Visit { app, window, takes_core_keys, ends: Instant::now() + VISIT_LENGTH });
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

    /// Sends real events from this station.
    pub fn send(&mut self, target: &Target, input: &Input) -> Outcome<()> {
        // Qt reads a real key with the modifiers of the person's keyboard, but a sent one with its own.
        if input.is_keyboard() && target.is_qt_like() {
            return sent::send(target, self.keyboard(), input);
        }
        if !target.link.is_viewable(target.window)? {
            return unsupported("a window that is minimized or on another workspace takes no real input; restore it");
        }
        if input.is_keyboard() {
            return self.send_keys(target, input);
        }
        self.part_clicks(target, input);
        let outcome = self.send_pointer(target, input);
        self.hover_ends =
            Some(Instant::now() + if matches!(input, Input::Hover { .. }) { HOVER_LENGTH } else { LINGER });
        outcome
    }

    /// Whatever fails here has gone, and needs nothing more.
    pub(super) fn leave(&mut self) {
        let _ = self.withdraw_pointer();
        if let Some((visit, seat)) = self.visit.zip(self.key_seat()) {
            let _ = hand_back(seat, visit);
        }
        self.visit = None;
    }

    /// Returns when it is next needed.
    pub(super) fn tend(&mut self) -> Option<Instant> {
        let now = Instant::now();
        if self.visit?.ends <= now {
            self.leave();
        }
        if self.hover_ends.is_some_and(|end| end <= now) {
            let _ = self.withdraw_pointer();
        }
        // The app may have moved the focus by itself.
        let _ = self.key_seat()?.catch_falling_focus();
        self.hover_ends.or(self.visit.map(|visit| visit.ends))
    }

    fn key_seat(&self) -> Option<&Seat> {
        if self.visit?.takes_core_keys { self.core.as_ref() } else { self.quiet.as_ref() }
    }

    fn send_keys(&self, target: &Target, input: &Input) -> Outcome<()> {
        let seat = self.key_seat().ok_or(Error::Gone)?;
        let (link, hands) = (&seat.link, Hands::new(&seat.link)?);
        keys::type_input(target, self.keyboard(), input, |held, strokes| {
            let _alone = link.alone()?;
            if !link.is_viewable(target.window)? {
                return Err(Error::Gone.into());
            }
            let focus = seat.focus_line()?;
            if !focus.contains(&target.window) && !focus.last().is_some_and(|&outer| is_popup_of(link, outer, target)) {
                return Err(target.interrupted("another window took the keys"));
            }
            if target.takes_core_keys
                && matches!(input, Input::Keys { .. })
                && xtest::is_desktop_shortcut(link, held, strokes[0])?
            {
                return unsupported("the desktop keeps this chord for itself");
            }
            hands.strike(held, strokes)
        })
    }

    fn send_pointer(&mut self, target: &Target, input: &Input) -> Outcome<()> {
        let seat = made(&mut self.quiet, target, false)?;
        let (link, pointer, holes) = (&seat.link, seat.devices.pointer, &mut self.holes);
        let (hands, screen) = (Hands::new(link)?, link.bounds(link.root)?);
        let mut has_pressed = false;
        gesture::perform(target, input, |held, beat| {
            let _alone = link.alone()?;
            if !beat.roams {
                if !screen.contains(beat.at) {
                    return unsupported("that part of the window is off the screen; move the window");
                }
                let meant = gesture::aim(link, target, beat.at)?;
                // An app picks the window to drop on by its own idea of the screen, in which holes may be missing.
                if matches!(input, Input::Drag { .. }) {
                    gesture::require_uncovered(link, meant, beat.at)?;
                } else {
                    holes.open(link, meant, beat.at)?;
                }
            }
            let is_first_press = beat.press.is_some() && !std::mem::replace(&mut has_pressed, true);
            if is_first_press && is_held_by_another(seat, pointer, target)? {
                return unsupported("another app's open menu holds every pointer; it must be closed first");
            }
            hands.holding(held, || {
                if link.pointer_position()? != beat.at {
                    hands.move_to(beat.at)?;
                }
                hands.press(beat.press)?;
                // An app that hears a press has the pointer until the release.
                if is_first_press && !seat.is_grabbed(pointer)? {
                    return unsupported("this app does not listen to a second pointer");
                }
                hands.release(beat.release)
            })
        })
    }

    /// Waits, if the app would otherwise take this click and the one before for a double click.
    fn part_clicks(&mut self, target: &Target, input: &Input) {
        let (Input::Click { at, .. } | Input::Drag { from: at, .. }) = *input else { return };
        if let Some((before, then)) = self.last_click
            && before.x.abs_diff(at.x).max(before.y.abs_diff(at.y)) <= DOUBLE_CLICK_DISTANCE
        {
            target.cancel.pause(DOUBLE_CLICK_TIME.saturating_sub(then.elapsed()));
        }
        self.last_click = Some((at, Instant::now()));
    }

    fn withdraw_pointer(&mut self) -> Outcome<()> {
        let Some(seat) = self.quiet.as_ref().filter(|_| self.hover_ends.take().is_some()) else { return Ok(()) };
        seat.rest_pointer()?;
        self.holes.close(&seat.link)?;
        Ok(seat.link.sync()?)
    }
}

impl Drop for Station {
    fn drop(&mut self) {
        self.leave();
    }
}

fn made<'a>(seat: &'a mut Option<Seat>, target: &Target, sends_core: bool) -> Outcome<&'a Seat> {
    match seat {
        Some(seat) => Ok(seat),
        None => {
            let seat = seat.insert(Seat::create(target.link, sends_core)?);
            // The app must know the devices before it hears from them.
            target.ready()?;
            Ok(seat)
        }
    }
}

fn is_popup_of(link: &Link, window: Window, target: &Target) -> bool {
    let attributes = || link.get_window_attributes(window).ok()?.reply().ok();
    link.app_of(window) == target.app() && attributes().is_some_and(|attributes| attributes.override_redirect)
}

/// The server does not tell who has a grab, so it is put down to the target's app if that shows a popup.
fn is_held_by_another(seat: &Seat, device: DeviceId, target: &Target) -> Outcome<bool> {
    let link = &seat.link;
    if !seat.is_grabbed(device)? {
        return Ok(false);
    }
    let mut windows = link.query_tree(link.root)?.reply()?.children.into_iter();
    Ok(!windows.any(|window| is_popup_of(link, window, target) && link.is_viewable(window).unwrap_or(false)))
}

fn hand_back(seat: &Seat, visit: Visit) -> Outcome<()> {
    // A new link has the person's seat, and cannot end a grab that another of ours holds there.
    let person = &seat.link.another()?;
    // Any window names the app, and the visited one may have closed. Toolkits keep hidden ones under the root.
    let listed = person.ask_property(person.root, person.atoms._NET_CLIENT_LIST_STACKING)?.numbers()?;
    let mut windows = listed.into_iter().chain(person.query_tree(person.root)?.reply()?.children);
    if let Some(window) = windows.find(|&window| person.app_of(window) == visit.app) {
        seat.link.xinput_xi_set_client_pointer(window, PERSON.pointer)?.ignore_error();
    }
    seat.rest_focus()?;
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
