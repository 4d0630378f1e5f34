//! Reading, painting, cutting and resizing the pixels of an image.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use tactum_desktop::Image;
use tactum_scene::{Point, Rect};

use crate::Colour;

pub(crate) fn painted(width: i32, height: i32, scale: f64, colour_at: impl Fn(i32, i32) -> Colour) -> Image {
    let mut rgb = Vec::with_capacity((width * height * 3) as usize);
    for y in 0..height {
        (0..width).for_each(|x| rgb.extend(colour_at(x, y).0));
    }
    Image { width: width as u32, height: height as u32, scale, rgb }
}

pub(crate) trait Raster {
    fn frame(&self) -> Rect;
    /// A length in points as pixels.
    fn pixels(&self, points: i32) -> i32;
    /// Beyond the edge, the nearest pixel.
    fn at(&self, x: i32, y: i32) -> Colour;
    fn colours(&self, points: impl Iterator<Item = Point>) -> impl Iterator<Item = Colour>;
    /// The bytes of each row of the part of `area` that is in the image.
    fn rows(&self, area: Rect) -> impl Iterator<Item = &[u8]>;
    fn fill(&mut self, area: Rect, colour: Colour);
    /// Paints the outermost `thickness` pixels of `area`.
    fn outline(&mut self, area: Rect, thickness: i32, colour: Colour);
    fn cropped(&self, area: Rect) -> Image;
    fn resized(&self, width: u32, height: u32) -> Image;
}

fn row_ranges(frame: Rect, area: Rect) -> impl Iterator<Item = std::ops::Range<usize>> {
    let area = area.intersection(frame).unwrap_or_default();
    let offset = move |x: i32, y: i32| (y as usize * frame.w as usize + x as usize) * 3;
    (area.y..area.bottom()).map(move |y| offset(area.x, y)..offset(area.right(), y))
}

impl Raster for Image {
    fn frame(&self) -> Rect {
        Rect::new(0, 0, self.width as i32, self.height as i32)
    }

    fn pixels(&self, points: i32) -> i32 {
        (f64::from(points) * self.scale.clamp(1.0, 4.0)).round() as i32
    }

    #[inline]
    fn at(&self, x: i32, y: i32) -> Colour {
        let (x, y) = (x.min(self.width as i32 - 1).max(0), y.min(self.height as i32 - 1).max(0));
        let pixel = self.rgb.as_chunks().0.get(y as usize * self.width as usize + x as usize);
        Colour(pixel.copied().unwrap_or_default())
    }

    fn colours(&self, points: impl Iterator<Item = Point>) -> impl Iterator<Item = Colour> {
        points.map(|point| self.at(point.x, point.y))
    }

    fn rows(&self, area: Rect) -> impl Iterator<Item = &[u8]> {
        row_ranges(self.frame(), area).map(|range| &self.rgb[range])
    }

    fn fill(&mut self, area: Rect, colour: Colour) {
        row_ranges(self.frame(), area).for_each(|range| self.rgb[range].as_chunks_mut().0.fill(colour.0));
    }

    fn outline(&mut self, area: Rect, thickness: i32, colour: Colour) {
        let inside = crate::boxes::Boxes::grown(area, -thickness, -thickness);
        area.without(inside).into_iter().for_each(|side| self.fill(side, colour));
    }

    fn cropped(&self, area: Rect) -> Image {
        let area = area.intersection(self.frame()).unwrap_or_default();
        let rgb = self.rows(area).collect::<Vec<_>>().concat();
        Image { width: area.w as u32, height: area.h as u32, scale: self.scale, rgb }
    }

    fn resized(&self, width: u32, height: u32) -> Image {
        // The untyped interface would compile a resizer for every pixel type.
        let source = TypedImageRef::<U8x3>::from_buffer(self.width, self.height, &self.rgb)
            .expect("an image holds three bytes a pixel");
        let mut rgb = vec![0; width as usize * height as usize * 3];
        let mut target = TypedImage::<U8x3>::from_buffer(width, height, &mut rgb).expect("it was just sized to fit");
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom));
        Resizer::new().resize_typed(&source, &mut target, &options).expect("only a crop can be refused");
        Image { width, height, scale: self.scale * f64::from(width) / f64::from(self.width), rgb }
    }
}
