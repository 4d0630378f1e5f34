//! Small pictures painted by tests.

use tactum_desktop::Image;
use tactum_scene::{Point, Rect};

pub fn blank(width: u32, height: u32, colour: [u8; 3]) -> Image {
    Image { width, height, scale: 1.0, rgb: colour.repeat((width * height) as usize) }
}

pub fn paint_where(image: &mut Image, colour: [u8; 3], inside: impl Fn(Point) -> bool) {
    let width = image.width as i32;
    for (pixel, index) in image.rgb.as_chunks_mut().0.iter_mut().zip(0..) {
        if inside(Point { x: index % width, y: index / width }) {
            *pixel = colour;
        }
    }
}

pub fn paint(image: &mut Image, area: Rect, colour: [u8; 3]) {
    paint_where(image, colour, |point| area.contains(point));
}
