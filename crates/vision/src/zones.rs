//! The layout of a picture: its text nested by the panels and the white space that group it.

use std::fmt;

use serde::Serialize;
use tactum_scene::Rect;
use tactum_scene::text::quote;

use crate::boxes::{Boxes, sort_for_reading, written};
use crate::raster::Raster;
use crate::{Colour, Structure};

/// A line of text, a panel, or a group set apart by white space.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Zone {
    pub bounds: Rect,
    /// Only a panel has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// In reading order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Zone>,
}

impl Structure<'_> {
    /// The zone of the whole picture.
    pub fn zones(&self) -> Zone {
        let text = |line: &tactum_desktop::TextLine| Zone {
            bounds: self.to_points(line.bounds),
            text: Some(line.text.clone()),
            ..Zone::default()
        };
        let mut loose: Vec<Zone> = self.lines.iter().map(text).collect();
        for panel in self.panels().iter().rev() {
            let bounds = self.to_points(panel.bounds);
            let inside: Vec<Zone> = loose.extract_if(.., |zone| bounds.grown(2, 2).encloses(zone.bounds)).collect();
            match inside.len() {
                0 | 1 => loose.extend(inside),
                _ => loose.push(Zone { bounds, colour: Some(panel.colour), text: None, children: arrange(inside) }),
            }
        }
        Zone { bounds: self.to_points(self.image.frame()), children: arrange(loose), ..Zone::default() }
    }
}

/// Cuts at the widest white space, again and again.
fn arrange(mut zones: Vec<Zone>) -> Vec<Zone> {
    let (rows, row_gap) = cut(&zones, |bounds| (bounds.y, bounds.bottom()));
    let (columns, column_gap) = cut(&zones, |bounds| (bounds.x, bounds.right()));
    let by_columns = columns.len() > 1 && (rows.len() <= 1 || (column_gap > row_gap && !is_tabular(&columns)));
    let parts = if by_columns { columns } else { rows };
    if parts.len() <= 1 {
        sort_for_reading(&mut zones, |zone| zone.bounds);
        return zones;
    }
    let group = |mut part: Vec<Zone>| match part.len() {
        1 => part.remove(0),
        _ => Zone {
            bounds: part.iter().map(|zone| zone.bounds).reduce(Rect::union).unwrap_or_default(),
            children: arrange(part),
            ..Zone::default()
        },
    };
    parts.into_iter().map(group).collect()
}

/// Splits at every gap that is nearly as wide as the widest, and says how wide that is.
fn cut(zones: &[Zone], extent: fn(Rect) -> (i32, i32)) -> (Vec<Vec<Zone>>, i32) {
    let mut zones = zones.to_vec();
    zones.sort_by_key(|zone| extent(zone.bounds));
    let mut reached = None;
    let mut gap_before = |zone: &Zone| {
        let (start, end) = extent(zone.bounds);
        let gap = reached.map_or(-1, |reached| start - reached);
        reached = reached.max(Some(end));
        gap
    };
    let gaps: Vec<i32> = zones.iter().map(&mut gap_before).collect();
    let widest = gaps.iter().copied().max().unwrap_or(0);
    let least = (widest * 6 / 10 - 3).max(0);
    let mut parts: Vec<Vec<Zone>> = Vec::new();
    for (zone, gap) in zones.into_iter().zip(gaps) {
        match parts.last_mut() {
            Some(part) if gap < least => part.push(zone),
            _ => parts.push(vec![zone]),
        }
    }
    (parts, widest)
}

/// Whether the first two columns pair up line by line, as in a form or a table, which is read by rows.
fn is_tabular(columns: &[Vec<Zone>]) -> bool {
    let paired = columns[0].iter().filter(|a| columns[1].iter().any(|b| a.bounds.shares_line_with(b.bounds)));
    paired.count() * 10 >= columns[0].len() * 6
}

impl Zone {
    fn write(&self, out: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        write!(out, "{}{}", "  ".repeat(depth), written(self.bounds))?;
        self.colour.iter().try_for_each(|colour| write!(out, " {} panel", colour.name()))?;
        self.text.iter().try_for_each(|text| write!(out, " {}", quote(text)))?;
        if let Some(texts) = self.children.iter().map(|child| child.text.as_deref()).collect::<Option<Vec<_>>>() {
            return texts.iter().try_for_each(|text| write!(out, " {}", quote(text)));
        }
        self.children.iter().try_for_each(|child| writeln!(out).and_then(|()| child.write(out, depth + 1)))
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(out, 0)
    }
}
