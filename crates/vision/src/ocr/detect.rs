//! Finds the lines of text in pieces, many pieces to one run of the detector.

use rayon::prelude::*;
use tactum_desktop::Image;
use tactum_scene::Rect;

use super::OcrError;
use super::network::Networks;
use super::pieces::Piece;
use super::strip::Strip;
use crate::blobs;
use crate::boxes::Boxes;
use crate::raster::{Raster, painted};

const TEXT_THRESHOLD: f32 = 0.3;
const LEAST_BOX_SCORE: f32 = 0.5;
/// Small sheets stay in the processor's cache and share out well among cores.
const SHEET_WIDTH: i32 = 512;
const SHEET_HEIGHT: i32 = 192;
/// Bounds the detector's memory: a larger piece, such as a photograph, is searched at a reduced size.
const MOST_PIECE_PIXELS: f64 = 2.2e6;

/// A piece at the size at which it is searched, and its place on a sheet.
struct Slot {
    piece: usize,
    image: Image,
    place: Rect,
}

/// The strips of each piece.
pub(super) fn strips(networks: &Networks, pieces: &[Piece]) -> Result<Vec<Vec<Strip>>, OcrError> {
    let searched: Result<Vec<_>, _> =
        pack(pieces).iter().par_bridge().map(|sheet| search(networks, sheet, pieces)).collect();
    let mut found: Vec<(usize, Vec<Strip>)> = searched?.into_iter().flatten().collect();
    found.sort_by_key(|&(piece, _)| piece);
    Ok(found.into_iter().map(|(_, strips)| strips).collect())
}

/// Lays the pieces out in rows on sheets, the tallest first.
fn pack(pieces: &[Piece]) -> Vec<Vec<Slot>> {
    let slot = |(piece, Piece { image, .. }): (usize, &Piece)| {
        let zoom = (MOST_PIECE_PIXELS / image.frame().area() as f64).sqrt().min(1.0 / image.scale.max(1.0));
        let side = |pixels: u32| (f64::from(pixels) * zoom).ceil() as u32;
        let image = image.resized(side(image.width), side(image.height));
        Slot { piece, place: image.frame(), image }
    };
    let mut waiting: Vec<Slot> = pieces.iter().enumerate().map(slot).collect();
    waiting.sort_by_key(|slot| std::cmp::Reverse((slot.place.h, slot.place.w)));
    let mut sheets = Vec::new();
    while let Some(tallest) = waiting.first().map(|slot| slot.place) {
        let mut free = vec![Rect::new(0, 0, whole_cells(tallest.w.max(SHEET_WIDTH)), tallest.h.max(SHEET_HEIGHT))];
        let mut sheet = Vec::new();
        for mut slot in std::mem::take(&mut waiting) {
            let Rect { w, h, .. } = slot.place;
            let Some(index) = free.iter().position(|room| room.w >= w && room.h >= h) else {
                waiting.push(slot);
                continue;
            };
            let room = free[index];
            slot.place = Rect { w, h, ..room };
            let (beside, below) =
                (Rect::new(room.x + w, room.y, room.w - w, h), Rect::new(room.x, room.y + h, room.w, room.h - h));
            free.splice(index..=index, [beside, below]);
            sheet.push(slot);
        }
        sheets.push(sheet);
    }
    sheets
}

fn whole_cells(side: i32) -> i32 {
    (side + 31) / 32 * 32
}

fn search(networks: &Networks, sheet: &[Slot], pieces: &[Piece]) -> Result<Vec<(usize, Vec<Strip>)>, OcrError> {
    let used = sheet.iter().map(|slot| slot.place).fold(Rect::default(), Rect::union);
    let paper = sheet[0].image.at(0, 0);
    let mut page = painted(whole_cells(used.w), whole_cells(used.h), 1.0, |_, _| paper);
    for slot in sheet {
        for (point, pixel) in slot.place.points().zip(slot.image.rgb.as_chunks::<3>().0) {
            page.rgb.as_chunks_mut().0[(point.y * whole_cells(used.w) + point.x) as usize] = *pixel;
        }
    }
    let likelihood = networks.detect(&page)?;
    let strips_of = |slot: &Slot| {
        let piece = &pieces[slot.piece];
        let at = |x: i32, y: i32| likelihood[[0, 0, (slot.place.y + y) as usize, (slot.place.x + x) as usize]];
        let mut cores = blobs::where_set(slot.image.frame(), 0, |x, y| at(x, y) > TEXT_THRESHOLD);
        cores.retain(|core| {
            let total: f32 = core.runs.iter().flat_map(|run| (run.start..run.end).map(|x| at(x, run.y))).sum();
            core.bounds.w.min(core.bounds.h) >= 3 && total >= LEAST_BOX_SCORE * core.area as f32
        });
        let zoom = f64::from(piece.image.width) / f64::from(slot.image.width);
        let mut strips: Vec<Strip> = cores.iter().filter_map(|core| Strip::around(piece, core, zoom)).collect();
        if strips.is_empty() {
            strips.extend(Strip::on_trial(piece));
        }
        (slot.piece, strips)
    };
    Ok(sheet.iter().map(strips_of).collect())
}
