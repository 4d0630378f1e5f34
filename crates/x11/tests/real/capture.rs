//! Captures show true pixels, or fail.

use rustix::process::Signal;
use tactum_desktop::{Button, CaptureArea, Error, Image, WindowId, WindowOp};
use tactum_scene::Rect;

use crate::rig::{App, Rig, at, becomes, click};

const RED: [u8; 3] = [255, 0, 0];

fn area(app: &App) -> CaptureArea {
    CaptureArea::Window(WindowId(app.id.into()))
}

fn pixel(image: &Image, x: u32, y: u32) -> [u8; 3] {
    image.rgb.as_chunks().0[(y * image.width + x) as usize]
}

#[test]
fn covered_window_shows_its_own_pixels_and_its_menu() {
    let rig = Rig::new();
    let app = rig.probe("target", "red");
    rig.place(&app, Rect::new(-50, 100, 500, 400));
    let _person = rig.person();
    for _cold_then_warm in 0..2 {
        let image = rig.x.capture(area(&app)).unwrap();
        assert_eq!((image.width, image.height), (500, 400));
        assert_eq!([pixel(&image, 10, 200), pixel(&image, 490, 390)], [RED; 2]);
    }
    becomes([255; 3], || pixel(&rig.x.capture(CaptureArea::Screen(Rect::new(200, 200, 9, 9))).unwrap(), 4, 4));

    rig.seat(app.id, click(at(100, 100), Button::Right));
    // The menu is nearly white.
    becomes(true, || pixel(&rig.x.capture(area(&app)).unwrap(), 110, 130).iter().all(|&part| part > 200));
}

#[test]
fn no_pixels_is_an_error() {
    let rig = Rig::new();
    let app = rig.probe("target", "red");
    let _person = rig.person();
    app.signal(Signal::STOP);
    assert_eq!(rig.x.capture(area(&app)), Err(Error::Unresponsive));
    app.signal(Signal::CONT);
    assert_eq!(pixel(&rig.x.capture(area(&app)).unwrap(), 200, 200), RED);
    rig.x.manage(app.id, WindowOp::Minimize).unwrap();
    becomes(true, || matches!(rig.x.capture(area(&app)), Err(Error::Unsupported(_))));
    assert!(matches!(rig.x.capture(CaptureArea::Screen(Rect::new(1500, 0, 200, 9))), Err(Error::Failed(_))));
    assert_eq!(rig.x.capture(CaptureArea::Window(WindowId(0x7ff_0000))), Err(Error::Gone));
}
