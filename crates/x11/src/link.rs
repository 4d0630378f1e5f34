//! One connection to the X server, and the small requests that every other module needs.

use std::ops::Deref;
use std::path::Path;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tactum_desktop::Error;
use tactum_scene::{Point, Rect};
use x11rb::connection::Connection;
use x11rb::cookie::Cookie;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, CreateWindowAux, EventMask,
    GetPropertyReply, MapState, Rectangle, Window, WindowClass,
};
use x11rb::reexports::x11rb_protocol::parse_display::{ParsedDisplay, parse_display};
use x11rb::rust_connection::{DefaultStream, RustConnection};

use crate::authority;
use crate::fault::{Fault, Outcome, unless_gone};

x11rb::atom_manager! {
    pub(crate) Atoms: AtomsCookie {
        UTF8_STRING,
        WM_CHANGE_STATE,
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        WM_STATE,
        WM_WINDOW_ROLE,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_CURRENT_DESKTOP,
        _NET_MOVERESIZE_WINDOW,
        _NET_REQUEST_FRAME_EXTENTS,
        _NET_RESTACK_WINDOW,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_DESKTOP,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MAXIMIZED_HORZ,
        _NET_WM_STATE_MAXIMIZED_VERT,
        _NET_WM_STATE_MODAL,
        _NET_WM_USER_TIME,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_SPLASH,
        _NET_WORKAREA,
        _TACTUM_CLOCK,
        _TACTUM_SPARE_KEYS,
    }
}

/// The most that is read of one property, in four-byte units.
const PROPERTY_LIMIT: u32 = 16_384;

/// Where a display is, and the key to it.
#[derive(Clone)]
pub(crate) struct Address {
    name: String,
    display: ParsedDisplay,
    authority: Vec<u8>,
}

impl Address {
    pub fn new(name: &str, xauthority: Option<&Path>) -> Outcome<Self> {
        let display = parse_display(Some(name)).map_err(|error| unreachable_display(name, error))?;
        // Sessions often name a file that does not exist, and let their own user in without a cookie.
        let authority = xauthority.and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        Ok(Self { name: name.into(), display, authority })
    }

    fn dial(&self) -> Outcome<RustConnection> {
        // The first way is the Unix socket for a local display. The TCP port that follows it is not ours to try.
        let way = self.display.connect_instruction().next();
        let way = way.ok_or_else(|| unreachable_display(&self.name, "unknown protocol"))?;
        let (stream, (family, host)) =
            DefaultStream::connect(&way).map_err(|error| unreachable_display(&self.name, error))?;
        let (scheme, cookie) = authority::cookie_in(&self.authority, family, &host, self.display.display)
            .map(|cookie| (authority::SCHEME.to_vec(), cookie.to_vec()))
            .unwrap_or_default();
        RustConnection::connect_to_stream_with_auth_info(stream, self.display.screen.into(), scheme, cookie)
            .map_err(|error| unreachable_display(&self.name, error))
    }
}

fn unreachable_display(name: &str, why: impl ToString) -> Fault {
    Fault(Error::Unavailable {
        cause: format!("the X display {name:?} cannot be opened ({})", why.to_string().trim()),
        fix: "Set DISPLAY and XAUTHORITY to those of a running desktop, or use `--desktop private`".into(),
    })
}

pub(crate) struct Link {
    connection: RustConnection,
    address: Address,
    pub root: Window,
    pub atoms: Atoms,
}

impl Deref for Link {
    type Target = RustConnection;

    fn deref(&self) -> &RustConnection {
        &self.connection
    }
}

