//! Seeing a step's effect in a blind spot, as a repaint.

use std::time::Duration;

use tactum_scene::Rect;
use tactum_vision::{Picture, changed_boxes};

use super::blind_spots;
use super::camera::grown;
use crate::call::Call;
use crate::watch::View;

/// The time between the two pictures that tell what moves by itself.
const STILLNESS: Duration = Duration::from_millis(70);
/// Something that moves by itself may be this much further along later.
const WANDER: i32 = 40;

const SCROLL_BAR: i32 = 20;

pub(crate) struct Repaint {
    before: Picture,
    spots: Vec<Rect>,
    /// What changes whether or not the step works: animations, and the target's own pressed or focused look.
    ignored: Vec<Rect>,
}

impl Repaint {
    fn boxes(&self, now: &Picture) -> impl Iterator<Item = Rect> {
        changed_boxes(self.before.image(), now.image())
            .into_iter()
            .map(|pixels| self.before.mapping().to_points(pixels))
    }
}

impl Call<'_> {
    /// `None` if the window has no blind spot, or cannot be pictured.
    pub fn watch_for_repaint(&self, view: &View, target: Option<Rect>) -> Option<Repaint> {
        let spots: Vec<_> = blind_spots(&view.scene).into_iter().filter_map(|at| view.scene[at].visible).collect();
        let picture = || self.picture_of(&view.window, &view.scene).ok();
        let mut repaint = Repaint { before: spots.first().and_then(|_| picture())?, spots, ignored: Vec::new() };
        self.cancel.pause(STILLNESS);
        let before = picture()?;
        repaint.ignored = repaint
            .boxes(&before)
            .map(|moving| grown(moving, WANDER))
            .chain(target.map(|target| grown(target, 12)))
            .collect();
        Some(Repaint { before, ..repaint })
    }

    /// A browser's pixels show a scroll well before its tree does.
    pub fn watch_for_scrolling(&self, view: &View) -> Option<Repaint> {
        Some(Repaint {
            before: self.picture_of(&view.window, &view.scene).ok()?,
            spots: Vec::new(),
            ignored: Vec::new(),
        })
    }

    /// Whether more was repainted than a clock, a highlight or a scroll bar accounts for.
    /// `None` if something was repainted, but too little to tell.
    pub fn has_scrolled(&self, view: &View, repaint: &Repaint) -> Option<bool> {
        let now = self.picture_of(&view.window, &view.scene).ok()?;
        let boxes: Vec<_> =
            repaint.boxes(&now).filter(|changed| changed.w > SCROLL_BAR || changed.h <= SCROLL_BAR).collect();
        let height: i32 = boxes.iter().map(|changed| changed.h).sum();
        (height == 0 || height > now.mapping().area().h / 6).then_some(height > 0)
    }

    pub fn has_repainted(&self, view: &View, repaint: &Repaint) -> bool {
        let Ok(now) = self.picture_of(&view.window, &view.scene) else { return false };
        let in_spots = repaint
            .boxes(&now)
            .flat_map(|changed| repaint.spots.iter().filter_map(move |spot| spot.intersection(changed)));
        let read_as_text = |part: &Rect| {
            view.scene
                .at_point(part.center())
                .first()
                .is_some_and(|at| !view.scene[*at].label.is_empty() && super::is_of_pixels(view.handle(*at)))
        };
        // Text is left to the scene, which can tell a clock from a result. A line is the focus ring of a window that woke.
        in_spots
            .flat_map(|changed| changed.without_all(repaint.ignored.iter().copied()))
            .any(|part| part.w.min(part.h) > 3 && !read_as_text(&part))
    }
}
