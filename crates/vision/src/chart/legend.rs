//! Legend entries: a swatch in a series' colour with the series' name to its right.

use tactum_desktop::{Image, TextLine};
use tactum_scene::Rect;

use crate::Colour;
use crate::blobs;
use crate::boxes::Boxes;
use crate::raster::Raster;

pub(super) struct Entry {
    pub name: String,
    pub colour: Colour,
    pub swatch: Rect,
}

/// In the order of `lines`.
pub(super) fn entries<'a>(image: &Image, lines: impl Iterator<Item = &'a TextLine>, colours: &[Colour]) -> Vec<Entry> {
    lines.filter_map(|line| entry(image, line, colours)).collect()
}

fn begins_name(c: char) -> bool {
    c.is_alphanumeric() || "($#".contains(c)
}

fn entry(image: &Image, line: &TextLine, colours: &[Colour]) -> Option<Entry> {
    // The swatch itself may have been read as a dash or a square.
    let words: Vec<_> =
        line.words.iter().skip_while(|word| word.text == "一" || !word.text.contains(begins_name)).collect();
    let text = words.first().map_or(line.bounds, |word| Rect { x: word.bounds.x, ..line.bounds });
    let name = line.text.trim_start_matches("一 ").trim_start_matches(|c| !begins_name(c));
    let (reach, margin) = (image.pixels(80), image.pixels(8));
    let beside = Rect::new(text.x - reach, text.y - margin, reach + margin, text.h + 2 * margin);
    let swatches = colours.iter().flat_map(|&colour| {
        let patches = blobs::where_set(beside, image.pixels(5), |x, y| image.at(x, y).distance(colour) <= 14);
        patches.into_iter().map(move |patch| (colour, patch.bounds))
    });
    // A bar or a line that passes by runs out of the searched box.
    let plausible = |(_, swatch): &(Colour, Rect)| {
        beside.grown(-1, -1).encloses(*swatch)
            && swatch.w >= image.pixels(6).max(swatch.h - 2)
            && text.x - swatch.right() <= image.pixels(24)
            && (swatch.center().y - text.center().y).abs() <= text.h / 2 + 1
    };
    let (colour, swatch) = swatches.filter(plausible).max_by_key(|(_, swatch)| (swatch.right(), swatch.area()))?;
    (!matches!(name, "" | "一")).then(|| Entry { name: name.into(), colour, swatch })
}
