//! Grabs and listens to single input devices (XInput 2).

use tactum_scene::Point;
use x11rb::connection::Connection;
use x11rb::protocol::xinput::{
    self, ConnectionExt as _, DeviceId, GrabMode22, GrabOwner, GrabType, ModifierMask, XIEventMask,
};
use x11rb::protocol::xproto::{ConnectionExt as _, CreateWindowAux, GrabMode, GrabStatus, Window, WindowClass};
use x11rb::{CURRENT_TIME, NONE};

use crate::fault::Outcome;
use crate::link::Link;

/// A master pointer and the master keyboard that goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pair {
    pub pointer: DeviceId,
    pub keyboard: DeviceId,
}

/// The core pair, which every server makes first and none can remove.
pub(crate) const PERSON: Pair = Pair { pointer: 2, keyboard: 3 };

impl Link {
    /// Must come before the other requests here. From version 2.1 on, grabs do not hide raw events.
    pub fn use_devices(&self) -> Outcome<()> {
        self.xinput_xi_query_version(2, 2)?.reply()?;
        Ok(())
    }

    /// Starts or stops reports of the person's raw input.
    pub fn listen_to_person(&self, events: XIEventMask) -> Outcome<()> {
        let masks =
            [PERSON.pointer, PERSON.keyboard].map(|deviceid| xinput::EventMask { deviceid, mask: vec![events] });
        self.xinput_xi_select_events(self.root, &masks)?;
        Ok(())
    }

    /// Reports of the person's focus arriving at `window`. Unlike core events, no second seat can hide them.
    pub fn listen_to_arrivals(&self, window: Window, on: bool) -> Outcome<()> {
        let mask = vec![if on { XIEventMask::FOCUS_IN } else { 0u32.into() }];
        self.xinput_xi_select_events(window, &[xinput::EventMask { deviceid: PERSON.keyboard, mask }])?.ignore_error();
        Ok(())
    }

    /// Whether the grab was granted. Under `GrabMode::SYNC`, the device's events wait, unharmed, for the release.
    pub fn grab_device(&self, device: DeviceId, window: Window, mode: GrabMode) -> Outcome<bool> {
        let (paired, owner) = (GrabMode::ASYNC, GrabOwner::NO_OWNER);
        let asked = self.xinput_xi_grab_device(
            window,
            CURRENT_TIME,
            NONE,
            device,
            mode,
            paired,
            owner,
            &[XIEventMask::BUTTON_PRESS.into()],
        )?;
        Ok(asked.reply()?.status == GrabStatus::SUCCESS)
    }

    pub fn release_device(&self, device: DeviceId) -> Outcome<()> {
        self.xinput_xi_ungrab_device(CURRENT_TIME, device)?;
        Ok(())
    }

    /// Makes the server grab `keyboard` for us in the very step that moves its focus to `window`. The move is then
    /// reported as a grab, which window managers ignore.
    pub fn trap_focus(&self, keyboard: DeviceId, window: Window, mode: GrabMode22) -> Outcome<()> {
        let (kind, events, any) = (GrabType::FOCUS_IN, [], [ModifierMask::ANY.into()]);
        let (paired, owner) = (GrabMode::ASYNC, GrabOwner::NO_OWNER);
        self.xinput_xi_passive_grab_device(
            CURRENT_TIME,
            window,
            NONE,
            0,
            keyboard,
            kind,
            mode,
            paired,
            owner,
            &events,
            &any,
        )?
        .discard_reply_and_errors();
        Ok(())
    }

    pub fn untrap_focus(&self, keyboard: DeviceId, window: Window) -> Outcome<()> {
        let any = [ModifierMask::ANY.into()];
        self.xinput_xi_passive_ungrab_device(window, 0, keyboard, GrabType::FOCUS_IN, &any)?.ignore_error();
        Ok(())
    }

    /// The place of the pointer that this link counts as its own.
    pub fn pointer_position(&self) -> Outcome<Point> {
        let pointer = self.query_pointer(self.root)?.reply()?;
        Ok(Point { x: pointer.root_x.into(), y: pointer.root_y.into() })
    }

    /// The innermost one. A grab on it makes the pointer neither leave nor enter anything.
    pub fn window_under_pointer(&self) -> Outcome<Window> {
        Ok(self.windows_at(self.root, self.pointer_position()?)?.pop().unwrap_or(self.root))
    }

    /// An invisible window of one pixel that no manager handles, for a focus or a pointer to rest on.
    pub fn resting_window(&self, at: Point) -> Outcome<Window> {
        let (window, aux) = (self.generate_id()?, CreateWindowAux::new().override_redirect(1));
        self.create_window(0, window, self.root, at.x as i16, at.y as i16, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &aux)?;
        self.map_window(window)?;
        Ok(window)
    }
}
