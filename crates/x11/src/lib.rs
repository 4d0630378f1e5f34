//! The X11 half of the Linux back end: windows, raw input, pixels and private desktops. Everything here is in pixels.
#![cfg(target_os = "linux")]

mod authority;
mod capture;
mod devices;
mod displays;
mod fault;
mod focus;
mod foreground;
mod gesture;
mod keys;
mod link;
mod manage;
mod private;
mod seat;
mod sent;
mod sentry;
mod stacking;
mod survey;
mod target;
mod watch;
mod worker;
mod xtest;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
pub use private::PrivateDesktop;
pub use survey::{XPopup, XWindow};
use tactum_desktop::{Button, Cancel, CaptureArea, Display, Error, Image, Input, Result, Transport, WindowOp};
use tactum_scene::{Key, NamedKey};

use crate::capture::Camera;
use crate::fault::Outcome;
use crate::foreground::Foreground;
use crate::link::{Address, Link};
use crate::seat::{Seats, Station};
use crate::sentry::Sentry;
use crate::target::Target;
use crate::watch::Watch;

/// How long a browser may take to show the context menu that its page process was asked for.
const MENU_DELAY: Duration = Duration::from_millis(300);

/// A connection to one X display. Every method may be called from any thread.
pub struct X11 {
    link: Link,
    watch: Arc<Watch>,
    seats: Arc<Seats>,
    sentry: Sentry,
    foreground: Mutex<Foreground>,
    camera: Camera,
}

impl X11 {
    /// Without `xauthority`, no cookie is offered. The process's environment plays no part.
    pub fn connect(display: &str, xauthority: Option<&Path>) -> Result<Self> {
        let link = Link::open(Address::new(display, xauthority)?)?;
        // A server that lacks what these need still shows its windows; sending input will say what it lacks.
        let _ = (seat::remove_abandoned(&link), keys::clear_abandoned(&link));
        let watch = Arc::new(Watch::start(link.another()?)?);
        let seats = Arc::new(Seats::default());
        let sentry = Sentry::start(link.another()?, watch.clone(), seats.clone())?;
        Ok(Self { link, watch, seats, sentry, foreground: Mutex::default(), camera: Camera::default() })
    }

    /// `listener` runs, on a thread of ours, when a window or popup comes, goes, moves or is retitled, or the focus moves.
    pub fn subscribe(&self, listener: Arc<dyn Fn() + Send + Sync>) {
        self.watch.subscribe(listener);
    }

    /// Front to back, without docks and desktops.
    pub fn windows(&self) -> Result<Vec<XWindow>> {
        Ok(self.watch.current()?.windows.clone())
    }

    /// Open menus, tooltips and the like, front to back.
    pub fn popups(&self) -> Result<Vec<XPopup>> {
        Ok(self.watch.current()?.popups.clone())
    }

    /// The main one comes first.
    pub fn displays(&self) -> Result<Vec<Display>> {
        Ok(displays::list(&self.link)?)
    }

    /// Sends the request. [`WindowOp::Quit`] is unsupported: X11 knows windows, not apps.
    pub fn manage(&self, window: u32, op: WindowOp) -> Result<()> {
        Ok(manage::request(&self.link, window, op)?)
    }

    /// Points count from the client window's top left, and may lie on one of the app's popups. Returns once the app
    /// has taken the events off its queue.
    pub fn send(&self, window: u32, transport: Transport, input: &Input, cancel: &Cancel) -> Result<()> {
        let link = self.link.another()?;
        let target = Target::new(&link, window, cancel)?;
        let may_open_menu = !matches!(input, Input::Text(_) | Input::Scroll { .. });
        let in_background = |deliver: fn(&mut Station, &Target, &Input) -> Outcome<()>| {
            self.visiting(&target, may_open_menu, |station| {
                deliver(station, &target, input)?;
                if target.takes_core_keys && asks_for_context_menu(input) {
                    target.await_popup(MENU_DELAY)?;
                }
                Ok(())
            })
        };
        let outcome = match transport {
            Transport::SentEvents => in_background(|station, target, input| sent::send(target, station.keys(), input)),
            Transport::SecondSeat => in_background(Station::send),
            Transport::Foreground => self.in_foreground(&target, input),
            Transport::SkyLight | Transport::ProcessEvents => fault::unsupported("X11 has no such way to send input"),
        };
        Ok(outcome.map_err(|fault| target.explain(fault))?)
    }

    /// Runs `work` while the app takes `window` for the active one, and takes a second seat for its keyboard and
    /// pointer: a menu that `work` opens, or a focus that it grabs, then leaves the person's alone. It also does what
    /// [`X11::keeping_focus`] does. After an error, `work` has not run.
    pub fn with_window_focus(&self, window: u32, work: &mut dyn FnMut()) -> Result<()> {
        let (link, cancel) = (self.link.another()?, Cancel::default());
        let target = Target::new(&link, window, &cancel)?;
        Ok(self.visiting(&target, true, |_| {
            work();
            if target.takes_core_keys {
                // The app opens its menus after it has answered the caller. How the work went is the caller's to know.
                let _ = target.finished();
            }
            Ok(())
        })?)
    }

    /// Runs `work`. During it and for a short while after, no new window, and no window of `pid` (of any app, for
    /// `None`), takes the person's focus or covers their window, unless the person asked for that.
    pub fn keeping_focus(&self, pid: Option<u32>, work: &mut dyn FnMut()) {
        let _guarding = self.sentry.guard(pid);
        work();
    }

    /// A `WindowId` holds the X id. The app's open popups are drawn over its window.
    pub fn capture(&self, area: CaptureArea) -> Result<Image> {
        Ok(match area {
            CaptureArea::Screen(area) => capture::screen(&self.link, area),
            CaptureArea::Window(id) => {
                let id = u32::try_from(id.0).map_err(|_| Error::Gone)?;
                self.camera.window(&self.link, id, &*self.watch.current()?)
            }
        }?)
    }

    fn visiting(
        &self,
        target: &Target,
        may_open_menu: bool,
        work: impl FnOnce(&mut Station) -> Outcome<()>,
    ) -> Outcome<()> {
        target.ready()?;
        let _guarding = self.sentry.guard(Some(target.pid()?));
        let mut station = self.seats.visit(target)?;
        // Qt and Chromium, which both take core keys, grab every pointer that they can get for a menu or a drag.
        let _holding = (may_open_menu && target.takes_core_keys).then(|| self.sentry.hold_pointer());
        work(&mut station)
    }

    fn in_foreground(&self, target: &Target, input: &Input) -> Outcome<()> {
        let mut foreground = self.foreground.lock();
        target.ready()?;
        foreground.await_idle(target)?;
        let pid = target.pid()?;
        self.seats.leave(&self.link, self.link.app_of(target.window));
        self.sentry.stand_down();
        let outcome = foreground.send(target, &self.watch, input);
        drop(self.sentry.guard(Some(pid)));
        outcome
    }
}

fn asks_for_context_menu(input: &Input) -> bool {
    match input {
        Input::Click { button, .. } => *button == Button::Right,
        Input::Keys { chord, .. } => matches!(chord.key, Key::Named(NamedKey::ContextMenu) | Key::Function(10)),
        _ => false,
    }
}
