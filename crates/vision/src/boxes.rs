//! Arithmetic on boxes that only the reading of images needs.

use tactum_scene::{Point, Rect};

pub(crate) trait Boxes: Sized {
    fn grown(self, dx: i32, dy: i32) -> Self;
    fn encloses(self, other: Self) -> bool;
    fn overlaps(self, other: Self) -> bool;
    /// The free space between the two, across and down; negative where they overlap on that axis.
    fn gaps(self, other: Self) -> (i32, i32);
    /// Whether each edge is within `slack` of the other's.
    fn matches(self, other: Self, slack: i32) -> bool;
    fn points(self) -> impl Iterator<Item = Point>;
    /// The outermost pixels.
    fn rim(self) -> impl Iterator<Item = Point>;
}

impl Boxes for Rect {
    fn grown(self, dx: i32, dy: i32) -> Self {
        Self { w: self.w.saturating_add(2 * dx), h: self.h.saturating_add(2 * dy), ..self.moved_by(-dx, -dy) }
    }

    fn encloses(self, other: Self) -> bool {
        self.intersection(other) == Some(other)
    }

    fn overlaps(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    fn gaps(self, other: Self) -> (i32, i32) {
        let both = self.union(other);
        (both.w - self.w - other.w, both.h - self.h - other.h)
    }

    fn matches(self, other: Self, slack: i32) -> bool {
        self.grown(slack, slack).encloses(other) && other.grown(slack, slack).encloses(self)
    }

    fn points(self) -> impl Iterator<Item = Point> {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| Point { x, y }))
    }

    fn rim(self) -> impl Iterator<Item = Point> {
        self.without(self.grown(-1, -1)).into_iter().flat_map(Self::points)
    }
}

/// Unites boxes until no two belong `together`, which may hold only of boxes at most `reach` apart downwards.
pub(crate) fn coalesce(mut boxes: Vec<Rect>, reach: i32, together: impl Fn(Rect, Rect) -> bool) -> Vec<Rect> {
    loop {
        let before = boxes.len();
        boxes.sort_by_key(|rect| (rect.y, rect.x));
        for first in 0..before {
            for second in first + 1..before {
                if boxes[first].is_empty() || boxes[second].y > boxes[first].bottom() + reach {
                    break;
                }
                if !boxes[second].is_empty() && together(boxes[first], boxes[second]) {
                    boxes[first] = boxes[first].union(boxes[second]);
                    boxes[second].w = 0;
                }
            }
        }
        boxes.retain(|rect| !rect.is_empty());
        if boxes.len() == before {
            return boxes;
        }
    }
}

/// Sorts into rows from the top, and each row from the left.
pub(crate) fn sort_for_reading<T>(items: &mut [T], bounds: impl Fn(&T) -> Rect) {
    items.sort_by_key(|item| bounds(item).y);
    let mut rest = items;
    while let Some(first) = rest.first().map(&bounds) {
        let length = 1 + rest[1..].iter().take_while(|item| bounds(item).y < first.center().y).count();
        let (row, below) = rest.split_at_mut(length);
        row.sort_by_key(|item| bounds(item).x);
        rest = below;
    }
}

/// As `[x,y,w,h]`.
pub(crate) fn written(rect: Rect) -> String {
    format!("[{},{},{},{}]", rect.x, rect.y, rect.w, rect.h)
}
