//! An input as raw events, in strokes that each leave no key or button held.

use std::time::Duration;

use tactum_desktop::{Button, Input, Result};
use tactum_scene::{Chord, Key, Modifiers, NamedKey, Point, Rect};

use super::keys::{self, MODIFIER_KEYS};
use crate::seam::{Layout, MousePhase, RawEvent};

const KEY_GAP: Duration = Duration::from_millis(4);
/// AppKit's controls ignore a click that no move led up to.
const MOVE_GAP: Duration = Duration::from_millis(12);
const PRESS_GAP: Duration = Duration::from_millis(28);
const CLICK_GAP: Duration = Duration::from_millis(60);
const DRAG_STEPS: i64 = 12;
const LINES_PER_WHEEL_STEP: i32 = 3;

/// An event, and the gap that must follow it.
pub(super) type Step = (RawEvent, Duration);

pub(super) enum Stroke {
    Events(Vec<Step>),
    /// Text that goes by way of the clipboard, and the shortcut that pastes it.
    Paste(String, Vec<Step>),
}

/// The first point of the input, in global points.
pub(super) fn aim_of(input: &Input, window: Rect) -> Option<Point> {
    match *input {
        Input::Click { at, .. } | Input::Hover { at } | Input::Scroll { at, .. } | Input::Drag { from: at, .. } => {
            Some(global(at, window))
        }
        Input::Text(_) | Input::Keys { .. } => None,
    }
}

fn global(point: Point, window: Rect) -> Point {
    Point { x: window.x.saturating_add(point.x), y: window.y.saturating_add(point.y) }
}

pub(super) fn plan(input: &Input, window: Rect, layout: impl FnOnce() -> Layout) -> Result<Vec<Stroke>> {
    let at = aim_of(input, window).unwrap_or_default();
    Ok(match *input {
        Input::Text(ref text) => return typing(text, &layout()),
        Input::Keys { chord, repeat } => {
            let steps = shortcut(chord, &layout())?;
            (0..repeat).map(|_| Stroke::Events(steps.clone())).collect()
        }
        Input::Click { button, count, modifiers, .. } => vec![Stroke::Events(click(at, button, count, modifiers))],
        Input::Hover { .. } => vec![Stroke::Events(vec![move_to(at)])],
        Input::Scroll { right, down, modifiers, .. } => {
            let turn = |step: u32| {
                let lines =
                    |steps: i32| if step < steps.unsigned_abs() { -steps.signum() * LINES_PER_WHEEL_STEP } else { 0 };
                let wheel = (RawEvent::Wheel { at, up: lines(down), left: lines(right), modifiers }, KEY_GAP);
                Stroke::Events((step == 0).then(|| move_to(at)).into_iter().chain([wheel]).collect())
            };
            (0..right.unsigned_abs().max(down.unsigned_abs())).map(turn).collect()
        }
        Input::Drag { to, .. } => vec![Stroke::Events(drag(at, global(to, window)))],
    })
}

fn typing(text: &str, layout: &Layout) -> Result<Vec<Stroke>> {
    let mut strokes = Vec::new();
    for c in text.replace("\r\n", "\n").chars() {
        let named = |key| shortcut(Chord::plain(key), layout).map(Stroke::Events);
        match (c, strokes.last_mut()) {
            ('\n' | '\r', _) => strokes.push(named(NamedKey::Return)?),
            ('\t', _) => strokes.push(named(NamedKey::Tab)?),
            (_, Some(Stroke::Paste(run, _))) => run.push(c),
            // An input method would take the keys for the start of something else.
            _ if layout.composing => {
                let paste = Chord { modifiers: Modifiers::CMD, key: Key::Char('v') };
                strokes.push(Stroke::Paste(c.into(), shortcut(paste, layout)?));
            }
            _ => {
                // The character decides what is typed, but remote desktops and some pages go by the key.
                let lower = Key::Char(c.to_ascii_lowercase());
                let case = if c.is_ascii_uppercase() { Modifiers::SHIFT } else { Modifiers::empty() };
                let (code, modifiers) = keys::locate(Chord { modifiers: case, key: lower }, layout).unwrap_or_default();
                let key = |down| (RawEvent::Key { code, down, modifiers, text: Some(c) }, KEY_GAP);
                strokes.push(Stroke::Events(vec![key(true), key(false)]));
            }
        }
    }
    Ok(strokes)
}

/// The modifier keys go down and up as well, or the system can be left thinking that they are held.
fn shortcut(chord: Chord, layout: &Layout) -> Result<Vec<Step>> {
    let (code, modifiers) = keys::locate(chord, layout)?;
    let key = |code, down, modifiers| (RawEvent::Key { code, down, modifiers, text: None }, KEY_GAP);
    let (mut presses, mut releases) = (Vec::new(), Vec::new());
    let mut held = Modifiers::empty();
    for (modifier, code) in MODIFIER_KEYS.into_iter().filter(|(modifier, _)| modifiers.contains(*modifier)) {
        releases.insert(0, key(code, false, held));
        held |= modifier;
        presses.push(key(code, true, held));
    }
    Ok([presses, vec![key(code, true, held), key(code, false, held)], releases].concat())
}

fn mouse(phase: MousePhase, at: Point, clicks: u8) -> RawEvent {
    RawEvent::Mouse { phase, button: Button::Left, at, clicks, modifiers: Modifiers::empty() }
}

fn move_to(at: Point) -> Step {
    (mouse(MousePhase::Move, at, 0), MOVE_GAP)
}

fn click(at: Point, button: Button, count: u8, modifiers: Modifiers) -> Vec<Step> {
    let clicks = (1..=count).flat_map(|clicks| {
        let event = |phase| RawEvent::Mouse { phase, button, at, clicks, modifiers };
        [
            (event(MousePhase::Down), PRESS_GAP),
            (event(MousePhase::Up), if clicks < count { CLICK_GAP } else { KEY_GAP }),
        ]
    });
    [move_to(at)].into_iter().chain(clicks).collect()
}

fn drag(from: Point, to: Point) -> Vec<Step> {
    let between = |a: i32, b: i32, step| (i64::from(a) + (i64::from(b) - i64::from(a)) * step / DRAG_STEPS) as i32;
    let path = (1..=DRAG_STEPS).map(|step| Point { x: between(from.x, to.x, step), y: between(from.y, to.y, step) });
    let mut steps = vec![move_to(from), (mouse(MousePhase::Down, from, 1), CLICK_GAP)];
    steps.extend(path.map(|at| (mouse(MousePhase::Drag, at, 1), MOVE_GAP)));
    steps.extend([(mouse(MousePhase::Drag, to, 1), CLICK_GAP), (mouse(MousePhase::Up, to, 1), KEY_GAP)]);
    steps
}

/// Chromium ignores a posted click until one has come before it. This one lands just outside its window.
pub(super) fn primer(aim: Point, origin: Point) -> Vec<Step> {
    let outside = Point { x: origin.x - 1, y: origin.y - 1 };
    vec![
        (mouse(MousePhase::Move, aim, 0), Duration::from_millis(15)),
        (mouse(MousePhase::Down, outside, 1), KEY_GAP),
        (mouse(MousePhase::Up, outside, 1), Duration::from_millis(100)),
    ]
}
