//! Bars: solid rectangles of one width that stand on the base line or on each other.

use tactum_scene::Rect;

use super::plot::{Plot, Sample, Trace};
use crate::Colour;
use crate::boxes::{Boxes, coalesce};
use crate::raster::Raster;

/// A grid line shifts the colour of a translucent bar by less than this.
const SAME_COLOUR: u8 = 10;

#[derive(Clone, Copy)]
struct Block {
    bounds: Rect,
    colour: Colour,
}

pub(super) fn traces(plot: &Plot) -> Vec<Trace> {
    let seam = plot.view.image.pixels(4);
    let blocks = blocks(plot);
    let Some(base) = base_line(plot, &blocks) else { return Vec::new() };
    let touches = |edge: i32, y: f64| (f64::from(edge) - y).abs() <= f64::from(seam);
    let rises = |block: &Block| f64::from(block.bounds.center().y) < base;
    let foot = |block: &Block| if rises(block) { block.bounds.bottom() } else { block.bounds.y };
    let mut standing: Vec<Block> = blocks.iter().copied().filter(|block| touches(foot(block), base)).collect();
    let alike = |a: &Block, b: &Block| (a.bounds.w - b.bounds.w).abs() < seam;
    let weight = |block: &&Block| standing.iter().filter(|b| alike(block, b)).map(|b| b.bounds.area()).sum::<i64>();
    let Some(&typical) = standing.iter().max_by_key(weight) else { return Vec::new() };
    standing.retain(|block| alike(block, &typical));
    if standing.len() < 2 || standing.iter().all(|block| block.bounds.h <= seam) {
        return Vec::new();
    }

    let mut traces: Vec<Trace> = Vec::new();
    standing.sort_by_key(|block| block.bounds.x);
    for first in standing {
        let (mut below, mut next) = (0.0, Some(first));
        while let Some(block) = next {
            let tip = if rises(&block) { block.bounds.y } else { block.bounds.bottom() };
            next = blocks.iter().copied().find(|upper| {
                let further = (upper.bounds.y < block.bounds.y) == rises(&block) && upper.bounds.y != block.bounds.y;
                let in_line = alike(upper, &block) && (upper.bounds.x - block.bounds.x).abs() < seam;
                further && in_line && rises(upper) == rises(&block) && touches(foot(upper), tip.into())
            });
            let end =
                next.map_or_else(|| exact_tip(plot, block, rises(&block)), |upper| f64::from(tip + foot(&upper)) / 2.0);
            let total = plot.axis.value_at(end);
            let sample = Sample { bounds: block.bounds, value: total - below, reach: i32::MAX };
            below = total;
            match traces.iter_mut().find(|trace| trace.colour == block.colour) {
                Some(trace) => trace.samples.push(sample),
                None => traces.push(Trace { colour: block.colour, samples: vec![sample] }),
            }
        }
    }
    traces
}

/// Bars that each have a colour of their own are one series, not many.
pub(super) fn joined_if_one_series(mut traces: Vec<Trace>) -> Vec<Trace> {
    let mut middles: Vec<i32> =
        traces.iter().flat_map(|trace| &trace.samples).map(|bar| bar.bounds.center().x).collect();
    middles.sort_unstable();
    let pitches: Vec<i32> = middles.windows(2).map(|pair| pair[1] - pair[0]).collect();
    // Grouped bars are nearer to each other than to the next group, and stacked ones share a place.
    if pitches.iter().all(|pitch| *pitch > 3 && (pitch - pitches[0]).abs() <= 2) {
        let others: Vec<Sample> = traces.drain(1..).flat_map(|trace| trace.samples).collect();
        traces[0].samples.extend(others);
        traces[0].samples.sort_by_key(|bar| bar.bounds.x);
    }
    traces
}

/// The solid rectangles of the plot, mended where grid lines cut them.
fn blocks(plot: &Plot) -> Vec<Block> {
    let image = &*plot.view.image;
    let mut parts: Vec<_> = (plot.view.patches.iter())
        .filter(|patch| plot.area.grown(0, 2).encloses(patch.bounds) && patch.fill >= 0.6 && patch.bounds.w >= 3)
        .filter(|patch| patch.colour.distance(plot.paper).min(patch.colour.distance(plot.page)) > SAME_COLOUR)
        .collect();
    parts.sort_by_key(|patch| std::cmp::Reverse(patch.bounds.area()));
    let seam = image.pixels(3);
    let one_bar = |a: Rect, b: Rect| {
        let (across, down) = a.gaps(b);
        let same_sides = (a.x - b.x).abs().max((a.right() - b.right()).abs()) <= 1;
        let same_ends = (a.y - b.y).abs().max((a.bottom() - b.bottom()).abs()) <= 1;
        // The cut of a grid line has a colour of its own, whereas between two bars the paper shows.
        let cut = image.at(a.right().min(b.right()), a.center().y).distance(plot.paper) > 2 * SAME_COLOUR;
        (same_sides && down <= seam) || (same_ends && across <= seam && cut)
    };
    let mut blocks = Vec::new();
    while let Some(colour) = parts.first().map(|patch| patch.colour) {
        let same = parts.extract_if(.., |patch| patch.colour.distance(colour) <= SAME_COLOUR / 2);
        let pieces: Vec<Rect> = same.map(|patch| patch.bounds).collect();
        // A colour that comes only in slivers is a grid line, a border or a soft edge.
        if pieces.iter().any(|piece| piece.h > seam) {
            blocks.extend(coalesce(pieces, seam, one_bar).into_iter().map(|bounds| Block { bounds, colour }));
        }
    }
    blocks
}

/// Zero, or where the bars are cut off if the axis does not reach down to it.
fn base_line(plot: &Plot, blocks: &[Block]) -> Option<f64> {
    let sharing = |block: &&Block| blocks.iter().filter(|other| other.bounds.bottom() == block.bounds.bottom()).count();
    let zero = plot.axis.zero().filter(|&zero| zero < f64::from(plot.area.bottom() - plot.axis.step() / 4));
    let low = blocks.iter().filter(|block| block.bounds.bottom() >= plot.axis.bounds().bottom() - plot.axis.step() / 2);
    zero.or_else(|| low.max_by_key(sharing).map(|block| block.bounds.bottom().into()))
}

/// Where a bar ends, counting its border and the part of a pixel that its soft edge covers.
fn exact_tip(plot: &Plot, block: Block, rises: bool) -> f64 {
    let image = &*plot.view.image;
    let (edge, first, outwards) = if rises {
        (block.bounds.y, block.bounds.y - 1, -1)
    } else {
        (block.bounds.bottom(), block.bounds.bottom(), 1)
    };
    let full = f64::from(block.colour.distance(plot.paper));
    let beyond = |x: i32| {
        let rows = (0..image.pixels(4)).map(|step| image.at(x, first + outwards * step));
        let own = rows.take_while(|colour| colour.chroma() >= block.colour.chroma() / 8);
        let shares = own.map(|colour| (f64::from(colour.distance(plot.paper)) / full).min(1.0));
        shares.take_while(|&share| share > 0.05).sum::<f64>()
    };
    // A grid line, a label or an error bar may cross the tip at one place, but hardly at both.
    let cover = [2, 3].map(|fifths| beyond(block.bounds.x + block.bounds.w * fifths / 5));
    f64::from(edge) + f64::from(outwards) * cover[0].min(cover[1])
}
