//! Listing and managing windows, without ever changing the Space.

mod registry;
mod survey;

pub(crate) use registry::{Registry, Target};
use tactum_desktop::{Display, Error, Result, Window, WindowId, WindowOp, Windows};
use tactum_scene::Rect;

use crate::MacDesktop;
use crate::ax::{Otherwise, Remote};
use crate::seam::Value;

/// Brings an app to the front. Since macOS 14 `NSRunningApplication` may not do so for a process in the background.
pub(crate) fn activate(app: Remote<'_>) -> Result<()> {
    app.set("AXFrontmost", Value::Bool(true))
}

impl Windows for MacDesktop {
    fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.registry.list().into_iter().map(|listed| listed.window).collect())
    }

    fn displays(&self) -> Result<Vec<Display>> {
        Ok(self.mac.displays())
    }

    fn manage(&self, id: WindowId, op: WindowOp) -> Result<()> {
        let pid = self.registry.window(id)?.0.app.pid;
        let outcome = match op {
            WindowOp::Quit => self.mac.terminate(pid).then_some(()).ok_or(Error::Gone),
            WindowOp::Raise => self.with_window_here(id, |window| window.perform(&["AXRaise"])),
            WindowOp::Activate => {
                self.guard.stand_down();
                self.with_window_here(id, |window| self.bring_forward(pid, window))
            }
            WindowOp::Place(bounds) => self.with_window_here(id, |window| self.place(pid, window, bounds)),
            WindowOp::Minimize => self.with_window_here(id, |window| window.set("AXMinimized", Value::Bool(true))),
            WindowOp::Restore => self.with_window_here(id, |window| {
                self.application(pid).set("AXHidden", Value::Bool(false)).best_effort()?;
                window.set("AXMinimized", Value::Bool(false))
            }),
            WindowOp::Close => match self.remote(self.registry.target(id)?.element).follow("AXCloseButton")? {
                Some(button) => button.perform(&["AXPress"]),
                None => Err(Error::Unsupported("the window has no close button; use one of its own".into())),
            },
        };
        self.registry.mark_stale(Some(pid));
        outcome
    }
}

impl MacDesktop {
    fn with_window_here(&self, id: WindowId, work: impl FnOnce(Remote<'_>) -> Result<()>) -> Result<()> {
        let target = self.registry.target(id)?;
        if target.window.elsewhere {
            return Err(survey::on_another_space());
        }
        work(self.remote(target.element))
    }

    /// The window comes first: an app whose main window is on another Space would take the person there.
    pub(crate) fn bring_forward(&self, pid: u32, window: Remote<'_>) -> Result<()> {
        window.set("AXMain", Value::Bool(true)).best_effort()?;
        window.perform(&["AXRaise"]).best_effort()?;
        activate(self.application(pid))
    }

    fn place(&self, pid: u32, window: Remote<'_>, bounds: Rect) -> Result<()> {
        // While VoiceOver's flag is on, windows animate each change and drop the next.
        const ENHANCED: &str = "AXEnhancedUserInterface";
        let app = self.application(pid);
        let is_enhanced = app.read(&[ENHANCED])?.is(ENHANCED);
        if is_enhanced {
            app.set(ENHANCED, Value::Bool(false)).ok();
        }
        // A size is clamped to the display that the window is on, and a position to the size: hence size twice.
        let resize = || window.set("AXSize", Value::size_of(bounds)).best_effort();
        let outcome =
            resize().and_then(|()| window.set("AXPosition", Value::position_of(bounds))).and_then(|()| resize());
        if is_enhanced {
            app.set(ENHANCED, Value::Bool(true)).ok();
        }
        outcome
    }
}
