//! Keyboard layouts: which character lies on which physical key.

use tactum_macos::seam::{Layout, LayoutKey};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keyboard {
    #[default]
    Qwerty,
    Azerty,
    /// Cyrillic, and Latin while Command is held.
    Russian,
    /// QWERTY beneath an input method that swallows typed letters.
    Pinyin,
}

/// Key codes from the top left, row by row.
const CODES: [u16; 46] = [
    18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 27, 24, 12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 33, 30, 0, 1, 2, 3, 5, 4,
    38, 40, 37, 41, 39, 42, 6, 7, 8, 9, 11, 45, 46, 43, 47, 44,
];
/// What those keys give, without and with Shift.
type Rows = [&'static str; 2];
const QWERTY: Rows =
    [r"1234567890-=qwertyuiop[]asdfghjkl;'\zxcvbnm,./", r#"!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:"|ZXCVBNM<>?"#];
const AZERTY: Rows =
    [r#"&é"'(§è!çà)-azertyuiop^$qsdfghjklmù`wxcvbn,;:="#, "1234567890°_AZERTYUIOP¨*QSDFGHJKLM%£WXCVBN?./+"];
const RUSSIAN: Rows =
    ["1234567890-=йцукенгшщзхъфывапролджэёячсмитьбю/", r#"!"№%:,.;()_+ЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЁЯЧСМИТЬБЮ?"#];

impl Keyboard {
    pub(crate) fn layout(self) -> Layout {
        let (typed, with_command) = match self {
            Self::Qwerty | Self::Pinyin => (QWERTY, QWERTY),
            Self::Azerty => (AZERTY, AZERTY),
            Self::Russian => (RUSSIAN, QWERTY),
        };
        let key = |(index, code)| {
            let [plain, shifted] = typed.map(|row| row.chars().nth(index));
            let [with_command, shifted_with_command] = with_command.map(|row| row.chars().nth(index));
            LayoutKey { code, plain, shifted, with_command, shifted_with_command }
        };
        Layout { keys: CODES.into_iter().enumerate().map(key).collect(), composing: self == Self::Pinyin }
    }
}
