//! Bringing an element into view, and finding the point at which a pointer really reaches it.

use tactum_desktop::{Act, Input};
use tactum_scene::{Modifiers, Point, Role, Scene, States};

use crate::reply::Outcome;
use crate::step::Hands;
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

const SCROLL_ATTEMPTS: usize = 4;
/// About how far one wheel step moves, in points.
const WHEEL_STEP: i32 = 50;

/// The scroll bar that moves the content around `index`.
pub(super) fn scrollbar_of(scene: &Scene, index: usize, vertical: bool) -> Option<usize> {
    let is_bar = |at: &usize| {
        scene[*at].role == Role::Scrollbar
            && scene[*at].node.range.is_some()
            && scene[*at].node.bounds.is_some_and(|bar| (bar.h > bar.w) == vertical)
    };
    // Qt wraps each bar in a box of its own.
    let own_bar = |area: usize| {
        scene.children(area).flat_map(|child| std::iter::once(child).chain(scene.children(child).take(1))).find(is_bar)
    };
    std::iter::once(index).chain(scene.ancestors(index)).find_map(own_bar)
}

pub(super) fn position_of(scene: &Scene, bar: usize) -> Option<f64> {
    scene[bar].value.as_ref()?.parse().ok()
}

/// Where the bar must stand for the element to be in view.
fn position_showing(scene: &Scene, index: usize, bar: usize) -> Option<f64> {
    let range = scene[bar].node.range?;
    let position = match (scene.enclosing(index, Role::is_row), scene[index].node.bounds) {
        (Some(row), _) => {
            let rows: Vec<_> = scene.children(scene[row].parent?).filter(|at| scene[*at].role.is_row()).collect();
            range.min
                + (range.max - range.min) * rows.iter().position(|at| *at == row)? as f64
                    / (rows.len().max(2) - 1) as f64
        }
        (None, bounds) => {
            position_of(scene, bar)? + f64::from(bounds?.center().y.saturating_sub(scene[bar].node.bounds?.center().y))
        }
    };
    Some(position.clamp(range.min, range.max))
}

impl Hands<'_> {
    /// The view in which the element is on show, and its index there.
    pub(super) fn reveal(&mut self, view: &View, index: usize) -> Result<(View, usize)> {
        let (mut now, mut at) = (view.clone(), index);
        for _ in 0..SCROLL_ATTEMPTS {
            if !now.scene[at].states.contains(States::OFFSCREEN) {
                return Ok((now, at));
            }
            self.scroll_towards(&now, at)?;
            let is_shown =
                |later: &View| later.scene.successor(&view.scene, index).filter(|at| later.scene[*at].is_shown());
            if self.await_view(is_shown)?.is_some() {
                // The rest of what scrolled into view must not pass for the effect of what is done next.
                self.call.wait_for_quiet(&view.window);
                let settled = self.call.view(&view.window, Need::FRESH)?;
                if let Some(at) = is_shown(&settled) {
                    self.baseline = Some(settled.clone());
                    return Ok((settled, at));
                }
            }
            now = self.call.view(&view.window, Need::WHOLE)?;
            at = now.scene.successor(&view.scene, index).ok_or(tactum_desktop::Error::Gone)?;
        }
        Err(Stop::new(Outcome::Failed, format!("{} could not be scrolled into view", view.scene[index].describe())))
    }

    fn scroll_towards(&mut self, view: &View, index: usize) -> Result<()> {
        let scene = &view.scene;
        if self.try_act(view.handle(index), Act::ScrollIntoView)? {
            return Ok(());
        }
        if let Some(bar) = scrollbar_of(scene, index, true)
            && let Some(position) = position_showing(scene, index, bar)
            && self.try_act(view.handle(bar), Act::SetNumber(position))?
        {
            return Ok(());
        }
        let area = scene.ancestors(index).find_map(|at| Some((at, scene[at].visible?)));
        let Some((area, visible)) = area else { return Ok(()) };
        let lies_below = scene.descendants(area).find(|at| scene[*at].is_shown()).is_none_or(|shown| shown < index);
        let distance = scene[index].node.bounds.map(|bounds| bounds.center().y.saturating_sub(visible.center().y));
        let down = (distance.unwrap_or(if lies_below { visible.h } else { -visible.h }) / WHEEL_STEP).clamp(-200, 200);
        self.send(&Input::Scroll { at: visible.center(), right: 0, down, modifiers: Modifiers::empty() })
    }

    /// A point at which a pointer reaches this element and nothing else.
    pub(super) fn point_of(&mut self, view: &View, index: usize) -> Result<Point> {
        let (view, index) = self.reveal(view, index)?;
        let (scene, element) = (&view.scene, &view.scene[index]);
        let blocked = |why: String| Stop::new(Outcome::Blocked, format!("{} {why}", element.describe()));
        let placed = std::iter::once(index).chain(scene.ancestors(index).take(1)).find_map(|at| scene.click_point(at));
        let point = placed.ok_or_else(|| blocked("has no place on screen that a pointer could reach".into()))?;
        // A menu may open past the window's edge, where nothing else of the window can lie.
        let Ok(hits) = self.call.elements_at(&view, point) else { return Ok(point) };
        let is_unrelated =
            |other: &usize| !scene.subtree(index).contains(other) && !scene.subtree(*other).contains(&index);
        match hits.first().and_then(|hit| scene.click_receiver(*hit)).filter(is_unrelated) {
            Some(cover) => Err(blocked(format!("is covered by {}", scene[cover].describe()))),
            None => Ok(point),
        }
    }
}
