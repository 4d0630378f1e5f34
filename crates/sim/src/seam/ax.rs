//! The AX calls, with the error codes that a Mac gives.

use std::ops::Range;

use parking_lot::MutexGuard;
use tactum_desktop::APP_DEADLINE;
use tactum_macos::seam::{Ax, AxError, AxResult, Element, Value};
use tactum_scene::{Key, NamedKey, Point, Rect};

use super::SimMac;
use crate::apps::Message;
use crate::tree::{Live, SYSTEM_WIDE};
use crate::world::{PANEL_SERVICE, World};
use crate::{Fault, Permission};

impl SimMac {
    /// One round trip.
    fn reach(&self, element: Element) -> AxResult<MutexGuard<'_, World>> {
        *self.world().round_trips.entry(std::thread::current().id()).or_default() += 1;
        self.connect(element)
    }

    fn connect(&self, element: Element) -> AxResult<MutexGuard<'_, World>> {
        if !self.is_trusted() {
            return Err(AxError::API_DISABLED);
        }
        let mut world = self.world();
        let is_hung =
            |world: &mut World| world.tree.live.get(&element).is_some_and(|live| world.suffers(live.pid, Fault::Hung));
        if self.changed.wait_while_for(&mut world, is_hung, APP_DEADLINE).timed_out() {
            return Err(AxError::CANNOT_COMPLETE);
        }
        if world.tree.live.contains_key(&element) || element == SYSTEM_WIDE {
            return Ok(world);
        }
        match world.tree.pid_of_application(element) {
            Some(PANEL_SERVICE) => Ok(world),
            Some(_) => Err(AxError::CANNOT_COMPLETE),
            None => Err(AxError::INVALID_ELEMENT),
        }
    }

    fn ask<T>(&self, element: Element, question: impl FnOnce(&World, &Live) -> AxResult<T>) -> AxResult<T> {
        let world = self.reach(element)?;
        question(&world, world.tree.live.get(&element).ok_or(AxError::ATTRIBUTE_UNSUPPORTED)?)
    }

    fn tell(&self, element: Element, request: impl FnOnce(&mut World, &Live) -> AxResult<()>) -> AxResult<()> {
        let mut world = self.reach(element)?;
        let live = world.tree.live.get(&element).ok_or(AxError::ILLEGAL_ARGUMENT)?.clone();
        request(&mut world, &live)?;
        if live.role != "AXApplication" {
            world.after_action(live.pid);
        }
        self.publish(&mut world);
        if world.suffers(live.pid, Fault::SlowActions) { Err(AxError::CANNOT_COMPLETE) } else { Ok(()) }
    }

    fn list(&self, element: Element, name: &str) -> AxResult<Vec<Element>> {
        self.ask(element, |world, live| match world.attribute(element, live, name)? {
            Value::Elements(elements) => Ok(elements),
            _ => Err(AxError::ILLEGAL_ARGUMENT),
        })
    }
}

impl World {
    fn attribute(&self, element: Element, live: &Live, name: &str) -> AxResult<Value> {
        let children = |test: &dyn Fn(&Live) -> bool| -> Vec<_> {
            self.tree.children(live).filter(|(_, child)| test(child)).map(|(child, _)| child).collect()
        };
        let is_visible =
            |row: &Live| row.frame.zip(row.clip).is_none_or(|(frame, clip)| frame.intersection(clip).is_some());
        let is_area = live.role == "AXScrollArea";
        let value = match name {
            "AXRole" => Some(Value::Text(live.role.clone())),
            "AXParent" => return live.parent.map(Value::Element).ok_or(AxError::NO_VALUE),
            "AXChildren" if live.role == "AXWindow" && self.suffers(live.pid, Fault::CyclicTree) => {
                Some(Value::Elements([&live.children[..], &[element], &live.children[..]].concat()))
            }
            "AXChildren" => Some(Value::Elements(live.children.clone())),
            "AXPosition" => live.frame.map(Value::position_of),
            "AXSize" => live.frame.map(Value::size_of),
            "AXRows" if live.is_list() => Some(Value::Elements(children(&|child| child.role == "AXRow"))),
            "AXVisibleRows" if live.is_list() => {
                Some(Value::Elements(children(&|c| c.role == "AXRow" && is_visible(c))))
            }
            "AXColumns" if live.is_list() => Some(Value::Elements(children(&|child| child.role == "AXColumn"))),
            "AXContents" if is_area => Some(Value::Elements(children(&|child| child.role != "AXScrollBar"))),
            "AXVerticalScrollBar" if is_area => {
                children(&|child| child.role == "AXScrollBar").pop().map(Value::Element)
            }
            _ => live.attributes.get(name).cloned(),
        };
        value.ok_or(AxError::ATTRIBUTE_UNSUPPORTED)
    }

    fn is_settable(&self, live: &Live, name: &str) -> bool {
        match (&*live.role, name) {
            ("AXApplication", "AXManualAccessibility") => self.suffers(live.pid, Fault::Electron),
            ("AXApplication", "AXFrontmost" | "AXHidden")
            | ("AXWindow", "AXMain" | "AXMinimized" | "AXPosition" | "AXSize")
            | ("AXScrollBar", "AXValue")
            | ("AXRow", "AXSelected") => true,
            (_, "AXFocused") => live.takes_text() || live.is_list(),
            (_, "AXValue" | "AXSelectedText" | "AXSelectedTextRange") => live.takes_text(),
            (_, "AXSelectedRows") => live.is_list(),
            _ => false,
        }
    }

