//! Points and boxes, in points rather than pixels, so that display scale never shows.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// Serialized as `[x, y, w, h]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 4]", into = "[i32; 4]")]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub w: i32,
    pub h: i32,
}

// Toolkits report i32::MIN and i32::MAX for what they have not laid out, so all arithmetic saturates.
impl Rect {
    pub const fn new(x: i32, y: i32, w: i32, h: i32) -> Self {
        Self { x, y, w, h }
    }

    pub fn right(self) -> i32 {
        self.x.saturating_add(self.w)
    }

    pub fn bottom(self) -> i32 {
        self.y.saturating_add(self.h)
    }

    pub fn is_empty(self) -> bool {
        self.w <= 0 || self.h <= 0
    }

    pub fn area(self) -> i64 {
        i64::from(self.w.max(0)) * i64::from(self.h.max(0))
    }

    pub fn center(self) -> Point {
        Point { x: self.x.saturating_add(self.w / 2), y: self.y.saturating_add(self.h / 2) }
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    pub fn moved_by(self, dx: i32, dy: i32) -> Self {
        Self { x: self.x.saturating_add(dx), y: self.y.saturating_add(dy), ..self }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let w = self.right().min(other.right()).saturating_sub(x);
        let h = self.bottom().min(other.bottom()).saturating_sub(y);
        Some(Self { x, y, w, h }).filter(|shared| !shared.is_empty())
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let w = self.right().max(other.right()).saturating_sub(x);
        let h = self.bottom().max(other.bottom()).saturating_sub(y);
        Self { x, y, w, h }
    }

    /// Whether the two would be read as standing on one line.
    pub fn shares_line_with(self, other: Self) -> bool {
        let crosses_middle = |a: Self, b: Self| (a.y..a.bottom()).contains(&b.center().y);
        crosses_middle(self, other) && crosses_middle(other, self)
    }

    /// The parts of this box that `cover` leaves free, as disjoint boxes.
    pub fn without(self, cover: Self) -> Vec<Self> {
        let Some(hole) = self.intersection(cover) else { return vec![self] };
        [
            Self { h: hole.y.saturating_sub(self.y), ..self },
            Self { y: hole.bottom(), h: self.bottom().saturating_sub(hole.bottom()), ..self },
            Self { x: self.x, w: hole.x.saturating_sub(self.x), ..hole },
            Self { x: hole.right(), w: self.right().saturating_sub(hole.right()), ..hole },
        ]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect()
    }

    /// The parts of this box that none of `covers` hides.
    pub fn without_all(self, covers: impl IntoIterator<Item = Self>) -> Vec<Self> {
        covers
            .into_iter()
            .fold(vec![self], |free, cover| free.into_iter().flat_map(|part| part.without(cover)).collect())
    }
}

impl From<[i32; 4]> for Rect {
    fn from([x, y, w, h]: [i32; 4]) -> Self {
        Self { x, y, w, h }
    }
}

impl From<Rect> for [i32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.x, rect.y, rect.w, rect.h]
    }
}
