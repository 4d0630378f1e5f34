//! Input as events sent straight to the window. They can reach no other, and the real focus and pointer play no part.

use std::time::Instant;

use tactum_desktop::{APP_DEADLINE, Error, Input};
use x11rb::protocol::Event;
use x11rb::protocol::xinput::DeviceId;
use x11rb::protocol::xproto::{
    AtomEnum, BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, EventMask, KEY_PRESS_EVENT,
    KEY_RELEASE_EVENT, KeyPressEvent, MOTION_NOTIFY_EVENT, PropMode, Timestamp, Window,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::fault::Outcome;
use crate::link::Link;
use crate::target::Target;
use crate::{gesture, keys};

const GROUP_SHIFT: u16 = 13;

/// `seat` is the second keyboard that the app takes for its own.
pub(crate) fn send(target: &Target, seat: DeviceId, input: &Input) -> Outcome<()> {
    let clock = Clock::read(target.link)?;
    if input.is_keyboard() { send_keys(target, seat, input, &clock) } else { send_pointer(target, input, &clock) }
}

fn send_keys(target: &Target, seat: DeviceId, input: &Input, clock: &Clock) -> Outcome<()> {
    keys::type_input(target, Some(seat), input, |held, strokes| {
        for stroke in strokes {
            let state = keys::state(held, stroke.mods | u16::from(stroke.group) << GROUP_SHIFT).into();
            let event = KeyPressEvent { detail: stroke.code, state, ..blank(target.link, target.window, clock) };
            post(target.link, KEY_PRESS_EVENT, event)?;
            post(target.link, KEY_RELEASE_EVENT, event)?;
        }
        Ok(())
    })
}

fn send_pointer(target: &Target, input: &Input, clock: &Clock) -> Outcome<()> {
    let link = target.link;
    // As with a real pointer, the window that took the press gets all until the release.
    let mut pressed: Option<(Window, u16)> = None;
    gesture::perform(target, input, |held, beat| {
        let (window, buttons) = match pressed {
            Some(pressed) => pressed,
            None => {
                let outer = gesture::aim(link, target, beat.at)?;
                (link.windows_at(outer, beat.at)?.pop().unwrap_or(outer), 0)
            }
        };
        let bounds = link.bounds(window)?;
        let [root_x, root_y] = [beat.at.x as i16, beat.at.y as i16];
        let [event_x, event_y] = [root_x.wrapping_sub(bounds.x as i16), root_y.wrapping_sub(bounds.y as i16)];
        let event = |detail, buttons| {
            let state = keys::state(held, buttons).into();
            KeyPressEvent { detail, state, root_x, root_y, event_x, event_y, ..blank(link, window, clock) }
        };
        if let Some(button) = beat.press {
            post(link, BUTTON_PRESS_EVENT, event(button, 0))?;
            pressed = Some((window, button_bit(button)));
        } else {
            post(link, MOTION_NOTIFY_EVENT, event(0, buttons))?;
        }
        if let Some(button) = beat.release {
            post(link, BUTTON_RELEASE_EVENT, event(button, button_bit(button)))?;
            pressed = None;
        }
        Ok(link.sync()?)
    })
}

/// Only the first five buttons have one.
fn button_bit(button: u8) -> u16 {
    if button <= 5 { 0x80 << button } else { 0 }
}

/// Key, button and motion events all have this layout.
fn blank(link: &Link, window: Window, clock: &Clock) -> KeyPressEvent {
    KeyPressEvent { time: clock.now(), root: link.root, event: window, same_screen: true, ..Default::default() }
}

fn post(link: &Link, response_type: u8, event: KeyPressEvent) -> Outcome<()> {
    link.send_event(false, event.event, EventMask::NO_EVENT, KeyPressEvent { response_type, ..event })?;
    Ok(())
}

/// The server's time. Apps count double clicks by it, and pass it on in their grabs.
struct Clock {
    server: Timestamp,
    read_at: Instant,
}

impl Clock {
    fn read(link: &Link) -> Outcome<Self> {
        let window = link.hidden_window()?;
        link.change_property8(PropMode::APPEND, window, link.atoms._TACTUM_CLOCK, AtomEnum::STRING, &[])?;
        let deadline = Instant::now() + APP_DEADLINE;
        while let Some(event) = link.event_before(deadline)? {
            if let Event::PropertyNotify(change) = event {
                return Ok(Self { server: change.time, read_at: Instant::now() });
            }
        }
        Err(Error::Failed("the X server does not answer".into()).into())
    }

    fn now(&self) -> Timestamp {
        self.server.wrapping_add(self.read_at.elapsed().as_millis() as u32)
    }
}
