//! `scroll`, `hover` and `drag`.

use tactum_desktop::{Act, Input};
use tactum_risk::{Rating, Step};
use tactum_scene::{Modifiers, Point, Purpose, Role, Scene, States};

use super::click::Aimed;
use super::reveal::{position_of, scrollbar_of};
use crate::call::Call;
use crate::reply::{Outcome, serialized_name};
use crate::request::{Aim, Direction, Drag, Hover, Scroll};
use crate::resolve::Whereabouts;
use crate::step::{Hands, Plan, Proof, check_operable};
use crate::stop::{Result, Stop};
use crate::watch::Need;

const WHEEL_STEPS: u32 = 5;
/// The share of a view that one wheel step stands for, when a scroll bar is moved instead.
const STEP_OF_VIEW: f64 = 0.12;

/// The largest thing on show that scrolls.
fn main_area(scene: &Scene) -> usize {
    let scrolls = |at: &usize| {
        matches!(
            scene[*at].role,
            Role::ScrollArea | Role::Document | Role::Table | Role::Tree | Role::List | Role::Textbox | Role::Terminal
        )
    };
    scene
        .subtree(scene.modal().unwrap_or(Scene::ROOT))
        .filter(scrolls)
        .filter_map(|at| Some((scene[at].visible?.area(), at)))
        .max()
        .map_or(Scene::ROOT, |(_, at)| at)
}

impl Call<'_> {
    pub(super) fn plan_scroll(&self, scroll: &Scroll, at: Whereabouts) -> Result<Plan<'_>> {
        let mut aimed = self.aim_for_reading(&scroll.aim, at)?;
        let view = aimed.view.clone();
        let Some(direction) = scroll.direction else {
            let index = aimed
                .target()
                .filter(|_| aimed.point.is_none())
                .ok_or_else(|| Stop::invalid("a point needs a `direction` to scroll in"))?;
            return Ok(Plan::new(&view, Some(index), "scroll to", Rating::low(), move |hands| {
                if aimed.view.scene[index].is_shown() {
                    return Ok(Proof::Needless);
                }
                let (shown, index) = hands.reveal(&aimed.view, index)?;
                Ok(Proof::state(&shown, index, States::OFFSCREEN | States::HIDDEN, false))
            }));
        };
        if aimed.hits.is_empty() && aimed.point.is_none() {
            aimed.hits.push(main_area(&view.scene));
        }
        let steps =
            scroll.amount.unwrap_or(if matches!(direction, Direction::In | Direction::Out) { 1 } else { WHEEL_STEPS })
                as i32;
        let (right, down, modifiers) = match direction {
            Direction::Down => (0, steps, Modifiers::empty()),
            Direction::Up => (0, -steps, Modifiers::empty()),
            Direction::Right => (steps, 0, Modifiers::empty()),
            Direction::Left => (-steps, 0, Modifiers::empty()),
            Direction::In => (0, -steps, self.desktop().primary_modifier()),
            Direction::Out => (0, steps, self.desktop().primary_modifier()),
        };
        let verb = aimed.verb(&format!("scroll {}", serialized_name(direction)));
        Ok(Plan::new(&view, aimed.target(), verb, Rating::low(), move |hands| {
            if !(modifiers.is_empty() && move_scrollbar(hands, &aimed, right, down)?) {
                let at = aimed.point(hands)?;
                hands.send(&Input::Scroll { at, right, down, modifiers })?;
            }
            Ok(if modifiers.is_empty() { Proof::Movement } else { Proof::any_change() })
        }))
    }

    pub(super) fn plan_hover(&self, hover: &Hover, at: Whereabouts) -> Result<Plan<'_>> {
        let aimed = self.aim_for_reading(&hover.aim, at)?;
        Ok(Plan::new(&aimed.view.clone(), aimed.target(), aimed.verb("hover"), Rating::low(), move |hands| {
            let at = aimed.point(hands)?;
            hands.send(&Input::Hover { at })?;
            Ok(Proof::Hover)
        }))
    }

    fn aim_for_reading(&self, aim: &Aim, at: Whereabouts) -> Result<Aimed> {
        let Some(target) = &aim.target else { return self.aim(aim, at) };
        let found = self.resolve(target, Purpose::Read, at)?;
        Ok(Aimed { view: found.view, hits: vec![found.index], point: None })
    }

    pub(super) fn plan_drag(&self, drag: &Drag, at: Whereabouts) -> Result<Plan<'_>> {
        let from = self.aim(&drag.aim, at)?;
        let view = from.view.clone();
        let window = view.window.id_text();
        let coordinates = drag
            .to
            .trim_matches(['[', ']', '(', ')'])
            .split_once(',')
            .and_then(|(x, y)| Some((x.trim().parse().ok()?, y.trim().parse().ok()?)));
        let to = match coordinates {
            Some((x, y)) => self.aim(
                &Aim { target: None, x: Some(x), y: Some(y), image: drag.aim.image.clone() },
                Whereabouts { window: Some(&window), ..at },
            )?,
            None => self.aim_for_reading(
                &Aim { target: Some(drag.to.clone()), ..Default::default() },
                Whereabouts { window: Some(&window), in_run: true, ..at },
            )?,
        };
        for (aimed, index) in [&from, &to].into_iter().filter_map(|aimed| Some((aimed, aimed.target()?))) {
            check_operable(&aimed.view, index)?;
        }
        let source = from.target().and_then(|index| to.view.scene.index_of(view.handle(index)));
        let mut rating = self.rate(&to.view, Step::Drop { source, target: to.target() });
        // A drag that starts and ends on a button is a click on it, and one through a menu chooses the item where it ends.
        let receiver = |aimed: &Aimed| aimed.view.scene.click_receiver(aimed.target()?);
        if let Some(end) = receiver(&to).filter(|end| {
            to.view.scene[*end].role.is_menu_item()
                || receiver(&from).map(|start| view.handle(start)) == Some(to.view.handle(*end))
        }) {
            rating = rating.max(self.rate(&to.view, Step::Activate(end)));
        }
        let dragged = from.target().map_or_else(|| from.verb("from"), |index| view.scene[index].describe());
        let offset = (to.view.window.bounds.x - view.window.bounds.x, to.view.window.bounds.y - view.window.bounds.y);
        let verb = to.verb(&format!("drag {dragged} to"));
        let (planned, target) = if to.view.window.number == view.window.number {
            (to.view.clone(), to.target())
        } else {
            (view.clone(), from.target())
        };
        Ok(Plan::new(&planned, target, verb, rating, move |hands| {
            let start = from.point(hands)?;
            let end = to.point.map_or_else(|| point_without_scrolling(hands, &to), Ok)?;
            hands.send(&Input::Drag { from: start, to: Point { x: end.x + offset.0, y: end.y + offset.1 } })?;
            Ok(Proof::any_change())
        }))
    }
}

