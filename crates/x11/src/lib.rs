//! The X11 half of the Linux back end: windows, raw input, pixels and private desktops. Everything here is in pixels.
#![cfg(target_os = "linux")]

mod authority;
mod displays;
mod fault;
mod keymap;
mod link;
mod manage;
mod private;
mod sent;
mod spare_keys;
mod survey;
mod target;
mod typing;
mod watch;
mod worker;

use std::path::Path;
use std::sync::Arc;

pub use private::PrivateDesktop;
pub use survey::{XPopup, XWindow};
use tactum_desktop::{Cancel, CaptureArea, Display, Error, Image, Input, Result, Transport, WindowOp};

use crate::link::{Address, Link};
use crate::target::Target;
use crate::watch::Watch;

/// A connection to one X display. Every method may be called from any thread.
pub struct X11 {
    link: Link,
    watch: Watch,
}

impl X11 {
    /// Without `xauthority`, no cookie is offered. The process's environment plays no part.
    pub fn connect(display: &str, xauthority: Option<&Path>) -> Result<Self> {
        let link = Link::open(Address::new(display, xauthority)?)?;
        let watch = Watch::start(link.another()?)?;
        Ok(Self { link, watch })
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

    /// Points count from the client window's top left. Returns once the app has taken the events off its queue.
    pub fn send(&self, window: u32, transport: Transport, input: &Input, cancel: &Cancel) -> Result<()> {
        let link = self.link.another()?;
        let target = Target::new(&link, window, cancel)?;
        match transport {
            Transport::SentEvents => Ok(sent::send(&target, input)?),
            _ => Err(Error::Unsupported(format!("{transport:?} is not available on X11"))),
        }
    }

    /// Runs `work`.
    pub fn keeping_focus(&self, _pid: Option<u32>, work: &mut dyn FnMut()) {
        work();
    }

    /// A `WindowId` holds the X id.
    pub fn capture(&self, _area: CaptureArea) -> Result<Image> {
        Err(Error::Unsupported("capture is not available on X11".into()))
    }
}
