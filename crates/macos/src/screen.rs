//! Captures checked against what was asked for, and Vision's boxes turned into pixels.

use tactum_desktop::{CaptureArea, Error, Image, Result, Screen, TextLine, Word};
use tactum_scene::Rect;

use crate::seam::{Bitmap, UnitBox};
use crate::{MacDesktop, health};

/// How many pixels a capture may differ from its bounds by, through rounding.
const SLACK: f64 = 2.0;

impl Screen for MacDesktop {
    fn capture(&self, area: CaptureArea) -> Result<Image> {
        if !self.mac.may_capture() {
            return Err(health::lacking(&*self.mac, health::SCREEN_RECORDING));
        }
        let _turn = self.capture_turn.lock();
        let (bitmap, bounds) = match area {
            CaptureArea::Window(id) => {
                let (window, number) = self.registry.window(id)?;
                if window.minimized {
                    return Err(Error::Unsupported("a minimized window has no pixels; restore it first".into()));
                }
                (self.mac.capture_window(number, window.bounds), window.bounds)
            }
            CaptureArea::Screen(area) => {
                if !self.mac.displays().iter().any(|display| display.bounds.intersection(area) == Some(area)) {
                    return Err(Error::Unsupported("the region must lie within one display".into()));
                }
                (self.mac.capture_area(area), area)
            }
        };
        let bitmap = bitmap.map_err(|cause| Error::Failed(format!("the capture failed: {cause}")))?;
        if is_blank(&bitmap, area) {
            return Err(Error::Failed("the capture is blank: the app may keep its window from being recorded".into()));
        }
        image_of(bitmap, bounds)
    }

    fn recognize_text(&self, image: &Image, thorough: bool) -> Result<Vec<TextLine>> {
        if image.rgb.is_empty() || image.rgb.len() != image.width as usize * image.height as usize * 3 {
            return Err(Error::Failed("the image's size does not match its pixels".into()));
        }
        let observations =
            self.mac.recognize(image, thorough).map_err(|cause| Error::Failed(format!("OCR failed: {cause}")))?;
        let word = |(text, bounds)| Word { text, bounds: in_pixels(bounds, image) };
        let lines = observations.into_iter().map(|seen| TextLine {
            text: seen.text,
            bounds: in_pixels(seen.bounds, image),
            confidence: seen.confidence,
            words: seen.words.into_iter().map(word).collect(),
        });
        Ok(lines.collect())
    }
}

/// A part of the screen may well be black. A whole window is not.
fn is_blank(bitmap: &Bitmap, area: CaptureArea) -> bool {
    let channels = if matches!(area, CaptureArea::Window(_)) { 3 } else { 4 };
    bitmap.rgba.chunks(4).all(|pixel| pixel.iter().take(channels).all(|channel| *channel == 0))
}

/// The scale comes from each capture anew, since every display has its own.
fn image_of(Bitmap { width, height, rgba }: Bitmap, bounds: Rect) -> Result<Image> {
    let scale = (f64::from(width) / f64::from(bounds.w)).round();
    let fits = |pixels: u32, points: i32| (f64::from(pixels) - f64::from(points) * scale).abs() <= SLACK;
    if scale < 1.0 || !fits(width, bounds.w) || !fits(height, bounds.h) {
        return Err(Error::Failed(format!(
            "the capture is {width}×{height} pixels, which does not fit {}×{} points; try again once the window rests",
            bounds.w, bounds.h
        )));
    }
    let pixels = rgba.as_chunks::<4>().0;
    Ok(Image { width, height, scale, rgb: pixels.iter().flat_map(|[r, g, b, _]| [*r, *g, *b]).collect() })
}

fn in_pixels(unit: UnitBox, image: &Image) -> Rect {
    let across = |fraction: f64| (fraction * f64::from(image.width)).round() as i32;
    let down = |fraction: f64| (fraction * f64::from(image.height)).round() as i32;
    Rect::new(across(unit.x), down(1.0 - unit.y - unit.h), across(unit.w), down(unit.h))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bitmap(width: u32, height: u32, shade: u8) -> Bitmap {
        Bitmap { width, height, rgba: vec![shade; (width * height * 4) as usize] }
    }

    #[test]
    fn a_capture_of_another_shape_or_of_nothing_is_refused() {
        let bounds = Rect::new(-500, 0, 40, 30);
        assert_eq!(image_of(bitmap(80, 60, 9), bounds).unwrap().scale, 2.0);
        assert!(image_of(bitmap(80, 80, 9), bounds).is_err());
        assert!(image_of(bitmap(60, 45, 9), bounds).is_err());
        let black = Bitmap { rgba: [0, 0, 0, 255].repeat(4), ..bitmap(2, 2, 0) };
        assert!(
            is_blank(&black, CaptureArea::Window(Default::default())) && !is_blank(&black, CaptureArea::Screen(bounds))
        );
        assert!(is_blank(&bitmap(2, 2, 0), CaptureArea::Screen(bounds)));
    }

    #[test]
    fn vision_counts_from_the_bottom() {
        let image = image_of(bitmap(200, 100, 9), Rect::new(0, 0, 200, 100)).unwrap();
        assert_eq!(in_pixels(UnitBox { x: 0.1, y: 0.7, w: 0.5, h: 0.2 }, &image), Rect::new(20, 10, 100, 20));
    }
}
