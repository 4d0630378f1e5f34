//! Scores what is read off captured windows against their accessible labels, and times it.

#[path = "../../tests/support/models.rs"]
mod models;
#[path = "../../tests/support/png_file.rs"]
mod png_file;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rustix::time::{ClockId, clock_gettime};
use serde::Deserialize;
use tactum_desktop::{Image, TextLine};
use tactum_scene::Rect;
use tactum_scene::text::{fold, quote};
use tactum_vision::ocr::Ocr;
use tactum_vision::{Format, Mark, Picture};
use tactum_x11::PrivateDesktop;

#[derive(Deserialize)]
struct Label {
    text: String,
    bounds: Rect,
}

pub fn measure(folder: &Path) {
    if !folder.exists() {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/measure/capture.py");
        let desktop = PrivateDesktop::start().unwrap();
        assert!(desktop.command("/usr/bin/python3").arg(script).arg(folder).status().unwrap().success());
    }
    let mut files: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.sort();
    let mut ocr = Ocr::new(models::folder());
    let (mut labels_seen, mut found, mut items_seen, mut right) = (0, 0, 0, 0);
    for file in &files {
        let labels = without_twins(serde_json::from_slice(&fs::read(file).unwrap()).unwrap());
        let image = png_file::decode(&fs::read(file.with_extension("png")).unwrap());
        let lines = ocr.read(&image).unwrap();
        for label in &labels {
            let inside: Vec<&TextLine> =
                lines.iter().filter(|line| label.bounds.contains(line.bounds.center())).collect();
            let read: Vec<&str> = inside.iter().map(|line| line.text.as_str()).collect();
            let wanted = comparable(&label.text);
            let hit = comparable(&read.join(" ")) == wanted || read.iter().any(|text| comparable(text) == wanted);
            if !hit {
                println!("{}: {} read as {read:?}", file.file_stem().unwrap().display(), quote(&label.text));
            }
            (labels_seen, found) = (labels_seen + 1, found + usize::from(hit));
            items_seen += read.len();
            right += read.iter().filter(|text| wanted.contains(&comparable(text))).count();
        }
        save_marked(&image, &labels, &file.with_extension("marked.png"));
    }
    println!(
        "{} windows: {found} of {labels_seen} labels found; {right} of {items_seen} items in them right",
        files.len()
    );
    time(png_file::decode(&fs::read(folder.join("factory-en-light.png")).unwrap()));
}

/// A row of a list may carry its name on several cells, of which one shows it.
fn without_twins(mut labels: Vec<Label>) -> Vec<Label> {
    labels.dedup_by(|cell, first| {
        let twin = first.bounds.w == 0 && first.text == cell.text;
        if twin {
            first.bounds = first.bounds.union(cell.bounds);
        }
        twin
    });
    labels
}

/// As selectors compare it, and without spaces, which Chinese labels place freely.
fn comparable(text: &str) -> String {
    fold(text).replace(' ', "")
}

fn whole(image: &Image) -> Picture {
    Picture::new(image.clone(), Rect::new(0, 0, image.width as i32, image.height as i32)).unwrap()
}

fn save_marked(image: &Image, labels: &[Label], file: &Path) {
    let mut picture = whole(image);
    let mark = |(label, number): (&Label, u32)| Mark { label: number.to_string(), bounds: label.bounds };
    picture.mark(&labels.iter().zip(1..).map(mark).collect::<Vec<_>>());
    fs::write(file, picture.encode(Format::Png).unwrap().bytes).unwrap();
}

fn time(mut image: Image) {
    println!("{image:?}");
    let picture = whole(&image);
    timed("PNG", || picture.encode(Format::Png).unwrap());
    timed("JPEG", || picture.encode(Format::Jpeg { quality: 80 }).unwrap());
    timed("scale by 0.75", || picture.scale(0.75).unwrap());
    let mut ocr = Ocr::new(models::folder());
    let small = png_file::decode(include_bytes!("../../tests/labels.png"));
    timed("loading, and a small read", || ocr.read(&small).unwrap());
    let lines = timed("first read", || ocr.read(&image).unwrap());
    println!("{:?}", ocr.last_work());
    timed("reread, unchanged", || ocr.read(&image).unwrap());
    let mut erased = picture.clone();
    erased.blank(lines.iter().find(|line| line.words.len() > 1).unwrap().words[0].bounds);
    image = erased.image().clone();
    timed("reread, one word gone", || ocr.read(&image).unwrap());
    println!("{:?}", ocr.last_work());
}

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let (began, cpu) = (Instant::now(), clock_gettime(ClockId::ProcessCPUTime));
    let result = work();
    let cpu = std::time::Duration::try_from(clock_gettime(ClockId::ProcessCPUTime) - cpu).unwrap();
    println!("{what}: {:.1?} elapsed, {cpu:.1?} of CPU", began.elapsed());
    result
}
