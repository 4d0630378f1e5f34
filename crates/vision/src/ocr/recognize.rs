//! The letters of one level line of text, each with its place.

use rten_tensor::prelude::*;
use tactum_desktop::Image;

use super::OcrError;
use super::network::Networks;
use crate::raster::Raster;

const HEIGHT: u32 = 48;
const PIXELS_PER_STEP: u32 = 8;
const WIDEST: u32 = 8000;

pub(super) struct Letter {
    pub text: String,
    /// A column of the line's image that lies within the letter.
    pub x: i32,
    pub confidence: f32,
}

pub(super) fn letters(networks: &Networks, line: &Image) -> Result<Vec<Letter>, OcrError> {
    let width = (line.width * HEIGHT / line.height).next_multiple_of(PIXELS_PER_STEP).clamp(HEIGHT / 2, WIDEST);
    let likelihoods = networks.recognize(&line.resized(width, HEIGHT))?;
    let [_, steps, classes] = likelihoods.shape();
    let best_of = |(step, scores): (usize, &[f32])| {
        let best = scores.iter().copied().fold(0.0, f32::max);
        (step, scores.iter().position(|&score| score == best).unwrap_or(0), best)
    };
    let best: Vec<(usize, usize, f32)> = likelihoods.into_data().chunks(classes).enumerate().map(best_of).collect();
    // A class that holds for several steps is one letter.
    let held = best.chunk_by(|a, b| a.1 == b.1).filter(|held| held[0].1 != 0);
    let letter = |held: &[(usize, usize, f32)]| {
        let middle = held[0].0 as f64 + held.len() as f64 / 2.0;
        Some(Letter {
            text: networks.alphabet.get(held[0].1).filter(|text| !text.contains(is_pictogram))?.clone(),
            x: (middle / steps as f64 * f64::from(line.width)) as i32,
            confidence: held.iter().map(|step| step.2).fold(0.0, f32::max),
        })
    };
    Ok(held.filter_map(letter).collect())
}

/// What check boxes and icons are read as. They would spoil the label beside them.
fn is_pictogram(c: char) -> bool {
    matches!(c, '■'..='◿' | '☐'..='☒' | '✅' | '✓' | '✔' | '\u{1f300}'..='\u{1faff}')
}
