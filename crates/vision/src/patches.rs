//! Patches of one flat colour, and the form of each.

use serde::Serialize;
use tactum_desktop::Image;
use tactum_scene::Rect;

use crate::Colour;
use crate::blobs::{self, Blob, Run};
use crate::raster::Raster;

/// Low enough to tell a white card from an off-white page.
const FLAT: u8 = 2;
/// From row to row of a coloured button with a gradient.
const SHADED: u8 = 8;
const LEAST_AREA: i64 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Rectangle,
    /// One of several solid rectangles of differing length that stand on one line.
    Bar,
    Circle,
    Line,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub bounds: Rect,
    pub colour: Colour,
    /// Never [`Form::Bar`], which one patch alone cannot be.
    pub form: Option<Form>,
    /// The share of `bounds` that has the colour.
    pub fill: f64,
}

pub(crate) fn find(image: &Image) -> Vec<Patch> {
    let frame = image.frame();
    let mut runs = Vec::new();
    for (row, y) in image.rows(frame).zip(0..) {
        let mut start = 0;
        for flat in row.as_chunks().0.chunk_by(|a, b| Colour(*a).distance(Colour(*b)) <= FLAT) {
            runs.push(Run { y, start, end: start + flat.len() as i32 });
            start += flat.len() as i32;
        }
    }
    let alike = |above: Run, below: Run| {
        let x = (above.start.max(below.start) + above.end.min(below.end)) / 2;
        let within = |run: Run| image.at(x.clamp(run.start, run.end - 1), run.y);
        let (a, b) = (within(above), within(below));
        a.distance(b) <= if a.chroma().min(b.chroma()) >= 40 { SHADED } else { FLAT }
    };
    let patch = |blob: &Blob| {
        let along = |run: &Run| (run.start..run.end).step_by(8).map(|x| image.at(x, run.y)).collect::<Vec<_>>();
        let longest = blob.runs.iter().map(|run| run.len()).max()?;
        let body: Vec<&Run> = blob.runs.iter().filter(|run| 2 * run.len() > longest).collect();
        let colour = Colour::commonest(body.iter().copied().step_by(1 + body.len() / 32).flat_map(along))?;
        let fill = blob.area as f64 / blob.bounds.area() as f64;
        Some(Patch { bounds: blob.bounds, colour, form: form(blob, image), fill })
    };
    blobs::connect(&runs, alike).iter().filter(|blob| blob.area >= LEAST_AREA).filter_map(patch).collect()
}

fn form(blob: &Blob, image: &Image) -> Option<Form> {
    let Rect { x, w, h, .. } = blob.bounds;
    let (short, long) = (w.min(h), w.max(h));
    if short <= image.pixels(3) {
        return (long >= image.pixels(20)).then_some(Form::Line);
    }
    // The outline alone decides, so that text and pictures on a patch do not matter.
    let rows = blob.runs.chunk_by(|a, b| a.y == b.y);
    let spans: Vec<(f64, f64)> = rows.map(|row| (row[0].start.into(), row[row.len() - 1].end.into())).collect();
    let (left, width, height) = (f64::from(x), f64::from(w), f64::from(h));
    let misfit = |expected: &dyn Fn(f64, (f64, f64)) -> f64| {
        spans.iter().zip(0..).map(|(&span, row)| expected((f64::from(row) + 0.5) / height, span)).sum::<f64>() / height
    };
    let off_circle = misfit(&|down, (start, end)| {
        let half = width * (down * (1.0 - down)).sqrt();
        (start - (left + width / 2.0 - half)).abs() + (end - (left + width / 2.0 + half)).abs()
    });
    let off_rectangle = misfit(&|_, (start, end)| width - (end - start));
    let off_diagonal = |falling: bool| {
        misfit(&|down, (start, end)| {
            ((start + end) / 2.0 - left - width * if falling { down } else { 1.0 - down }).abs()
        })
    };
    let thin = long >= image.pixels(20) && blob.area <= i64::from(long * image.pixels(6)).min(blob.bounds.area() / 2);
    if short >= 8 && long - short <= 1 + long / 12 && off_circle <= 0.7 + width / 30.0 && off_circle < off_rectangle {
        Some(Form::Circle)
    } else if off_rectangle <= 0.14 * width.min(2.0 * height) && is_closed(blob) {
        Some(Form::Rectangle)
    } else if thin && off_diagonal(true).min(off_diagonal(false)) <= 2.0 + width / height {
        Some(Form::Line)
    } else {
        None
    }
}

/// Whether it has a top and a bottom, unlike a U or an H.
fn is_closed(blob: &Blob) -> bool {
    let Rect { y, w, h, .. } = blob.bounds;
    let covered = |row: i32| blob.runs.iter().filter(|run| run.y == row).map(|run| run.len()).sum::<i32>();
    [y, y + h - 1].iter().all(|&row| 2 * covered(row) >= w - w.min(h) / 2)
}
