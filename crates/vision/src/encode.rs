//! Pictures as PNG or JPEG, shrunk to a budget where there is one.

use std::borrow::Cow;

use tactum_desktop::Image;

use crate::{ImageError, Mapping, Picture};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    /// `quality` runs from 1 to 100.
    Jpeg {
        quality: u8,
    },
}

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg { .. } => "image/jpeg",
        }
    }
}

/// The most that a client takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Before any Base64.
    pub bytes: usize,
    pub pixels: u64,
    pub longest_side: u32,
}

#[derive(Clone, Debug)]
pub struct Encoded {
    pub bytes: Vec<u8>,
    /// Of the image in `bytes`, which may have been shrunk.
    pub mapping: Mapping,
}

impl Picture {
    pub fn encode(&self, format: Format) -> Result<Encoded, ImageError> {
        let bytes = match format {
            Format::Png => png(&self.image),
            Format::Jpeg { quality } => jpeg(&self.image, quality),
        };
        Ok(Encoded { bytes: bytes.map_err(|cause| ImageError::Encoding(cause.to_string()))?, mapping: self.mapping })
    }

    /// Within the budget's pixels and longest side. Marks drawn after this keep their size.
    pub fn fit(&self, budget: Budget) -> Result<Cow<'_, Self>, ImageError> {
        let (width, height) = (f64::from(self.image.width), f64::from(self.image.height));
        let by_area = (budget.pixels as f64 / (width * height)).sqrt();
        let factor = by_area.min(f64::from(budget.longest_side) / width.max(height));
        Ok(if factor >= 1.0 { Cow::Borrowed(self) } else { Cow::Owned(self.scale(factor)?) })
    }

    /// Shrinks the picture as far as the budget demands.
    pub fn encode_within(&self, format: Format, budget: Budget) -> Result<Encoded, ImageError> {
        let mut encoded = self.fit(budget)?.encode(format)?;
        let mut factor = f64::from(encoded.mapping.width()) / f64::from(self.image.width);
        while encoded.bytes.len() > budget.bytes {
            if encoded.mapping.width().max(encoded.mapping.height()) == 1 || budget.bytes == 0 {
                return Err(ImageError::Budget(budget.bytes));
            }
            factor *= 0.92 * (budget.bytes as f64 / encoded.bytes.len() as f64).sqrt();
            encoded = self.scale(factor)?.encode(format)?;
        }
        Ok(encoded)
    }
}

type Bytes = Result<Vec<u8>, Box<dyn std::error::Error>>;

fn png(image: &Image) -> Bytes {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image.rgb)?;
    writer.finish()?;
    Ok(bytes)
}

fn jpeg(image: &Image, quality: u8) -> Bytes {
    let mut bytes = Vec::new();
    let encoder = jpeg_encoder::Encoder::new(&mut bytes, quality.clamp(1, 100));
    encoder.encode(&image.rgb, image.width.try_into()?, image.height.try_into()?, jpeg_encoder::ColorType::Rgb)?;
    Ok(bytes)
}