/// Scrolling to the end of a drag would move its start.
fn point_without_scrolling(hands: &Hands, to: &Aimed) -> Result<Point> {
    let (now, index) = (hands.call.view(&to.view.window, Need::SHOWN)?, to.target().unwrap_or(Scene::ROOT));
    let point = now.scene.successor(&to.view.scene, index).and_then(|at| now.scene.click_point(at));
    point.ok_or_else(|| {
        Stop::new(
            Outcome::Blocked,
            format!("{} is not in view together with what is dragged", to.view.scene[index].describe()),
        )
    })
}

/// A wheel over a slider or a dropdown changes it, and a scroll bar changes nothing but the view.
fn move_scrollbar(hands: &mut Hands, aimed: &Aimed, right: i32, down: i32) -> Result<bool> {
    let scene = &aimed.view.scene;
    let Some(bar) = aimed.target().and_then(|index| scrollbar_of(scene, index, down != 0)) else { return Ok(false) };
    let (Some(range), Some(position), Some(bounds)) =
        (scene[bar].node.range, position_of(scene, bar), scene[bar].node.bounds)
    else {
        return Ok(false);
    };
    // Bars count in points, in lines, or from 0 to 1, and only the first kind says how far a step is.
    if !hands.habits.scrolls_in_points {
        return Ok(false);
    }
    let view_length = f64::from(bounds.w.max(bounds.h));
    let position = (position + f64::from(right + down) * view_length * STEP_OF_VIEW).clamp(range.min, range.max);
    hands.try_act(aimed.view.handle(bar), Act::SetNumber(position))
}
