//! The labels along a chart's category axis, and which data point each names.

use super::axis::tick_mark;
use super::plot::{Label, Plot, Sample};
use crate::boxes::Boxes;
use crate::raster::Raster;

pub(super) struct Category {
    pub name: String,
    pub x: f64,
    /// The top of its label.
    pub top: i32,
}

/// The fullest row of labels under the plot, from the left.
pub(super) fn labels(plot: &Plot) -> Vec<Category> {
    let (image, numbers) = (&*plot.view.image, plot.axis.bounds());
    let lowest_tick = plot.axis.labels[plot.axis.labels.len() - 1].center().y;
    let below = lowest_tick..=plot.area.bottom() + image.pixels(30);
    let mut under: Vec<&Label> = (plot.view.labels.iter())
        .filter(|label| below.contains(&label.bounds.y) && !numbers.contains(label.bounds.center()))
        .filter(|label| plot.area.gaps(label.bounds).0 < 0)
        .collect();
    under.sort_by_key(|label| label.bounds.y);
    let row_from = |first: &&Label| -> Vec<&Label> {
        let tops = first.bounds.y..=first.bounds.y + image.pixels(10);
        under.iter().copied().filter(|label| tops.contains(&label.bounds.y)).collect()
    };
    let mut row = under.iter().rev().map(row_from).max_by_key(Vec::len).unwrap_or_default();
    row.sort_by_key(|label| label.bounds.x);
    let top = row.iter().map(|label| label.bounds.y).min().unwrap_or(0);
    let category = |label: &Label| {
        let lanes = top - image.pixels(16)..top - image.pixels(2);
        let mark = |near: i32, reach: i32| tick_mark(near, image.pixels(reach), lanes.clone(), |x, y| image.at(x, y));
        let middle = label.bounds.center().x;
        // A slanted label may hang from its mark by its last letter.
        let slanted = !plot.view.is_sideways && label.bounds.h > 2 * plot.axis.labels[0].h;
        let x = mark(middle, 4).or_else(|| mark(label.bounds.right() - image.pixels(5), 9).filter(|_| slanted));
        Category { name: label.text.clone(), x: x.unwrap_or(f64::from(middle)), top }
    };
    row.into_iter().map(category).collect()
}

/// A sample and a label belong together if each is the other's nearest. Axes skip labels, so some get none.
pub(super) fn assign(categories: &[Category], samples: &[Sample]) -> Vec<Option<String>> {
    let apart = |category: &Category, sample: &Sample| (category.x - f64::from(sample.bounds.center().x)).abs();
    let pitch = categories.windows(2).map(|pair| pair[1].x - pair[0].x).fold(f64::MAX, f64::min);
    let name = |sample: &Sample| {
        let nearest = categories.iter().min_by(|a, b| apart(a, sample).total_cmp(&apart(b, sample)))?;
        let distance = apart(nearest, sample);
        let mutual = samples.iter().all(|other| apart(nearest, other) >= distance);
        (mutual && distance <= f64::from(sample.reach).min(pitch / 2.0)).then(|| nearest.name.clone())
    };
    samples.iter().map(name).collect()
}
