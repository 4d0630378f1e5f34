//! Images from PNG files.

use std::io::Cursor;

use tactum_desktop::Image;

pub fn decode(bytes: &[u8]) -> Image {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut samples).unwrap();
    let rgb = samples.chunks(info.color_type.samples()).flat_map(|pixel| &pixel[..3]).copied().collect();
    Image { width: info.width, height: info.height, scale: 1.0, rgb }
}
