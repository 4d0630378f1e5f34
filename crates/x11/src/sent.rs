//! Input as events sent straight to the window. They can reach no other, and the real focus and pointer play no part.

use tactum_desktop::Input;
use x11rb::protocol::xproto::{
    ConnectionExt as _, EventMask, FOCUS_IN_EVENT, FocusInEvent, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, KeyPressEvent,
    NotifyDetail, NotifyMode,
};

use crate::fault::Outcome;
use crate::target::Target;
use crate::typing;

pub(crate) fn send(target: &Target, input: &Input) -> Outcome<()> {
    let (link, window) = (target.link, target.window);
    target.ready()?;
    let focus = FocusInEvent {
        response_type: FOCUS_IN_EVENT,
        detail: NotifyDetail::NONLINEAR,
        sequence: 0,
        event: window,
        mode: NotifyMode::NORMAL,
    };
    link.send_event(false, window, EventMask::NO_EVENT, focus)?;
    target.ready()?;
    typing::type_input(target, input, |held, strokes| {
        let held = held.iter().fold(0, |all, (_, bits)| all | bits);
        for stroke in strokes {
            for response_type in [KEY_PRESS_EVENT, KEY_RELEASE_EVENT] {
                let state = (held | stroke.mods | u16::from(stroke.group) << 13).into();
                let event = KeyPressEvent {
                    response_type,
                    detail: stroke.code,
                    root: link.root,
                    event: window,
                    state,
                    same_screen: true,
                    ..Default::default()
                };
                link.send_event(false, window, EventMask::NO_EVENT, event)?;
            }
        }
        Ok(())
    })
}
