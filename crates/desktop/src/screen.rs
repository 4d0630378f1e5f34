//! Pixels, and the platform's own text recognition where it has one.

use tactum_scene::Rect;

use crate::{Error, Result, WindowId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureArea {
    /// Exactly its `bounds`, and its own pixels even when it is covered.
    Window(WindowId),
    /// In global points, as the person sees it.
    Screen(Rect),
}

#[derive(Clone, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Pixels to a point.
    pub scale: f64,
    /// Three bytes a pixel, row by row from the top, with no padding.
    pub rgb: Vec<u8>,
}

impl std::fmt::Debug for Image {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Image({}×{} at {}×)", self.width, self.height, self.scale)
    }
}

/// Boxes are in the image's pixels, from its top left.
#[derive(Clone, Debug, PartialEq)]
pub struct TextLine {
    pub text: String,
    pub bounds: Rect,
    /// From 0 to 1.
    pub confidence: f32,
    pub words: Vec<Word>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    pub bounds: Rect,
}

pub trait Screen {
    /// Never a black image or another area in place of the one asked for: that is an error.
    fn capture(&self, area: CaptureArea) -> Result<Image>;

    /// `thorough` trades time for accuracy.
    fn recognize_text(&self, _image: &Image, _thorough: bool) -> Result<Vec<TextLine>> {
        Err(Error::Unsupported("this platform has no text recognition of its own".into()))
    }
}
