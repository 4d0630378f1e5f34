//! Shapes, zones, cards, buttons and overlays in painted pages.

#[path = "support/canvas.rs"]
mod canvas;

use canvas::{blank, paint, paint_where};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tactum_desktop::{Image, TextLine};
use tactum_scene::Rect;
use tactum_vision::{Form, Picture, Structure};

const WHITE: [u8; 3] = [255; 3];
const BLUE: [u8; 3] = [30, 100, 220];

struct Page {
    image: Image,
    lines: Vec<TextLine>,
}

impl Page {
    fn new() -> Self {
        Self { image: blank(600, 400, [248; 3]), lines: Vec::new() }
    }

    /// Stripes stand in for the letters.
    fn write(&mut self, x: i32, y: i32, text: &str) {
        let bounds = Rect::new(x, y, 7 * text.len() as i32, 11);
        paint_where(&mut self.image, [20; 3], |at| bounds.contains(at) && at.x % 3 == 0);
        self.lines.push(TextLine { text: text.into(), bounds, confidence: 1.0, words: Vec::new() });
    }

    fn shop() -> Self {
        let mut page = Self::new();
        page.write(20, 20, "Shop");
        for (x, name, price) in [(20, "Lamp", "$30"), (210, "Desk \"XL\"", "$120"), (400, "Rug", "$45")] {
            paint(&mut page.image, Rect::new(x, 80, 170, 130), WHITE);
            paint(&mut page.image, Rect::new(x + 10, 165, 80, 30), BLUE);
            page.write(x + 10, 95, name);
            page.write(x + 10, 120, price);
            page.write(x + 35, 175, "Buy");
        }
        page
    }

    fn under_dialog() -> Self {
        let mut page = Self::shop();
        page.image.rgb.iter_mut().for_each(|level| *level /= 2);
        page.lines.truncate(1);
        paint(&mut page.image, Rect::new(150, 130, 300, 150), WHITE);
        page.write(170, 190, "Join our list");
        page
    }

    fn ask<T>(&self, question: impl FnOnce(&Structure) -> T) -> T {
        let picture = Picture::new(self.image.clone(), Rect::new(1000, 0, 600, 400)).unwrap();
        question(&Structure::new(&picture, &self.lines))
    }
}

#[test]
fn each_form_is_told_apart() {
    let mut page = Page::new();
    paint(&mut page.image, Rect::new(20, 20, 90, 40), BLUE);
    paint_where(&mut page.image, [220, 30, 30], |at| (at.x - 200).pow(2) + (at.y - 50).pow(2) < 900);
    paint(&mut page.image, Rect::new(20, 120, 300, 2), [0; 3]);
    paint_where(&mut page.image, [0; 3], |at| (150..250).contains(&at.y) && (at.x - at.y - 250).abs() < 2);
    paint_where(&mut page.image, BLUE, |at| at.y < 380 && at.x > 400 && at.y - 300 > at.x - 400);
    for (x, height) in [(20, 60), (60, 90), (100, 70)] {
        paint(&mut page.image, Rect::new(x, 380 - height, 30, height), [0, 160, 0]);
    }
    let shapes = page.ask(|page| page.shapes());
    let forms: Vec<Form> = shapes.iter().map(|shape| shape.form).collect();
    assert_eq!(forms, [Form::Rectangle, Form::Circle, Form::Line, Form::Line, Form::Bar, Form::Bar, Form::Bar]);
    assert_eq!(shapes[0].to_string(), "rectangle [1020,20,90,40] blue #1e64dc");
}

#[test]
fn cards_are_the_tiles_and_not_their_buttons() {
    let cards = Page::shop().ask(|page| page.cards());
    assert_eq!(cards.len(), 3);
    assert_eq!(cards[1].to_string(), r#"card [1210,80,170,130] "Desk \"XL\"" "$120" "Buy""#);
}

#[test]
fn zones_keep_each_tile_together() {
    let zones = Page::shop().ask(|page| page.zones());
    assert_eq!(zones.children[0].text.as_deref(), Some("Shop"));
    let tiles: Vec<i32> = zones.children[1].children.iter().map(|tile| tile.bounds.x).collect();
    assert_eq!(tiles, [1020, 1210, 1400], "{zones}");
}

#[test]
fn a_form_is_read_by_rows() {
    let mut page = Page::new();
    for (y, name, value) in [(20, "Name", "Ada"), (50, "City", "Rome")] {
        page.write(20, y, name);
        page.write(300, y, value);
    }
    assert!(page.ask(|page| page.zones()).to_string().contains(r#""Name" "Ada""#));
}

#[test]
fn only_a_button_label_has_a_button() {
    let page = Page::shop();
    let around = |index: usize| page.ask(|structure| structure.button_around(&page.lines[index]));
    assert_eq!([around(0), around(1), around(3)], [None, None, Some(Rect::new(1030, 165, 80, 30))]);
}

#[test]
fn an_overlay_is_closed_by_its_cross_before_its_cancel_and_never_by_its_ok() {
    let mut page = Page::under_dialog();
    let close = |page: &Page| page.ask(|page| page.overlay()).unwrap().close.map(|close| (close.label, close.bounds));
    page.write(400, 250, "OK");
    assert_eq!(page.ask(|page| page.overlay()).unwrap().panel, Rect::new(1150, 130, 300, 150));
    assert_eq!(close(&page), None);
    page.write(300, 250, "Cancel");
    assert_eq!(close(&page).unwrap().0, "Cancel");
    let cross = Rect::new(424, 144, 13, 13);
    paint_where(&mut page.image, [90; 3], |at| {
        cross.contains(at) && ((at.x - 430).abs() - (at.y - 150).abs()).abs() <= 1
    });
    assert_eq!(close(&page), Some(("×".into(), cross.moved_by(1000, 0))));
}

#[test]
fn a_plain_page_has_no_overlay_and_no_chart() {
    assert_eq!(Page::shop().ask(|page| (page.overlay(), page.charts())), (None, vec![]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_clutter_is_read_without_losing_text(
        boxes in prop::collection::vec((0..600, 0..400, 1..300, 1..300, any::<[u8; 3]>()), 0..12),
        numbers in prop::collection::vec((0..3, 0..12, -3..9), 0..20),
    ) {
        fn texts(zone: &tactum_vision::Zone) -> usize {
            usize::from(zone.text.is_some()) + zone.children.iter().map(texts).sum::<usize>()
        }
        let mut page = Page::new();
        boxes.into_iter().for_each(|(x, y, w, h, colour)| paint(&mut page.image, Rect::new(x, y, w, h), colour));
        numbers.into_iter().for_each(|(column, row, value)| page.write(column * 290, row * 35, &format!("{value}")));
        let (zones, ..) = page.ask(|page| (page.zones(), page.shapes(), page.cards(), page.charts(), page.overlay()));
        prop_assert_eq!(texts(&zones), page.lines.len());
    }
}
