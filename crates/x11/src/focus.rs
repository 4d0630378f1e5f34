//! Where the person's keys really go, and the window manager's idea of that.

use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{
    ConnectionExt as _, EventMask, FOCUS_IN_EVENT, FOCUS_OUT_EVENT, FocusInEvent, InputFocus, NotifyDetail, NotifyMode,
    Window,
};

use crate::fault::{Outcome, unless_gone};
use crate::link::Link;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Focus {
    /// The app's top-level window.
    pub window: Window,
    /// The window itself or a descendant.
    pub exact: Window,
    revert_to: InputFocus,
}

impl Focus {
    /// `None` if no app's window has it. `link` must not be a second seat's.
    pub fn read(link: &Link) -> Outcome<Option<Self>> {
        let focus = link.get_input_focus()?.reply()?;
        let line = unless_gone(link.lineage(focus.focus))?.unwrap_or_default();
        // A manager marks the windows that it manages.
        let marks: Vec<_> =
            line.iter().map(|&id| link.ask_property(id, link.atoms.WM_STATE)).collect::<Outcome<_>>()?;
        let marked = line.iter().zip(marks).find_map(|(id, mark)| mark.number().ok()?.map(|_| id));
        let window = if marked.is_none() && !link.has_manager()? { line.last() } else { marked };
        Ok(window.map(|&window| Self { window, exact: focus.focus, revert_to: focus.revert_to }))
    }

    /// Returns false if the window can no longer take it.
    pub fn restore(self, link: &Link) -> Outcome<bool> {
        Ok(link.set_input_focus(self.revert_to, self.exact, CURRENT_TIME)?.check().is_ok())
    }
}

/// Makes the app believe that its window has gained or lost the focus.
pub(crate) fn tell_app(link: &Link, window: Window, focused: bool) -> Outcome<()> {
    tell(link, window, focused, NotifyDetail::NONLINEAR, EventMask::NO_EVENT)
}

/// Most managers cannot tell one keyboard's focus from another's. If a second seat has misled this one, it is told
/// the truth by sent events, so that the real focus never moves and no key is at risk.
pub(crate) fn mend_active_window(link: &Link) -> Outcome<()> {
    let Some(focus) = Focus::read(link)? else { return Ok(()) };
    let Some(active) = link.ask_property(link.root, link.atoms._NET_ACTIVE_WINDOW)?.number()? else { return Ok(()) };
    if active == focus.window {
        return Ok(());
    }
    let lines = [unless_gone(link.lineage(active))?, unless_gone(link.lineage(focus.window))?];
    for (line, focused) in lines.into_iter().zip([false, true]) {
        // Managers listen on their frames.
        for frame in line.into_iter().flatten().skip(1) {
            tell(link, frame, focused, NotifyDetail::NONLINEAR_VIRTUAL, EventMask::FOCUS_CHANGE)?;
        }
    }
    Ok(())
}

fn tell(link: &Link, window: Window, focused: bool, detail: NotifyDetail, listeners: EventMask) -> Outcome<()> {
    let response_type = if focused { FOCUS_IN_EVENT } else { FOCUS_OUT_EVENT };
    let event = FocusInEvent { response_type, detail, sequence: 0, event: window, mode: NotifyMode::NORMAL };
    link.send_event(false, window, listeners, event)?.ignore_error();
    Ok(())
}
