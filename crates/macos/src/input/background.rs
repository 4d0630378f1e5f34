//! Input posted to one process, which leaves the person's pointer and window order alone.

use std::sync::atomic::{AtomicU32, Ordering};

use tactum_desktop::{Cancel, Error, Input, Result, Transport};
use tactum_scene::{Modifiers, Point};

use super::gesture::{self, Stroke};
use super::play::Player;
use crate::MacDesktop;
use crate::ax::Remote;
use crate::elements::Toolkit;
use crate::seam::{Destination, RawEvent, Surface};
use crate::windows::Target;

static GESTURES: AtomicU32 = AtomicU32::new(1);

impl MacDesktop {
    pub(super) fn send_in_background(
        &self,
        target: &Target,
        transport: Transport,
        input: &Input,
        strokes: &[Stroke],
        cancel: &Cancel,
    ) -> Result<()> {
        // Plain typing reaches an app's focused window as it is, and a loan would hold the person's keys for its length.
        let wants_loan = match input {
            Input::Click { .. } | Input::Drag { .. } | Input::Keys { .. } => true,
            Input::Text(_) => {
                strokes.iter().any(|stroke| matches!(stroke, Stroke::Paste(..)))
                    || self.key_window_in(target)?.is_none()
            }
            Input::Hover { .. } | Input::Scroll { .. } => false,
        };
        let post = || self.post_to_process(target, transport, input, strokes, cancel);
        if transport == Transport::SkyLight && wants_loan {
            return self.with_key_window(target, cancel, |_| post());
        }
        let _turn = self.input_turn.lock();
        post()
    }

    fn post_to_process(
        &self,
        target: &Target,
        transport: Transport,
        input: &Input,
        strokes: &[Stroke],
        cancel: &Cancel,
    ) -> Result<()> {
        let pid = target.window.app.pid;
        let app = self.application(pid);
        let aim = gesture::aim_of(input, target.window.bounds);
        // Keys address a process, and land in whichever of its windows has the focus.
        let (surface, key_window) = match aim {
            Some(aim) => (self.surface_at(target, aim)?, None),
            None => {
                let elsewhere = || Error::Unsupported("the keys would land in another window of this app".into());
                let key_window = self.key_window_in(target)?.ok_or_else(elsewhere)?;
                (self.surface_of(target, &[self.remote(key_window)], None)?, Some(key_window))
            }
        };
        let is_chromium = self.toolkit(pid) == Toolkit::Chromium;
        let gesture = GESTURES.fetch_add(1, Ordering::Relaxed);
        let destination = |event| {
            let is_typing = matches!(event, RawEvent::Key { modifiers, .. } if !modifiers.contains(Modifiers::CMD));
            match transport {
                Transport::SkyLight => {
                    Destination::SkyLight { surface, authenticated: is_chromium && is_typing, gesture }
                }
                _ => Destination::Process(surface),
            }
        };
        let obstacle = || match key_window {
            Some(before) => match app.follow("AXFocusedWindow") {
                Ok(now) => (now.map(|now| now.element) != Some(before)).then_some("the window lost its app's focus"),
                Err(_) => Some("the app stopped answering"),
            },
            None => self.remote(target.element).read(&["AXRole"]).err().map(|_| "the window closed or froze"),
        };
        let touched = Cancel::default();
        let player =
            Player { desktop: self, pid, destination: &destination, obstacle: &obstacle, touched: &touched, cancel };
        if let (Some(aim), Input::Click { .. }, Transport::SkyLight, true) = (aim, input, transport, is_chromium) {
            player.post(&gesture::primer(aim, surface.origin)).map_err(|cause| Error::Unsupported(cause.into()))?;
        }
        player.play(strokes)
    }

    /// Sheets, popovers and menus are windows of their own to the window server.
    fn surface_at(&self, target: &Target, aim: Point) -> Result<Surface> {
        let hit = self.application(target.window.app.pid).element_at(aim)?;
        let own_hit = match hit {
            Some(hit) if self.belongs_to(target, hit)? => Some(hit),
            _ if target.window.bounds.contains(aim) => None,
            _ => return Err(Error::Failed("the point is outside the window".into())),
        };
        // What a panel service draws is in no window of its own, but lies on a sheet.
        let sheet = self.key_window_in(target)?.map(|sheet| self.remote(sheet));
        self.surface_of(target, &Vec::from_iter(own_hit.into_iter().chain(sheet)), Some(aim))
    }

    /// Whether the element is in the target, or in a menu that its app has open.
    pub(super) fn belongs_to(&self, target: &Target, element: Remote<'_>) -> Result<bool> {
        let lineage = element.lineage()?;
        match lineage[..] {
            _ if lineage.contains(&target.element) => Ok(true),
            [.., top, app] if app == self.application(target.window.app.pid).element => {
                Ok(matches!(self.remote(top).read(&["AXRole"])?.role(), "AXMenu" | "AXMenuBar"))
            }
            _ => Ok(false),
        }
    }

    /// The window of the first of `elements` that is on screen at `aim`, or else the target.
    ///
    /// The process is the window server's owner, which for an Open or Save panel is not the app.
    fn surface_of(&self, target: &Target, elements: &[Remote<'_>], aim: Option<Point>) -> Result<Surface> {
        let numbers = elements.iter().map(|element| element.window_number()).collect::<Result<Vec<_>>>()?;
        let on_screen = self.mac.windows_on_screen();
        let find = |number| on_screen.iter().find(|window| window.number == number);
        let mut candidates = numbers.into_iter().flatten().filter_map(find);
        let window = candidates.find(|window| aim.is_none_or(|aim| window.bounds.contains(aim)));
        let window = window.or_else(|| find(target.number)).ok_or(Error::Gone)?;
        Ok(Surface { pid: window.pid, number: window.number, origin: Point { x: window.bounds.x, y: window.bounds.y } })
    }
}
