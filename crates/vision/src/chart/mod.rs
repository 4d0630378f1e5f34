//! The series of bar and line charts, with values measured against the axis.

mod axis;
mod bars;
mod categories;
mod legend;
mod lines;
mod number;
mod plot;

use std::fmt;

use serde::Serialize;
use tactum_scene::text::quote;
use tactum_scene::{Point, Rect};

use self::plot::{Plot, Trace, View};
use crate::boxes::{Boxes, sort_for_reading, written};
use crate::{Colour, Structure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChartKind {
    Bar,
    HorizontalBar,
    Line,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chart {
    pub kind: ChartKind,
    pub bounds: Rect,
    /// What the axis writes beside its numbers, such as `%` or `$`. Factors such as `k` are already in the values.
    pub unit: Option<String>,
    /// What one pixel is worth, at most. Values are good to about this much.
    pub resolution: f64,
    pub series: Vec<Series>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Series {
    /// From the legend.
    pub name: Option<String>,
    pub colour: Colour,
    /// Along the category axis. A point that is hidden, or a bar too short to see, is absent.
    pub points: Vec<DataPoint>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DataPoint {
    pub category: Option<String>,
    /// Of a stacked bar, its own length.
    pub value: f64,
    /// Where to hover for its tooltip.
    pub at: Point,
}

impl Structure<'_> {
    /// Every bar or line chart that has a value axis with at least three readable numbers, in reading order.
    pub fn charts(&self) -> Vec<Chart> {
        let (upright, sideways) = (View::upright(self), View::sideways(self));
        let mut found: Vec<Chart> = Vec::new();
        for plot in Plot::all(&upright).iter().chain(&Plot::all(&sideways)) {
            found.extend(self.chart_in(plot));
        }
        // Years along the other axis make a second, poorer reading of the same chart.
        let points = |chart: &Chart| chart.series.iter().map(|series| series.points.len()).sum::<usize>();
        found.sort_by_key(|chart| (chart.kind == ChartKind::Line, std::cmp::Reverse(points(chart))));
        let mut charts: Vec<Chart> = Vec::new();
        for chart in found {
            if !charts.iter().any(|better| better.bounds.contains(chart.bounds.center())) {
                charts.push(chart);
            }
        }
        sort_for_reading(&mut charts, |chart| chart.bounds);
        charts
    }

    fn chart_in(&self, plot: &Plot) -> Option<Chart> {
        let view = plot.view;
        let surroundings = view.restore(plot.surroundings);
        let legend_of = |colours: &[Colour]| legend::entries(self.image, self.lines_in(surroundings), colours);
        let (kind, traces, legend) = match bars::traces(plot) {
            traces if !traces.is_empty() => {
                let legend = legend_of(&traces.iter().map(|trace| trace.colour).collect::<Vec<_>>());
                let bars: Vec<Rect> = traces.iter().flat_map(|t| &t.samples).map(|s| view.restore(s.bounds)).collect();
                let on_bar = |entry: &legend::Entry| bars.iter().any(|bar| bar.grown(1, 1).encloses(entry.swatch));
                let legend: Vec<_> = legend.into_iter().filter(|entry| !on_bar(entry)).collect();
                let kind = if view.is_sideways { ChartKind::HorizontalBar } else { ChartKind::Bar };
                (kind, if legend.len() < 2 { bars::joined_if_one_series(traces) } else { traces }, legend)
            }
            _ if view.is_sideways => return None,
            _ => {
                let inks = lines::inks(plot);
                let legend = legend_of(&inks);
                (ChartKind::Line, lines::traces(plot, &inks, &legend), legend)
            }
        };
        let labels = categories::labels(plot);
        let series = |trace: &Trace| {
            let point = |(sample, category): (&plot::Sample, Option<String>)| DataPoint {
                category,
                value: plot.axis.rounded(sample.value),
                at: self.to_points(view.restore(sample.bounds)).center(),
            };
            Series {
                name: legend.iter().find(|entry| entry.colour == trace.colour).map(|entry| entry.name.clone()),
                colour: trace.colour,
                points: trace.samples.iter().zip(categories::assign(&labels, &trace.samples)).map(point).collect(),
            }
        };
        let mut series: Vec<Series> = traces.iter().map(series).collect();
        series
            .sort_by_key(|series| legend.iter().position(|entry| entry.colour == series.colour).unwrap_or(usize::MAX));
        (!series.is_empty()).then(|| Chart {
            kind,
            bounds: self.to_points(view.restore(plot.area)),
            unit: plot.axis.unit.clone(),
            resolution: plot.axis.resolution(),
            series,
        })
    }
}

impl fmt::Display for Chart {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            ChartKind::Bar => "bar",
            ChartKind::HorizontalBar => "horizontal bar",
            ChartKind::Line => "line",
        };
        write!(out, "{kind} chart {}, measured to ±{}", written(self.bounds), self.resolution)?;
        self.unit.iter().try_for_each(|unit| write!(out, " in {}", quote(unit)))?;
        let named = |name: &Option<String>| name.as_deref().map_or("unknown".into(), quote);
        for series in &self.series {
            let points = series.points.iter().map(|point| format!("{} {}", named(&point.category), point.value));
            let points = points.collect::<Vec<_>>().join(", ");
            write!(out, "\nseries {} ({}): {points}", named(&series.name), series.colour.name())?;
        }
        Ok(())
    }
}
