//! One master pointer and keyboard of our own, with the link that drives them.

use tactum_desktop::Error;
use tactum_scene::Point;
use x11rb::connection::Connection;
use x11rb::protocol::xinput::{
    ChangeMode, ConnectionExt as _, Device, DeviceType, GrabMode22, HierarchyChange, HierarchyChangeData,
    HierarchyChangeDataAddMaster, HierarchyChangeDataRemoveMaster,
};
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConfigureWindowAux, ConnectionExt as _, CreateGCAux, GrabMode, Rectangle, StackMode,
    Window,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::holes;
use crate::devices::Pair;
use crate::fault::Outcome;
use crate::link::Link;
use crate::xtest::Hands;

/// Each seat also owns a selection of its own name, which the server frees when our process ends.
const NAME_PREFIX: &str = "Tactum seat ";

/// Dropping it removes the devices.
pub(super) struct Seat {
    pub link: Link,
    pub devices: Pair,
    /// Where the pointer and the focus rest, so that no app sees them.
    rest: Window,
    rest_at: Point,
}

impl Seat {
    pub fn create(other: &Link) -> Outcome<Self> {
        let link = other.another()?;
        let screen = link.bounds(link.root)?;
        // At an edge, but away from the corners that people aim for.
        let rest_at = Point { x: screen.w - 1, y: screen.h / 3 };
        let rest = link.resting_window(rest_at)?;
        hide_cursor(&link, rest)?;
        let name = format!("{NAME_PREFIX}{rest:x}");

        let alone = link.alone()?;
        remove_abandoned(&link)?;
        link.set_selection_owner(rest, link.intern_atom(false, name.as_bytes())?.reply()?.atom, CURRENT_TIME)?;
        let len = 2 + name.len().div_ceil(4) as u16;
        let add = HierarchyChangeDataAddMaster { send_core: true, enable: true, name: name.clone().into() };
        link.xinput_xi_change_hierarchy(&[HierarchyChange { len, data: HierarchyChangeData::AddMaster(add) }])?
            .check()?;
        let devices = seats(&link)?.into_iter().find(|(its_name, _)| *its_name == name).map(|(_, devices)| devices);
        let devices = devices.ok_or_else(|| Error::Unsupported("the X server made no second seat".into()))?;
        link.xinput_xi_set_client_pointer(NONE, devices.pointer)?;
        Hands::new(&link)?.move_to(rest_at)?;
        drop(alone);

        let seat = Self { link, devices, rest, rest_at };
        seat.link.trap_focus(devices.keyboard, seat.link.root, GrabMode22::ASYNC)?;
        seat.rest_focus()?;
        Ok(seat)
    }

    /// The window that has this keyboard's focus, and its ancestors.
    pub fn focus_line(&self) -> Outcome<Vec<Window>> {
        self.link.lineage(self.link.get_input_focus()?.reply()?.focus)
    }

    /// Moves the focus by way of a grab, so that the app sees it and the window manager does not.
    pub fn focus(&self, window: Window) -> Outcome<()> {
        let (link, keyboard) = (&self.link, self.devices.keyboard);
        self.let_go()?;
        link.trap_focus(keyboard, window, GrabMode22::ASYNC)?;
        let moved = link.xinput_xi_set_focus(window, CURRENT_TIME, keyboard)?;
        link.untrap_focus(keyboard, window)?;
        link.release_device(keyboard)?;
        moved.check()?;
        self.catch_falling_focus()
    }

    pub fn rest_focus(&self) -> Outcome<()> {
        self.focus(self.rest)
    }

    /// When a window closes, its focus falls to the frame. A manager that saw that would move the person's focus.
    pub fn catch_falling_focus(&self) -> Outcome<()> {
        let line = self.focus_line()?;
        let Some(&focus) = line.first() else { return Ok(()) };
        for &frame in line.iter().filter(|&&window| self.link.app_of(window) != self.link.app_of(focus)) {
            self.link.trap_focus(self.devices.keyboard, frame, GrabMode22::ASYNC)?;
        }
        Ok(self.link.sync()?)
    }

    /// Ends a grab that a falling focus has set off, and forgets the events of that.
    pub fn let_go(&self) -> Outcome<()> {
        while self.link.poll_for_event()?.is_some() {}
        self.link.release_device(self.devices.keyboard)
    }

    pub fn rest_pointer(&self) -> Outcome<()> {
        self.link.configure_window(self.rest, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
        Hands::new(&self.link)?.move_to(self.rest_at)?;
        Ok(self.link.sync()?)
    }

    /// Whether an app has grabbed the keyboard.
    pub fn is_grabbed(&self) -> Outcome<bool> {
        let (link, keyboard) = (&self.link, self.devices.keyboard);
        let granted = link.grab_device(keyboard, self.rest, GrabMode::ASYNC)?;
        link.release_device(keyboard)?;
        link.flush()?;
        Ok(!granted)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let _ = remove(&self.link, self.devices);
    }
}

/// Removes the seats of processes that were killed.
pub(crate) fn remove_abandoned(link: &Link) -> Outcome<()> {
    link.use_devices()?;
    for (name, devices) in seats(link)? {
        let selection = link.intern_atom(false, name.as_bytes())?.reply()?.atom;
        if link.get_selection_owner(selection)?.reply()?.owner == NONE {
            remove(link, devices)?;
            holes::close_abandoned(link)?;
        }
    }
    Ok(())
}

fn seats(link: &Link) -> Outcome<Vec<(String, Pair)>> {
    let devices = link.xinput_xi_query_device(Device::ALL_MASTER)?.reply()?.infos;
    let pointers = devices.into_iter().filter(|device| device.type_ == DeviceType::MASTER_POINTER);
    let named = pointers.filter_map(|device| {
        let name = str::from_utf8(&device.name).ok()?.strip_suffix(" pointer")?.to_owned();
        Some((name, Pair { pointer: device.deviceid, keyboard: device.attachment }))
    });
    Ok(named.filter(|(name, _)| name.starts_with(NAME_PREFIX)).collect())
}

fn remove(link: &Link, devices: Pair) -> Outcome<()> {
    let data = HierarchyChangeData::RemoveMaster(HierarchyChangeDataRemoveMaster {
        deviceid: devices.pointer,
        return_mode: ChangeMode::FLOAT,
        return_pointer: 0,
        return_keyboard: 0,
    });
    Ok(link.xinput_xi_change_hierarchy(&[HierarchyChange { len: 3, data }])?.check()?)
}

fn hide_cursor(link: &Link, window: Window) -> Outcome<()> {
    let [bitmap, pen, cursor] = [link.generate_id()?, link.generate_id()?, link.generate_id()?];
    link.create_pixmap(1, bitmap, link.root, 1, 1)?;
    link.create_gc(pen, bitmap, &CreateGCAux::new().foreground(0))?;
    link.poly_fill_rectangle(bitmap, pen, &[Rectangle { x: 0, y: 0, width: 1, height: 1 }])?;
    link.create_cursor(cursor, bitmap, bitmap, 0, 0, 0, 0, 0, 0, 0, 0)?;
    link.change_window_attributes(window, &ChangeWindowAttributesAux::new().cursor(cursor))?;
    Ok(())
}
