//! A picture and its text, ready to be asked what is in it.

use std::cell::OnceCell;

use tactum_desktop::{Image, TextLine};
use tactum_scene::Rect;

use crate::Picture;
use crate::boxes::Boxes;
use crate::patches::{self, Form, Patch};
use crate::raster::Raster;

/// Answers are in the points of the picture's area. What cannot be made out is left out, never guessed.
pub struct Structure<'a> {
    picture: &'a Picture,
    pub(crate) image: &'a Image,
    pub(crate) lines: &'a [TextLine],
    patches: OnceCell<Vec<Patch>>,
}

impl<'a> Structure<'a> {
    /// `lines` are as text recognition gave them for `picture.image()`, in pixels.
    pub fn new(picture: &'a Picture, lines: &'a [TextLine]) -> Self {
        Self { picture, image: picture.image(), lines, patches: OnceCell::new() }
    }

    /// The button-like rectangle that `line` is the label of.
    pub fn button_around(&self, line: &TextLine) -> Option<Rect> {
        let text = line.bounds;
        let around = self.outlines().filter(|patch| patch.bounds.encloses(text.grown(-1, -1)));
        let bounds = around.map(|patch| patch.bounds).filter(|bounds| bounds.h > text.h).min_by_key(|b| b.area())?;
        let snug = bounds.h <= (4 * text.h).max(self.image.pixels(72)) && bounds.w <= text.w + self.image.pixels(400);
        (snug && bounds != self.image.frame() && self.lines_in(bounds).count() <= 2).then(|| self.to_points(bounds))
    }

    pub(crate) fn to_points(&self, pixels: Rect) -> Rect {
        self.picture.mapping().to_points(pixels)
    }

    pub(crate) fn patches(&self) -> &[Patch] {
        self.patches.get_or_init(|| patches::find(self.image))
    }

    pub(crate) fn lines_in(&self, area: Rect) -> impl Iterator<Item = &'a TextLine> + use<'a> {
        self.lines.iter().filter(move |line| area.grown(2, 2).encloses(line.bounds))
    }

    /// Patches with a form that are neither part of a letter nor the ground of the whole picture.
    pub(crate) fn figures(&self) -> impl Iterator<Item = &Patch> {
        let lettering = |patch: &Patch| self.lines.iter().any(|line| line.bounds.grown(2, 2).encloses(patch.bounds));
        self.patches()
            .iter()
            .filter(move |patch| patch.form.is_some() && patch.bounds != self.image.frame() && !lettering(patch))
    }

    fn outlines(&self) -> impl Iterator<Item = &Patch> {
        self.figures().filter(|patch| patch.form != Some(Form::Line))
    }

    /// The rectangles that hold text, largest first.
    pub(crate) fn panels(&self) -> Vec<Patch> {
        let rectangles = self.figures().filter(|patch| patch.form == Some(Form::Rectangle));
        without_borders(rectangles.filter(|patch| self.lines_in(patch.bounds).next().is_some()), self.image.pixels(4))
    }
}

/// Counts a border or shadow and what it surrounds as one patch, with the inner colour. Largest first.
pub(crate) fn without_borders<'a>(patches: impl Iterator<Item = &'a Patch>, border: i32) -> Vec<Patch> {
    let mut patches: Vec<Patch> = patches.copied().collect();
    patches.sort_by_key(|patch| std::cmp::Reverse(patch.bounds.area()));
    let mut kept: Vec<Patch> = Vec::new();
    for patch in patches {
        match kept.iter_mut().find(|outer| outer.form == patch.form && outer.bounds.matches(patch.bounds, border)) {
            Some(outer) => *outer = Patch { bounds: outer.bounds, ..patch },
            None => kept.push(patch),
        }
    }
    kept
}
