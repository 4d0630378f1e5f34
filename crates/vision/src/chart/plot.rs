//! Where a chart's marks are drawn, seen so that its values always rise upwards.

use std::borrow::Cow;

use tactum_desktop::{Image, TextLine};
use tactum_scene::Rect;

use super::axis::Axis;
use super::number;
use crate::blobs::stretches;
use crate::boxes::Boxes;
use crate::patches::{self, Patch};
use crate::raster::{Raster, painted};
use crate::{Colour, Structure};

pub(super) struct Label {
    pub text: String,
    pub bounds: Rect,
}

/// The picture as it is, or turned a quarter to the left so that horizontal bars stand upright.
pub(super) struct View<'a> {
    pub image: Cow<'a, Image>,
    pub patches: Cow<'a, [Patch]>,
    pub labels: Vec<Label>,
    pub is_sideways: bool,
}

impl<'a> View<'a> {
    pub fn upright(structure: &'a Structure) -> Self {
        let labels = structure.lines.iter().flat_map(labels_of).collect();
        Self { image: Cow::Borrowed(structure.image), patches: structure.patches().into(), labels, is_sideways: false }
    }

    pub fn sideways(structure: &Structure) -> Self {
        let Rect { w, h, .. } = structure.image.frame();
        let image = painted(h, w, structure.image.scale, |x, y| structure.image.at(w - 1 - y, x));
        let turned = |Label { text, bounds }| Label {
            text,
            bounds: Rect::new(bounds.y, w - bounds.right(), bounds.h, bounds.w),
        };
        let labels = structure.lines.iter().flat_map(labels_of).map(turned).collect();
        Self { patches: patches::find(&image).into(), image: Cow::Owned(image), labels, is_sideways: true }
    }

    /// A box of this view in the picture's own pixels.
    pub fn restore(&self, bounds: Rect) -> Rect {
        match self.is_sideways {
            true => Rect::new(self.image.frame().h - bounds.bottom(), bounds.x, bounds.h, bounds.w),
            false => bounds,
        }
    }
}

/// Numbers that crowd an axis are read as one line.
fn labels_of(line: &TextLine) -> Vec<Label> {
    let is_number = |text: &str| number::parse(text, '.').is_some();
    if line.words.len() > 1 && !is_number(&line.text) && line.words.iter().all(|word| is_number(&word.text)) {
        return line.words.iter().map(|word| Label { text: word.text.clone(), bounds: word.bounds }).collect();
    }
    // A tick mark beside a label may have been read as a dash.
    let text = line.text.trim_end_matches(['-', '—', '–', '一', '_', ' ']);
    let words = line.words.iter().take(text.split(' ').count()).map(|word| word.bounds);
    let label = Label { text: text.into(), bounds: words.reduce(Rect::union).unwrap_or(line.bounds) };
    if text.is_empty() { Vec::new() } else { vec![label] }
}

/// The marks of one colour.
pub(super) struct Trace {
    pub colour: Colour,
    /// From the left.
    pub samples: Vec<Sample>,
}

pub(super) struct Sample {
    pub bounds: Rect,
    pub value: f64,
    /// How far to either side the label that names it may stand.
    pub reach: i32,
}

pub(super) struct Plot<'a> {
    pub view: &'a View<'a>,
    pub axis: Axis,
    /// Generous: the last number is seldom at the very end of an axis.
    pub area: Rect,
    /// Where its legend and category labels may be.
    pub surroundings: Rect,
    /// The colour behind the marks.
    pub paper: Colour,
    /// The colour behind the axis's numbers.
    pub page: Colour,
}

impl<'a> Plot<'a> {
    pub fn all(view: &'a View<'a>) -> Vec<Self> {
        let axes = Axis::all(view);
        axes.iter().filter_map(|axis| Self::beside(view, axis, &axes)).collect()
    }

