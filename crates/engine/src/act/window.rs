//! `window`: raising, placing, minimizing and closing.

use tactum_desktop::{Display, WindowOp};
use tactum_risk::{Rating, Step};
use tactum_scene::Rect;

use crate::call::Call;
use crate::reply::serialized_name;
use crate::request::{Layout, Manage, WindowAction};
use crate::resolve::Whereabouts;
use crate::step::{Plan, Proof, Sight};
use crate::stop::{Result, Stop};
use crate::watch::Need;
use crate::windows::Win;

/// Room for a title bar, which the window manager adds outside the box that is asked for.
const DECORATION: i32 = 30;
const CASCADE_STEP: i32 = 36;

fn tiles(layout: Layout, count: usize, area: Rect) -> Vec<Rect> {
    let count = count.max(1) as i32;
    let columns = match layout {
        Layout::Grid => (count - 1).isqrt() + 1,
        Layout::Columns => count,
        Layout::Rows | Layout::Cascade => 1,
    };
    let (w, h) = (area.w / columns, area.h / ((count + columns - 1) / columns));
    let tile = |at: i32| match layout {
        Layout::Cascade => Rect::new(
            area.x + at * CASCADE_STEP,
            area.y + DECORATION + at * CASCADE_STEP,
            area.w * 3 / 5,
            area.h * 3 / 5,
        ),
        _ => Rect::new(area.x + at % columns * w, area.y + at / columns * h + DECORATION, w, h - DECORATION),
    };
    (0..count).map(tile).collect()
}

/// Apps round their size to a character or refuse to shrink, so a size only has to have moved the right way.
fn stands_at(window: &Win, was: Rect, wanted: Rect) -> Sight {
    let is = window.bounds;
    let is_near = |a: i32, b: i32| a.abs_diff(b) <= 16;
    let shown = <[i32; 4]>::from(is);
    match is_near(is.x, wanted.x) && is_near(is.y, wanted.y) && is_near(is.w, wanted.w) && is_near(is.h, wanted.h) {
        true if is != was || is == wanted => Sight::Seen,
        _ if is != was => Sight::Altered(format!("{} would only go to {shown:?}", window.id_text())),
        _ => Sight::NotSeen(format!("{} stayed at {shown:?}", window.id_text())),
    }
}

fn proof_for(window: &Win, test: impl Fn(Option<&Win>, &[Win]) -> bool + 'static, otherwise: &'static str) -> Proof {
    let number = window.number;
    Proof::Windows(Box::new(move |all| match test(all.iter().find(|window| window.number == number), all) {
        true => Sight::Seen,
        false => Sight::NotSeen(format!("w{number} {otherwise}")),
    }))
}

