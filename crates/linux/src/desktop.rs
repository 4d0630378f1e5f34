//! A Linux desktop and its connections, each made when first needed and made again when it breaks.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tactum_desktop::{
    Cancel, CaptureArea, Check, Desktop, Error, Event, EventSink, Image, Input, Inputs, Result, Screen, Transport,
    WindowId,
};
use tactum_scene::{Modifiers, Point};
use tactum_x11::{PrivateDesktop, X11};

use crate::apps::Launches;
use crate::atspi::{Bus, Frame, Surface};
use crate::reactor::Reactor;
use crate::session::Environment;

pub struct LinuxDesktop {
    pub(crate) env: Environment,
    /// Holds `None` once a private desktop has been shut down.
    private: Option<Mutex<Option<PrivateDesktop>>>,
    pub(crate) sink: Arc<OnceLock<EventSink>>,
    x11: Mutex<Option<Arc<X11>>>,
    bus: Mutex<Option<Arc<Bus>>>,
    reactor: Result<Reactor>,
    pub(crate) frames: Mutex<HashMap<WindowId, Frame>>,
    /// Under Wayland, each app's windows as it last told them.
    pub(crate) surfaces: Mutex<HashMap<String, Vec<Surface>>>,
    pub(crate) launches: Launches,
}

impl LinuxDesktop {
    /// Connects by `env`, and launches apps with it. Without a display or a bus, each call says so.
    pub fn live(env: Vec<(String, String)>) -> Self {
        Self {
            env: Environment(env.into_iter().collect()),
            private: None,
            sink: Arc::default(),
            x11: Mutex::default(),
            bus: Mutex::default(),
            reactor: Reactor::start(),
            frames: Mutex::default(),
            surfaces: Mutex::default(),
            launches: Launches::default(),
        }
    }

    /// Starts a hidden desktop, which ends with this value.
    pub fn private() -> Result<Self> {
        let private = PrivateDesktop::start()?;
        let inherited =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        let kept = inherited.filter(|(name, _)| !PrivateDesktop::UNSET.contains(&name.as_str()));
        let mut desktop = Self::live(kept.chain(private.env()).collect());
        desktop.private = Some(Mutex::new(Some(private)));
        // Qt apps never register if they start before the registry does.
        desktop.bus()?;
        Ok(desktop)
    }

    /// The whole environment of a program on this desktop.
    pub fn env(&self) -> Vec<(String, String)> {
        self.env.0.clone().into_iter().collect()
    }

    /// Ends a private desktop and everything on it.
    pub fn shut_down(&self) {
        if let Some(private) = &self.private {
            private.lock().take();
        }
    }

    pub(crate) fn is_wayland(&self) -> bool {
        self.env.get("WAYLAND_DISPLAY").is_some()
    }

    pub(crate) fn with_x11<T>(&self, work: impl FnOnce(&X11) -> Result<T>) -> Result<T> {
        let result = work(&*self.x11()?);
        if matches!(result, Err(Error::Unavailable { .. })) {
            self.x11.lock().take();
        }
        result
    }

    fn x11(&self) -> Result<Arc<X11>> {
        let mut slot = self.x11.lock();
        if let Some(x11) = &*slot {
            return Ok(x11.clone());
        }
        let display = self.env.get("DISPLAY").ok_or_else(|| Error::Unavailable {
            cause: "There is no X display: DISPLAY is not set".into(),
            fix: "Run Tactum inside a desktop session, or use --desktop private".into(),
        })?;
        let in_home = || Some(PathBuf::from(self.env.get("HOME")?).join(".Xauthority"));
        let authority = self.env.get("XAUTHORITY").map(PathBuf::from).or_else(in_home).filter(|file| file.exists());
        let (x11, sink) = (X11::connect(display, authority.as_deref())?, self.sink.clone());
        x11.subscribe(Arc::new(move || sink.get().into_iter().for_each(|sink| sink(Event::Windows))));
        Ok(slot.insert(Arc::new(x11)).clone())
    }

