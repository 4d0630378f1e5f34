//! Turns text and chords into batches of key strokes, whichever way those then travel.

mod layout;
mod map;
mod spare;

use std::time::{Duration, Instant};

use tactum_desktop::{Error, Input};
use tactum_scene::{Key, Modifiers};
use x11rb::protocol::xinput::DeviceId;
use xkeysym::Keysym;

pub(crate) use self::layout::copy_layout;
pub(crate) use self::map::{Held, Keymap, Stroke};
use self::spare::SpareKeys;
pub(crate) use self::spare::clear_abandoned;
use crate::fault::{Outcome, unsupported};

use crate::target::Target;

/// The most strokes that go out before the app must catch up.
const BATCH: usize = 32;
/// Fewer go to an app that is slow over them, so that it is not taken for frozen and can be stopped in time.
const FIRST_PACE: usize = 4;
const BRISK: Duration = Duration::from_millis(100);

/// `strike` presses each stroke while it holds the given modifier keys. `seat` is a second keyboard that the
/// app may read its keymap from.
pub(crate) fn type_input(
    target: &Target,
    seat: Option<DeviceId>,
    input: &Input,
    mut strike: impl FnMut(&[Held], &[Stroke]) -> Outcome<()>,
) -> Outcome<()> {
    let (modifiers, symbols) = symbols(input)?;
    let map = Keymap::read(target.link)?;
    let held = map.holding(modifiers);
    // With a modifier held, Shift cannot pick between two characters of a spare key.
    let mut spares = SpareKeys::new(target.link, seat, &map, held.is_empty());
    let (mut rest, mut pace) = (&symbols[..], FIRST_PACE);
    while !rest.is_empty() {
        let (length, lacking) = next_batch(rest, spares.room(), |symbol| map.stroke(symbol).is_some());
        if length == 0 {
            return unsupported("the keyboard map has no free key for a character that the layout lacks");
        }
        let (batch, later) = rest.split_at(length);
        spares.lend(&lacking, target.cancel)?;
        let strokes: Vec<_> =
            batch.iter().filter_map(|&symbol| map.stroke(symbol).or_else(|| spares.stroke(symbol))).collect();
        let mut unsent = &strokes[..];
        while let Some(run) = unsent.split_off(..pace.min(unsent.len())).filter(|run| !run.is_empty()) {
            let start = Instant::now();
            strike(&held, run)?;
            target.count_sent(run.len());
            if later.is_empty() && unsent.is_empty() { target.finished() } else { target.ready() }?;
            pace = if start.elapsed() < BRISK { BATCH.min(pace * 2) } else { pace.div_ceil(2) };
        }
        rest = later;
    }
    Ok(())
}

fn symbols(input: &Input) -> Outcome<(Modifiers, Vec<Keysym>)> {
    let (modifiers, symbols): (_, Vec<_>) = match input {
        Input::Text(text) => {
            if let Some(control) = text.chars().find(|c| c.is_control() && !"\r\n\t".contains(*c)) {
                let cause = format!("the control character {control:?} cannot be typed; press its key instead");
                return Err(Error::Failed(cause).into());
            }
            let text = text.replace("\r\n", "\n");
            (Modifiers::empty(), text.chars().map(|c| map::symbol_of_key(Key::Char(c))).collect())
        }
        Input::Keys { chord, repeat } => (chord.modifiers, vec![map::symbol_of_key(chord.key); *repeat as usize]),
        _ => return unsupported("this input has no keys"),
    };
    if symbols.contains(&Keysym::NoSymbol) {
        return Err(Error::Failed("the text holds a code point that is no character".into()).into());
    }
    Ok((modifiers, symbols))
}

/// How many symbols go out together, and which of them need a spare key.
fn next_batch(symbols: &[Keysym], room: usize, is_on_layout: impl Fn(Keysym) -> bool) -> (usize, Vec<Keysym>) {
    let mut lacking = Vec::new();
    for (index, &symbol) in symbols.iter().take(BATCH).enumerate() {
        if !is_on_layout(symbol) && !lacking.contains(&symbol) {
            if lacking.len() == room {
                return (index, lacking);
            }
            lacking.push(symbol);
        }
    }
    (symbols.len().min(BATCH), lacking)
}

/// The modifier bits of an event that has `others` while the keys are held.
pub(crate) fn state(held: &[Held], others: u16) -> u16 {
    held.iter().fold(others, |all, (_, bits)| all | bits)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded::config())]

        #[test]
        fn every_character_has_a_symbol_that_gives_it_back(text in "\\PC{1,40}") {
            let (_, symbols) = symbols(&Input::Text(text.clone())).unwrap();
            prop_assert_eq!(symbols.iter().filter_map(|symbol| symbol.key_char()).collect::<String>(), text);
        }

        #[test]
        fn batch_moves_on_and_fits_the_spare_keys(text in "[a-c一-丈]{1,80}", room in 1..6usize) {
            let symbols: Vec<_> = text.chars().map(Keysym::from_char).collect();
            let is_on_layout = |symbol: Keysym| symbol.raw() < 0x80;
            let (length, lacking) = next_batch(&symbols, room, is_on_layout);
            prop_assert!(length > 0 && lacking.len() <= room);
            prop_assert!(symbols[..length].iter().all(|symbol| is_on_layout(*symbol) || lacking.contains(symbol)));
        }
    }
}