    /// `None` for a value of the wrong type.
    fn write(&mut self, live: &Live, name: &str, value: &Value) -> Option<()> {
        let chars_in = |units: usize| char::decode_utf16(live.text("AXValue").encode_utf16().take(units)).count();
        match (name, value) {
            ("AXManualAccessibility", Value::Bool(on)) => self.process_mut(live.pid)?.tree_requested = *on,
            ("AXFrontmost", Value::Bool(true)) => self.activate(live.pid),
            ("AXHidden", Value::Bool(hidden)) => self.process_mut(live.pid)?.hidden = *hidden,
            ("AXMain", Value::Bool(true)) => self.make_key(live.number),
            ("AXMinimized", Value::Bool(minimized)) => self.window_mut(live.number)?.minimized = *minimized,
            ("AXPosition", Value::Point(Point { x, y })) => {
                self.window_mut(live.number)?.frame = Rect { x: *x, y: *y, ..live.frame? }
            }
            ("AXSize", Value::Size { w, h }) => {
                self.window_mut(live.number)?.frame =
                    Rect { w: (*w).clamp(200, 4_000), h: (*h).clamp(100, 4_000), ..live.frame? };
            }
            _ if self.is_blocked(live) => {}
            ("AXValue", Value::Number(fraction)) if live.role == "AXScrollBar" => {
                let area = self.tree.live.get(&live.parent?)?.clone();
                self.scroll(&area, |_, range| (f64::from(range) * fraction).round() as i32);
            }
            ("AXValue", Value::Text(text)) if live.takes_text() => {
                self.tell(live.pid, Some(live.number), Message::Edit { key: &live.key, text });
            }
            ("AXSelected", Value::Bool(true)) => self.select(live)?,
            ("AXSelected", Value::Bool(false)) => self.tell(live.pid, Some(live.number), Message::Select("")),
            ("AXSelectedRows", Value::Elements(rows)) => self.select(&self.tree.live.get(rows.first()?)?.clone())?,
            ("AXFocused", Value::Bool(true)) => _ = self.focus(live),
            ("AXSelectedTextRange", Value::Range(units)) => {
                self.focus(live);
                self.window_mut(live.number)?.selection = chars_in(units.start)..chars_in(units.end.max(units.start));
            }
            ("AXSelectedText", Value::Text(text)) => {
                self.focus(live);
                self.replace_selection(live, text);
            }
            _ => return None,
        }
        Some(())
    }
}

impl Ax for SimMac {
    fn is_trusted(&self) -> bool {
        self.is_granted(Permission::Accessibility)
    }

    fn application(&self, pid: u32) -> Element {
        self.world().tree.application(pid)
    }

    fn system_wide(&self) -> Element {
        SYSTEM_WIDE
    }

    fn pid_of(&self, element: Element) -> Option<u32> {
        let world = self.world();
        world.tree.live.get(&element).map(|live| live.server).or_else(|| world.tree.pid_of_application(element))
    }

    fn attributes(&self, element: Element, names: &[&str]) -> AxResult<Vec<AxResult<Value>>> {
        self.ask(element, |world, live| Ok(names.iter().map(|name| world.attribute(element, live, name)).collect()))
    }

    fn count(&self, element: Element, name: &str) -> AxResult<usize> {
        Ok(self.list(element, name)?.len())
    }

    fn page(&self, element: Element, name: &str, range: Range<usize>) -> AxResult<Vec<Element>> {
        let page: Vec<_> = self.list(element, name)?.into_iter().skip(range.start).take(range.len()).collect();
        if page.is_empty() { Err(AxError::ILLEGAL_ARGUMENT) } else { Ok(page) }
    }

    fn is_settable(&self, element: Element, name: &str) -> AxResult<bool> {
        self.ask(element, |world, live| Ok(world.is_settable(live, name)))
    }

    fn set(&self, element: Element, name: &str, value: &Value) -> AxResult<()> {
        self.tell(element, |world, live| match world.is_settable(live, name) {
            true => world.write(live, name, value).ok_or(AxError::ILLEGAL_ARGUMENT),
            false => Err(AxError::ATTRIBUTE_UNSUPPORTED),
        })
    }

    fn actions(&self, element: Element) -> AxResult<Vec<String>> {
        self.ask(element, |_, live| Ok(live.actions.clone()))
    }

    fn perform(&self, element: Element, action: &str) -> AxResult<()> {
        self.tell(element, |world, live| {
            match action {
                _ if live.actions.iter().all(|own| own != action) => return Err(AxError::ACTION_UNSUPPORTED),
                "AXPress" => world.press(live),
                "AXRaise" => world.raise(live.number),
                "AXCancel" => _ = world.close_menus(live.pid),
                "AXConfirm" => world.tell(live.pid, Some(live.number), Message::Key(Key::Named(NamedKey::Return))),
                "AXShowMenu" => _ = world.show_menu(live, live.frame.unwrap_or_default().center()),
                _ => return Err(AxError::FAILURE),
            }
            Ok(())
        })
    }

    fn element_at(&self, scope: Element, point: Point) -> AxResult<Element> {
        let world = self.reach(scope)?;
        world.element_at(world.tree.live.get(&scope).map(|app| app.pid), None, point).ok_or(AxError::NO_VALUE)
    }

    fn window_number(&self, element: Element) -> AxResult<u32> {
        self.ask(element, |world, live| match world.faults.contains(&Fault::MissingSymbol("_AXUIElementGetWindow")) {
            true => Err(AxError::NOT_IMPLEMENTED),
            false => Ok(live.number),
        })
    }

    fn observe(&self, element: Element, notification: &str) -> AxResult<()> {
        self.connect(element)?.observed.insert((element, notification.into()));
        Ok(())
    }

    fn release(&self, element: Element) {
        self.world().observed.retain(|(observed, _)| *observed != element);
    }

    fn release_process(&self, pid: u32) {
        self.release(self.application(pid));
    }
}
