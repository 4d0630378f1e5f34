//! Turns clicks, scrolls and drags into beats of a pointer, whichever way those then travel.

use std::time::Duration;

use tactum_desktop::{Button, Input};
use tactum_scene::{Modifiers, Point, Rect};
use x11rb::protocol::shape::{ConnectionExt as _, SK};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};

use crate::fault::{Outcome, unless_gone, unsupported};
use crate::keys::{Held, Keymap};
use crate::link::{Link, to_rect};
use crate::target::Target;

const LEFT: u8 = 1;
const WHEEL_UP: u8 = 4;
const WHEEL_DOWN: u8 = 5;
const WHEEL_LEFT: u8 = 6;
const WHEEL_RIGHT: u8 = 7;
/// Toolkits start a drag only after several moves, and merge those that come within one frame.
const DRAG_MOVES: i32 = 8;
const DRAG_GAP: Duration = Duration::from_millis(17);
/// Chromium takes two clicks with one time stamp for the same click.
const CLICK_GAP: Duration = Duration::from_millis(2);

/// The pointer moves to `at`, on the screen, and then a button goes down, up, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Beat {
    pub at: Point,
    pub press: Option<u8>,
    pub release: Option<u8>,
    /// Part of a drag that has left the window, where any window may lie under the pointer.
    pub roams: bool,
    /// Waiting for a slow app between the clicks of a double click would part them.
    waits: bool,
    gap: Duration,
}

/// `play` performs one beat while it holds the given modifier keys.
pub(crate) fn perform(
    target: &Target,
    input: &Input,
    mut play: impl FnMut(&[Held], Beat) -> Outcome<()>,
) -> Outcome<()> {
    let bounds = target.link.bounds(target.window)?;
    let (modifiers, beats) = beats(input, bounds)?;
    let held = if modifiers.is_empty() { Vec::new() } else { Keymap::read(target.link)?.holding(modifiers) };
    for (index, beat) in beats.enumerate() {
        if index > 0 && !target.cancel.pause(beat.gap) {
            return Err(target.interrupted("it was cancelled"));
        }
        if index > 0 && beat.waits {
            target.ready()?;
        }
        play(&held, beat)?;
        target.count_sent(beat.press.iter().len());
    }
    target.finished()
}

/// The window that a beat is meant for: the target, or the popup of its app that lies in front at that point.
pub(crate) fn aim(link: &Link, target: &Target, at: Point) -> Outcome<Window> {
    let children = link.query_tree(link.root)?.reply()?.children;
    for window in children.into_iter().rev() {
        if target.shows_popup(link, window) && unless_gone(takes_pointer(link, window, at))? == Some(true) {
            return Ok(window);
        }
    }
    if !link.bounds(target.window)?.contains(at) {
        return unsupported("the point lies outside the window and its menus");
    }
    Ok(target.window)
}

pub(crate) fn require_uncovered(link: &Link, window: Window, at: Point) -> Outcome<()> {
    if link.bounds(link.root)?.contains(at) && link.windows_at(link.root, at)?.contains(&window) {
        return Ok(());
    }
    unsupported("that part of the window is off the screen, or under a window that stays on top")
}

/// Whether a point of the screen is within the window's input shape. Shadows and tooltips let the pointer through.
fn takes_pointer(link: &Link, window: Window, at: Point) -> Outcome<bool> {
    let bounds = link.bounds(window)?;
    let shape = link.shape_get_rectangles(window, SK::INPUT)?.reply()?.rectangles;
    Ok(bounds.contains(at) && shape.iter().any(|part| to_rect(part).moved_by(bounds.x, bounds.y).contains(at)))
}

fn beats(input: &Input, window: Rect) -> Outcome<(Modifiers, Box<dyn Iterator<Item = Beat>>)> {
    let on_screen = |at: Point| Point { x: at.x.saturating_add(window.x), y: at.y.saturating_add(window.y) };
    let arrive =
        |at| Beat { at: on_screen(at), press: None, release: None, roams: false, waits: true, gap: Duration::ZERO };
    let taps = |at, button, count: u32| {
        let tap = Beat { press: Some(button), release: Some(button), ..arrive(at) };
        (0..count)
            .map(move |index| if index == 0 { tap } else { Beat { waits: button >= WHEEL_UP, gap: CLICK_GAP, ..tap } })
    };
    Ok(match *input {
        Input::Hover { at } => (Modifiers::empty(), Box::new([arrive(at)].into_iter())),
        Input::Click { at, button, count, modifiers } => {
            let button = match button {
                Button::Left => LEFT,
                Button::Middle => 2,
                Button::Right => 3,
            };
            (modifiers, Box::new([arrive(at)].into_iter().chain(taps(at, button, count.into()))))
        }
        Input::Scroll { at, right, down, modifiers } => {
            let vertical = taps(at, if down < 0 { WHEEL_UP } else { WHEEL_DOWN }, down.unsigned_abs());
            let sideways = taps(at, if right < 0 { WHEEL_LEFT } else { WHEEL_RIGHT }, right.unsigned_abs());
            (modifiers, Box::new([arrive(at)].into_iter().chain(vertical).chain(sideways)))
        }
        Input::Drag { from, to } => {
            let part = |from: i32, to: i32, step: i32| {
                (i64::from(from) + (i64::from(to) - i64::from(from)) * i64::from(step) / i64::from(DRAG_MOVES)) as i32
            };
            let moved = |step| {
                let beat = arrive(Point { x: part(from.x, to.x, step), y: part(from.y, to.y, step) });
                Beat { roams: !window.contains(beat.at), gap: DRAG_GAP, ..beat }
            };
            let mut beats = vec![arrive(from), Beat { press: Some(LEFT), ..arrive(from) }];
            beats.extend((1..=DRAG_MOVES).map(moved));
            // A drop counts only once the place has been asked, and has said that it will take it.
            beats.extend([moved(DRAG_MOVES), Beat { release: Some(LEFT), gap: 3 * DRAG_GAP, ..moved(DRAG_MOVES) }]);
            (Modifiers::empty(), Box::new(beats.into_iter()))
        }
        Input::Text(_) | Input::Keys { .. } => return unsupported("this input has no pointer"),
    })
}
