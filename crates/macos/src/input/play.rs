//! Posting strokes one after another, for as long as they would still land where they were aimed.

use std::thread;

use tactum_desktop::{Cancel, Error, Result};

use super::gesture::{Step, Stroke};
use crate::MacDesktop;
use crate::seam::{Destination, MousePhase, RawEvent};

pub(super) struct Player<'a> {
    pub desktop: &'a MacDesktop,
    pub pid: u32,
    pub destination: &'a dyn Fn(RawEvent) -> Destination,
    /// Asked before each stroke: why it would no longer reach the target, if so.
    pub obstacle: &'a dyn Fn() -> Option<&'static str>,
    /// The person has touched something. That stops even a stroke that has begun.
    pub touched: &'a Cancel,
    pub cancel: &'a Cancel,
}

const TOUCHED: &str = "the person used the keyboard or the pointer";

impl Player<'_> {
    pub fn play(&self, strokes: &[Stroke]) -> Result<()> {
        let mut sent = 0;
        for stroke in strokes {
            let interrupted = |cause: &str| Error::Interrupted { sent, cause: cause.into() };
            let stopped = [(self.cancel, "it was cancelled"), (self.touched, TOUCHED)];
            let stopped = stopped.into_iter().find(|(flag, _)| flag.is_cancelled()).map(|(_, cause)| cause);
            if let Some(cause) = stopped.or_else(self.obstacle) {
                return Err(interrupted(cause));
            }
            sent += match stroke {
                Stroke::Events(steps) => self.post(steps).map(|()| 1).map_err(interrupted)?,
                Stroke::Paste(text, steps) => {
                    let pasted = self.desktop.paste(self.pid, text, || self.post(steps).map_err(interrupted));
                    pasted.map(|()| text.chars().count()).map_err(|error| match error {
                        // What came before has been typed, so no other route may start again from the top.
                        Error::Unsupported(cause) if sent > 0 => interrupted(&cause),
                        Error::Gone | Error::Unresponsive if sent > 0 => interrupted(&error.to_string()),
                        error => error,
                    })?
                }
            };
        }
        Ok(())
    }

    pub fn post(&self, steps: &[Step]) -> std::result::Result<(), &'static str> {
        for (index, (event, gap)) in steps.iter().enumerate() {
            let failure = if self.touched.is_cancelled() {
                Some(TOUCHED)
            } else {
                (!self.post_one(*event)).then_some("the system would not make the event")
            };
            if let Some(cause) = failure {
                releases_after(&steps[..index]).into_iter().for_each(|release| _ = self.post_one(release));
                return Err(cause);
            }
            thread::sleep(*gap);
        }
        Ok(())
    }

    fn post_one(&self, event: RawEvent) -> bool {
        self.desktop.mac.post(event, (self.destination)(event))
    }
}

/// What lets go of all that these steps left held. A drag ends where it began, so that it drops nothing elsewhere.
fn releases_after(steps: &[Step]) -> Vec<RawEvent> {
    let mut releases = Vec::new();
    for (event, _) in steps {
        match *event {
            RawEvent::Key { code, down: true, text, .. } => {
                releases.push(RawEvent::Key { code, down: false, modifiers: Default::default(), text });
            }
            RawEvent::Mouse { phase: MousePhase::Down, button, at, clicks, modifiers } => {
                releases.push(RawEvent::Mouse { phase: MousePhase::Up, button, at, clicks, modifiers });
            }
            RawEvent::Key { down: false, .. } | RawEvent::Mouse { phase: MousePhase::Up, .. } => _ = releases.pop(),
            _ => {}
        }
    }
    releases.reverse();
    releases
}
