//! ScreenCaptureKit and Vision.

use tactum_desktop::Image;
use tactum_scene::Rect;

pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    /// Four bytes a pixel, with alpha premultiplied, row by row from the top, with no padding.
    pub rgba: Vec<u8>,
}

/// From 0 to 1, from the image's bottom left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitBox {
    pub x: f64,
    pub y: f64,
    pub w: f64,
    pub h: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    pub text: String,
    pub confidence: f32,
    pub bounds: UnitBox,
    pub words: Vec<(String, UnitBox)>,
}

/// Captures have a deadline, and must not overlap in time.
pub trait Capture {
    fn may_capture(&self) -> bool;

    /// The window alone, whatever covers it. `bounds` are where it is now.
    fn capture_window(&self, window: u32, bounds: Rect) -> Result<Bitmap, String>;

    /// `area` lies within one display.
    fn capture_area(&self, area: Rect) -> Result<Bitmap, String>;

    fn recognize(&self, image: &Image, accurate: bool) -> Result<Vec<Observation>, String>;
}
