//! Raises, moves, minimizes and closes windows: through the window manager (EWMH), or directly where there is none.

use tactum_desktop::{Error, WindowOp};
use tactum_scene::Rect;
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _, EventMask, Gravity, InputFocus, StackMode, Window,
};

use crate::fault::{Outcome, unsupported};
use crate::link::Link;
use crate::survey::ICONIC_STATE;

/// Marks a request as a pager's, which managers obey without their guard against focus stealing.
pub(crate) const FROM_PAGER: u32 = 2;
const REMOVE_STATE: u32 = 0;

pub(crate) fn request(link: &Link, window: Window, op: WindowOp) -> Outcome<()> {
    let atoms = &link.atoms;
    let protocols = link.ask_property(window, atoms.WM_PROTOCOLS)?.numbers()?;
    let managed = link.has_manager()?;
    match op {
        WindowOp::Raise => raise(link, window, 0),
        WindowOp::Activate if managed => {
            link.tell_manager(window, atoms._NET_ACTIVE_WINDOW, [FROM_PAGER, CURRENT_TIME, 0, 0, 0])
        }
        WindowOp::Activate => {
            raise(link, window, 0)?;
            Ok(link.set_input_focus(InputFocus::PARENT, window, CURRENT_TIME)?.check()?)
        }
        WindowOp::Place(bounds) => place(link, window, bounds, managed),
        WindowOp::Minimize if managed => link.tell_manager(window, atoms.WM_CHANGE_STATE, [ICONIC_STATE, 0, 0, 0, 0]),
        WindowOp::Minimize => unsupported("no window manager runs, so nothing can be minimized"),
        WindowOp::Restore => Ok(link.map_window(window)?.check()?),
        // A manager kills the app behind a window that takes no close request, which would not be polite.
        WindowOp::Close if !protocols.contains(&atoms.WM_DELETE_WINDOW) => {
            unsupported("this window takes no request to close; use the app's own command")
        }
        WindowOp::Close => {
            let message = [atoms.WM_DELETE_WINDOW, CURRENT_TIME, 0, 0, 0];
            let event = ClientMessageEvent::new(32, window, atoms.WM_PROTOCOLS, message);
            Ok(link.send_event(false, window, EventMask::NO_EVENT, event)?.check()?)
        }
        WindowOp::Quit => unsupported("X11 cannot ask an app to quit; close its windows"),
    }
}

/// `tag` fills a field of the request that has no other use, so that a watcher can tell its own requests.
pub(crate) fn raise(link: &Link, window: Window, tag: u32) -> Outcome<()> {
    if link.has_manager()? {
        link.tell_manager(window, link.atoms._NET_RESTACK_WINDOW, [FROM_PAGER, 0, StackMode::ABOVE.into(), 0, tag])
    } else {
        configure(link, window, ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))
    }
}

fn place(link: &Link, window: Window, bounds: Rect, managed: bool) -> Outcome<()> {
    let Rect { x, y, w, h } = bounds;
    if bounds.is_empty() || [x, y, w, h].into_iter().any(|number| i16::try_from(number).is_err()) {
        return Err(
            Error::Failed("a window needs a size from 1 to 32767 pixels, at a place within that range".into()).into()
        );
    }
    if !managed {
        return configure(link, window, ConfigureWindowAux::new().x(x).y(y).width(w as u32).height(h as u32));
    }
    let atoms = &link.atoms;
    // Managers pin a maximized or full-screen window in place.
    let maximized = [atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT];
    for [one, other] in [[atoms._NET_WM_STATE_FULLSCREEN, 0], maximized] {
        link.tell_manager(window, atoms._NET_WM_STATE, [REMOVE_STATE, one, other, FROM_PAGER, 0])?;
    }
    // Static gravity places the client window rather than its frame. The four bits mark x, y, w and h as given.
    let flags = u32::from(Gravity::STATIC) | 0b1111 << 8 | FROM_PAGER << 12;
    link.tell_manager(window, atoms._NET_MOVERESIZE_WINDOW, [flags, x as u32, y as u32, w as u32, h as u32])
}

fn configure(link: &Link, window: Window, change: ConfigureWindowAux) -> Outcome<()> {
    Ok(link.configure_window(window, &change)?.check()?)
}