impl Link {
    pub fn open(address: Address) -> Outcome<Self> {
        let connection = address.dial()?;
        let root = connection.setup().roots[usize::from(address.display.screen)].root;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Self { connection, address, root, atoms })
    }

    /// A new connection to the same display. Its events are its own, and the server undoes its grabs when it closes.
    pub fn another(&self) -> Outcome<Self> {
        Ok(Self { connection: self.address.dial()?, address: self.address.clone(), ..*self })
    }

    /// The next event, or `None` at the deadline. Only for a link that one thread uses at a time.
    pub fn event_before(&self, deadline: Instant) -> Outcome<Option<Event>> {
        self.flush()?;
        loop {
            if let Some(event) = self.poll_for_event()? {
                return Ok(Some(event));
            }
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { return Ok(None) };
            // An interrupted poll only means another turn of the loop.
            let _ = poll(&mut [PollFd::new(self.stream(), PollFlags::IN)], Timespec::try_from(left).ok().as_ref());
        }
    }

    pub fn listen(&self, window: Window, events: EventMask) -> Outcome<()> {
        self.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events))?.ignore_error();
        Ok(())
    }

    /// An unmapped window that reports changes to its properties.
    pub fn hidden_window(&self) -> Outcome<Window> {
        let window = self.generate_id()?;
        let aux = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        self.create_window(0, window, self.root, -1, -1, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &aux)?;
        Ok(window)
    }

    pub fn ask_property(&self, window: Window, name: impl Into<Atom>) -> Outcome<Property<'_>> {
        Ok(Property(self.get_property(false, window, name.into(), AtomEnum::ANY, 0, PROPERTY_LIMIT)?))
    }

    /// The window's inside, in root coordinates.
    pub fn bounds(&self, window: Window) -> Outcome<Rect> {
        self.ask_bounds(window)?()
    }

    /// Sends the requests now and reads the replies when the result is called.
    pub fn ask_bounds(&self, window: Window) -> Outcome<impl FnOnce() -> Outcome<Rect>> {
        let (size, origin) = (self.get_geometry(window)?, self.translate_coordinates(window, self.root, 0, 0)?);
        Ok(move || {
            let (size, origin) = (size.reply()?, origin.reply()?);
            Ok(Rect::new(origin.dst_x.into(), origin.dst_y.into(), size.width.into(), size.height.into()))
        })
    }

    /// The window and its ancestors, up to but without the root.
    pub fn lineage(&self, mut window: Window) -> Outcome<Vec<Window>> {
        let mut line = Vec::new();
        // 0 and 1 stand for no window and for the one under the pointer.
        while window > 1 && window != self.root {
            line.push(window);
            window = self.query_tree(window)?.reply()?.parent;
        }
        Ok(line)
    }

    /// The descendants of `from` that lie under a point of the screen, outermost first.
    pub fn windows_at(&self, from: Window, at: Point) -> Outcome<Vec<Window>> {
        let (mut line, mut window) = (Vec::new(), from);
        loop {
            window = self.translate_coordinates(self.root, window, at.x as i16, at.y as i16)?.reply()?.child;
            if window == x11rb::NONE {
                return Ok(line);
            }
            line.push(window);
        }
    }

    /// The same for all that one X client has made, and for nothing else.
    pub fn app_of(&self, resource: u32) -> AppId {
        AppId(resource & !self.setup().resource_id_mask)
    }

    pub fn is_viewable(&self, window: Window) -> Outcome<bool> {
        let attributes = unless_gone(self.get_window_attributes(window)?.reply().map_err(Into::into))?;
        Ok(attributes.is_some_and(|attributes| attributes.map_state == MapState::VIEWABLE))
    }

    /// Until the result is dropped, the server serves this link alone.
    pub fn alone(&self) -> Outcome<Alone<'_>> {
        self.grab_server()?.ignore_error();
        Ok(Alone(self))
    }

    pub fn has_manager(&self) -> Outcome<bool> {
        let masks = self.get_window_attributes(self.root)?.reply()?.all_event_masks;
        Ok(masks.contains(EventMask::SUBSTRUCTURE_REDIRECT))
    }

    pub fn tell_manager(&self, window: Window, message: Atom, data: [u32; 5]) -> Outcome<()> {
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        Ok(self.send_event(false, self.root, mask, ClientMessageEvent::new(32, window, message, data))?.check()?)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AppId(u32);

/// Unlike x11rb's guard, it flushes: the whole desktop stands still while the release waits in a buffer.
pub(crate) struct Alone<'a>(&'a Link);

impl Drop for Alone<'_> {
    fn drop(&mut self) {
        let _ = self.0.ungrab_server();
        let _ = self.0.flush();
    }
}

/// A property that has been asked for. One that is not set reads as empty.
pub(crate) struct Property<'a>(Cookie<'a, RustConnection, GetPropertyReply>);

impl Property<'_> {
    pub fn reply(self) -> Outcome<GetPropertyReply> {
        Ok(self.0.reply()?)
    }

    pub fn numbers(self) -> Outcome<Vec<u32>> {
        Ok(self.reply()?.value32().into_iter().flatten().collect())
    }

    pub fn number(self) -> Outcome<Option<u32>> {
        Ok(self.numbers()?.first().copied())
    }

    pub fn text(self) -> Outcome<String> {
        let reply = self.reply()?;
        Ok(if reply.type_ == u32::from(AtomEnum::STRING) {
            // ICCCM defines STRING as Latin-1.
            reply.value.into_iter().map(char::from).collect()
        } else {
            String::from_utf8_lossy(&reply.value).into_owned()
        })
    }
}

pub(crate) fn to_rect(part: &Rectangle) -> Rect {
    Rect::new(part.x.into(), part.y.into(), part.width.into(), part.height.into())
}