    pub(crate) fn bus(&self) -> Result<Arc<Bus>> {
        let mut slot = self.bus.lock();
        if let Some(bus) = slot.as_ref().filter(|bus| !bus.is_closed()) {
            return Ok(bus.clone());
        }
        self.frames.lock().clear();
        let (env, sink) = (self.env.clone(), self.sink.clone());
        let bus = self.run(async move {
            let address = match env.get("AT_SPI_BUS_ADDRESS") {
                Some(address) => address.to_owned(),
                None => Bus::address_from(env.get("DBUS_SESSION_BUS_ADDRESS")).await?,
            };
            Bus::connect(&address, sink).await
        })?;
        Ok(slot.insert(bus).clone())
    }

    pub(crate) fn run<T: Send + 'static>(&self, work: impl Future<Output = Result<T>> + Send + 'static) -> Result<T> {
        self.reactor.as_ref().map_err(Clone::clone)?.run(work)
    }

    /// Pixels to a point in this window.
    fn scale_of(&self, window: WindowId) -> f64 {
        self.frames.lock().get(&window).map_or(1.0, |frame| frame.scale)
    }
}

impl Desktop for LinuxDesktop {
    fn primary_modifier(&self) -> Modifiers {
        Modifiers::CTRL
    }

    fn is_attended(&self) -> bool {
        self.private.is_none()
    }

    fn clipboard(&self) -> Result<tactum_desktop::Clipboard> {
        self.with_x11(X11::clipboard)
    }

    fn set_clipboard(&self, content: &tactum_desktop::Clipboard) -> Result<()> {
        self.with_x11(|x11| x11.set_clipboard(content))
    }

    fn checks(&self) -> Vec<Check> {
        self.run_checks()
    }
}

/// The X id of a window. One that Wayland shows has none.
pub(crate) fn x_id(window: WindowId, wanted: &str) -> Result<u32> {
    u32::try_from(window.0).map_err(|_| Error::Unavailable {
        cause: format!("Wayland allows no {wanted} for this window"),
        fix: "Use accessibility actions (click, set, type, menu), or run the app with --desktop private".into(),
    })
}

impl Inputs for LinuxDesktop {
    fn transports(&self, window: WindowId, input: &Input) -> Result<Vec<Transport>> {
        x_id(window, "raw input")?;
        Ok(self.toolkit_of(window).transports(input))
    }

    fn send(&self, window: WindowId, transport: Transport, input: &Input, cancel: &Cancel) -> Result<()> {
        let scale = self.scale_of(window);
        let to_pixels = |point: &mut Point| {
            *point = Point { x: (f64::from(point.x) * scale) as i32, y: (f64::from(point.y) * scale) as i32 };
        };
        let mut input = input.clone();
        match &mut input {
            Input::Click { at, .. } | Input::Hover { at } | Input::Scroll { at, .. } => to_pixels(at),
            Input::Drag { from, to } => [from, to].into_iter().for_each(to_pixels),
            Input::Text(_) | Input::Keys { .. } => {}
        }
        let id = x_id(window, "raw input")?;
        if self.confirm_blind_chooser(id, transport, &input, cancel)? {
            return Ok(());
        }
        self.with_x11(|x11| x11.send(id, transport, &input, cancel))
    }

    fn keeping_focus(&self, pid: Option<u32>, work: &mut dyn FnMut()) {
        match self.x11() {
            Ok(x11) => x11.keeping_focus(pid, work),
            Err(_) => work(),
        }
    }
}

impl Screen for LinuxDesktop {
    fn capture(&self, area: CaptureArea) -> Result<Image> {
        let scale = match area {
            CaptureArea::Window(window) => x_id(window, "capture").map(|_| self.scale_of(window))?,
            // Xwayland's root window shows nothing of the real screen.
            CaptureArea::Screen(_) if self.is_wayland() => x_id(WindowId(u64::MAX), "capture").map(f64::from)?,
            CaptureArea::Screen(_) => 1.0,
        };
        Ok(Image { scale, ..self.with_x11(|x11| x11.capture(area))? })
    }
}
