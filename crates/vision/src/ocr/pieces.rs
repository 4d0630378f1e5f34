//! The parts of an image that could hold text: whatever has edges, but for long straight ones.

use tactum_desktop::Image;
use tactum_scene::Rect;

use crate::blobs::{self, stretches};
use crate::boxes::{Boxes, coalesce};
use crate::raster::{Raster, painted};
use crate::{Colour, fingerprint};

const EDGE_CONTRAST: u8 = 14;
/// In points. Straight edges longer than these are rules and frames, not strokes of letters.
const LONGEST_BAR: i32 = 64;
const LONGEST_STEM: i32 = 96;
const WORD_GAP: i32 = 12;
/// In points. Anything lower is a dot, an accent or a lone stroke, which belongs to what is near it.
const LOWEST_LETTER: i32 = 6;

pub(super) fn find(image: &Image) -> Vec<Rect> {
    let edges = short_edges(image);
    let (gap, lowest) = (image.pixels(WORD_GAP), image.pixels(LOWEST_LETTER));
    let patches = blobs::where_set(image.frame(), gap, |x, y| edges[(y * image.frame().w + x) as usize]);
    let together = |a: Rect, b: Rect| {
        let ((across, down), lower) = (a.gaps(b), a.h.min(b.h));
        (down < 0 && across <= gap.max(lower.min(image.pixels(LONGEST_STEM)) * 2 / 3))
            || (across < 0 && lower < lowest && down < lowest - 1)
    };
    let mut areas = coalesce(patches.iter().map(|patch| patch.bounds).collect(), lowest, together);
    areas.retain(|area| area.h >= lowest && area.w > image.pixels(2));
    areas
}

/// For each pixel, whether it differs from the one above or to its left other than along a long straight edge.
fn short_edges(image: &Image) -> Vec<bool> {
    let Rect { w, h, .. } = image.frame();
    let pixels = image.rgb.as_chunks().0;
    let differs = |at: i32, back: i32| Colour(pixels[at as usize]).distance(Colour(pixels[(at - back) as usize]));
    let mut edges = vec![false; pixels.len()];
    let (bar, stem) = (image.pixels(LONGEST_BAR), image.pixels(LONGEST_STEM));
    for y in 1..h {
        for run in stretches(y * w..(y + 1) * w, 0, |at| differs(at, w) > EDGE_CONTRAST) {
            edges[run.start as usize..run.end as usize].fill(run.end - run.start <= bar);
        }
    }
    let mut lengths = vec![0; w as usize];
    for y in 0..=h {
        for x in 1..w {
            let length = &mut lengths[x as usize];
            if y < h && differs(y * w + x, 1) > EDGE_CONTRAST {
                *length += 1;
            } else if *length > 0 {
                if *length <= stem {
                    (y - *length..y).for_each(|row| edges[(row * w + x) as usize] = true);
                }
                *length = 0;
            }
        }
    }
    edges
}

/// Covers all that [`Piece::cut`] depends on.
pub(super) fn key(image: &Image, area: Rect) -> u64 {
    fingerprint(image, area.grown(1, 1)) ^ image.scale.to_bits()
}

/// Ink set alone on a margin of its own background, so that how it reads never depends on its neighbours.
pub(super) struct Piece {
    pub image: Image,
    /// Where in `image` the original pixels are.
    pub ink: Rect,
    /// Whether the ink runs on beyond the piece, as the corner of a frame or a tick mark does.
    pub is_attached: bool,
}

impl Piece {
    pub fn cut(image: &Image, area: Rect) -> Self {
        let margin = (area.h / 3).clamp(image.pixels(7), image.pixels(12));
        let (kept, whole) = (area.grown(1, 1), area.grown(margin + image.pixels(3), margin));
        let paper = Colour::commonest(image.colours(kept.rim())).unwrap_or_default();
        let colour_at = |x, y| {
            let source = tactum_scene::Point { x: whole.x + x, y: whole.y + y };
            if kept.contains(source) { image.at(source.x, source.y) } else { paper }
        };
        let is_attached = image.colours(kept.rim()).any(|colour| colour.distance(paper) > EDGE_CONTRAST);
        Self {
            is_attached,
            image: painted(whole.w, whole.h, image.scale, colour_at),
            ink: area.moved_by(-whole.x, -whole.y),
        }
    }
}
