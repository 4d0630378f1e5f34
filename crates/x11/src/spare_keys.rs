//! Lends keycodes that no key uses to characters that the layout lacks.

use std::collections::HashMap;

use x11rb::protocol::xproto::{ConnectionExt as _, Keycode};
use x11rb::wrapper::ConnectionExt as _;
use xkeysym::Keysym;

use crate::fault::Outcome;
use crate::link::Link;

/// Dropping it empties the keycodes again.
pub(crate) struct SpareKeys<'a> {
    link: &'a Link,
    lent: HashMap<Keysym, Keycode>,
}

impl<'a> SpareKeys<'a> {
    pub fn lend(link: &'a Link, symbols: &[Keysym], unused: &[Keycode]) -> Outcome<Self> {
        let spares = Self { link, lent: symbols.iter().copied().zip(unused.iter().copied()).collect() };
        for (symbol, &code) in &spares.lent {
            // Given alone, a capital letter would be taken for a pair of lower and upper case.
            link.change_keyboard_mapping(1, code, 2, &[symbol.raw(); 2])?;
        }
        Ok(spares)
    }

    pub fn code(&self, symbol: Keysym) -> Option<Keycode> {
        self.lent.get(&symbol).copied()
    }
}

impl Drop for SpareKeys<'_> {
    fn drop(&mut self) {
        for &code in self.lent.values() {
            let _ = self.link.change_keyboard_mapping(1, code, 1, &[x11rb::NO_SYMBOL]);
        }
        let _ = self.link.sync();
    }
}
