//! Text recognition with the real models, and their installation from a folder.
#![cfg(target_os = "linux")]

#[path = "support/models.rs"]
mod models;
#[path = "support/png_file.rs"]
mod png_file;

use std::fs;

use tactum_desktop::{Image, TextLine};
use tactum_scene::Rect;
use tactum_vision::Picture;
use tactum_vision::ocr::{Ocr, OcrError, Work, install, verify};

const LABELS: [&str; 11] = [
    "File",
    "Edit",
    "View",
    "Help",
    "Save changes",
    "Delete all",
    "total: 3 files, 12 kB",
    "Größe ändern",
    "Préférences générales",
    "删除文件",
    "7",
];

fn labels() -> Picture {
    Picture::new(png_file::decode(include_bytes!("labels.png")), Rect::new(0, 0, 620, 150)).unwrap()
}

fn texts(lines: &[TextLine]) -> Vec<&str> {
    lines.iter().map(|line| line.text.as_str()).collect()
}

#[test]
fn labels_that_stand_apart_are_separate_items_at_either_density() {
    let mut ocr = Ocr::new(models::folder());
    for factor in [1.0, 2.0] {
        let picture = labels().scale(factor).unwrap();
        let lines = ocr.read(picture.image()).unwrap();
        assert_eq!(texts(&lines), LABELS);
        let word = picture.mapping().to_points(lines[5].words[0].bounds);
        assert!((word.x - 125).abs() <= 2 && (word.w - 41).abs() <= 3 && (word.bottom() - 60).abs() <= 2, "{word:?}");
    }
}

#[test]
fn only_what_was_repainted_is_read_again() {
    let (mut ocr, mut picture) = (Ocr::new(models::folder()), labels());
    ocr.read(picture.image()).unwrap();
    ocr.unload();
    let scrolled = ocr.read(picture.crop(Rect::new(0, 95, 620, 55)).unwrap().image()).unwrap();
    assert_eq!((texts(&scrolled), ocr.last_work()), (LABELS[7..].to_vec(), Work::default()));

    picture.blank(Rect::new(231, 100, 80, 40));
    let lines = ocr.read(picture.image()).unwrap();
    assert_eq!((lines[8].text.as_str(), ocr.last_work().pieces_searched), ("Préférences", 1));
    assert_eq!(texts(&lines), texts(&Ocr::new(models::folder()).read(picture.image()).unwrap()));
}

#[test]
fn blank_and_tiny_images_hold_no_text() {
    for (width, height) in [(0, 0), (1, 1), (300, 2), (200, 200)] {
        let image = Image { width, height, scale: 1.0, rgb: vec![200; (width * height * 3) as usize] };
        assert_eq!(Ocr::new(models::folder()).read(&image).unwrap(), []);
    }
}

#[test]
fn without_models_the_error_says_how_to_get_them() {
    let empty = tempfile::tempdir().unwrap();
    let error = Ocr::new(empty.path()).read(labels().image()).unwrap_err();
    assert!(matches!(error, OcrError::Missing(_)) && error.to_string().contains("tactum ocr install"));
}

#[test]
fn installing_again_replaces_only_a_damaged_model() {
    let home = tempfile::tempdir().unwrap();
    let into = home.path().join("data/ocr");
    install(Some(&models::folder()), &into, &mut |_| {}).unwrap();
    fs::write(into.join("PP-OCRv6_det_small.onnx"), "cut short").unwrap();
    assert!(matches!(verify(&into), Err(OcrError::Damaged(_))));

    let mut reports = Vec::new();
    install(Some(&models::folder()), &into, &mut |progress| reports.push(progress)).unwrap();
    assert!(reports.iter().all(|progress| progress.file == "PP-OCRv6_det_small.onnx"));
    assert!(reports.last().is_some_and(|progress| progress.done == progress.total));
    verify(&into).unwrap();
}
