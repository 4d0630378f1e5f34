//! Key chords such as `ctrl+shift+s`.

use std::fmt;

use bitflags::bitflags;

use crate::text;

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u8 {
        const CTRL = 1;
        const ALT = 1 << 1;
        const SHIFT = 1 << 2;
        /// Command on a Mac, Super elsewhere.
        const CMD = 1 << 3;
    }
}

impl Modifiers {
    /// `primary` is what `mod` stands for on this desktop.
    pub fn parse(name: &str, primary: Self) -> Result<Self, ChordError> {
        Ok(match name.trim().to_lowercase().as_str() {
            "ctrl" | "control" | "ctl" | "⌃" => Self::CTRL,
            "alt" | "option" | "opt" | "⌥" => Self::ALT,
            "shift" | "⇧" => Self::SHIFT,
            "cmd" | "command" | "super" | "meta" | "win" | "⌘" => Self::CMD,
            "mod" | "primary" => primary,
            _ => return Err(ChordError::UnknownModifier(text::quote(&text::shorten(name, 40)))),
        })
    }
}

macro_rules! named_keys {
    ($($key:ident $($name:literal)|+,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum NamedKey { $($key,)* }

        /// Each key's own name comes first, then its synonyms.
        const KEY_NAMES: &[(NamedKey, &[&str])] = &[$((NamedKey::$key, &[$($name),+]),)*];
    };
}

named_keys! {
    Return "return" | "enter" | "ret" | "kpenter",
    Escape "escape" | "esc",
    Tab "tab",
    Space "space" | "spacebar",
    Backspace "backspace" | "bksp",
    Delete "delete" | "del" | "forwarddelete",
    Insert "insert" | "ins",
    Home "home",
    End "end",
    PageUp "pageup" | "pgup" | "prior",
    PageDown "pagedown" | "pgdn" | "pgdown" | "next",
    Up "up" | "arrowup" | "uparrow",
    Down "down" | "arrowdown" | "downarrow",
    Left "left" | "arrowleft" | "leftarrow",
    Right "right" | "arrowright" | "rightarrow",
    ContextMenu "menu" | "contextmenu",
}

const CHARACTER_NAMES: &[(&str, char)] = &[
    ("plus", '+'),
    ("minus", '-'),
    ("equal", '='),
    ("equals", '='),
    ("comma", ','),
    ("period", '.'),
    ("slash", '/'),
    ("backslash", '\\'),
    ("semicolon", ';'),
    ("asterisk", '*'),
    ("bracketleft", '['),
    ("bracketright", ']'),
    ("grave", '`'),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// The key that gives this character on the active layout. Letters are lower case.
    Char(char),
    Named(NamedKey),
    /// F1 to F20.
    Function(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: Key,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChordError {
    #[error("no key is named; write a chord such as ctrl+s or return")]
    Empty,
    #[error("{0} is not a modifier; use ctrl, alt, shift, cmd or mod")]
    UnknownModifier(String),
    #[error("{name} is not a key; {advice}")]
    UnknownKey { name: String, advice: String },
}

impl Chord {
    pub const fn plain(key: NamedKey) -> Self {
        Self { modifiers: Modifiers::empty(), key: Key::Named(key) }
    }

    /// `primary` is what `mod` stands for on this desktop.
    pub fn parse(source: &str, primary: Modifiers) -> Result<Self, ChordError> {
        let source = source.trim();
        // The last character is always part of the key, so that `ctrl++` works.
        let last = source.char_indices().next_back().ok_or(ChordError::Empty)?.0;
        let Some(split) = source[..last].rfind('+') else {
            return Ok(Self { modifiers: Modifiers::empty(), key: Key::parse(source)? });
        };
        let modifiers =
            source[..split].split('+').map(|name| Modifiers::parse(name, primary)).collect::<Result<_, _>>()?;
        Ok(Self { modifiers, key: Key::parse(source[split + 1..].trim())? })
    }
}

impl Key {
    pub fn parse(name: &str) -> Result<Self, ChordError> {
        let lower = name.to_lowercase();
        let mut chars = lower.chars();
        if let (Some(only), None) = (chars.next(), chars.next())
            && !only.is_control()
        {
            return Ok(Self::Char(only));
        }
        let bare = lower.replace(['_', '-', ' '], "");
        let named =
            KEY_NAMES.iter().find(|(_, names)| names.contains(&bare.as_str())).map(|(key, _)| Self::Named(*key));
        let character = || CHARACTER_NAMES.iter().find(|(name, _)| *name == bare).map(|(_, c)| Self::Char(*c));
        let function = || bare.strip_prefix('f')?.parse().ok().filter(|n| (1..=20).contains(n)).map(Self::Function);
        named.or_else(character).or_else(function).ok_or_else(|| ChordError::UnknownKey {
            name: text::quote(&text::shorten(name, 40)),
            advice: match text::nearest(&bare, KEY_NAMES.iter().flat_map(|(_, names)| names.iter().copied())) {
                Some(near) => format!("did you mean {near}?"),
                None => "name one key (a character, return, tab, escape, up, f5), or use `type` for text".into(),
            },
        })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, _) in self.modifiers.iter_names() {
            write!(out, "{}+", name.to_ascii_lowercase())?;
        }
        match self.key {
            Key::Char(c) => write!(out, "{c}"),
            Key::Function(number) => write!(out, "f{number}"),
            Key::Named(key) => out.write_str(KEY_NAMES[key as usize].1[0]),
        }
    }
}
