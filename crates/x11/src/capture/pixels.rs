//! Fetches pixels in the server's format and lays them over an RGB image.

use tactum_desktop::Image;
use tactum_scene::Rect;
use x11rb::connection::Connection;
use x11rb::image::{self, BitsPerPixel, ColorComponent, ImageOrder, PixelLayout, ScanlinePad};
use x11rb::protocol::xproto::{ConnectionExt as _, Drawable, Window};

use crate::fault::{Outcome, unsupported};
use crate::link::Link;

const DEPTH_WITH_ALPHA: u8 = 32;

/// Four bytes a pixel: blue, green, red, and alpha where the window has it. The colours are multiplied by the alpha.
pub(super) struct Layer {
    bounds: Rect,
    has_alpha: bool,
    bgra: Vec<u8>,
}

pub(super) fn blank(size: Rect) -> Image {
    Image { width: size.w as u32, height: size.h as u32, scale: 1.0, rgb: vec![0; size.area() as usize * 3] }
}

impl Layer {
    /// `window` is the one whose visual the pixels have.
    pub fn fetch(link: &Link, from: Drawable, window: Window, area: Rect) -> Outcome<Self> {
        let visual = link.get_window_attributes(window)?.reply()?.visual;
        let depths = link.setup().roots.iter().flat_map(|screen| &screen.allowed_depths);
        let visual = depths.flat_map(|depth| &depth.visuals).find(|known| known.visual_id == visual);
        let Some(Ok(layout)) = visual.map(|&visual| PixelLayout::from_visual_type(visual)) else {
            return unsupported("the window draws with a palette, which cannot be captured");
        };
        let (width, height) = (area.w as u16, area.h as u16);
        let (pixels, _) = image::Image::get(&**link, from, area.x as i16, area.y as i16, width, height)?;
        let byte = |shift| ColorComponent::new(8, shift);
        let wanted = PixelLayout::new(byte(16)?, byte(8)?, byte(0)?);
        let has_alpha = layout == wanted && pixels.depth() == DEPTH_WITH_ALPHA;
        // Nearly every server has this format already, and converting goes pixel by pixel.
        let bgra = if layout == wanted {
            pixels.convert(ScanlinePad::Pad32, BitsPerPixel::B32, ImageOrder::LsbFirst).data().to_vec()
        } else {
            let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
            places.flat_map(|(x, y)| wanted.encode(layout.decode(pixels.get_pixel(x, y))).to_le_bytes()).collect()
        };
        Ok(Self { bounds: Rect::new(0, 0, area.w, area.h), has_alpha, bgra })
    }

    pub fn is_black(&self, part: Rect) -> bool {
        self.bounds.intersection(part).is_none_or(|part| {
            (part.y..part.bottom()).flat_map(|y| self.row(part.x, y, part.w)).all(|pixel| pixel[..3] == [0; 3])
        })
    }

    /// Lays this over `image`, with its top left at `x`, `y`.
    pub fn draw(&self, image: &mut Image, x: i32, y: i32) {
        let canvas = Rect::new(0, 0, image.width as i32, image.height as i32);
        let Some(shared) = self.bounds.moved_by(x, y).intersection(canvas) else { return };
        let pixels = image.rgb.as_chunks_mut::<3>().0;
        for line in shared.y..shared.bottom() {
            let below = &mut pixels[(line * canvas.w + shared.x) as usize..];
            for (below, &[blue, green, red, alpha]) in below.iter_mut().zip(self.row(shared.x - x, line - y, shared.w))
            {
                *below = if self.has_alpha && alpha != u8::MAX {
                    let over =
                        |top: u8, under: u8| top.saturating_add((u16::from(under) * u16::from(!alpha) / 255) as u8);
                    [over(red, below[0]), over(green, below[1]), over(blue, below[2])]
                } else {
                    [red, green, blue]
                };
            }
        }
    }

    fn row(&self, x: i32, y: i32, width: i32) -> &[[u8; 4]] {
        &self.bgra.as_chunks().0[(y * self.bounds.w + x) as usize..][..width as usize]
    }
}
