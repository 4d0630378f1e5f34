//! Drawing windows, and reading their text back from the pixels alone.
//!
//! Every background is fully red, so the red channel holds each glyph exactly as the font has it.

use std::collections::BTreeMap;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use tactum_desktop::Image;
use tactum_macos::seam::{Bitmap, Element, Observation, UnitBox, Value};
use tactum_scene::Rect;

use crate::tree::Tree;

pub const SCALE: i32 = 2;
pub const LINE_HEIGHT: i32 = GLYPH_HEIGHT / SCALE;
const GLYPH_HEIGHT: i32 = 32;
const GLYPH_WIDTH: i32 = get_raster_width(FontWeight::Regular, RasterHeight::Size32) as i32;

type Colour = [u8; 3];
const WALLPAPER: Colour = [255, 214, 186];
const CHROME: Colour = [255, 246, 238];
const PAPER: Colour = [255, 255, 255];
const SELECTION: Colour = [255, 226, 130];
const BORDER: Colour = [170, 165, 160];

fn glyph(c: char) -> Option<&'static [&'static [u8]]> {
    get_raster(c, FontWeight::Regular, RasterHeight::Size32).map(|glyph| glyph.raster())
}

/// All boxes are in global points.
pub struct Canvas {
    area: Rect,
    pixels: Vec<[u8; 4]>,
}

impl Canvas {
    pub fn new(area: Rect) -> Self {
        let [r, g, b] = WALLPAPER;
        Self { area, pixels: vec![[r, g, b, 255]; area.area() as usize * (SCALE * SCALE) as usize] }
    }

    pub fn into_bitmap(self) -> Bitmap {
        let (width, height) = ((self.area.w * SCALE) as u32, (self.area.h * SCALE) as u32);
        Bitmap { width, height, rgba: self.pixels.into_flattened() }
    }

    fn in_pixels(&self, rect: Rect) -> Rect {
        Rect::new((rect.x - self.area.x) * SCALE, (rect.y - self.area.y) * SCALE, rect.w * SCALE, rect.h * SCALE)
    }

    fn fill(&mut self, rect: Rect, clip: Rect, [r, g, b]: Colour) {
        let Some(rect) = rect.intersection(clip).map(|rect| self.in_pixels(rect)) else { return };
        for y in rect.y..rect.bottom() {
            self.pixels[(y * self.area.w * SCALE + rect.x) as usize..][..rect.w as usize].fill([r, g, b, 255]);
        }
    }

    fn write(&mut self, line: &str, at: Rect, clip: Rect) {
        let Some(clip) = at.intersection(clip).map(|clip| self.in_pixels(clip)) else { return };
        let at = self.in_pixels(at);
        for (left, c) in (at.x..clip.right()).step_by(GLYPH_WIDTH as usize).zip(line.chars()) {
            let rows = glyph(c).or(glyph('\u{fffd}')).unwrap_or_default();
            for (y, row) in (at.y..).zip(rows) {
                for (x, ink) in
                    (left..).zip(*row).filter(|(x, ink)| **ink > 0 && clip.contains(tactum_scene::Point { x: *x, y }))
                {
                    let pixel = &mut self.pixels[(y * self.area.w * SCALE + x) as usize];
                    pixel[..3]
                        .iter_mut()
                        .for_each(|part| *part = (u16::from(*part) * u16::from(255 - ink) / 255) as u8);
                }
            }
        }
    }

