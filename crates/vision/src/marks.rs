//! Labelled boxes and highlights, drawn on a picture.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use tactum_desktop::Image;
use tactum_scene::Rect;

use crate::boxes::Boxes;
use crate::raster::Raster;
use crate::{Colour, Picture};

/// Each is dark enough to carry white text and bright enough to show on a dark window.
const INKS: [Colour; 6] = [
    Colour([215, 25, 50]),
    Colour([20, 100, 230]),
    Colour([0, 130, 60]),
    Colour([165, 45, 210]),
    Colour([195, 85, 0]),
    Colour([0, 125, 145]),
];
const LONGEST_LABEL: usize = 12;
/// How many tags' heights from its box a tag may stand when all nearer places are taken.
const FARTHEST_RING: i32 = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Up to 12 ASCII characters; a number reads best.
    pub label: String,
    pub bounds: Rect,
}

impl Picture {
    /// Draws each box with its label, and returns where each label went, in pixels. Labels never overlap: a mark that
    /// is out of the picture, or for which no room is left, gets `None` and is not drawn.
    pub fn mark(&mut self, marks: &[Mark]) -> Vec<Option<Rect>> {
        let boxes: Vec<Option<Rect>> = marks.iter().map(|mark| self.visible(mark.bounds)).collect();
        let size = if self.image.scale >= 1.75 { RasterHeight::Size32 } else { RasterHeight::Size16 };
        let tags: Vec<Tag> = marks.iter().map(|mark| Tag::new(&mark.label, size)).collect();

        // Small boxes have the fewest good places, so they choose first.
        let mut order: Vec<(usize, Rect)> =
            boxes.iter().enumerate().filter_map(|(index, area)| Some((index, (*area)?))).collect();
        order.sort_by_key(|(_, area)| area.area());
        let mut places = vec![None; marks.len()];
        for &(index, area) in &order {
            places[index] = best_place(&self.image, area, &tags[index], &boxes, &places);
        }

        let placed = || order.iter().filter_map(|&(index, area)| Some((index, area, places[index]?)));
        for (index, area, place) in placed() {
            self.image.outline(area, self.image.pixels(1), INKS[index % INKS.len()]);
            draw_leader(&mut self.image, place, area, INKS[index % INKS.len()]);
        }
        placed().for_each(|(index, _, place)| tags[index].draw(&mut self.image, place, INKS[index % INKS.len()]));
        places
    }

    /// Dims everything but `area`, and rings it. Returns whether any of it is in the picture.
    pub fn highlight(&mut self, area: Rect) -> bool {
        let Some(area) = self.visible(area) else { return false };
        let (lit, unit) = (self.image.clone(), self.image.pixels(1));
        self.image.rgb.iter_mut().for_each(|channel| *channel -= *channel / 3);
        for point in area.points() {
            self.image.fill(Rect::new(point.x, point.y, 1, 1), lit.at(point.x, point.y));
        }
        let ring = area.grown(4 * unit, 4 * unit).intersection(lit.frame()).unwrap_or(area);
        self.image.outline(ring, 4 * unit, Colour::WHITE);
        self.image.outline(ring, 3 * unit, INKS[0]);
        true
    }
}

/// A label as rows of ink coverage, with a margin.
struct Tag(Vec<Vec<u8>>);

impl Tag {
    fn new(label: &str, size: RasterHeight) -> Self {
        let glyph = |c| get_raster(c, FontWeight::Bold, size).or_else(|| get_raster('?', FontWeight::Bold, size));
        let glyphs: Vec<_> = label.chars().take(LONGEST_LABEL).filter_map(glyph).collect();
        let row = |y: usize| {
            let ink = glyphs.iter().flat_map(|glyph| glyph.raster()[y].iter().copied());
            [0].into_iter().chain(ink).chain([0]).collect::<Vec<u8>>()
        };
        let inked: Vec<usize> = (0..size.val()).filter(|&y| row(y).iter().any(|&ink| ink > 64)).collect();
        let (top, bottom) = (inked.first().copied().unwrap_or(0), inked.last().copied().unwrap_or(0));
        let margin = vec![0; row(0).len()];
        Self([margin.clone()].into_iter().chain((top..=bottom).map(row)).chain([margin]).collect())
    }

    fn draw(&self, image: &mut Image, place: Rect, ground: Colour) {
        for (point, &ink) in place.points().zip(self.0.iter().flatten()) {
            image.fill(Rect::new(point.x, point.y, 1, 1), ground.blend(Colour::WHITE, ink));
        }
    }
}

/// The free place by `area` that hides the least and is least likely to be taken for another box's.
fn best_place(image: &Image, area: Rect, tag: &Tag, boxes: &[Option<Rect>], taken: &[Option<Rect>]) -> Option<Rect> {
    let (w, h) = (tag.0[0].len() as i32, tag.0.len() as i32);
    let cost = |place: Rect| {
        let hidden = place.points().filter(|at| image.at(at.x, at.y).distance(image.at(at.x + 1, at.y)) > 24).count();
        let others = boxes.iter().flatten().filter(|other| !other.encloses(area));
        let intruded: i64 = others.filter_map(|other| other.intersection(place)).map(Rect::area).sum();
        let outside = if area.encloses(place) { 0 } else { place.area() / 4 };
        16 * hidden as i64 + intruded + outside
    };
    let free = |place: &Rect| {
        image.frame().encloses(*place) && !taken.iter().flatten().any(|other| other.grown(1, 1).overlaps(*place))
    };
    (0..=FARTHEST_RING).find_map(|ring| {
        let around = area.grown(ring * h, ring * h);
        let columns = [around.x, around.right() - w, around.x - w, around.right(), area.center().x - w / 2];
        let rows = [around.y, around.y - h, around.bottom() - h, around.bottom()];
        let places = columns.into_iter().flat_map(|x| rows.map(|y| Rect::new(x, y, w, h)));
        // A tag that meets its box only at a corner looks as if it belonged to a neighbour.
        let attached = places.filter(|place| ring > 0 || place.gaps(area) != (0, 0));
        let preferred = attached.enumerate().filter(|(_, place)| free(place));
        preferred.min_by_key(|&(rank, place)| cost(place) + 3 * rank as i64).map(|(_, place)| place)
    })
}

fn draw_leader(image: &mut Image, place: Rect, area: Rect, ink: Colour) {
    let from = place.center();
    let (dx, dy) = (from.x.clamp(area.x, area.right()) - from.x, from.y.clamp(area.y, area.bottom()) - from.y);
    let steps = dx.abs().max(dy.abs());
    for step in 0..steps {
        image.fill(Rect::new(from.x + dx * step / steps, from.y + dy * step / steps, 1, 1), ink);
    }
}
