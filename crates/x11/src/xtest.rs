//! Real key and button events (XTEST), on whichever seat a link counts as its own.

use std::cell::Cell;

use tactum_scene::Point;
use x11rb::connection::Connection;
use x11rb::protocol::xinput::{ConnectionExt as _, DeviceId, EventMode};
use x11rb::protocol::xkb::{self, ConnectionExt as _, Group};
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, GrabMode, KEY_PRESS_EVENT, KEY_RELEASE_EVENT,
    MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use crate::fault::{Outcome, unsupported};
use crate::keys::{self, Held, Stroke};
use crate::link::Link;
use crate::target::Target;

/// Dropping it lets go of a button that is still down.
pub(crate) struct Hands<'a> {
    link: &'a Link,
    button_down: Cell<Option<u8>>,
    events: Cell<usize>,
}

impl<'a> Hands<'a> {
    pub fn new(link: &'a Link) -> Outcome<Self> {
        drop(link.xkb_use_extension(1, 0)?);
        Ok(Self { link, button_down: Cell::new(None), events: Cell::new(0) })
    }

    /// How many events have been made.
    pub fn events(&self) -> usize {
        self.events.get()
    }

    /// Levels are picked by locking their modifiers, which also overrides Caps Lock. The locks are put back after.
    pub fn strike(&self, held: &[Held], strokes: &[Stroke]) -> Outcome<()> {
        let before = self.link.xkb_get_state(xkb::ID::USE_CORE_KBD.into())?.reply()?;
        let before = (u16::from(before.locked_mods), u8::from(before.locked_group));
        let mut locks = before;
        self.holding(held, || {
            for stroke in strokes {
                self.lock(&mut locks, (stroke.mods, stroke.group))?;
                self.fake(KEY_PRESS_EVENT, stroke.code, Point::default())?;
                self.fake(KEY_RELEASE_EVENT, stroke.code, Point::default())?;
            }
            self.lock(&mut locks, before)
        })
    }

    /// Returns once the server has handled it all.
    pub fn holding(&self, held: &[Held], work: impl FnOnce() -> Outcome<()>) -> Outcome<()> {
        held.iter().try_for_each(|&(code, _)| self.fake(KEY_PRESS_EVENT, code, Point::default()))?;
        let outcome = work();
        held.iter().rev().try_for_each(|&(code, _)| self.fake(KEY_RELEASE_EVENT, code, Point::default()))?;
        self.link.sync()?;
        outcome
    }

    pub fn move_to(&self, at: Point) -> Outcome<()> {
        self.fake(MOTION_NOTIFY_EVENT, 0, at)
    }

    pub fn press(&self, button: Option<u8>) -> Outcome<()> {
        let Some(button) = button else { return Ok(()) };
        self.button_down.set(Some(button));
        self.fake(BUTTON_PRESS_EVENT, button, Point::default())
    }

    pub fn release(&self, button: Option<u8>) -> Outcome<()> {
        let Some(button) = button else { return Ok(()) };
        self.button_down.set(None);
        self.fake(BUTTON_RELEASE_EVENT, button, Point::default())
    }

    /// Releases a button that is still down.
    pub fn let_go(&self) -> Outcome<()> {
        self.release(self.button_down.get())?;
        Ok(self.link.flush()?)
    }

    fn lock(&self, now: &mut (u16, u8), wanted: (u16, u8)) -> Outcome<()> {
        if std::mem::replace(now, wanted) != wanted {
            let (keyboard, all, none) = (xkb::ID::USE_CORE_KBD.into(), u8::MAX.into(), 0u8.into());
            self.link.xkb_latch_lock_state(
                keyboard,
                all,
                wanted.0.into(),
                true,
                Group::from(wanted.1),
                none,
                false,
                0,
            )?;
        }
        Ok(())
    }

    fn fake(&self, kind: u8, detail: u8, at: Point) -> Outcome<()> {
        let [x, y] = [at.x, at.y].map(|place| place.clamp(0, i16::MAX.into()) as i16);
        self.link.xtest_fake_input(kind, detail, CURRENT_TIME, NONE, x, y, 0)?;
        self.events.set(self.events.get() + 1);
        Ok(())
    }
}

impl Drop for Hands<'_> {
    fn drop(&mut self) {
        let _ = self.let_go();
    }
}

/// The manager's shortcuts act on the person's active window, whichever core keyboard they come from.
pub(crate) fn is_desktop_shortcut(link: &Link, held: &[Held], stroke: Stroke) -> Outcome<bool> {
    let mods = keys::state(held, stroke.mods).into();
    let taken = link.grab_key(false, link.root, mods, stroke.code, GrabMode::ASYNC, GrabMode::ASYNC)?.check().is_err();
    link.ungrab_key(stroke.code, link.root, mods)?;
    Ok(taken)
}

/// A manager catches presses with a grab of its own, and then raises the window and gives it the person's focus, with
/// the pointer frozen meanwhile. We
/// catch the press first and have it replayed, which skips the grabs on all windows around the one that it hit.
pub(crate) fn press_past_manager(
    link: &Link,
    pointer: DeviceId,
    target: &Target,
    follows_press: bool,
    press: impl FnOnce() -> Outcome<()>,
) -> Outcome<()> {
    let allow = |mode| link.xinput_xi_allow_events(CURRENT_TIME, pointer, mode, 0, 0).map(drop);
    if link.grab_device(pointer, link.window_under_pointer()?, GrabMode::SYNC)? {
        allow(EventMode::SYNC_DEVICE)?;
        press()?;
        allow(EventMode::REPLAY_DEVICE)?;
        return Ok(());
    }
    // The server does not tell who has the grab. It is put down to the target's app if that shows a popup, or has just
    // had a press: Chromium grabs at each one.
    let windows = link.query_tree(link.root)?.reply()?.children;
    if !follows_press && !windows.into_iter().any(|window| target.shows_popup(link, window)) {
        return unsupported("another app's open menu holds every pointer; it must be closed first");
    }
    press()
}