    fn beside(view: &'a View<'a>, axis: &Axis, axes: &[Axis]) -> Option<Self> {
        let (image, numbers) = (&*view.image, axis.bounds());
        let page = Colour::commonest(image.colours(numbers.grown(2, 2).rim()))?;
        let grounds =
            view.patches.iter().filter(|patch| patch.colour.distance(page) <= 2 && patch.bounds.encloses(numbers));
        let mut room = grounds.map(|patch| patch.bounds).min_by_key(|bounds| bounds.area()).unwrap_or(image.frame());

        let level_with = |other: &Rect| *other != numbers && other.gaps(numbers).1 < 0 && room.overlaps(*other);
        let neighbours: Vec<Rect> = axes.iter().map(Axis::bounds).filter(level_with).collect();
        let limit = |right: bool| {
            let on_side = neighbours.iter().filter(|other| (other.x > numbers.x) == right);
            on_side.copied().min_by_key(|other| other.gaps(numbers).0)
        };
        let (left, right) =
            (limit(false).map_or(room.x, Rect::right), limit(true).map_or(room.right(), |other| other.x));
        let has_marks = |right: bool| axis.has_tick_marks(view, Self::lanes(image, numbers, right));
        let faces_right = match (has_marks(false), has_marks(true)) {
            (to_left, to_right) if to_left != to_right => to_right,
            _ => right - numbers.right() >= numbers.x - left,
        };
        // Two axes that face each other share one plot, and nothing tells which series is measured on which.
        if let Some(other) = limit(faces_right) {
            let beyond = if faces_right { room.right() - other.right() } else { other.x - room.x };
            let twin = axes.iter().find(|axis| axis.bounds() == other)?;
            if beyond < image.pixels(100) || twin.has_tick_marks(view, Self::lanes(image, other, !faces_right)) {
                return None;
            }
        }
        let (start, end) = if faces_right { (numbers.right() + 2, right) } else { (left, numbers.x - 2) };
        room = room.intersection(Rect { x: left, w: right - left, ..room })?;
        let area = Rect { x: start, w: end - start, ..numbers.grown(0, axis.step()) }.intersection(room)?;

        let area = Self::within_frame(image, area, page, faces_right);
        let between_ticks = Rect { y: numbers.y, h: numbers.h, ..area };
        let tally = Colour::tally(image.colours(between_ticks.points().step_by(7)));
        // A tinted plot shows all along its top, where bars seldom reach.
        let tops = Colour::commonest(image.colours(Rect { h: axis.step(), ..between_ticks }.points().step_by(3)))?;
        let paper = if tops.chroma() < 40 && tally.iter().take(3).any(|entry| entry.0 == tops) { tops } else { page };
        let axis = axis.on_tick_marks(view, Self::lanes(image, numbers, faces_right));
        let surroundings = area.grown(image.pixels(200), image.pixels(150)).intersection(room)?;
        Some(Self { view, axis, area, surroundings, paper, page })
    }

    /// Ends `area` where the longest grid line, axis line or tint that starts by the numbers ends, if there is one.
    fn within_frame(image: &Image, area: Rect, page: Colour, faces_right: bool) -> Rect {
        let column = |step: i32| if faces_right { area.x + step } else { area.right() - 1 - step };
        let reach = |y: i32| {
            let drawn = stretches(0..area.w, image.pixels(4), |step| image.at(column(step), y) != page);
            drawn.iter().rfind(|steps| steps.start <= image.pixels(24)).map_or(0, |steps| steps.end)
        };
        let w = match (area.y..area.bottom()).map(reach).max() {
            Some(longest) if longest >= image.pixels(150) => area.w.min(longest + image.pixels(8)),
            _ => area.w,
        };
        Rect { x: if faces_right { area.x } else { area.right() - w }, w, ..area }
    }

    /// The columns next to an axis's numbers, where its tick marks are.
    fn lanes(image: &Image, numbers: Rect, to_right: bool) -> std::ops::Range<i32> {
        let (near, far) = (image.pixels(3), image.pixels(16));
        if to_right { numbers.right() + near..numbers.right() + far } else { numbers.x - far..numbers.x - near }
    }
}
