//! A menu item's shortcut.

use tactum_scene::{Chord, Key, Modifiers, NamedKey};

use crate::ax::Attributes;
use crate::input::key_at;

/// The bits of `AXMenuItemCmdModifiers`. Command is meant unless its bit is set.
const MODIFIER_BITS: [(u8, Modifiers); 4] =
    [(1, Modifiers::SHIFT), (2, Modifiers::ALT), (4, Modifiers::CTRL), (8, Modifiers::CMD)];

pub(super) fn shortcut_of(item: &Attributes) -> Option<Chord> {
    let by_code = || key_at(item.number("AXMenuItemCmdVirtualKey")? as u16);
    let by_glyph = || key_of_glyph(item.number("AXMenuItemCmdGlyph")? as u16);
    let key = by_code().or_else(by_glyph).or_else(|| key_of_char(item.text("AXMenuItemCmdChar").chars().next()?))?;
    let bits = item.number("AXMenuItemCmdModifiers").unwrap_or_default() as u8;
    // A higher bit stands for the Globe key, which no chord can name.
    if bits >= 16 {
        return None;
    }
    let set: Modifiers = MODIFIER_BITS.into_iter().filter(|(bit, _)| bits & bit != 0).map(|(_, named)| named).collect();
    Some(Chord { modifiers: set ^ Modifiers::CMD, key })
}

/// Carbon's `kMenu…Glyph` constants.
fn key_of_glyph(glyph: u16) -> Option<Key> {
    Some(Key::Named(match glyph {
        0x02 => NamedKey::Tab,
        0x04 | 0x0B => NamedKey::Return,
        0x09 => NamedKey::Space,
        0x0A => NamedKey::Delete,
        0x17 => NamedKey::Backspace,
        0x1B => NamedKey::Escape,
        0x64 => NamedKey::Left,
        0x65 => NamedKey::Right,
        0x68 => NamedKey::Up,
        0x6A => NamedKey::Down,
        _ => return None,
    }))
}

/// Keys that print nothing come as control characters, or from AppKit's private range.
fn key_of_char(c: char) -> Option<Key> {
    Some(Key::Named(match c {
        '\t' => NamedKey::Tab,
        '\r' | '\u{3}' => NamedKey::Return,
        ' ' => NamedKey::Space,
        '\u{8}' => NamedKey::Backspace,
        '\u{7f}' | '\u{f728}' => NamedKey::Delete,
        '\u{1b}' => NamedKey::Escape,
        '\u{f700}' => NamedKey::Up,
        '\u{f701}' => NamedKey::Down,
        '\u{f702}' => NamedKey::Left,
        '\u{f703}' => NamedKey::Right,
        '\u{f704}'..='\u{f717}' => return Some(Key::Function((u32::from(c) - 0xf703) as u8)),
        _ => return c.to_lowercase().next().filter(|c| !c.is_control()).map(Key::Char),
    }))
}
