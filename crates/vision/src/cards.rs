//! Repeated tiles, each with its lines of text.

use std::fmt;

use serde::Serialize;
use tactum_scene::Rect;
use tactum_scene::text::quote;

use crate::Structure;
use crate::boxes::{Boxes, sort_for_reading, written};
use crate::raster::Raster;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Card {
    pub bounds: Rect,
    /// In reading order.
    pub lines: Vec<String>,
}

impl Structure<'_> {
    /// The tiles that have a fill or border and at least one twin, in reading order.
    pub fn cards(&self) -> Vec<Card> {
        let mut sets: Vec<Vec<Rect>> = Vec::new();
        for tile in self.panels().iter().map(|panel| panel.bounds) {
            let twin = |set: &&mut Vec<Rect>| {
                (set[0].w - tile.w).abs() <= self.image.pixels(4)
                    && set[0].h <= 2 * tile.h
                    && !set.iter().any(|other| other.grown(-3, -3).overlaps(tile))
            };
            match sets.iter_mut().find(twin) {
                Some(set) => set.push(tile),
                None => sets.push(vec![tile]),
            }
        }
        // Tiles of one line each are buttons.
        sets.retain(|set| set.iter().filter(|&&tile| self.lines_in(tile).count() >= 2).count() >= 2);
        // Where sets nest, as cards do in the columns of a board, the more numerous are the cards.
        sets.sort_by_key(|set| std::cmp::Reverse(set.len()));
        let mut tiles: Vec<Rect> = Vec::new();
        for set in sets {
            if !set.iter().any(|tile| tiles.iter().any(|taken| taken.grown(-3, -3).overlaps(*tile))) {
                tiles.extend(set);
            }
        }
        sort_for_reading(&mut tiles, |tile| *tile);
        tiles.into_iter().map(|tile| Card { bounds: self.to_points(tile), lines: self.texts_in(tile) }).collect()
    }

    pub(crate) fn texts_in(&self, area: Rect) -> Vec<String> {
        let mut lines: Vec<_> = self.lines_in(area).collect();
        sort_for_reading(&mut lines, |line| line.bounds);
        lines.into_iter().map(|line| line.text.clone()).collect()
    }
}

impl fmt::Display for Card {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "card {}", written(self.bounds))?;
        self.lines.iter().try_for_each(|line| write!(out, " {}", quote(line)))
    }
}
