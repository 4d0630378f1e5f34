//! The X11 half of the Linux back end: windows, raw input, pixels and private desktops. Everything here is in pixels.
#![cfg(target_os = "linux")]

mod authority;
mod capture;
mod clipboard;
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
mod process;
mod seat;
#[cfg(test)]
mod seeded;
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

/// How long after the input a menu may grab the pointer: a browser opens it only when the page's process asks. The
/// person's pointer is held that long, so input that seldom opens one gets a time too short to notice.
const LIKELY_MENU: Duration = Duration::from_millis(350);
const CHANCE_MENU: Duration = Duration::from_millis(80);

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

    /// Front to back, without docks, desktops and splash screens.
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

        let in_background = |deliver: fn(&mut Station, &Target, &Input) -> Outcome<()>| {
            self.visiting(&target, menu_delay(input), |station| {
                if let Input::Drag { from, to } = *input {
                    let _lifting = self.sentry.allow_lift();
                    return stacking::lifted(&target, &self.watch, from, to, || deliver(station, &target, input));
                }
                deliver(station, &target, input)
            })
        };
        let outcome = match transport {
            Transport::SentEvents => {
                in_background(|station, target, input| sent::send(target, station.keyboard(), input))
            }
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
        Ok(self.visiting(&target, Some(CHANCE_MENU), |_| {
            work();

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

    /// From now on the app takes its window for uncovered. Browsers stop drawing, and slow down, a page that is covered.
    pub fn keep_drawn(&self, window: u32) -> Result<()> {
        Ok(self.camera.keep_drawn(&self.link, window)?)
    }

    pub fn clipboard(&self) -> Result<tactum_desktop::Clipboard> {
        Ok(clipboard::read(self.link.another()?)?)
    }

    /// The content lasts until something else is copied, or this process ends.
    pub fn set_clipboard(&self, content: &tactum_desktop::Clipboard) -> Result<()> {
        Ok(clipboard::write(self.link.another()?, content)?)
    }

    fn visiting(
        &self,
        target: &Target,
        menu_delay: Option<Duration>,
        work: impl FnOnce(&mut Station) -> Outcome<()>,
    ) -> Outcome<()> {
        target.ready()?;
        if target.is_qt_like() {
            // Chromium drops the input to a page that it has never had to draw. Without Composite, the input is still worth a try.
            let _ = self.camera.keep_drawn(&self.link, target.window);
        }
        let _guarding = self.sentry.guard(Some(target.pid()?));
        let mut station = self.seats.visit(target)?;
        let _holding = menu_delay.filter(|_| target.is_qt_like()).map(|delay| self.sentry.hold_pointer(delay));
        work(&mut station)
    }

    fn in_foreground(&self, target: &Target, input: &Input) -> Outcome<()> {
        let mut foreground = self.foreground.lock();
        target.ready()?;
        foreground.await_idle(target)?;
        let pid = target.pid()?;
        self.seats.leave(target.app());
        self.sentry.stand_down();
        let outcome = foreground.send(target, &self.watch, input);
        drop(self.sentry.guard(Some(pid)));
        outcome
    }
}

fn menu_delay(input: &Input) -> Option<Duration> {
    match input {
        Input::Text(_) | Input::Scroll { .. } => None,
        Input::Click { button: Button::Right, .. } => Some(LIKELY_MENU),
        Input::Keys { chord, .. } if chord.key == Key::Named(NamedKey::ContextMenu) => Some(LIKELY_MENU),
        _ => Some(CHANCE_MENU),
    }
}
