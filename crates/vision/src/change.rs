//! Whether pixels changed, and where.

use tactum_desktop::Image;
use tactum_scene::Rect;
use xxhash_rust::xxh3::Xxh3;

use crate::blobs;
use crate::boxes::{Boxes, coalesce};
use crate::raster::Raster;

/// The same for the same pixels, wherever in an image they are.
pub fn fingerprint(image: &Image, area: Rect) -> u64 {
    let mut hash = Xxh3::new();
    for row in image.rows(area) {
        hash.update(&row.len().to_le_bytes());
        hash.update(row);
    }
    hash.digest()
}

/// The boxes that were repainted, but for a text caret. Images of different sizes differ everywhere.
pub fn changed_boxes(before: &Image, after: &Image) -> Vec<Rect> {
    let frame = after.frame();
    if before.frame() != frame {
        return vec![frame];
    }
    let reach = after.pixels(8);
    let row_differs: Vec<bool> = before.rows(frame).zip(after.rows(frame)).map(|(old, new)| old != new).collect();
    let patches = blobs::where_set(frame, reach, |x, y| row_differs[y as usize] && before.at(x, y) != after.at(x, y));
    let near = |a: Rect, b: Rect| a.grown(reach, reach).overlaps(b);
    let mut boxes = coalesce(patches.iter().map(|patch| patch.bounds).collect(), reach, near);
    boxes.retain(|&area| !is_caret(before, after, area));
    boxes
}

/// A thin upright bar, all of one colour while it shows. A typed `l` is shorter or has soft edges, so it counts.
fn is_caret(before: &Image, after: &Image, area: Rect) -> bool {
    let solid_bar = |image: &Image| {
        let ink = image.at(area.x, area.center().y);
        ink != image.at(area.x, area.y - 1) && image.colours(area.points()).all(|colour| colour.distance(ink) <= 8)
    };
    area.w <= after.pixels(2 + area.h / after.pixels(30))
        && (after.pixels(12)..=after.pixels(72)).contains(&area.h)
        && (solid_bar(before) || solid_bar(after))
}
