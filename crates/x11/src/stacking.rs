//! Puts the order of windows back after one has come to the front, by its own doing or by ours.

use std::time::{Duration, Instant};

use tactum_scene::{Point, Rect};
use x11rb::protocol::xproto::{EventMask, Window};

use crate::fault::{Outcome, unless_gone, unsupported};
use crate::link::Link;
use crate::manage;
use crate::survey::Survey;
use crate::target::Target;
use crate::watch::Watch;

/// How long a manager gets to restack. It may never reach the order asked for: dialogs stay above their windows.
const PATIENCE: Duration = Duration::from_millis(500);

/// Tags our own requests to restack.
pub(crate) const PUT_BACK: u32 = u32::from_be_bytes(*b"tctm");

/// The windows to raise, one after the other, so that no intruder stands before a window that it was behind. A new
/// intruder only has to get behind `home`. Orders run front to back.
///
/// Raising is the one move that every manager makes as asked: openbox ignores the sibling in a request to lower.
pub(crate) fn raises(
    before: &[Window],
    now: &[Window],
    home: Option<Window>,
    intrudes: impl Fn(Window) -> bool,
) -> Vec<Window> {
    let place = |order: &[Window], window| order.iter().position(|&other| other == window);
    let is_overtaken = |&window: &Window| {
        let in_front = &now[..place(now, window).unwrap_or(0)];
        in_front.iter().filter(|&&other| intrudes(other)).any(|&intruder| match place(before, intruder) {
            Some(was) => place(before, window).is_some_and(|its| its < was),
            None => Some(window) == home,
        })
    };
    let Some(last) = before.iter().rposition(is_overtaken) else { return Vec::new() };
    before[..=last].iter().rev().copied().filter(|window| now.contains(window)).collect()
}

pub(crate) fn raise_all(link: &Link, windows: &[Window]) -> Outcome<()> {
    windows.iter().try_for_each(|&window| unless_gone(manage::raise(link, window, PUT_BACK)).map(drop))
}

/// Runs `work` with the target in front, if another window covers the way between two of its points.
pub(crate) fn lifted(
    target: &Target,
    watch: &Watch,
    from: Point,
    to: Point,
    work: impl FnOnce() -> Outcome<()>,
) -> Outcome<()> {
    let link = &target.link.another()?;
    let (before, bounds) = (watch.current()?, link.bounds(target.window)?);
    let way = Rect::new(from.x, from.y, 1, 1).union(Rect::new(to.x, to.y, 1, 1)).moved_by(bounds.x, bounds.y);
    let Some(way) = way.intersection(bounds) else { return work() };
    let is_clear = |survey: &Survey| {
        let in_front = survey.order().into_iter().take_while(|&window| window != target.window);
        // The frame is what covers.
        let frames = in_front.filter_map(|window| link.bounds(link.lineage(window).ok()?.pop()?).ok());
        frames.filter_map(|frame| frame.intersection(way)).next().is_none()
    };
    if is_clear(&before) {
        return work();
    }
    let outcome = if restack(link, watch, &[target.window], is_clear)? {
        work()
    } else {
        unsupported("a window that stays on top covers the way of the drag")
    };
    put_back(link, watch, &before, None)?;
    outcome
}

/// Brings back the order of `before`, with any new window behind `home`.
pub(crate) fn put_back(link: &Link, watch: &Watch, before: &Survey, home: Option<Window>) -> Outcome<()> {
    let due = |now: &Survey| raises(&before.order(), &now.order(), home, |_| true);
    restack(link, watch, &due(&*watch.current()?), |now| due(now).is_empty()).map(drop)
}

/// Raises the windows, and tells whether the order then became as wanted. It uses up the events of `link`.
fn restack(link: &Link, watch: &Watch, windows: &[Window], is_wanted: impl Fn(&Survey) -> bool) -> Outcome<bool> {
    link.listen(link.root, EventMask::PROPERTY_CHANGE | EventMask::SUBSTRUCTURE_NOTIFY)?;
    raise_all(link, windows)?;
    let deadline = Instant::now() + PATIENCE;
    while !is_wanted(&*watch.current()?) {
        if link.event_before(deadline)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn after(mut order: Vec<Window>, raises: &[Window]) -> Vec<Window> {
        for &window in raises {
            order.retain(|&other| other != window);
            order.insert(0, window);
        }
        order
    }

    #[test]
    fn new_dialog_goes_just_behind_home() {
        assert_eq!(raises(&[1, 2, 3], &[9, 1, 2, 3], Some(1), |window| window == 9), [1]);
    }

    #[test]
    fn window_that_is_no_intruder_may_come_forward() {
        assert!(raises(&[1, 2, 3], &[2, 1, 3], Some(1), |window| window == 3).is_empty());
    }

    proptest! {
        #![proptest_config(crate::seeded::config())]

        #[test]
        fn any_shuffle_is_undone(now in Just((1..8).collect::<Vec<Window>>()).prop_shuffle()) {
            let before: Vec<_> = (1..8).collect();
            prop_assert_eq!(after(now.clone(), &raises(&before, &now, None, |_| true)), before);
        }
    }
}
