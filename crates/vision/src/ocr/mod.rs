//! Text recognition with PP-OCRv6.
//!
//! An image is cut into the pieces that hold any ink. Only pieces not seen before go to the detector, and only lines
//! not seen before go to the recognizer, so blank space, scrolling and small changes cost next to nothing.

mod cache;
mod detect;
mod items;
mod models;
mod network;
mod pieces;
mod recognize;
mod strip;

use std::collections::HashMap;
use std::path::PathBuf;

use rayon::prelude::*;
use tactum_desktop::{Image, TextLine};
use tactum_scene::Rect;

use self::cache::Cache;
pub use self::models::{Progress, install, verify};
use self::network::Networks;
use self::pieces::Piece;
use self::strip::Strip;
use crate::boxes::sort_for_reading;
use crate::raster::Raster;

const MOST_PIXELS: i64 = 40_000_000;

#[derive(Debug, thiserror::Error)]
pub enum OcrError {
    #[error("the OCR model {} is missing: run `tactum ocr install`, adding `--from DIR` if you have the files", .0.display())]
    Missing(PathBuf),
    #[error("{0} is not the expected OCR model (its SHA-256 differs): run `tactum ocr install` for a good copy")]
    Damaged(String),
    #[error(
        "could not download {url} ({cause}): try again, or fetch it yourself and run `tactum ocr install --from DIR`"
    )]
    Download { url: String, cause: String },
    #[error("could not use {}: {cause}", .path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error("the image has more than 40 million pixels: read a region of it")]
    TooLarge,
    #[error("text recognition failed: {0}")]
    Inference(String),
}

/// What the last read could not take from the cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub pieces_searched: usize,
    pub lines_recognized: usize,
}

/// Costs nothing until the first read. One serves any number of windows.
pub struct Ocr {
    folder: PathBuf,
    networks: Option<Networks>,
    pieces: Cache,
    strips: Cache,
    work: Work,
}

impl Ocr {
    /// `folder` holds the models.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let (pieces, strips) = Default::default();
        Self { folder: folder.into(), networks: None, pieces, strips, work: Work::default() }
    }

    /// Frees the models and their threads until they are next needed. What was read stays cached.
    pub fn unload(&mut self) {
        self.networks = None;
    }

    pub fn last_work(&self) -> Work {
        self.work
    }

    /// Every piece of text, in reading order. Labels that stand apart on one line are separate items.
    pub fn read(&mut self, image: &Image) -> Result<Vec<TextLine>, OcrError> {
        if image.frame().area() > MOST_PIXELS {
            return Err(OcrError::TooLarge);
        }
        self.work = Work::default();
        self.pieces.age();
        self.strips.age();
        let areas: Vec<(u64, Rect)> =
            pieces::find(image).into_iter().map(|area| (pieces::key(image, area), area)).collect();
        let unseen = self.pieces.missing(areas.iter().copied());
        if !unseen.is_empty() {
            self.learn(image, &unseen)?;
        }
        let placed = areas.iter().flat_map(|&(key, area)| self.pieces.lines_at(key, area.x, area.y));
        let mut lines: Vec<TextLine> = placed.filter_map(|line| items::clipped(line, image.frame())).collect();
        sort_for_reading(&mut lines, |line| line.bounds);
        Ok(lines)
    }

    fn learn(&mut self, image: &Image, unseen: &[(u64, Rect)]) -> Result<(), OcrError> {
        let networks = match &mut self.networks {
            Some(networks) => networks,
            empty => empty.insert(Networks::load(&self.folder)?),
        };
        let pieces: Vec<Piece> = unseen.iter().map(|&(_, area)| Piece::cut(image, area)).collect();
        let strips: Vec<Vec<Strip>> = networks.on_all_cores(|| detect::strips(networks, &pieces))?;

        let mut fresh = self.strips.missing(strips.iter().flatten().map(|strip| (strip.key(), strip)));
        // The longest go first, so that no core is left with one at the end.
        fresh.sort_by_key(|(_, strip)| std::cmp::Reverse(strip.image.width));
        let read = |&(key, strip): &(u64, &Strip)| Ok((key, strip.items(&recognize::letters(networks, &strip.image)?)));
        let recognized: Result<HashMap<_, _>, OcrError> =
            networks.on_all_cores(|| fresh.iter().par_bridge().map(read).collect());
        recognized?.into_iter().for_each(|(key, lines)| self.strips.insert(key, lines));
        self.work = Work { pieces_searched: pieces.len(), lines_recognized: fresh.len() };

        for ((&(key, _), piece), strips) in unseen.iter().zip(&pieces).zip(&strips) {
            let lines = strips.iter().flat_map(|strip| {
                self.strips.lines_at(strip.key(), strip.bounds.x - piece.ink.x, strip.bounds.y - piece.ink.y)
            });
            self.pieces.insert(key, lines.collect());
        }
        Ok(())
    }
}
