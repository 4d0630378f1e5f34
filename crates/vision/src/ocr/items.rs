//! Groups a line's letters into words, and into separate items where they stand apart, with boxes fitted to the ink.

use std::ops::Range;

use tactum_desktop::{Image, TextLine, Word};
use tactum_scene::Rect;

use super::recognize::Letter;
use crate::blobs::stretches;
use crate::boxes::Boxes;
use crate::raster::Raster;

/// In letter widths. A space is about 0.6 of one, and 1.4 in a fixed-width font.
const ITEM_GAP: f64 = 1.7;
/// Punctuation leaves most of its cell empty.
const ITEM_GAP_AT_PUNCTUATION: f64 = 2.7;

/// Where strokes begin and end along a line. Underlines and borders that cross the whole line do not count.
struct Ink<'a> {
    image: &'a Image,
    contrast: u8,
    columns: Vec<bool>,
}

impl<'a> Ink<'a> {
    fn new(image: &'a Image) -> Self {
        let Rect { w, h, .. } = image.frame();
        let sharpest = image.frame().points().map(|at| image.at(at.x, at.y).distance(image.at(at.x - 1, at.y))).max();
        let mut ink = Self { image, contrast: (sharpest.unwrap_or(0) / 6).max(8), columns: Vec::new() };
        let strokes = |x| (1..h as usize * 9 / 10).contains(&(0..h).filter(|&y| ink.is_edge(x, y)).count());
        ink.columns = (0..w).map(strokes).collect();
        ink
    }

    fn is_edge(&self, x: i32, y: i32) -> bool {
        self.image.at(x, y).distance(self.image.at(x - 1, y)) > self.contrast
    }

    fn in_column(&self, x: i32) -> bool {
        self.columns.get(x as usize) == Some(&true)
    }

    fn widest_gap(&self, between: Range<i32>) -> Range<i32> {
        let middle = (between.start + between.end) / 2;
        let gaps = stretches(0..self.image.frame().w, 0, |x| !self.in_column(x));
        let within =
            gaps.into_iter().filter(|gap| (between.start..=between.end).contains(&((gap.start + gap.end) / 2)));
        within.max_by_key(ExactSizeIterator::len).unwrap_or(middle..middle)
    }

    /// The last inked column, going in `direction`, of the letter at `x`, short of any icon or tick mark beside it.
    fn end_from(&self, x: i32, direction: i32, letter_width: f64) -> i32 {
        let (body, hole) = ((letter_width * 0.55) as i32, (letter_width * 0.3).max(2.0) as i32);
        let inked = stretches(0..(letter_width * 1.5) as i32, hole, |step| self.in_column(x + direction * step));
        x + direction * inked.iter().rfind(|steps| steps.start <= body).map_or(body, |steps| steps.end - 1)
    }

    fn bounds(&self, span: Range<i32>) -> Rect {
        let height = self.image.frame().h;
        let columns: Vec<i32> = span.clone().filter(|&x| self.in_column(x)).collect();
        let rows = stretches(0..height, height / 6, |y| columns.iter().any(|&x| self.is_edge(x, y)));
        match (columns.first(), columns.last(), rows.into_iter().max_by_key(ExactSizeIterator::len)) {
            (Some(&left), Some(&right), Some(rows)) => {
                Rect::new(left, rows.start, (right - left).max(1), rows.len() as i32)
            }
            _ => Rect::new(span.start, 0, (span.len() as i32).max(1), height),
        }
    }
}

pub(super) fn split(image: &Image, letters: &[Letter]) -> Vec<TextLine> {
    let ink = Ink::new(image);
    let shown: Vec<usize> = (0..letters.len()).filter(|&index| !letters[index].text.trim().is_empty()).collect();
    let Some(&first) = shown.first() else { return Vec::new() };
    let width = letter_width(letters).unwrap_or(f64::from(image.height) / 2.5);
    let edge = |letter: &Letter, direction: i32| ink.end_from(letter.x, direction, width * cells(letter));

    let mut lines = Vec::new();
    let (mut words, mut text, mut confidences) = (Vec::new(), String::new(), Vec::new());
    let mut start = edge(&letters[first], -1);
    for (position, &index) in shown.iter().enumerate() {
        let letter = &letters[index];
        text.push_str(&letter.text);
        confidences.push(letter.confidence);
        let next = shown.get(position + 1).copied();
        let gap = next.map_or(i32::MAX..i32::MAX, |next| ink.widest_gap(letter.x..letters[next].x));
        let item_ends = next.is_none_or(|next| {
            let plain = [letter, &letters[next]].iter().all(|letter| letter.text.chars().all(char::is_alphanumeric));
            gap.len() as f64 + 1.0 > width * if plain { ITEM_GAP } else { ITEM_GAP_AT_PUNCTUATION }
        });
        if item_ends || next != Some(index + 1) {
            let bounds = ink.bounds(start..gap.start.min(edge(letter, 1) + 1));
            words.push(Word { text: std::mem::take(&mut text), bounds });
            start = next.map_or(0, |next| gap.end.max(edge(&letters[next], -1)));
        }
        if item_ends {
            lines.push(line_of(std::mem::take(&mut words), &std::mem::take(&mut confidences)));
        }
    }
    lines
}

/// Ideographs and their kin take the room of two Latin letters.
fn cells(letter: &Letter) -> f64 {
    if letter.text.as_str() >= "\u{2e80}" { 2.0 } else { 1.0 }
}

/// The mean advance of a narrow letter within words.
fn letter_width(letters: &[Letter]) -> Option<f64> {
    let neighbours = letters.windows(2).filter(|pair| pair.iter().all(|letter| letter.text != " "));
    let mut advances: Vec<f64> =
        neighbours.map(|pair| f64::from(pair[1].x - pair[0].x) * 2.0 / (cells(&pair[0]) + cells(&pair[1]))).collect();
    advances.sort_by(f64::total_cmp);
    // A far greater advance is a gap for which the recognizer wrote no space.
    let median = *advances.get(advances.len() / 2)?;
    advances.retain(|&advance| advance <= 2.0 * median);
    Some(advances.iter().sum::<f64>() / advances.len() as f64)
}

fn line_of(words: Vec<Word>, confidences: &[f32]) -> TextLine {
    TextLine {
        text: words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "),
        bounds: words.iter().map(|word| word.bounds).reduce(Rect::union).unwrap_or_default(),
        confidence: confidences.iter().sum::<f32>() / confidences.len() as f32,
        words,
    }
}

/// With no box reaching beyond `frame`.
pub(super) fn clipped(mut line: TextLine, frame: Rect) -> Option<TextLine> {
    line.bounds = line.bounds.intersection(frame)?;
    line.words.iter_mut().for_each(|word| word.bounds = word.bounds.intersection(frame).unwrap_or(line.bounds));
    Some(line)
}
