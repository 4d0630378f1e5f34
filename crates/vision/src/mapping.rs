//! The way between an image's pixels and the points of the screen.

use serde::{Deserialize, Serialize};
use tactum_scene::{Point, Rect};

/// Where an image lies on the screen. It keeps fractions, so no chain of crops and scalings adds an error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    /// The image's top left corner, in points.
    origin: [f64; 2],
    /// Points to a pixel.
    step: [f64; 2],
    size: [u32; 2],
}

/// Keeps a product such as `0.1 * 30` from being rounded outwards to the next whole number.
const ROUNDING_NOISE: f64 = 1e-6;

impl Mapping {
    /// For an image of `width` by `height` pixels that shows exactly `area`.
    pub fn new(area: Rect, width: u32, height: u32) -> Self {
        let step = |points: i32, pixels: u32| f64::from(points.max(1)) / f64::from(pixels.max(1));
        Self {
            origin: [area.x.into(), area.y.into()],
            step: [step(area.w, width), step(area.h, height)],
            size: [width, height],
        }
    }

    pub fn width(self) -> u32 {
        self.size[0]
    }

    pub fn height(self) -> u32 {
        self.size[1]
    }

    /// The points that the image shows.
    pub fn area(self) -> Rect {
        self.to_points(self.frame())
    }

    /// The point under the middle of a pixel; `None` if the image has no such pixel.
    pub fn to_point(self, pixel: Point) -> Option<Point> {
        let along = |axis: usize, at: i32| self.point_at(axis, f64::from(at) + 0.5).floor() as i32;
        self.frame().contains(pixel).then(|| Point { x: along(0, pixel.x), y: along(1, pixel.y) })
    }

    /// The least box of points that covers a box of pixels.
    pub fn to_points(self, pixels: Rect) -> Rect {
        covering(pixels, |axis, at| self.point_at(axis, at))
    }

    /// The least box of pixels that covers a box of points. It may reach beyond the image.
    pub fn to_pixels(self, points: Rect) -> Rect {
        covering(points, |axis, at| (at - self.origin[axis]) / self.step[axis])
    }

    pub(crate) fn cropped(self, pixels: Rect) -> Self {
        let origin = [self.point_at(0, pixels.x.into()), self.point_at(1, pixels.y.into())];
        Self { origin, size: [pixels.w as u32, pixels.h as u32], ..self }
    }

    pub(crate) fn resized(self, size: [u32; 2]) -> Self {
        let step = [0, 1].map(|axis| self.step[axis] * f64::from(self.size[axis]) / f64::from(size[axis]));
        Self { step, size, ..self }
    }

    fn frame(self) -> Rect {
        Rect::new(0, 0, self.width() as i32, self.height() as i32)
    }

    fn point_at(self, axis: usize, pixel: f64) -> f64 {
        self.origin[axis] + pixel * self.step[axis]
    }
}

fn covering(rect: Rect, convert: impl Fn(usize, f64) -> f64) -> Rect {
    // Far enough for any screen, and near enough that a width between two such edges cannot overflow.
    let whole = |edge: f64| edge.clamp(-1e9, 1e9) as i32;
    let low = |axis, at: i32| whole((convert(axis, at.into()) + ROUNDING_NOISE).floor());
    let high = |axis, at: i32| whole((convert(axis, at.into()) - ROUNDING_NOISE).ceil());
    let (x, y) = (low(0, rect.x), low(1, rect.y));
    Rect::new(x, y, high(0, rect.right()) - x, high(1, rect.bottom()) - y)
}
