//! Clicks, scrolls and drags with a second pointer, unseen by the window manager and by windows in the way.

use std::time::{Duration, Instant};

use tactum_desktop::Input;
use tactum_scene::Point;
use x11rb::wrapper::ConnectionExt as _;

use super::device::Seat;
use super::holes::Holes;
use crate::fault::Outcome;
use crate::gesture;
use crate::target::Target;
use crate::xtest::{Hands, press_past_manager};

/// How long the pointer hovers: time enough for a tooltip to show and be read.
const HOVER: Duration = Duration::from_secs(5);
/// How long it stays after a click. Apps ask where it is when they place a menu, which may be a little later.
const LINGER: Duration = Duration::from_millis(600);
/// Toolkits join two clicks that are this close in time and place.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(410);
const DOUBLE_CLICK_DISTANCE: u32 = 5;

#[derive(Default)]
pub(super) struct Pointing {
    holes: Holes,
    stays_until: Option<Instant>,
    last_click: Option<(Point, Instant)>,
}

impl Pointing {
    pub fn send(&mut self, seat: &Seat, target: &Target, input: &Input) -> Outcome<()> {
        let click = match *input {
            Input::Click { at, .. } | Input::Drag { from: at, .. } => Some(at),
            _ => None,
        };
        if let Some((at, (before, then))) = click.zip(self.last_click)
            && before.x.abs_diff(at.x).max(before.y.abs_diff(at.y)) <= DOUBLE_CLICK_DISTANCE
        {
            target.cancel.pause(DOUBLE_CLICK_TIME.saturating_sub(then.elapsed()));
        }
        let outcome = self.perform(seat, target, input);
        self.last_click = click.map(|at| (at, Instant::now())).or(self.last_click);
        self.stays_until = Some(Instant::now() + if matches!(input, Input::Hover { .. }) { HOVER } else { LINGER });
        outcome
    }

    /// When [`Pointing::withdraw`] is due, if the pointer is out.
    pub fn stays_until(&self) -> Option<Instant> {
        self.stays_until
    }

    pub fn withdraw(&mut self, seat: &Seat) -> Outcome<()> {
        if self.stays_until.take().is_none() {
            return Ok(());
        }
        seat.rest_pointer()?;
        self.holes.close(&seat.link)?;
        Ok(seat.link.sync()?)
    }

    fn perform(&mut self, seat: &Seat, target: &Target, input: &Input) -> Outcome<()> {
        let link = &seat.link;
        let (hands, screen) = (Hands::new(link)?, link.bounds(link.root)?);
        let mut has_pressed = false;
        gesture::perform(target, input, |held, beat| {
            let _alone = link.alone()?;
            if !beat.roams {
                let meant = gesture::aim(link, target, beat.at)?;
                // An app picks the window to drop on by its own idea of the screen, in which holes may be missing.
                if matches!(input, Input::Drag { .. }) || !screen.contains(beat.at) {
                    gesture::require_uncovered(link, meant, beat.at)?;
                } else {
                    self.holes.open(link, meant, beat.at)?;
                }
            }
            hands.holding(held, || {
                if link.pointer_position()? != beat.at {
                    hands.move_to(beat.at)?;
                }
                if beat.press.is_some() {
                    press_past_manager(link, seat.devices.pointer, target, has_pressed, || hands.press(beat.press))?;
                    has_pressed = true;
                }
                hands.release(beat.release)
            })
        })
    }
}
