//! Puts the order of windows back after one has pushed to the front.

use x11rb::protocol::xproto::Window;

use crate::fault::{Outcome, unless_gone};
use crate::link::Link;
use crate::manage;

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
