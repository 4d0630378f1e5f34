//! Pictures with everything blanked that an agent may not see.

use tactum_desktop::CaptureArea;
use tactum_scene::{Rect, Scene, States};
use tactum_vision::{Budget, Format, ImageError, Picture};

use crate::call::Call;
use crate::reply::Outcome;
use crate::step::Stake;
use crate::stop::{Result, Stop};
use crate::watch::Need;
use crate::windows::Win;

/// A title bar lies outside a window's box, and a shadow, which can be seen through, inside it.
const FRINGE: i32 = 40;
const FOR_APPROVER: Budget = Budget { bytes: 150_000, pixels: 500_000, longest_side: 900 };

impl From<ImageError> for Stop {
    fn from(error: ImageError) -> Self {
        let is_callers = matches!(error, ImageError::Outside { .. } | ImageError::Scale(_));
        Self::new(if is_callers { Outcome::Invalid } else { Outcome::Failed }, error.to_string())
    }
}

pub(super) fn grown(rect: Rect, by: i32) -> Rect {
    Rect::new(rect.x - by, rect.y - by, rect.w + 2 * by, rect.h + 2 * by)
}

/// The window's own box, in its own points.
pub(super) fn frame_of(window: &Win, scene: &Scene) -> Rect {
    let size = scene[Scene::ROOT].node.bounds.unwrap_or(window.bounds);
    Rect { x: 0, y: 0, ..size }
}

fn password_boxes(scene: &Scene) -> impl Iterator<Item = Rect> {
    scene.indices().filter(|at| scene[*at].states.contains(States::SECRET)).filter_map(|at| scene[at].visible)
}

impl Call<'_> {
    pub(super) fn picture_of(&self, window: &Win, scene: &Scene) -> Result<Picture> {
        let mut picture =
            Picture::new(self.desktop().capture(CaptureArea::Window(window.id))?, frame_of(window, scene))?;
        password_boxes(scene).for_each(|field| picture.blank(field));
        Ok(picture)
    }

    pub(super) fn picture_of_screen(&self, area: Rect) -> Result<Picture> {
        if self.client.is_confined() {
            return Err(Stop::new(
                Outcome::Denied,
                "this client is confined to one app or window, and a display shows others",
            ));
        }
        // Both lists count, since a window may come or go while the picture is taken.
        let earlier = self.windows()?;
        let mut picture = Picture::new(self.desktop().capture(CaptureArea::Screen(area))?, area)?;
        let later = self.windows()?;
        let has_stayed = earlier
            .iter()
            .map(|window| (window.number, window.bounds))
            .eq(later.iter().map(|window| (window.number, window.bounds)));
        for windows in [&later, &earlier].into_iter().take(if has_stayed { 1 } else { 2 }) {
            let on_screen: Vec<_> = windows.iter().filter(|window| !window.minimized && !window.elsewhere).collect();
            for (depth, window) in on_screen.iter().enumerate() {
                let in_front = || on_screen[..depth].iter().map(|front| grown(front.bounds, -FRINGE));
                if grown(window.bounds, FRINGE)
                    .without_all(in_front())
                    .iter()
                    .any(|part| part.intersection(area).is_some())
                {
                    self.private_parts(window)
                        .into_iter()
                        .flat_map(|part| part.without_all(in_front()))
                        .for_each(|part| picture.blank(part));
                }
            }
        }
        Ok(picture)
    }

    /// In global points. A window that cannot be read may hold anything.
    fn private_parts(&self, window: &Win) -> Vec<Rect> {
        let Ok(view) = self.view(window, Need::SHOWN) else { return vec![grown(window.bounds, FRINGE)] };
        let scale = f64::from(window.bounds.w) / f64::from(frame_of(window, &view.scene).w.max(1));
        let on_screen =
            |field: Rect| Rect::from(<[i32; 4]>::from(field).map(|side| (f64::from(side) * scale).round() as i32));
        password_boxes(&view.scene).map(|field| on_screen(field).moved_by(window.bounds.x, window.bounds.y)).collect()
    }

    /// The target of a held step, marked in its window, as a PNG. The question stands without one.
    pub fn picture_for_approver(&self, stake: &Stake) -> Option<Vec<u8>> {
        let id = stake.target_id.as_deref().unwrap_or_default();
        let number = stake.window.or_else(|| self.engine.ids.lock().window_of(id))?;
        let view = self.view(self.windows().ok()?.iter().find(|window| window.number == number)?, Need::SHOWN).ok()?;
        let mut picture = self.picture_of(&view.window, &view.scene).ok()?.fit(FOR_APPROVER).ok()?.into_owned();
        if let tactum_scene::Lookup::Found(index) = self.engine.ids.lock().look_up(id, &view.scene, &|_| false) {
            view.scene[index].visible.map(|target| picture.highlight(target));
        }
        picture.encode_within(Format::Png, FOR_APPROVER).ok().map(|encoded| encoded.bytes)
    }
}
