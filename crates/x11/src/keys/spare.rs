//! Lends keycodes that no key uses to characters that the layout lacks.
//!
//! Apps read the person's keymap whichever keyboard a key came from, so the loan is made there. A selection serves as
//! the lock between borrowers, and a root property lists the loan, so that it can be undone after a crash.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tactum_desktop::{APP_DEADLINE, Cancel, Error};
use x11rb::protocol::xinput::DeviceId;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, Keycode, ModMask, PropMode, Window};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};
use xkeysym::Keysym;

use super::layout::{self, Binding};
use super::{Keymap, Stroke};
use crate::devices::PERSON;
use crate::fault::Outcome;
use crate::link::Link;

/// The pause between tries for the lock.
const RETRY: Duration = Duration::from_millis(5);

/// Dropping it empties the keycodes again.
pub(super) struct SpareKeys<'a> {
    link: &'a Link,
    seat: Option<DeviceId>,
    map: &'a Keymap,
    symbols_per_key: usize,
    /// The window that owns the lock, once there is a loan.
    lock: Option<Window>,
    /// The keys that have been changed: the first so many of the unused ones.
    changed: usize,
    strokes: HashMap<Keysym, Stroke>,
}

impl<'a> SpareKeys<'a> {
    pub fn new(link: &'a Link, seat: Option<DeviceId>, map: &'a Keymap, use_shift: bool) -> Self {
        let symbols_per_key = if use_shift { 2 } else { 1 };
        Self { link, seat, map, symbols_per_key, lock: None, changed: 0, strokes: HashMap::new() }
    }

    pub fn room(&self) -> usize {
        self.map.unused.len() * self.symbols_per_key
    }

    pub fn stroke(&self, symbol: Keysym) -> Option<Stroke> {
        self.strokes.get(&symbol).copied()
    }

    /// Ends the loan before it, unless that one holds all of `symbols`.
    pub fn lend(&mut self, symbols: &[Keysym], cancel: &Cancel) -> Outcome<()> {
        if symbols.iter().all(|symbol| self.strokes.contains_key(symbol)) {
            return Ok(());
        }
        if self.lock.is_none() {
            self.lock = Some(take_lock(self.link, cancel)?);
            let (root, list) = (self.link.root, self.link.atoms._TACTUM_SPARE_KEYS);
            self.link.change_property8(PropMode::REPLACE, root, list, AtomEnum::CARDINAL, &self.map.unused)?;
        }
        self.strokes.clear();
        let mut keys = Vec::new();
        for (pair, &code) in symbols.chunks(self.symbols_per_key).zip(&self.map.unused) {
            for (&symbol, mods) in pair.iter().zip([0, ModMask::SHIFT.into()]) {
                self.strokes.insert(symbol, Stroke { code, mods, group: self.map.group });
            }
            keys.push((code, Some([pair[0].raw(), pair[pair.len() - 1].raw()])));
        }
        self.changed = self.changed.max(keys.len());
        self.write(&keys)
    }

    fn write(&self, keys: &[Binding]) -> Outcome<()> {
        let _alone = self.link.alone()?;
        [PERSON.keyboard].into_iter().chain(self.seat).try_for_each(|keyboard| layout::bind(self.link, keyboard, keys))
    }
}

impl Drop for SpareKeys<'_> {
    fn drop(&mut self) {
        if let Some(lock) = self.lock {
            let _ = self.write(&emptied(&self.map.unused[..self.changed]));
            let _ = self.link.delete_property(self.link.root, self.link.atoms._TACTUM_SPARE_KEYS);
            let _ = self.link.destroy_window(lock);
            let _ = self.link.sync();
        }
    }
}

/// The keycodes that somebody has on loan.
pub(super) fn lent(link: &Link) -> Outcome<Vec<Keycode>> {
    Ok(link.ask_property(link.root, link.atoms._TACTUM_SPARE_KEYS)?.reply()?.value)
}

/// Undoes a loan whose borrower has died. Returns false if a living one holds the lock.
pub(crate) fn clear_abandoned(link: &Link) -> Outcome<bool> {
    let _alone = link.alone()?;
    clear_unless_locked(link)
}

fn clear_unless_locked(link: &Link) -> Outcome<bool> {
    if link.get_selection_owner(link.atoms._TACTUM_SPARE_KEYS)?.reply()?.owner != NONE {
        return Ok(false);
    }
    layout::bind(link, PERSON.keyboard, &emptied(&lent(link)?))?;
    link.delete_property(link.root, link.atoms._TACTUM_SPARE_KEYS)?;
    Ok(true)
}

fn take_lock(link: &Link, cancel: &Cancel) -> Outcome<Window> {
    // The holder may be waiting out a frozen app.
    let deadline = Instant::now() + 2 * APP_DEADLINE;
    loop {
        let alone = link.alone()?;
        if clear_unless_locked(link)? {
            let owner = link.hidden_window()?;
            link.set_selection_owner(owner, link.atoms._TACTUM_SPARE_KEYS, CURRENT_TIME)?;
            return Ok(owner);
        }
        drop(alone);
        if !cancel.pause(RETRY) || Instant::now() > deadline {
            return Err(Error::Failed("other typing holds the keyboard's spare keys; try again".into()).into());
        }
    }
}

fn emptied(codes: &[Keycode]) -> Vec<Binding> {
    codes.iter().map(|&code| (code, None)).collect()
}
