//! Lets a pointer reach a covered window, through a hole of one pixel in the input shape of each window before it.
//!
//! Nothing is restacked and nothing looks different. A hole is closed by adding its pixel back, so that holes in one
//! window may come and go in any order.

use tactum_scene::Point;
use x11rb::NONE;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt as _, Rectangle, Window};

use crate::fault::{Outcome, unless_gone, unsupported};
use crate::link::{Link, to_rect};

/// The shape that stands in for none while a window has holes: it holds the window at any size.
const EVERYWHERE: Rectangle = Rectangle { x: -1_234, y: -1_234, width: 32_000, height: 32_000 };

#[derive(Default)]
pub(super) struct Holes(Vec<(Window, Rectangle)>);

impl Holes {
    /// Afterwards `window` is what lies under `at`. The caller must have the server to itself.
    pub fn open(&mut self, link: &Link, window: Window, at: Point) -> Outcome<()> {
        let outermost = link.lineage(window)?.pop();
        let mut pierced = None;
        loop {
            let line = link.windows_at(link.root, at)?;
            match line.first().copied() {
                _ if line.contains(&window) => return Ok(()),
                front @ Some(cover) if front != outermost && front != pierced => {
                    self.pierce(link, cover, at)?;
                    pierced = front;
                }
                _ => return unsupported("the window takes no pointer at that point"),
            }
        }
    }

    pub fn close(&mut self, link: &Link) -> Outcome<()> {
        let _alone = link.alone()?;
        for (window, hole) in self.0.drain(..) {
            reshape(link, window, SO::UNION, hole)?;
            if unless_gone(shape(link, window))?.is_some_and(|shape| shape.len() == 1 && stands_in(&shape)) {
                unshape(link, window)?;
            }
        }
        Ok(())
    }

    fn pierce(&mut self, link: &Link, cover: Window, at: Point) -> Outcome<()> {
        let bounds = link.bounds(cover)?;
        // The server reports the whole window for one that has no shape.
        if matches!(shape(link, cover)?[..], [only] if to_rect(&only).moved_by(bounds.x, bounds.y).intersection(bounds) == Some(bounds))
        {
            reshape(link, cover, SO::SET, EVERYWHERE)?;
        }
        let hole = Rectangle { x: (at.x - bounds.x) as i16, y: (at.y - bounds.y) as i16, width: 1, height: 1 };
        self.0.push((cover, hole));
        reshape(link, cover, SO::SUBTRACT, hole)
    }
}

/// Closes the holes that a killed process left.
pub(super) fn close_abandoned(link: &Link) -> Outcome<()> {
    for window in link.query_tree(link.root)?.reply()?.children {
        if unless_gone(shape(link, window))?.is_some_and(|shape| stands_in(&shape)) {
            unshape(link, window)?;
        }
    }
    Ok(())
}

fn stands_in(shape: &[Rectangle]) -> bool {
    shape.first().is_some_and(|top| (top.x, top.y, top.width) == (EVERYWHERE.x, EVERYWHERE.y, EVERYWHERE.width))
}

fn shape(link: &Link, window: Window) -> Outcome<Vec<Rectangle>> {
    Ok(link.shape_get_rectangles(window, SK::INPUT)?.reply()?.rectangles)
}

fn reshape(link: &Link, window: Window, how: SO, part: Rectangle) -> Outcome<()> {
    link.shape_rectangles(how, SK::INPUT, ClipOrdering::UNSORTED, window, 0, 0, &[part])?.ignore_error();
    Ok(())
}

fn unshape(link: &Link, window: Window) -> Outcome<()> {
    link.shape_mask(SO::SET, SK::INPUT, window, 0, 0, NONE)?.ignore_error();
    Ok(())
}
