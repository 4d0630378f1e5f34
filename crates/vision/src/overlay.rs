//! A modal panel over a dimmed backdrop, and the control that closes it.

use std::fmt;

use serde::Serialize;
use tactum_scene::Rect;
use tactum_scene::text::{fold, quote};

use crate::boxes::{Boxes, coalesce, written};
use crate::raster::Raster;
use crate::{Colour, Structure, blobs};

/// Labels that leave a panel without agreeing to anything, the plainest first.
const CLOSING_LABELS: &[&str] = &[
    "close",
    "fermer",
    "schließen",
    "cerrar",
    "chiudi",
    "fechar",
    "关闭",
    "關閉",
    "閉じる",
    "dismiss",
    "not now",
    "no thanks",
    "no, thanks",
    "maybe later",
    "non merci",
    "nein danke",
    "cancel",
    "annuler",
    "abbrechen",
    "cancelar",
    "annulla",
    "取消",
    "キャンセル",
];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Overlay {
    pub backdrop: Rect,
    pub panel: Rect,
    pub lines: Vec<String>,
    pub close: Option<CloseControl>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CloseControl {
    pub bounds: Rect,
    /// `×` for a drawn cross.
    pub label: String,
}

impl Structure<'_> {
    pub fn overlay(&self) -> Option<Overlay> {
        let seam = self.image.pixels(3);
        let mut parts: Vec<Rect> = self.panels().iter().map(|panel| panel.bounds).collect();
        // Rules cut a dialog into head, body and foot.
        let stacked = |a: Rect, b: Rect| (a.x - b.x).abs().max((a.w - b.w).abs()) <= seam && a.gaps(b).1 <= seam;
        parts = coalesce(parts, seam, stacked);
        parts.retain(|part| part.w >= self.image.pixels(120) && part.h >= self.image.pixels(60));
        parts.sort_by_key(|part| part.area());
        let (panel, backdrop) = parts.into_iter().find_map(|panel| Some((panel, self.backdrop_of(panel)?)))?;
        Some(Overlay {
            backdrop: self.to_points(backdrop),
            panel: self.to_points(panel),
            lines: self.texts_in(panel),
            close: self.cross_of(panel).or_else(|| self.closing_label_in(panel)),
        })
    }

    /// The band of rows around `panel` in which there is something to see, but nothing as bright as the panel gets.
    /// Above and below it there may be bright parts, such as a browser's toolbar.
    fn backdrop_of(&self, panel: Rect) -> Option<Rect> {
        let frame = self.image.frame();
        let brightest = self.image.colours(panel.points()).map(Colour::brightest).max()?;
        let dim_limit = (u32::from(brightest) * 82 / 100) as u8;
        let own = panel.grown(self.image.pixels(4), self.image.pixels(4));
        let outside = |area: Rect| area.without(own).into_iter().flat_map(Rect::points);
        let is_dim = |y: i32| {
            let bright = self.image.colours(outside(Rect { y, h: 1, ..frame })).filter(|c| c.brightest() > dim_limit);
            // A scroll bar, or a close control beside the panel, may stay bright.
            bright.count() <= self.image.pixels(24) as usize
        };
        let rows = blobs::stretches(0..frame.h, 0, is_dim).into_iter().find(|rows| rows.contains(&panel.y))?;
        let band = Rect::new(0, rows.start, frame.w, rows.len() as i32);
        let is_edge = |x, y| self.image.at(x, y).distance(self.image.at(x + 1, y)) > 12;
        let content = outside(band).filter(|at| is_edge(at.x, at.y)).count();
        let bright_text = self.lines_in(band).filter(|line| !own.overlaps(line.bounds)).any(|line| {
            line.text.chars().count() > 1 && self.image.colours(line.bounds.points()).any(|c| c.brightest() > dim_limit)
        });
        let covers_page = band.encloses(panel) && band.h * 10 >= frame.h * 6 && panel.area() * 10 <= band.area() * 8;
        (covers_page && content >= 100 && !bright_text).then_some(band)
    }

    fn cross_of(&self, panel: Rect) -> Option<CloseControl> {
        let side = self.image.pixels(72);
        let corners = [panel.right() - side, panel.x].map(|x| Rect::new(x, panel.y, side, side.min(panel.h)));
        let in_word =
            |area: Rect| self.lines.iter().any(|line| line.bounds.overlaps(area) && line.text.chars().count() > 1);
        let bounds = corners.into_iter().find_map(|corner| {
            // The cross may be on the panel itself or on a button of another colour.
            Colour::tally(self.image.colours(corner.points())).into_iter().take(3).find_map(|(paper, _)| {
                let inked = |x, y| self.image.at(x, y).distance(paper) > 36;
                let marks = blobs::where_set(corner, 0, inked).into_iter().map(|blob| blob.bounds);
                marks.filter(|&mark| !in_word(mark)).find(|&mark| is_cross(mark, inked))
            })
        })?;
        Some(CloseControl { bounds: self.to_points(bounds), label: "×".into() })
    }

    fn closing_label_in(&self, panel: Rect) -> Option<CloseControl> {
        let line =
            CLOSING_LABELS.iter().find_map(|label| self.lines_in(panel).find(|line| fold(&line.text) == *label))?;
        let bounds = self.button_around(line).unwrap_or(self.to_points(line.bounds));
        Some(CloseControl { bounds, label: line.text.clone() })
    }
}

/// Ink along both diagonals, and none at the middle of any side.
fn is_cross(mark: Rect, inked: impl Fn(i32, i32) -> bool) -> bool {
    let at = |across: i32, down: i32| {
        inked(mark.x + ((mark.w - 1) * across + 4) / 8, mark.y + ((mark.h - 1) * down + 4) / 8)
    };
    mark.w >= 6
        && (mark.w - mark.h).abs() <= 1 + mark.w / 4
        && (1..8).map(|step| usize::from(at(step, step)) + usize::from(at(step, 8 - step))).sum::<usize>() >= 12
        && [(4, 0), (4, 8), (0, 4), (8, 4)].iter().all(|&(across, down)| !at(across, down))
}

impl fmt::Display for Overlay {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "overlay {}", written(self.panel))?;
        self.lines.iter().try_for_each(|line| write!(out, " {}", quote(line)))?;
        match &self.close {
            Some(close) => write!(out, "\nclose control: {} {}", quote(&close.label), written(close.bounds)),
            None => write!(out, "\nclose control: unknown"),
        }
    }
}
