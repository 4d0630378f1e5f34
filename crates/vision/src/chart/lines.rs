//! Lines: strokes of one colour, followed across the plot and measured at each label and each corner.

use std::collections::BTreeMap;

use tactum_scene::Rect;

use super::axis::Fit;
use super::categories;
use super::legend::Entry;
use super::plot::{Plot, Sample, Trace};
use crate::Colour;
use crate::blobs::stretches;
use crate::boxes::Boxes;
use crate::raster::Raster;

const MOST_INKS: usize = 12;
/// Grey strokes are axes and grids.
const LEAST_CHROMA: u8 = 20;

/// The middle of a stroke in each column where it shows.
type Path = BTreeMap<i32, f64>;

/// The colours that are common in the plot and are not merely the soft edge of another.
pub(super) fn inks(plot: &Plot) -> Vec<Colour> {
    let coloured = |colour: &Colour| colour.chroma() >= LEAST_CHROMA && colour.distance(plot.paper) >= 40;
    let mut common = Colour::tally(plot.view.image.colours(plot.area.points()).filter(coloured));
    common.retain(|&(_, count)| count >= plot.area.w as usize / 10);
    common.truncate(8 * MOST_INKS);
    common.sort_by_key(|(colour, _)| std::cmp::Reverse(colour.distance(plot.paper)));
    let mut inks: Vec<Colour> = Vec::new();
    for (colour, _) in common {
        if inks.len() < MOST_INKS && inks.iter().all(|&ink| colour.share_of(ink, plot.paper).is_none()) {
            inks.push(colour);
        }
    }
    inks
}

pub(super) fn traces(plot: &Plot, inks: &[Colour], legend: &[Entry]) -> Vec<Trace> {
    let image = &*plot.view.image;
    let categories = categories::labels(plot);
    let bottom = categories.first().map_or(i32::MAX, |category| category.top).min(plot.area.bottom());
    let swatches: Vec<Rect> = legend.iter().map(|entry| entry.swatch.grown(3, 3)).collect();
    let reach = image.pixels(5);
    let trace = |&ink: &Colour| {
        let path = follow(plot, Rect { h: bottom - plot.area.y, ..plot.area }, ink, &swatches)?;
        let mut places: Vec<f64> = categories.iter().map(|category| category.x).collect();
        for corner in corners(&path, f64::from(image.pixels(3))).into_iter().map(f64::from) {
            if places.iter().all(|place| (place - corner).abs() > f64::from(2 * reach)) {
                places.push(corner);
            }
        }
        places.sort_by(f64::total_cmp);
        let sample = |&x: &f64| {
            let y = height_at(&path, x, reach)?;
            Some(Sample { bounds: Rect::new(x as i32, y as i32, 1, 1), value: plot.axis.value_at(y), reach })
        };
        Some(Trace { colour: ink, samples: places.iter().filter_map(sample).collect() })
    };
    inks.iter().filter_map(trace).filter(|trace| trace.samples.len() >= 2).collect()
}

/// `None` unless the ink forms a thin stroke over a good part of `area`.
fn follow(plot: &Plot, area: Rect, ink: Colour, swatches: &[Rect]) -> Option<Path> {
    let image = &*plot.view.image;
    let share = |x: i32, y: i32| match image.at(x, y) {
        colour if colour == plot.paper || swatches.iter().any(|s| s.contains(tactum_scene::Point { x, y })) => 0.0,
        colour => colour.share_of(ink, plot.paper).unwrap_or(0.0),
    };
    let (mut path, mut thicknesses) = (Path::new(), Vec::new());
    for x in area.x..area.right() {
        let mut strokes = stretches(area.y..area.bottom(), 1, |y| share(x, y) > 0.6);
        let last = path.last_key_value().map(|(_, &y)| y as i32);
        strokes.sort_by_key(|rows| last.map_or(-(rows.len() as i32), |y| (rows.start - y).max(y - rows.end)));
        if let Some(rows) = strokes.first() {
            let weighted = (rows.start - 1..=rows.end).map(|y| (f64::from(y) + 0.5, share(x, y)));
            let (moment, weight) = weighted.fold((0.0, 0.0), |(m, w), (y, share)| (m + y * share, w + share));
            path.insert(x, moment / weight);
            thicknesses.push(rows.len() as i32);
        }
    }
    thicknesses.sort_unstable();
    let thin = *thicknesses.get(thicknesses.len() / 4)? <= image.pixels(14);
    let pieces = stretches(area.x..area.right(), image.pixels(12), |x| path.contains_key(&x));
    let long = pieces.iter().any(|piece| piece.len() as i32 >= (area.w / 8).max(image.pixels(50)));
    (thin && long).then_some(path)
}

/// The ends of the path and the places where it turns, by Douglas and Peucker's method.
fn corners(path: &Path, tolerance: f64) -> Vec<i32> {
    let points: Vec<(f64, f64)> = path.iter().map(|(&x, &y)| (x.into(), y)).collect();
    let (mut found, mut spans) = (vec![0, points.len() - 1], vec![(0, points.len() - 1)]);
    while let Some((first, last)) = spans.pop() {
        let Some(chord) = Fit::through(&[points[first], points[last]]) else { continue };
        let off = |index: usize| (chord.at(points[index].0) - points[index].1).abs() / chord.slope.hypot(1.0);
        if let Some(farthest) =
            (first..last).max_by(|&a, &b| off(a).total_cmp(&off(b))).filter(|&at| off(at) > tolerance)
        {
            found.push(farthest);
            spans.extend([(first, farthest), (farthest, last)]);
        }
    }
    found.into_iter().map(|index| points[index].0 as i32).collect()
}

/// At a corner the stroke's own width, a marker or another line blurs the place, so it is taken from where the
/// straight stretches on either side lead.
fn height_at(path: &Path, x: f64, reach: i32) -> Option<f64> {
    let column = x as i32;
    let side = |columns: std::ops::RangeInclusive<i32>| {
        let points: Vec<(f64, f64)> = path.range(columns).map(|(&x, &y)| (f64::from(x) + 0.5, y)).collect();
        let straight = |fit: &Fit| points.iter().all(|&(x, y)| (fit.at(x) - y).abs() <= 0.6 * fit.slope.hypot(1.0));
        Fit::through(&points).filter(|fit| points.len() as i32 >= reach && straight(fit))
    };
    let seen = path.range(column - 2..=column + 2).min_by_key(|(at, _)| (**at - column).abs()).map(|(_, &y)| y);
    let led_to = match (side(column - 4 * reach..=column - reach - 1), side(column + reach + 1..=column + 4 * reach)) {
        (Some(left), Some(right)) => {
            let crossing = (right.offset - left.offset) / (left.slope - right.slope);
            let x = if (crossing - x).abs() <= 2.0 { crossing } else { x };
            Some((left.at(x) + right.at(x)) / 2.0).filter(|_| (left.at(x) - right.at(x)).abs() <= f64::from(reach))
        }
        (one, other) => {
            one.or(other).filter(|_| path.range(column - reach..=column + reach).next().is_some()).map(|fit| fit.at(x))
        }
    };
    led_to.filter(|y| seen.is_none_or(|seen| (seen - y).abs() <= f64::from(reach))).or(seen)
}
