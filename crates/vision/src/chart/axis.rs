//! Value axes: columns of numbers that rise evenly, and the scale that they give.

use std::ops::Range;

use tactum_scene::Rect;

use super::number::{self, Number};
use super::plot::{Label, View};
use crate::Colour;
use crate::boxes::Boxes;
use crate::raster::Raster;

/// Bounds the search on a page of figures.
const MOST_TICKS: usize = 40;

/// `value = offset + slope × position`.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub offset: f64,
    pub slope: f64,
}

impl Fit {
    /// By least squares, through `(position, value)` pairs.
    pub fn through(points: &[(f64, f64)]) -> Option<Self> {
        let mean = |of: &dyn Fn(&(f64, f64)) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
        let (mid_x, mid_y) = (mean(&|point| point.0), mean(&|point| point.1));
        let slope = mean(&|(x, y)| (x - mid_x) * (y - mid_y)) / mean(&|(x, _)| (x - mid_x).powi(2));
        slope.is_finite().then_some(Self { offset: mid_y - slope * mid_x, slope })
    }

    pub fn at(self, position: f64) -> f64 {
        self.offset + self.slope * position
    }

    fn position_of(self, value: f64) -> f64 {
        (value - self.offset) / self.slope
    }
}

#[derive(Clone)]
pub(super) struct Axis {
    /// Of each number, from the top.
    pub labels: Vec<Rect>,
    pub unit: Option<String>,
    values: Vec<f64>,
    logarithmic: bool,
    fit: Fit,
    /// From a note such as `1e6` at the axis's end.
    factor: f64,
}

fn middle(bounds: Rect) -> f64 {
    f64::from(bounds.y) + f64::from(bounds.h) / 2.0
}

impl Axis {
    pub fn all(view: &View) -> Vec<Self> {
        let slack = view.image.pixels(4);
        let is_number = |label: &&Label| ['.', ','].iter().any(|&mark| number::parse(&label.text, mark).is_some());
        let mut numbers: Vec<&Label> = view.labels.iter().filter(is_number).collect();
        numbers.sort_by_key(|label| label.bounds.y);
        let (mut axes, mut untried) = (Vec::new(), numbers.clone());
        while let Some(first) = untried.first().map(|label| label.bounds) {
            let edges = |bounds: Rect| [bounds.x, bounds.center().x, bounds.right()];
            let aligned = |label: &&Label| {
                edges(first).iter().zip(edges(label.bounds)).any(|(a, b)| (a - b).abs() <= 2 * slack + 2)
            };
            let column: Vec<&Label> = numbers.iter().copied().filter(aligned).take(MOST_TICKS).collect();
            let readings = [('.', false), (',', false), ('.', true), (',', true)].into_iter().rev();
            let fitted = readings.filter_map(|(mark, logarithmic)| Self::among(&column, mark, logarithmic, slack));
            match fitted.max_by_key(|axis| axis.labels.len()) {
                Some(axis) => {
                    numbers.retain(|label| !axis.labels.contains(&label.bounds));
                    untried.retain(|label| !axis.labels.contains(&label.bounds));
                    axes.push(Self { factor: axis.noted_factor(view), ..axis });
                }
                None => untried
                    .retain(|label| !column.iter().any(|tried| tried.bounds == label.bounds) && label.bounds != first),
            }
        }
        axes
    }

    /// The largest set of `column` that lies on one scale. A misread number drops out, and a missed minus is restored.
    fn among(column: &[&Label], decimal_mark: char, logarithmic: bool, slack: i32) -> Option<Self> {
        let read = |label: &&Label| {
            let Number { value, unit } = number::parse(&label.text, decimal_mark)?;
            Some((label.bounds, if logarithmic { value.log10() } else { value }, unit))
                .filter(|tick| tick.1.is_finite())
        };
        let ticks: Vec<(Rect, f64, String)> = column.iter().filter_map(read).collect();
        let pairs = ticks.iter().enumerate().flat_map(|(index, a)| ticks[index + 1..].iter().map(move |b| [a, b]));
        let fits = pairs.filter_map(|pair| Fit::through(&pair.map(|tick| (middle(tick.0), tick.1))));
        let on_scale = |fit: Fit| -> Vec<(Rect, f64, &String)> {
            let agreeing = ticks.iter().filter_map(|(bounds, value, unit)| {
                let signs = [*value, -value.abs()].into_iter().take(if logarithmic { 1 } else { 2 });
                let mut near = signs.filter(|&v| {
                    (fit.position_of(v) - middle(*bounds)).abs() <= f64::from((slack * 3 / 4).max(bounds.h / 4))
                });
                Some((*bounds, near.next()?, unit))
            });
            agreeing.collect()
        };
        let best =
            fits.filter(|fit| fit.slope < 0.0).map(on_scale).max_by_key(Vec::len).filter(|best| best.len() >= 3)?;
        let steps: Vec<f64> = best.windows(2).map(|pair| pair[0].1 - pair[1].1).collect();
        let least = steps.iter().copied().fold(f64::MAX, f64::min);
        let regular = |step: &f64| if logarithmic { *step > 0.25 } else { (step / least + 0.05).fract() < 0.1 };
        // Ticks fall on multiples of their step, unlike a row of prices that happens to rise evenly.
        let round = logarithmic || regular(&best[0].1.abs());
        (least > 0.0 && round && steps.iter().all(regular)).then_some(())?;
        Some(Self {
            labels: best.iter().map(|tick| tick.0).collect(),
            unit: best.iter().map(|tick| tick.2).find(|unit| !unit.is_empty()).cloned(),
            values: best.iter().map(|tick| tick.1).collect(),
            logarithmic,
            fit: Fit::through(&best.iter().map(|tick| (middle(tick.0), tick.1)).collect::<Vec<_>>())?,
            factor: 1.0,
        })
    }

