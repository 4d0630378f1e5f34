//! Charts drawn by Matplotlib and Chart.js, read through real text recognition and compared with their data.
#![cfg(target_os = "linux")]

#[path = "support/models.rs"]
mod models;
#[path = "support/png_file.rs"]
mod png_file;

use serde::Deserialize;
use tactum_scene::Rect;
use tactum_vision::ocr::Ocr;
use tactum_vision::{Chart, Picture, Structure};

#[derive(Deserialize)]
struct Drawn {
    name: String,
    kind: String,
    categories: Vec<String>,
    series: serde_json::Map<String, serde_json::Value>,
}

/// The largest error, as a share of the true value.
fn compare(drawn: &Drawn, chart: &Chart) -> Result<f64, String> {
    if serde_json::to_value(chart.kind).unwrap() != drawn.kind.trim_start_matches("stacked_") {
        return Err("the wrong kind".into());
    }
    if chart.series.len() != drawn.series.len() {
        return Err("the wrong number of series".into());
    }
    let mut worst: f64 = 0.0;
    for (name, values) in &drawn.series {
        let series =
            chart.series.iter().find(|series| series.name.as_ref() == Some(name)).ok_or(format!("no {name}"))?;
        if !series.points.iter().map(|point| point.category.as_ref()).eq(drawn.categories.iter().map(Some)) {
            return Err(format!("the wrong categories in {name}"));
        }
        for (point, value) in series.points.iter().zip(values.as_array().unwrap()) {
            worst = worst.max((point.value / value.as_f64().unwrap() - 1.0).abs());
        }
    }
    Ok(worst)
}

fn check(library: &str) {
    let mut ocr = Ocr::new(models::folder());
    let mut faults = Vec::new();
    for drawn in serde_json::from_str::<Vec<Drawn>>(include_str!("charts/charts.json")).unwrap() {
        let image = png_file::decode(&std::fs::read(format!("tests/charts/{library}-{}.png", drawn.name)).unwrap());
        let lines = ocr.read(&image).unwrap();
        let area = Rect::new(100, 50, image.width as i32, image.height as i32);
        let picture = Picture::new(image, area).unwrap();
        let charts = Structure::new(&picture, &lines).charts();
        let outcome = match charts.as_slice() {
            [chart] => compare(&drawn, chart),
            _ => Err(format!("{} charts", charts.len())),
        };
        println!("{library} {}: {outcome:.4?}", drawn.name);
        if !outcome.as_ref().is_ok_and(|worst| *worst <= 0.03) {
            let texts: Vec<_> = lines.iter().map(|line| &line.text).collect();
            let read: Vec<_> = charts.iter().map(Chart::to_string).collect();
            faults.push(format!("{}: {outcome:?}\n{}\n{texts:?}", drawn.name, read.join("\n")));
            continue;
        }
        for series in &charts[0].series {
            for at in series.points.iter().map(|point| point.at) {
                let near = picture.crop(Rect::new(at.x - 4, at.y - 4, 9, 9)).unwrap();
                let mut pixels = near.image().rgb.as_chunks().0.iter();
                assert!(
                    pixels.any(|&pixel| series.colour.distance(tactum_vision::Colour(pixel)) < 60),
                    "{at:?} is off its mark"
                );
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn matplotlib_values_are_within_three_percent() {
    check("matplotlib");
}

#[test]
fn chartjs_values_are_within_three_percent() {
    check("chartjs");
}
