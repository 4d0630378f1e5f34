//! Input through the person's own keyboard and pointer: only while they are idle, and with everything put back.

use std::time::Duration;

use tactum_desktop::{APP_DEADLINE, Cancel, Error, Input, Result};

use super::gesture::{self, Stroke};
use super::play::Player;
use super::wait_until;
use crate::seam::{Activity, Destination};
use crate::windows::{self, Target};
use crate::{MacDesktop, health};

const IDLE: Duration = Duration::from_secs(1);
const IDLE_PATIENCE: Duration = Duration::from_secs(10);
/// Events pass through the window server, and must reach the target before the focus leaves it.
const DELIVERY: Duration = Duration::from_millis(60);

impl MacDesktop {
    pub(super) fn send_in_foreground(
        &self,
        target: &Target,
        input: &Input,
        strokes: &[Stroke],
        cancel: &Cancel,
    ) -> Result<()> {
        let not_begun = |cause: &str| Error::Interrupted { sent: 0, cause: cause.into() };
        if !wait_until(IDLE_PATIENCE, cancel, || Ok(self.mac.time_since(Activity::Any) >= IDLE))? {
            return Err(not_begun(if cancel.is_cancelled() { "it was cancelled" } else { "the person is at work" }));
        }
        let _turn = self.input_turn.lock();
        if self.mac.is_input_secure() {
            return Err(Error::Unavailable {
                cause: health::SECURE_INPUT_CAUSE.into(),
                fix: health::SECURE_INPUT_FIX.into(),
            });
        }
        let touched = Cancel::default();
        let watch = self.mac.watch_person(touched.clone());
        let _watch = watch.ok_or_else(|| health::lacking(&*self.mac, health::ACCESSIBILITY))?;
        let (order, front, pointer) = (self.registry.list(), self.mac.front_pid(), self.mac.pointer());
        let _excused = self.guard.excuse(target.window.app.pid);

        let outcome = self.take_over(target, input, strokes, &touched, cancel);

        std::thread::sleep(DELIVERY);
        if !touched.is_cancelled() && !input.is_keyboard() {
            self.mac.warp_pointer(pointer);
        }
        // If the person has already gone to another app, that is where they want to be.
        let has_stayed = self.mac.front_pid().is_none_or(|now| now == target.window.app.pid || Some(now) == front);
        if has_stayed && !target.window.focused {
            let above: Vec<_> = order.iter().take_while(|listed| listed.number != target.number).collect();
            for element in above.iter().rev().filter_map(|listed| listed.element) {
                self.remote(element).perform(&["AXRaise"]).ok();
            }
            let theirs = order.iter().find(|listed| listed.window.focused).and_then(|listed| listed.element);
            // An app that cannot be brought back is gone or frozen, and the input's own outcome stands.
            match (front, theirs) {
                (Some(pid), Some(window)) => self.bring_forward(pid, self.remote(window)).ok(),
                (Some(pid), None) => windows::activate(self.application(pid)).ok(),
                (None, _) => None,
            };
            wait_until(APP_DEADLINE, &touched, || Ok(self.mac.front_pid() == front))?;
        }
        self.registry.mark_stale(None);
        outcome
    }

    fn take_over(
        &self,
        target: &Target,
        input: &Input,
        strokes: &[Stroke],
        touched: &Cancel,
        cancel: &Cancel,
    ) -> Result<()> {
        let pid = target.window.app.pid;
        self.bring_forward(pid, self.remote(target.element)).map_err(|error| match error {
            // Only the activation is in doubt: no input has been sent.
            Error::OutcomeUnknown => Error::Unresponsive,
            error => error,
        })?;
        let aim = gesture::aim_of(input, target.window.bounds);
        let is_exposed = |aim| match self.remote(self.mac.ax().system_wide()).element_at(aim)? {
            Some(hit) => self.belongs_to(target, hit),
            None => Ok(false),
        };
        let key_window = || self.key_window_in(target).ok().flatten().filter(|_| self.mac.front_pid() == Some(pid));
        let is_ready = || key_window().is_some() && aim.is_none_or(|aim| is_exposed(aim) == Ok(true));
        wait_until(APP_DEADLINE, touched, || Ok(is_ready()))?;
        let at_start = key_window();
        let obstacle = || {
            if at_start.is_none() || key_window() != at_start {
                return Some("the window does not have the focus");
            }
            aim.filter(|aim| is_exposed(*aim) != Ok(true)).map(|_| "something else lies at that point of the screen")
        };
        Player { desktop: self, pid, destination: &|_| Destination::Hid, obstacle: &obstacle, touched, cancel }
            .play(strokes)
    }
}
