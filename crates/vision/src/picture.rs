//! An image that knows where on the screen it lies, through any crop or scaling.

use tactum_desktop::Image;
use tactum_scene::Rect;

use crate::boxes::written;
use crate::raster::Raster;
use crate::{Colour, Mapping};

const MOST_PIXELS: f64 = 100e6;
const BLANK: Colour = Colour([128; 3]);

#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("the image is empty or its bytes do not match its size: capture it again")]
    Malformed,
    #[error("the region {} lies outside the image, which shows {}", written(*.asked), written(*.shown))]
    Outside { asked: Rect, shown: Rect },
    #[error("cannot scale by {0}: give a scale above 0 that makes at most 100 million pixels")]
    Scale(f64),
    #[error("no image fits in {0} bytes: allow more, or save it to a file")]
    Budget(usize),
    #[error("could not encode the image ({0}): try a smaller region or the other format")]
    Encoding(String),
}

/// Every box given to its methods is in the points of the `area` that it was made with.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(crate) image: Image,
    pub(crate) mapping: Mapping,
}

impl Picture {
    /// `image` shows exactly `area`.
    pub fn new(image: Image, area: Rect) -> Result<Self, ImageError> {
        if image.rgb.is_empty() || image.rgb.len() != image.width as usize * image.height as usize * 3 {
            return Err(ImageError::Malformed);
        }
        Ok(Self { mapping: Mapping::new(area, image.width, image.height), image })
    }

    pub fn image(&self) -> &Image {
        &self.image
    }

    pub fn mapping(&self) -> Mapping {
        self.mapping
    }

    /// The part of `area` that this picture shows.
    pub fn crop(&self, area: Rect) -> Result<Self, ImageError> {
        let pixels = self.visible(area).ok_or(ImageError::Outside { asked: area, shown: self.mapping.area() })?;
        Ok(Self { image: self.image.cropped(pixels), mapping: self.mapping.cropped(pixels) })
    }

    /// With `factor` times as many pixels each way.
    pub fn scale(&self, factor: f64) -> Result<Self, ImageError> {
        let size = [self.image.width, self.image.height].map(|side| (f64::from(side) * factor).floor().max(1.0));
        if factor.is_nan() || factor <= 0.0 || size[0] * size[1] > MOST_PIXELS {
            return Err(ImageError::Scale(factor));
        }
        let size = size.map(|side| side as u32);
        Ok(Self { image: self.image.resized(size[0], size[1]), mapping: self.mapping.resized(size) })
    }

    /// Paints over every pixel that shows any of `area`.
    pub fn blank(&mut self, area: Rect) {
        if let Some(pixels) = self.visible(area) {
            self.image.fill(pixels, BLANK);
        }
    }

    pub(crate) fn visible(&self, area: Rect) -> Option<Rect> {
        self.mapping.to_pixels(area).intersection(self.image.frame()).filter(|_| !area.is_empty())
    }
}
