//! An app that shows a recorded tree, and does nothing.

use std::collections::HashMap;

use tactum_desktop::recording::Line;
use tactum_macos::RECORDED_LABELS;
use tactum_macos::seam::Value;

use super::{App, Effect, Message};
use crate::widget::{Pane, Widget};

/// For a recording without frames.
const SIZE: (i32, i32) = (900, 640);

pub struct Recorded {
    /// Each window's title, size and content.
    windows: Vec<(String, (i32, i32), Vec<Widget>)>,
}

/// Each line of the least depth, with the lines beneath it.
fn families(lines: &[Line]) -> impl Iterator<Item = (&Line, &[Line])> {
    let depth = lines.first().map_or(0, |first| first.depth);
    lines.chunk_by(move |_, next| next.depth > depth).filter_map(<[Line]>::split_first)
}

/// A key is the path of roles and labels, so an element keeps its identity from one recording to the next.
fn widgets(lines: &[Line], parent: &str) -> Vec<Widget> {
    let mut twins = HashMap::new();
    let widget = |(line, inner): (&Line, &[Line])| {
        let name = format!("{parent}/{}{:?}", line.role, ["id", "title", "desc"].map(|key| line.get(key)));
        let ordinal: &mut usize = twins.entry(name.clone()).or_default();
        *ordinal += 1;
        let key = format!("{name}{ordinal}");
        let labels =
            RECORDED_LABELS.into_iter().filter_map(|(key, name)| Some((name, Value::Text(line.get(key)?.into()))));
        let value = line.get("value").map(|kind| match kind {
            "empty" => Value::Text(String::new()),
            "number" | "bool:false" => Value::Number(0.0),
            "bool:true" => Value::Number(1.0),
            text => Value::Text(text.into()),
        });
        let enabled = line.get("enabled").map(|enabled| ("AXEnabled", Value::Bool(enabled == "true")));
        Widget {
            children: widgets(inner, &key),
            key,
            role: line.role.clone(),
            attributes: labels.chain(value.map(|value| ("AXValue", value))).chain(enabled).collect(),
            frame: line.frame(),
            actions: line.get("actions").into_iter().flat_map(|actions| actions.split(',')).map(Into::into).collect(),
        }
    };
    families(lines).map(widget).collect()
}

impl Recorded {
    /// The recording may be of an application, of a window, or of a part of one.
    pub fn new(lines: &[Line]) -> Self {
        let lines = match lines {
            [first, rest @ ..] if first.role == "AXApplication" => rest,
            lines => lines,
        };
        let window = |(line, inner): (&Line, &[Line])| {
            let size = line.frame().map_or(SIZE, |frame| (frame.w, frame.h));
            (line.get("title").unwrap_or_default().into(), size, widgets(inner, ""))
        };
        let windows: Vec<_> = families(lines).filter(|(line, _)| line.role == "AXWindow").map(window).collect();
        Self { windows: if windows.is_empty() { vec![(String::new(), SIZE, widgets(lines, ""))] } else { windows } }
    }
}

impl App for Recorded {
    fn panes(&self) -> Vec<Pane> {
        let pane =
            |(id, (title, size, content))| Pane { id, title, size, content, is_recorded: true, ..Pane::default() };
        (0..).zip(self.windows.iter().cloned()).map(pane).collect()
    }

    fn handle(&mut self, _pane: Option<u32>, message: Message<'_>) -> Option<Effect> {
        matches!(message, Message::Command("quit")).then_some(Effect::Quit)
    }
}
