//! Raw input: which transports suit it, and sending it by one of them.

mod background;
mod clipboard;
mod focus;
mod foreground;
mod gesture;
mod guard;
mod keys;
mod play;

use std::time::{Duration, Instant};

pub(crate) use guard::FocusGuard;
pub use keys::key_at;
use tactum_desktop::{Button, Cancel, Error, Input, Inputs, Result, Transport, WindowId};
use tactum_scene::Modifiers;

use crate::MacDesktop;
use crate::elements::Toolkit;
use crate::windows::Target;

/// Polls, for the few changes that macOS announces to nobody. False on timeout or cancellation.
fn wait_until(patience: Duration, cancel: &Cancel, mut holds: impl FnMut() -> Result<bool>) -> Result<bool> {
    const INTERVAL: Duration = Duration::from_millis(5);
    let deadline = Instant::now() + patience;
    while !holds()? {
        if Instant::now() >= deadline || !cancel.pause(INTERVAL) {
            return Ok(false);
        }
    }
    Ok(true)
}

impl MacDesktop {
    fn transports_for(&self, target: &Target, input: &Input) -> Result<Vec<Transport>> {
        let window = &target.window;
        if window.minimized || window.elsewhere {
            let state = if window.minimized { "minimized; restore it first" } else { "on another Space" };
            return Err(Error::Unsupported(format!("keys and clicks cannot reach a window that is {state}")));
        }
        // Chromium takes a right click that is posted to its process for a left one.
        let is_misread = matches!(input, Input::Click { button: Button::Right, .. })
            && self.toolkit(window.app.pid) == Toolkit::Chromium;
        // Only a key window takes shortcuts, and only SkyLight can lend a window that status.
        let needs_key_window = match input {
            Input::Keys { chord, .. } => chord.modifiers.contains(Modifiers::CMD),
            Input::Text(_) => self.mac.layout().composing,
            _ => false,
        };
        let offers = [
            (Transport::SkyLight, self.has_skylight() && !is_misread),
            (Transport::ProcessEvents, !is_misread && (window.focused || !needs_key_window)),
            (Transport::Foreground, true),
        ];
        Ok(offers.into_iter().filter_map(|(transport, is_offered)| is_offered.then_some(transport)).collect())
    }

    fn has_skylight(&self) -> bool {
        self.mac.missing_skylight_symbols().is_empty()
    }
}

impl Inputs for MacDesktop {
    fn transports(&self, window: WindowId, input: &Input) -> Result<Vec<Transport>> {
        self.transports_for(&self.registry.target(window)?, input)
    }

    fn send(&self, window: WindowId, transport: Transport, input: &Input, cancel: &Cancel) -> Result<()> {
        let target = self.registry.target(window)?;
        if !self.transports_for(&target, input)?.contains(&transport) {
            return Err(Error::Unsupported(format!("{transport:?} cannot carry this input to this window")));
        }
        // Events posted to a frozen app would wait, and act whenever it wakes.
        self.remote(target.element).read(&["AXRole"])?;
        let strokes = gesture::plan(input, target.window.bounds, || self.mac.layout())?;
        match transport {
            Transport::Foreground => self.send_in_foreground(&target, input, &strokes, cancel),
            _ => self.send_in_background(&target, transport, input, &strokes, cancel),
        }
    }

    fn keeping_focus(&self, pid: Option<u32>, work: &mut dyn FnMut()) {
        self.guard.around(&self.mac, pid, work);
    }
}
