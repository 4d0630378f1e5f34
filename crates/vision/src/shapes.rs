//! Rectangles, bars, circles and lines.

use std::fmt;

use serde::Serialize;
use tactum_scene::Rect;
use tactum_scene::text::quote;

use crate::boxes::{Boxes, sort_for_reading, written};
use crate::patches::{Form, Patch};
use crate::raster::Raster;
use crate::structure::without_borders;
use crate::{Colour, Structure};

/// Of a picture with more, such as a fine mosaic, the largest are reported.
const MOST_SHAPES: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shape {
    pub form: Form,
    pub bounds: Rect,
    pub colour: Colour,
    /// Its text, if it holds just one line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

impl Structure<'_> {
    /// In reading order.
    pub fn shapes(&self) -> Vec<Shape> {
        let least = self.image.pixels(8);
        let mut figures: Vec<&Patch> =
            self.figures().filter(|patch| patch.bounds.w.max(patch.bounds.h) >= least).collect();
        figures.sort_by_key(|patch| std::cmp::Reverse(patch.bounds.area()));
        let patches = without_borders(figures.into_iter().take(MOST_SHAPES), self.image.pixels(4));
        let shape = |patch: &Patch| {
            let texts: Vec<_> = self.lines_in(patch.bounds).take(2).collect();
            Some(Shape {
                form: if is_bar(patch, &patches) { Form::Bar } else { patch.form? },
                bounds: self.to_points(patch.bounds),
                colour: patch.colour,
                label: (texts.len() == 1 && patch.form != Some(Form::Line)).then(|| texts[0].text.clone()),
            })
        };
        let mut shapes: Vec<Shape> =
            patches.iter().filter(|patch| !is_edging(patch, &patches)).filter_map(shape).collect();
        sort_for_reading(&mut shapes, |shape| Rect { h: shape.bounds.h.min(24), ..shape.bounds });
        shapes
    }
}

/// A line along the side of a rectangle is its border or its shadow.
fn is_edging(patch: &Patch, all: &[Patch]) -> bool {
    let along = |side: Rect| side.grown(3, 3).encloses(patch.bounds) && !side.grown(-1, -1).overlaps(patch.bounds);
    patch.form == Some(Form::Line) && all.iter().any(|other| other.form == Some(Form::Rectangle) && along(other.bounds))
}

fn is_bar(patch: &Patch, all: &[Patch]) -> bool {
    let solid = |patch: &Patch| patch.form == Some(Form::Rectangle) && patch.fill > 0.97;
    // Each gives a bar's base, thickness and length.
    let measures: [fn(Rect) -> [i32; 3]; 2] = [|bar| [bar.bottom(), bar.w, bar.h], |bar| [bar.x, bar.h, bar.w]];
    solid(patch)
        && measures.iter().any(|measure| {
            let [base, thickness, length] = measure(patch.bounds);
            let others = all.iter().filter(|other| solid(other)).map(|other| measure(other.bounds));
            let row: Vec<_> = others.filter(|[b, t, _]| (b - base).abs() <= 1 && (t - thickness).abs() <= 2).collect();
            row.len() >= 3 && row.iter().any(|[.., other]| (other - length).abs() > 3)
        })
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let form = match self.form {
            Form::Rectangle => "rectangle",
            Form::Bar => "bar",
            Form::Circle => "circle",
            Form::Line => "line",
        };
        write!(out, "{form} {} {}", written(self.bounds), self.colour)?;
        self.label.iter().try_for_each(|label| write!(out, " {}", quote(label)))
    }
}
