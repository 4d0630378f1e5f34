//! Cropping, scaling, encoding, marking and comparing images.

#[path = "support/canvas.rs"]
mod canvas;
#[path = "support/png_file.rs"]
mod png_file;

use canvas::{blank, paint};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tactum_desktop::Image;
use tactum_scene::{Point, Rect};
use tactum_vision::{Budget, Format, ImageError, Mark, Picture, changed_boxes, fingerprint};

const WHITE: [u8; 3] = [255; 3];
const AREA: Rect = Rect::new(-40, 30, 120, 90);

/// Each pixel's red and green are twice its point's place in [`AREA`].
fn ruler(density: u32) -> Picture {
    let (width, height) = (120 * density, 90 * density);
    let rgb =
        (0..width * height).flat_map(|at| [at % width / density * 2, at / width / density * 2, 0].map(|v| v as u8));
    Picture::new(Image { width, height, scale: density.into(), rgb: rgb.collect() }, AREA).unwrap()
}

fn noise() -> Picture {
    let rgb = (0..400 * 300 * 3u32).map(|at| (at.wrapping_mul(at).wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    Picture::new(Image { width: 400, height: 300, scale: 1.0, rgb }, Rect::new(0, 0, 400, 300)).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_pixel_maps_to_the_point_that_it_shows(density in 1..3u32, factor in 0.4..3.0, x in 0..50, y in 0..40) {
        let cropped = ruler(density).crop(Rect::new(AREA.x + x, AREA.y + y, 60, 45)).unwrap();
        let picture = cropped.scale(factor).unwrap().crop(Rect::new(AREA.x + x + 7, AREA.y + y + 7, 40, 30)).unwrap();
        let width = picture.image().width as i32;
        for (pixel, at) in picture.image().rgb.chunks(3).zip(0..) {
            let point = picture.mapping().to_point(Point { x: at % width, y: at / width }).unwrap();
            prop_assert!((i32::from(pixel[0]) - 2 * (point.x - AREA.x)).abs() <= 1);
            prop_assert!((i32::from(pixel[1]) - 2 * (point.y - AREA.y)).abs() <= 1);
        }
        prop_assert_eq!(picture.mapping().to_point(Point { x: width, y: 0 }), None);
    }

    #[test]
    fn labels_stay_inside_and_never_overlap(boxes in prop::collection::vec((0..390, 0..290, 1..60, 1..30), 1..80)) {
        let mark = |((x, y, w, h), number): (_, u32)| Mark { label: number.to_string(), bounds: Rect::new(x, y, w, h) };
        let marks: Vec<Mark> = boxes.into_iter().zip(1..).map(mark).collect();
        let frame = Rect::new(0, 0, 400, 300);
        let places = Picture::new(blank(400, 300, WHITE), frame).unwrap().mark(&marks);
        let places: Vec<Rect> = places.into_iter().map(Option::unwrap).collect();
        for (index, place) in places.iter().enumerate() {
            prop_assert_eq!(frame.intersection(*place), Some(*place));
            prop_assert!(places[..index].iter().all(|other| other.intersection(*place).is_none()));
        }
    }
}

#[test]
fn png_keeps_every_pixel() {
    assert_eq!(png_file::decode(&noise().encode(Format::Png).unwrap().bytes), *noise().image());
}

#[test]
fn a_budget_shrinks_the_image_and_keeps_its_area() {
    let budget = Budget { bytes: 9000, pixels: 60_000, longest_side: 250 };
    for format in [Format::Png, Format::Jpeg { quality: 90 }] {
        let encoded = noise().encode_within(format, budget).unwrap();
        assert!((4000..=9000).contains(&encoded.bytes.len()) && encoded.mapping.width() <= 250);
        assert_eq!(encoded.mapping.area(), Rect::new(0, 0, 400, 300));
        assert!(matches!(noise().encode_within(format, Budget { bytes: 10, ..budget }), Err(ImageError::Budget(10))));
    }
}

#[test]
fn senseless_requests_are_refused() {
    for factor in [0.0, -1.0, f64::NAN, 1e9] {
        assert!(matches!(ruler(1).scale(factor), Err(ImageError::Scale(_))));
    }
    assert!(matches!(ruler(1).crop(Rect::new(500, 0, 9, 9)), Err(ImageError::Outside { .. })));
    assert!(matches!(Picture::new(Image { width: 9, ..blank(2, 2, WHITE) }, AREA), Err(ImageError::Malformed)));
    let unplaced = Mark { label: "1".into(), bounds: Rect::new(i32::MIN, i32::MIN, i32::MAX, 1) };
    assert_eq!(ruler(2).mark(&[unplaced]), [None]);
}

#[test]
fn blanking_covers_the_box_and_no_more() {
    let mut picture = ruler(2);
    picture.blank(Rect::new(-30, 40, 20, 10));
    assert_eq!(changed_boxes(ruler(2).image(), picture.image()), [Rect::new(20, 20, 40, 20)]);
}

#[test]
fn a_highlight_leaves_its_target_as_it_was() {
    let (mut picture, target) = (ruler(1), Rect::new(0, 60, 30, 20));
    assert!(picture.highlight(target));
    assert_eq!(picture.crop(target).unwrap().image(), ruler(1).crop(target).unwrap().image());
    assert_ne!(picture.image(), ruler(1).image());
}

#[test]
fn a_blinking_caret_is_no_change_but_a_letter_is() {
    let before = blank(200, 100, WHITE);
    let mut after = before.clone();
    paint(&mut after, Rect::new(20, 20, 1, 17), [0; 3]);
    assert_eq!((changed_boxes(&before, &after), changed_boxes(&after, &before)), (vec![], vec![]));
    paint(&mut after, Rect::new(90, 60, 1, 10), [0; 3]);
    assert_eq!(changed_boxes(&before, &after), [Rect::new(90, 60, 1, 10)]);
}

#[test]
fn a_fingerprint_follows_the_pixels_and_their_shape() {
    let mut image = blank(50, 50, WHITE);
    let print = fingerprint(&image, Rect::new(0, 0, 10, 20));
    assert_eq!(print, fingerprint(&image, Rect::new(30, 5, 10, 20)));
    assert_ne!(print, fingerprint(&image, Rect::new(0, 0, 20, 10)));
    paint(&mut image, Rect::new(9, 19, 1, 1), [254; 3]);
    assert_ne!(print, fingerprint(&image, Rect::new(0, 0, 10, 20)));
}
