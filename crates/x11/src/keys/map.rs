//! Finds the key, modifiers and layout group that give a character.

use std::collections::HashMap;

use tactum_scene::{Key, Modifiers, NamedKey};
use x11rb::protocol::xkb::{ConnectionExt as _, KeySymMap, KeyType};
use x11rb::protocol::xproto::{Keycode, ModMask};
use xkeysym::Keysym;

use super::{layout, spare};
use crate::devices::PERSON;
use crate::fault::Outcome;
use crate::link::Link;

/// One key press, with the state that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stroke {
    pub code: Keycode,
    pub mods: u16,
    pub group: u8,
}

/// A modifier key, with the bits that it sets.
pub(crate) type Held = (Keycode, u16);

pub(crate) struct Keymap {
    strokes: HashMap<Keysym, Stroke>,
    /// The first key of each modifier's symbol.
    modifier_keys: HashMap<Keysym, Held>,
    /// Keys that give nothing.
    pub unused: Vec<Keycode>,
    pub group: u8,
}

impl Keymap {
    /// The map of the person's keyboard.
    pub fn read(link: &Link) -> Outcome<Self> {
        let (reply, state, lent) = {
            let _alone = link.alone()?;
            (layout::read(link, PERSON.keyboard)?, link.xkb_get_state(PERSON.keyboard)?, spare::lent(link)?)
        };
        let (types, keys) = (reply.map.types_rtrn.unwrap_or_default(), reply.map.syms_rtrn.unwrap_or_default());
        let bits: HashMap<_, _> =
            reply.map.modmap_rtrn.into_iter().flatten().map(|key| (key.keycode, u16::from(key.mods))).collect();

        let group = state.reply()?.group.into();
        let mut map = Self { strokes: HashMap::new(), modifier_keys: HashMap::new(), unused: Vec::new(), group };
        for (code, key) in (reply.first_key_sym..=Keycode::MAX).zip(&keys) {
            match (key.syms.iter().find(|&&symbol| symbol != 0), bits.get(&code)) {
                _ if lent.contains(&code) => map.unused.push(code),
                (Some(&symbol), Some(&bits)) => _ = map.modifier_keys.entry(symbol.into()).or_insert((code, bits)),
                (Some(_), None) => map.learn(code, key, &types),
                // Keycode 8 stands for no key in Chromium and in evdev.
                (None, None) if code > 8 => map.unused.push(code),
                (None, _) => {}
            }
        }
        Ok(map)
    }

    fn learn(&mut self, code: Keycode, key: &KeySymMap, types: &[KeyType]) {
        let groups = key.group_info & 0x0f;
        // A key with fewer groups than the keyboard wraps around.
        let Some(own_group) = self.group.checked_rem(groups).map(usize::from) else { return };
        let Some(kind) = key.kt_index.get(own_group).and_then(|&index| types.get(usize::from(index))) else { return };
        // Lock, Control, Alt (Mod1), Num Lock (Mod2) and Super (Mod4) would change what the key means to an app.
        let harmless = u16::from(ModMask::SHIFT | ModMask::M3 | ModMask::M5);
        let levels = kind.map.iter().filter(|entry| entry.active).map(|entry| (entry.level, entry.mods_mask.into()));
        for (level, mods) in levels.chain([(0, 0u16)]).filter(|(_, mods)| mods & !harmless == 0) {
            let Some(&symbol) = key.syms.get(own_group * usize::from(key.width) + usize::from(level)) else { continue };
            let stroke = Stroke { code, mods, group: self.group };
            let known = self.strokes.entry(symbol.into()).or_insert(stroke);
            if rank(stroke) < rank(*known) {
                *known = stroke;
            }
        }
    }

    pub fn stroke(&self, symbol: Keysym) -> Option<Stroke> {
        self.strokes.get(&symbol).copied()
    }

    /// The keys to hold for `modifiers`.
    pub fn holding(&self, modifiers: Modifiers) -> Vec<Held> {
        let symbols = [
            (Modifiers::CTRL, [Keysym::Control_L, Keysym::Control_R]),
            (Modifiers::ALT, [Keysym::Alt_L, Keysym::Alt_R]),
            (Modifiers::SHIFT, [Keysym::Shift_L, Keysym::Shift_R]),
            (Modifiers::CMD, [Keysym::Super_L, Keysym::Super_R]),
        ];
        let wanted = symbols.into_iter().filter(|(modifier, _)| modifiers.contains(*modifier));
        wanted.filter_map(|(_, sides)| sides.iter().find_map(|side| self.modifier_keys.get(side).copied())).collect()
    }
}

/// Keys of the main block come first: browsers know those past it, such as the keypad's brackets, by other names.
fn rank(stroke: Stroke) -> (bool, u32) {
    const LAST_OF_MAIN_BLOCK: Keycode = 65;
    (stroke.code > LAST_OF_MAIN_BLOCK, stroke.mods.count_ones())
}

pub(crate) fn symbol_of_key(key: Key) -> Keysym {
    match key {
        Key::Char('\n' | '\r') => Keysym::Return,
        Key::Char('\t') => Keysym::Tab,
        Key::Char(character) => Keysym::from_char(character),
        Key::Function(number) => Keysym::new(Keysym::F1.raw() + u32::from(number) - 1),
        Key::Named(NamedKey::Return) => Keysym::Return,
        Key::Named(NamedKey::Escape) => Keysym::Escape,
        Key::Named(NamedKey::Tab) => Keysym::Tab,
        Key::Named(NamedKey::Space) => Keysym::space,
        Key::Named(NamedKey::Backspace) => Keysym::BackSpace,
        Key::Named(NamedKey::Delete) => Keysym::Delete,
        Key::Named(NamedKey::Insert) => Keysym::Insert,
        Key::Named(NamedKey::Home) => Keysym::Home,
        Key::Named(NamedKey::End) => Keysym::End,
        Key::Named(NamedKey::PageUp) => Keysym::Prior,
        Key::Named(NamedKey::PageDown) => Keysym::Next,
        Key::Named(NamedKey::Up) => Keysym::Up,
        Key::Named(NamedKey::Down) => Keysym::Down,
        Key::Named(NamedKey::Left) => Keysym::Left,
        Key::Named(NamedKey::Right) => Keysym::Right,
        Key::Named(NamedKey::ContextMenu) => Keysym::Menu,
    }
}
