//! A window's raw AX tree as a recording, with its content redacted.

use std::collections::HashSet;

use tactum_desktop::recording::{self, Line};
use tactum_desktop::{Error, Result, TREE_LIMIT};

use super::walk::PAGE;
use crate::MacDesktop;
use crate::ax::{Attributes, Remote};
use crate::seam::Value;
use crate::windows::Target;

/// The key that each of these attributes has in a recording.
pub const RECORDED_LABELS: [(&str, &str); 5] = [
    ("subrole", "AXSubrole"),
    ("id", "AXIdentifier"),
    ("title", "AXTitle"),
    ("desc", "AXDescription"),
    ("help", "AXHelp"),
];
const OTHERS: [&str; 5] = ["AXRole", "AXValue", "AXEnabled", "AXPosition", "AXSize"];

pub(crate) fn record(desktop: &MacDesktop, target: &Target) -> Result<String> {
    desktop.watch(target.window.app.pid)?;
    let (mut lines, mut seen) = (Vec::new(), HashSet::new());
    let mut pending = vec![(target.element, 0)];
    while let Some((element, depth)) = pending.pop().filter(|_| lines.len() < TREE_LIMIT) {
        if !seen.insert(element) {
            continue;
        }
        let element = desktop.remote(element);
        match line_of(element, depth, target).and_then(|line| Ok((line, element.page("AXChildren", 0..PAGE)?))) {
            Ok((line, children)) => {
                lines.push(line);
                pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
            }
            Err(Error::Gone | Error::Failed(_) | Error::Unsupported(_)) if depth > 0 => {}
            Err(error) => return Err(error),
        }
    }
    Ok(recording::write(&lines))
}

fn line_of(element: Remote<'_>, depth: usize, target: &Target) -> Result<Line> {
    let facts = element.read(&[RECORDED_LABELS.map(|(_, name)| name), OTHERS].concat())?;
    let mut line = Line::new(depth, facts.role());
    // For these the title and description are what is shown, and no label.
    let is_content = matches!(facts.role(), "AXStaticText" | "AXCell" | "AXRow" | "AXHeading");
    for (key, name) in RECORDED_LABELS {
        let text = facts.text(name);
        let repeats_value = text == facts.text("AXValue");
        let is_redacted = !text.is_empty() && (repeats_value || (is_content && !matches!(key, "subrole" | "id")));
        line.add(key, if is_redacted { recording::kind_of(text) } else { text });
    }
    line.add("value", kind_of_value(&facts));
    line.add("enabled", &facts.flag("AXEnabled").map(|enabled| enabled.to_string()).unwrap_or_default());
    if let Some(frame) = facts.frame() {
        line.add_frame(
            frame.moved_by(target.window.bounds.x.saturating_neg(), target.window.bounds.y.saturating_neg()),
        );
    }
    // An app's own actions are named by whole sentences, which may hold content.
    let actions: Vec<_> = element.actions()?.into_iter().filter(|action| action.starts_with("AX")).collect();
    line.add("actions", &actions.join(","));
    Ok(line)
}

fn kind_of_value(facts: &Attributes) -> &'static str {
    let is_two_way = matches!(facts.role(), "AXCheckBox" | "AXRadioButton" | "AXDisclosureTriangle");
    match facts.get("AXValue") {
        Some(Value::Text(text)) => recording::kind_of(text),
        Some(Value::Number(_)) if !is_two_way => "number",
        Some(Value::Number(_) | Value::Bool(_)) if facts.is("AXValue") => "bool:true",
        Some(Value::Number(_) | Value::Bool(_)) => "bool:false",
        _ => "",
    }
}
