//! The ways of `read` that go by pixels: text, shapes, zones, cards and charts, and whether a region has changed.

use std::fmt::Display;

use serde::Serialize;
use serde_json::json;
use tactum_desktop::TextLine;
use tactum_scene::{Rect, text};
use tactum_vision::{Picture, Structure, fingerprint};

use crate::call::Call;
use crate::reply::Reply;
use crate::request::Format;
use crate::stop::Result;
use crate::watch::View;

const ITEMS_TOLD: usize = 300;
const REGIONS_KEPT: usize = 256;

fn tell<T: Display + Serialize>(name: &str, items: &[T], reply: &mut Reply) {
    let told = &items[..items.len().min(ITEMS_TOLD)];
    told.iter().for_each(|item| reply.add_line(item.to_string().trim_end()));
    reply.text = Some(reply.outline.clone());
    reply.add_detail(name, told);
    if items.is_empty() {
        reply.add_line(format!("no {name} could be made out"));
    } else if told.len() < items.len() {
        reply.add_line(format!("… {} more: read a smaller region", items.len() - told.len()));
        reply.partial = Some(true);
    }
}

fn tell_lines(picture: &Picture, lines: &[TextLine], reply: &mut Reply) {
    let in_points = |pixels: Rect| picture.mapping().to_points(pixels);
    let as_data = |line: &TextLine| {
        let words: Vec<_> =
            line.words.iter().map(|word| json!({"text": word.text, "box": in_points(word.bounds)})).collect();
        json!({"text": line.text, "box": in_points(line.bounds), "confidence": (f64::from(line.confidence) * 100.0).round() / 100.0, "words": words})
    };
    lines.iter().for_each(|line| {
        reply.add_line(format!("{} {:?}", text::quote(&line.text), <[i32; 4]>::from(in_points(line.bounds))))
    });
    if lines.is_empty() {
        reply.add_line("no text could be made out");
    }
    reply.text = Some(lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n"));
    reply.add_detail("lines", lines.iter().map(as_data).collect::<Vec<_>>());
}

impl Call<'_> {
    pub fn read_pixels(&self, view: &View, area: Rect, format: Format, reply: &mut Reply) -> Result<()> {
        let picture = self.picture_of(&view.window, &view.scene)?.crop(area)?;
        let lines = match self.engine.eyes.read(self.desktop(), picture.image()) {
            // Shapes only lose their labels.
            Err(_) if format == Format::Shapes => Vec::new(),
            lines => lines?,
        };
        let structure = Structure::new(&picture, &lines);
        match format {
            Format::Shapes => tell("shapes", &structure.shapes(), reply),
            Format::Cards => tell("cards", &structure.cards(), reply),
            Format::Zones => tell("zones", &[structure.zones()], reply),
            Format::Chart => {
                let charts = structure.charts();
                tell("charts", &charts, reply);
                let advice = "… Values are measured against the axes. For an exact one, `hover` at its point: the reply has the tooltip";
                charts.first().inspect(|_| reply.add_line(advice));
            }
            _ => tell_lines(&picture, &lines, reply),
        }
        if let Some(overlay) = structure.overlay().filter(|_| format != Format::Chart) {
            reply.add_line(overlay.to_string().trim_end());
            reply.add_detail("overlay", overlay);
        }
        Ok(())
    }

    /// Whether the region looks other than when this client last read it. `None` the first time, or without pictures.
    pub fn has_region_changed(&self, view: &View, region: Rect) -> Option<bool> {
        let picture = self.picture_of(&view.window, &view.scene).ok()?;
        let now =
            fingerprint(picture.image(), picture.mapping().to_pixels(region.intersection(picture.mapping().area())?));
        let regions = &mut self.session.lock().images.regions;
        if regions.len() > REGIONS_KEPT {
            regions.clear();
        }
        regions.insert((view.window.number, region), now).map(|before| before != now)
    }
}