    pub fn draw(&mut self, tree: &Tree, element: Element, clip: Rect) -> Option<()> {
        let live = tree.live.get(&element)?;
        let clip = clip.intersection(self.area)?.intersection(live.clip.unwrap_or(clip))?;
        let frame = live.frame.filter(|frame| frame.intersection(clip).is_some())?;
        let inner = Rect::new(frame.x + 1, frame.y + 1, frame.w - 2, frame.h - 2);
        let is_in_row = live.parent.is_some_and(|parent| tree.live[&parent].role == "AXCell");
        match &*live.role {
            "AXRow" if live.is("AXSelected", true) => self.fill(frame, clip, SELECTION),
            "AXTextField" if is_in_row && !live.is("AXFocused", true) => {}
            role @ ("AXWindow" | "AXSheet" | "AXButton" | "AXScrollArea" | "AXTextField") => {
                self.fill(frame, clip, BORDER);
                self.fill(inner, clip, if matches!(role, "AXWindow" | "AXSheet") { CHROME } else { PAPER });
            }
            _ => {}
        }
        let tick = if live.attributes.get("AXValue") == Some(&Value::Number(1.0)) { "[x]" } else { "[ ]" };
        let (text, indent) = match &*live.role {
            "AXWindow" => (live.text("AXTitle").to_owned(), 80),
            "AXButton" => ([live.text("AXTitle"), live.text("AXDescription")].concat(), 6),
            "AXCheckBox" => (format!("{tick} {}", live.text("AXTitle")), 0),
            _ => (live.text("AXValue").to_owned(), 4),
        };
        let top = frame.y + ((frame.h - LINE_HEIGHT) / 2).min(5);
        for (y, line) in (top..clip.bottom()).step_by(LINE_HEIGHT as usize).zip(text.lines()) {
            self.write(line, Rect::new(frame.x + indent, y, frame.w - indent, LINE_HEIGHT), clip);
        }
        live.children.iter().for_each(|child| _ = self.draw(tree, *child, clip));
        Some(())
    }
}

/// Finds the font's glyphs in an image at the scale that they were drawn at.
pub fn recognize(image: &Image) -> Vec<Observation> {
    let (width, height) = (image.width as i32, image.height as i32);
    // What a crop has cut away counts as paper.
    let ink_at = |x: i32, y: i32| {
        let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
        if is_inside { 255 - image.rgb[(y * width + x) as usize * 3] } else { 0 }
    };
    // Each glyph is filed under the shade of its first inked pixel.
    let mut by_first_ink = vec![Vec::new(); 256];
    for (c, rows) in ('!'..='\u{17f}').filter_map(|c| Some((c, glyph(c)?))) {
        let mut inked = (0..).zip(rows).flat_map(|(y, row)| (0..).zip(*row).map(move |(x, ink)| (x, y, *ink)));
        if let Some((x, y, ink)) = inked.find(|(.., ink)| *ink > 0) {
            by_first_ink[usize::from(ink)].push((c, rows, x, y));
        }
    }
    let mut found = BTreeMap::new();
    for (index, red) in (0..).zip(image.rgb.iter().step_by(3)).filter(|(_, red)| **red < 255) {
        for (c, rows, x, y) in &by_first_ink[usize::from(255 - red)] {
            let (left, top) = (index % width - x, index / width - y);
            let row_matches = |(y, row): (i32, &&[u8])| (left..).zip(*row).all(|(x, ink)| ink_at(x, y) == *ink);
            if row_matches((top + y, &rows[*y as usize])) && (top..).zip(*rows).all(row_matches) {
                found.entry((top, left)).or_insert(*c);
            }
        }
    }
    let found: Vec<_> = found.into_iter().collect();
    type Run<'a> = &'a [((i32, i32), char)];
    let unit_box = |run: Run<'_>| {
        let ((top, left), right) = (run[0].0, run[run.len() - 1].0.1 + GLYPH_WIDTH);
        let (across, down) = (|x| f64::from(x) / f64::from(width), |y| f64::from(y) / f64::from(height));
        UnitBox { x: across(left), y: 1.0 - down(top + GLYPH_HEIGHT), w: across(right - left), h: down(GLYPH_HEIGHT) }
    };
    let within = |cells: i32| {
        move |(a, _): &((i32, i32), char), (b, _): &((i32, i32), char)| a.0 == b.0 && b.1 - a.1 <= cells * GLYPH_WIDTH
    };
    let line_of = |line: Run<'_>| {
        let word_of = |word: Run<'_>| (word.iter().map(|(_, c)| c).collect::<String>(), unit_box(word));
        let words: Vec<_> = line.chunk_by(within(1)).map(word_of).collect();
        let text = words.iter().map(|(word, _)| word.as_str()).collect::<Vec<_>>().join(" ");
        Observation { text, confidence: 1.0, bounds: unit_box(line), words }
    };
    found.chunk_by(within(2)).map(line_of).collect()
}