    fn noted_factor(&self, view: &View) -> f64 {
        let end = self.labels[0].grown(view.image.pixels(50), self.step() + view.image.pixels(30));
        let notes = view.labels.iter().filter(|label| end.overlaps(label.bounds));
        let exponent =
            |label: &Label| label.text.strip_prefix(['1', 'l'])?.strip_prefix('e')?.replace('−', "-").parse().ok();
        notes.filter_map(exponent).next().map_or(1.0, |exponent| 10f64.powi(exponent))
    }

    /// Fitted to the tick marks or grid lines in `columns`, which are placed more exactly than the numbers.
    pub fn on_tick_marks(&self, view: &View, columns: Range<i32>) -> Self {
        Self { fit: self.fit_to_tick_marks(view, columns).unwrap_or(self.fit), ..self.clone() }
    }

    pub fn has_tick_marks(&self, view: &View, columns: Range<i32>) -> bool {
        self.fit_to_tick_marks(view, columns).is_some()
    }

    fn fit_to_tick_marks(&self, view: &View, columns: Range<i32>) -> Option<Fit> {
        let reach = view.image.pixels(4);
        let mark = |(label, value): (&Rect, &f64)| {
            Some((tick_mark(label.center().y, reach, columns.clone(), |y, x| view.image.at(x, y))?, *value))
        };
        let marks: Vec<(f64, f64)> = self.labels.iter().zip(&self.values).filter_map(mark).collect();
        Fit::through(&marks).filter(|_| marks.len() * 2 > self.labels.len())
    }

    pub fn bounds(&self) -> Rect {
        self.labels.iter().copied().fold(self.labels[0], Rect::union)
    }

    /// Pixels from one number to the next.
    pub fn step(&self) -> i32 {
        self.labels.windows(2).map(|pair| pair[1].center().y - pair[0].center().y).min().unwrap_or(0)
    }

    pub fn value_at(&self, y: f64) -> f64 {
        self.factor * if self.logarithmic { 10f64.powf(self.fit.at(y)) } else { self.fit.at(y) }
    }

    pub fn zero(&self) -> Option<f64> {
        (!self.logarithmic).then(|| self.fit.position_of(0.0))
    }

    pub fn resolution(&self) -> f64 {
        let top = middle(self.labels[0]);
        let worth = self.value_at(top) - self.value_at(top + 1.0);
        to_decimals(worth, 1 - worth.log10().floor() as i32)
    }

    /// Without the digits that a pixel cannot show.
    pub fn rounded(&self, value: f64) -> f64 {
        let worth = if self.logarithmic { value * -self.fit.slope } else { self.resolution() };
        to_decimals(value, -(worth / 2.0).log10().floor() as i32)
    }
}

fn to_decimals(value: f64, decimals: i32) -> f64 {
    let unit = 10f64.powi(decimals.abs());
    // Adding zero turns -0 into 0.
    0.0 + if decimals >= 0 { (value * unit).round() / unit } else { (value / unit).round() * unit }
}

/// The exact place of a thin stroke within `reach` of `near` that runs along `lanes`. `colour_at` takes a place and a lane.
pub(super) fn tick_mark(
    near: i32,
    reach: i32,
    lanes: Range<i32>,
    colour_at: impl Fn(i32, i32) -> Colour,
) -> Option<f64> {
    let in_lane = |lane: i32| {
        let paper = colour_at(near - reach, lane);
        let weights = (near - reach..=near + reach).map(|at| (at, f64::from(colour_at(at, lane).distance(paper))));
        let (moment, weight) = weights.fold((0.0, 0.0), |(m, w), (at, ink)| (m + (f64::from(at) + 0.5) * ink, w + ink));
        (weight >= 2.0 && f64::from(colour_at(near + reach, lane).distance(paper)) < (weight / 4.0).min(3.0))
            .then(|| moment / weight)
    };
    let mut places: Vec<f64> = lanes.filter_map(in_lane).collect();
    places.sort_by(f64::total_cmp);
    (places.len() >= 3).then(|| places[places.len() / 2])
}
