//! Turns text and chords into batches of key strokes, whichever way those then travel.

use tactum_desktop::Input;
use tactum_scene::Modifiers;
use x11rb::protocol::xproto::Keycode;
use xkeysym::Keysym;

use crate::fault::{Outcome, unsupported};
use crate::keymap::{self, Keymap, Stroke};
use crate::spare_keys::SpareKeys;
use crate::target::Target;

/// The most strokes that go out before the app must catch up.
const BATCH: usize = 32;

/// `strike` presses each stroke while it holds the given modifier keys.
pub(crate) fn type_input(
    target: &Target,
    input: &Input,
    mut strike: impl FnMut(&[(Keycode, u16)], &[Stroke]) -> Outcome<()>,
) -> Outcome<()> {
    let (modifiers, symbols) = match input {
        Input::Text(text) => {
            (Modifiers::empty(), text.replace("\r\n", "\n").chars().map(keymap::symbol_of_char).collect())
        }
        Input::Keys { chord, repeat } => (chord.modifiers, vec![keymap::symbol_of_key(chord.key); *repeat as usize]),
        _ => return unsupported("this input has no keys"),
    };
    let map = Keymap::read(target.link)?;
    let held = map.holding(modifiers);
    let mut rest = &symbols[..];
    while !rest.is_empty() {
        let (length, lacking) = next_batch(rest, &map);
        if length == 0 {
            return unsupported("the keyboard map has no free key for a character that the layout lacks");
        }
        let (batch, later) = rest.split_at(length);
        let spares = SpareKeys::lend(target.link, &lacking, &map.unused)?;
        let spare = |symbol| Some(Stroke { code: spares.code(symbol)?, mods: 0, group: map.group });
        let strokes: Vec<_> = batch.iter().filter_map(|&symbol| map.stroke(symbol).or_else(|| spare(symbol))).collect();
        strike(&held, &strokes)?;
        target.count_sent(length);
        if later.is_empty() { target.finished() } else { target.ready() }?;
        rest = later;
    }
    Ok(())
}

/// How many symbols go out together, and which of them need a spare key.
fn next_batch(symbols: &[Keysym], map: &Keymap) -> (usize, Vec<Keysym>) {
    let mut lacking = Vec::new();
    for (index, &symbol) in symbols.iter().take(BATCH).enumerate() {
        if map.stroke(symbol).is_none() && !lacking.contains(&symbol) {
            if lacking.len() == map.unused.len() {
                return (index, lacking);
            }
            lacking.push(symbol);
        }
    }
    (symbols.len().min(BATCH), lacking)
}
