//! The text form of a recorded tree: a `#` header, then one element a line, indented two spaces a level.
//!
//! A line is a role and `key=value` fields. A value is a bare word or a JSON string. What a person typed or was shown
//! is reduced to its kind (`text`, `number`, `empty`); the labels of controls are kept.

use std::fmt::{self, Write};

use tactum_scene::{Node, Rect, Role, Scene};

pub const HEADER: &str = "# tactum recorded tree v1";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub depth: usize,
    pub role: String,
    pub fields: Vec<(String, String)>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {number} of the recorded tree {problem}")]
pub struct Malformed {
    pub number: usize,
    pub problem: &'static str,
}

impl Line {
    pub fn new(depth: usize, role: &str) -> Self {
        Self { depth, role: if is_bare(role) { role.into() } else { "unknown".into() }, fields: Vec::new() }
    }

    /// An empty value adds nothing.
    pub fn add(&mut self, key: &str, value: &str) {
        if !value.is_empty() {
            self.fields.push((key.into(), value.into()));
        }
    }

    /// Counted from the window's top left.
    pub fn add_frame(&mut self, Rect { x, y, w, h }: Rect) {
        self.add("frame", &format!("{x},{y},{w},{h}"));
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn frame(&self) -> Option<Rect> {
        let numbers: Option<Vec<i32>> = self.get("frame")?.split(',').map(|number| number.parse().ok()).collect();
        <[i32; 4]>::try_from(numbers?).ok().map(Rect::from)
    }

    fn parse(source: &str) -> Result<Self, &'static str> {
        let body = source.trim_start_matches(' ');
        let (role, mut rest) = body.split_once(' ').unwrap_or((body, ""));
        let mut line = Self::new((source.len() - body.len()) / 2, role);
        while !rest.trim().is_empty() {
            let (key, after) = rest.trim_start().split_once('=').ok_or("has a field without `=`")?;
            let (value, used) = if after.starts_with('"') {
                let mut strings = serde_json::Deserializer::from_str(after).into_iter::<String>();
                (strings.next().and_then(Result::ok).ok_or("has a broken quoted value")?, strings.byte_offset())
            } else {
                let word = after.split(' ').next().unwrap_or_default();
                (word.to_owned(), word.len())
            };
            line.add(key, &value);
            rest = &after[used..];
        }
        Ok(line)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", "  ".repeat(self.depth), self.role)?;
        self.fields.iter().try_for_each(|(key, value)| match is_bare(value) {
            true => write!(out, " {key}={value}"),
            false => write!(out, " {key}={}", serde_json::Value::from(value.as_str())),
        })
    }
}

fn is_bare(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || ":,-_".contains(c))
}

/// What stands in a recording for a piece of content.
pub fn kind_of(text: &str) -> &'static str {
    if text.is_empty() { "empty" } else { "text" }
}

pub fn write(lines: &[Line]) -> String {
    lines.iter().fold(format!("{HEADER}\n"), |mut text, line| {
        let _infallible = writeln!(text, "{line}");
        text
    })
}

pub fn parse(text: &str) -> Result<Vec<Line>, Malformed> {
    let mut lines: Vec<Line> = Vec::new();
    for (source, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        if source.trim().is_empty() || source.starts_with('#') {
            continue;
        }
        let line = Line::parse(source).map_err(|problem| Malformed { number, problem })?;
        if line.depth > lines.last().map_or(0, |last| last.depth + 1) {
            return Err(Malformed { number, problem: "is indented too far" });
        }
        lines.push(line);
    }
    Ok(lines)
}

/// A recording of portable nodes, for a platform that has no rawer form to offer.
pub(crate) fn of_nodes(nodes: Vec<Node>) -> String {
    let scene = Scene::from_nodes(nodes);
    let line_of = |index: usize| {
        let node = &scene[index].node;
        let mut line = Line::new(scene.ancestors(index).count(), node.role.name());
        let is_content = node.role.is_text() || node.role.is_row() || matches!(node.role, Role::Cell | Role::Status);
        line.add("id", &node.identifier);
        line.add("title", if is_content { "" } else { &node.name });
        line.add("help", &node.help);
        let content = node.value.as_ref().or(is_content.then_some(&node.name));
        line.add("value", content.map_or("", |text| kind_of(text)));
        line.add("states", &node.states.names().join(","));
        if let Some(bounds) = node.bounds {
            line.add_frame(bounds);
        }
        let abilities: Vec<_> = node.abilities.iter_names().map(|(name, _)| name.to_ascii_lowercase()).collect();
        line.add("actions", &abilities.join(","));
        line
    };
    write(&scene.indices().map(line_of).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use tactum_scene::Handle;

    use super::*;

    #[test]
    fn awkward_labels_survive_a_round_trip() {
        let mut line = Line::new(0, "AXButton");
        line.add("title", "say \"a=b\"\n  AXWindow \\ 删除");
        line.add_frame(Rect::new(-4, 0, 10, 20));
        assert_eq!(parse(&write(&[line.clone()])), Ok(vec![line]));
    }

    #[test]
    fn bom_and_crlf_read_like_a_clean_file() {
        assert_eq!(parse("\u{feff}# x\r\nAXWindow id=a\r\n  AXButton\r\n"), parse("AXWindow id=a\n  AXButton"));
    }

    #[test]
    fn a_broken_line_is_named() {
        assert_eq!(parse("AXWindow\n    AXButton").unwrap_err().number, 2);
        assert_eq!(parse("# x\nAXWindow title=\"open").unwrap_err().number, 2);
    }

    #[test]
    fn content_is_redacted_and_labels_are_kept() {
        let window = Node { children: vec![Handle(2), Handle(3)], ..Node::new(Handle(1), Role::Window, "Mail") };
        let field = Node { value: Some("private".into()), ..Node::new(Handle(2), Role::Textbox, "To") };
        let text = of_nodes(vec![window, field, Node::new(Handle(3), Role::Text, "private")]);
        assert_eq!(text, format!("{HEADER}\nwindow title=Mail\n  textbox title=To value=text\n  text value=text\n"));
    }
}
