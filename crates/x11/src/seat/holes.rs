//! Lets a pointer reach a covered window, through a hole of one pixel in the input shape of each window before it.
//!
//! Nothing is restacked and nothing looks different.

use tactum_scene::{Point, Rect};
use x11rb::NONE;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt as _, Rectangle, Window};

use crate::fault::{Outcome, unsupported};
use crate::link::{Link, to_rect};

/// The windows with a hole, each with the shape that it had, if any.
#[derive(Default)]
pub(super) struct Holes(Vec<(Window, Option<Vec<Rectangle>>)>);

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
        // Backwards, so that a window with several holes ends with its first shape.
        while let Some((window, shape)) = self.0.pop() {
            match shape {
                Some(shape) => {
                    link.shape_rectangles(SO::SET, SK::INPUT, ClipOrdering::UNSORTED, window, 0, 0, &shape)?
                }
                None => link.shape_mask(SO::SET, SK::INPUT, window, 0, 0, NONE)?,
            }
            .ignore_error();
        }
        Ok(())
    }

    fn pierce(&mut self, link: &Link, cover: Window, at: Point) -> Outcome<()> {
        let (bounds, size) = (link.bounds(cover)?, link.get_geometry(cover)?.reply()?);
        let shape = link.shape_get_rectangles(cover, SK::INPUT)?.reply()?.rectangles;
        // The server reports the whole window for one that has no shape, and that must go on following its size.
        let is_whole = matches!(shape[..], [only] if only.x <= 0 && only.y <= 0 && only.width >= size.width && only.height >= size.height);
        let border = i32::from(size.border_width);
        let whole = [Rect::new(-border, -border, bounds.w + 2 * border, bounds.h + 2 * border)];
        let parts: Vec<_> = if is_whole { whole.into() } else { shape.iter().map(to_rect).collect() };
        let hole = Rect::new(at.x - bounds.x, at.y - bounds.y, 1, 1);
        let pierced: Vec<_> = parts.into_iter().flat_map(|part| part.without(hole)).map(from_rect).collect();
        self.0.push((cover, (!is_whole).then_some(shape)));
        link.shape_rectangles(SO::SET, SK::INPUT, ClipOrdering::UNSORTED, cover, 0, 0, &pierced)?;
        Ok(())
    }
}

fn from_rect(part: Rect) -> Rectangle {
    Rectangle { x: part.x as i16, y: part.y as i16, width: part.w as u16, height: part.h as u16 }
}