impl Call<'_> {
    pub fn display(&self, number: usize) -> Result<Display> {
        let displays = self.desktop().displays()?;
        let found = number.checked_sub(1).and_then(|at| displays.get(at)).cloned();
        found.ok_or_else(|| {
            Stop::invalid(format!("there is no display {number}; they are numbered from 1 to {}", displays.len()))
        })
    }

    fn placements(&self, manage: &Manage, window: &Win, all: &[Win]) -> Result<Vec<(Win, Rect)>> {
        let Rect { x, y, w, h } = window.bounds;
        let area = manage.display.map(|number| self.display(number)).transpose()?.map(|display| display.work_area);
        let size = |place: Rect| Rect { w: manage.width.unwrap_or(w), h: manage.height.unwrap_or(h), ..place };
        let place = match (manage.action, area) {
            (WindowAction::Arrange, _) => {
                let named = manage.windows.iter().flatten().map(|query| {
                    self.choose(all, Some(query)).and_then(|window| self.check_window(window).map(|()| window))
                });
                let mut windows = named.collect::<Result<Vec<_>>>()?;
                if manage.windows.is_none() {
                    windows = self
                        .allowed(all)
                        .into_iter()
                        .rev()
                        .filter(|window| !window.minimized && !window.elsewhere && window.owner.is_none())
                        .collect();
                }
                let area = area.map_or_else(|| self.display(1).map(|display| display.work_area), Ok)?;
                let tiles = tiles(manage.layout.unwrap_or_default(), windows.len(), area);
                return Ok(windows.into_iter().cloned().zip(tiles).collect());
            }
            (WindowAction::Resize, _) if manage.width.or(manage.height).is_none() => {
                return Err(Stop::invalid("resize needs `width` or `height`"));
            }
            (WindowAction::Move, None) if manage.x.or(manage.y).is_none() => {
                return Err(Stop::invalid("move needs `x` and `y`, or `display`"));
            }
            (_, Some(area)) => Rect::new(
                area.x + manage.x.unwrap_or((area.w - w).max(0) / 2),
                area.y + manage.y.unwrap_or(((area.h - h) / 2).max(DECORATION)),
                w,
                h,
            ),
            (_, None) => Rect::new(manage.x.unwrap_or(x), manage.y.unwrap_or(y), w, h),
        };
        Ok(vec![(window.clone(), size(place))])
    }

    pub(super) fn plan_window(&self, manage: &Manage, at: Whereabouts) -> Result<Plan<'_>> {
        let all = self.windows()?;
        let first_named = manage.windows.iter().flatten().next().map(String::as_str);
        let window = match manage.action {
            WindowAction::Arrange => self.window(at.window.or(first_named))?,
            WindowAction::Close | WindowAction::Quit => self.place(at)?.window,
            _ => self.choose(&all, at.window)?.clone(),
        };
        let (view, verb) = (self.view(&window, at.need)?, format!("{} the window", serialized_name(manage.action)));
        let (op, rating, proof) = match manage.action {
            WindowAction::Move | WindowAction::Resize | WindowAction::Arrange => {
                let placements = self.placements(manage, &window, &all)?;
                return Ok(Plan::new(&view, None, verb, Rating::low(), move |hands| {
                    let _leases = placements
                        .iter()
                        .map(|(window, _)| hands.call.take_lease(window))
                        .collect::<Result<Vec<_>>>()?;
                    placements
                        .iter()
                        .try_for_each(|(window, place)| hands.manage(window.id, WindowOp::Place(*place)))?;
                    Ok(Proof::Windows(Box::new(move |all| {
                        let sight = |(was, wanted): &(Win, Rect)| {
                            Some(stands_at(all.iter().find(|now| now.number == was.number)?, was.bounds, *wanted))
                        };
                        placements
                            .iter()
                            .filter_map(sight)
                            .find(|sight| !matches!(sight, Sight::Seen))
                            .unwrap_or(Sight::Seen)
                    })))
                }));
            }
            WindowAction::Raise => {
                let is_on_top = |window: Option<&Win>, all: &[Win]| {
                    window.is_some_and(|window| {
                        all.iter()
                            .find(|other| !other.minimized && !other.elsewhere)
                            .is_some_and(|top| top.lineage(all).any(|member| member.number == window.number))
                    })
                };
                (WindowOp::Raise, Rating::low(), proof_for(&window, is_on_top, "is not in front"))
            }
            WindowAction::Minimize => (
                WindowOp::Minimize,
                Rating::low(),
                proof_for(&window, |window, _| window.is_some_and(|window| window.minimized), "is not minimized"),
            ),
            WindowAction::Restore => (
                WindowOp::Restore,
                Rating::low(),
                proof_for(&window, |window, _| window.is_some_and(|window| !window.minimized), "is still minimized"),
            ),
            WindowAction::Close => {
                (WindowOp::Close, self.rate(&view, Step::Close { quit: false }), proof_of_closing(&window, &all, false))
            }
            WindowAction::Quit => {
                let siblings = all
                    .iter()
                    .filter(|other| other.app.pid == window.app.pid)
                    .map(|other| Ok(self.rate(&self.view(other, Need::SHOWN)?, Step::Close { quit: true })));
                (
                    WindowOp::Quit,
                    siblings.collect::<Result<Vec<_>>>()?.into_iter().fold(Rating::low(), Rating::max),
                    proof_of_closing(&window, &all, true),
                )
            }
        };
        let plan = Plan::new(&view, None, verb, rating, move |hands| hands.manage(window.id, op).map(|()| proof));
        Ok(Plan { keeps_order: op != WindowOp::Raise, ..plan })
    }
}

fn proof_of_closing(window: &Win, before: &[Win], whole_app: bool) -> Proof {
    let (number, pid, newest) = (window.number, window.app.pid, before.iter().map(|window| window.number).max());
    Proof::Windows(Box::new(move |all| {
        let mut of_app = all.iter().filter(|window| window.app.pid == pid);
        if !of_app.clone().any(|window| whole_app || window.number == number) {
            Sight::Seen
        } else if of_app.any(|window| Some(window.number) > newest) {
            Sight::Unknowable("the app asks something before it closes".into())
        } else {
            Sight::NotSeen(format!("w{number} is still open; it may be asking something"))
        }
    }))
}
