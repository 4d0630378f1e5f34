//! Which physical key gives a chord on the active layout.

use tactum_desktop::{Error, Result};
use tactum_scene::{Chord, Key, Modifiers, NamedKey};

use crate::seam::{Layout, LayoutKey};

/// These keys are in the same place on every layout.
const NAMED: [(NamedKey, u16); 16] = [
    (NamedKey::Return, 0x24),
    (NamedKey::Tab, 0x30),
    (NamedKey::Space, 0x31),
    (NamedKey::Backspace, 0x33),
    (NamedKey::Escape, 0x35),
    (NamedKey::ContextMenu, 0x6E),
    (NamedKey::Insert, 0x72),
    (NamedKey::Home, 0x73),
    (NamedKey::PageUp, 0x74),
    (NamedKey::Delete, 0x75),
    (NamedKey::End, 0x77),
    (NamedKey::PageDown, 0x79),
    (NamedKey::Left, 0x7B),
    (NamedKey::Right, 0x7C),
    (NamedKey::Down, 0x7D),
    (NamedKey::Up, 0x7E),
];
const FUNCTION: [u16; 20] = [
    0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D, 0x67, 0x6F, 0x69, 0x6B, 0x71, 0x6A, 0x40, 0x4F, 0x50,
    0x5A,
];

pub(super) const MODIFIER_KEYS: [(Modifiers, u16); 4] =
    [(Modifiers::CTRL, 0x3B), (Modifiers::ALT, 0x3A), (Modifiers::SHIFT, 0x38), (Modifiers::CMD, 0x37)];

fn fixed_keys() -> impl Iterator<Item = (Key, u16)> {
    NAMED.into_iter().map(|(key, code)| (Key::Named(key), code)).chain((1..).map(Key::Function).zip(FUNCTION))
}

/// The key with this code, if it is one that no layout moves.
pub fn key_at(code: u16) -> Option<Key> {
    fixed_keys().find(|(_, own)| *own == code).map(|(key, _)| key)
}

/// The key code, and all the modifiers to hold. A character that the layout lacks is refused and never guessed: the
/// place of A on one layout is that of Q on another.
pub(super) fn locate(Chord { modifiers, key }: Chord, layout: &Layout) -> Result<(u16, Modifiers)> {
    let found = match key {
        Key::Char(' ') => return locate(Chord { modifiers, key: Key::Named(NamedKey::Space) }, layout),
        Key::Char(wanted) => locate_char(wanted, modifiers, layout),
        _ => fixed_keys().find(|(own, _)| *own == key).map(|(_, code)| (code, modifiers)),
    };
    found.ok_or_else(|| Error::Unsupported(format!("the keyboard layout has no key for {}", Chord { modifiers, key })))
}

fn locate_char(wanted: char, modifiers: Modifiers, layout: &Layout) -> Option<(u16, Modifiers)> {
    let find = |gives: fn(&LayoutKey) -> Option<char>, extra| {
        layout.keys.iter().find(|key| gives(key) == Some(wanted)).map(|key| (key.code, modifiers | extra))
    };
    let (none, shift) = (Modifiers::empty(), Modifiers::SHIFT);
    let with_command = || find(|key| key.with_command, none).or_else(|| find(|key| key.shifted_with_command, shift));
    if modifiers.contains(Modifiers::CMD) {
        return with_command();
    }
    // On a layout that is not Latin, Control turns the keys Latin as Command does.
    let with_control = || with_command().filter(|_| modifiers.contains(Modifiers::CTRL));
    find(|key| key.plain, none).or_else(|| find(|key| key.shifted, shift)).or_else(with_control)
}
