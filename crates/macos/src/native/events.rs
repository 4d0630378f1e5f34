//! Making and posting `CGEvent`s.

use std::time::Duration;

use dispatch2::{MainThreadBound, run_on_main};
use objc2::rc::autoreleasepool;
use objc2_core_foundation::CFRetained;
use objc2_core_graphics::{
    CGAssociateMouseAndMouseCursorPosition, CGEvent, CGEventField, CGEventFlags, CGEventSource, CGEventSourceStateID,
    CGEventTapLocation, CGEventType, CGMouseButton, CGScrollEventUnit, CGWarpMouseCursorPosition,
};
use tactum_desktop::{Button, Cancel};
use tactum_scene::{Modifiers, Point};

use super::{NativeMac, cf, layout, tap};
use crate::key_at;
use crate::seam::{Activity, Destination, EventRecord, Events, Layout, MousePhase, RawEvent, Surface};

/// Private fields.
const WINDOW_NUMBER: CGEventField = CGEventField(51);
const GESTURE: CGEventField = CGEventField(58);
/// `NSEventSubtypeTouch`, as on a click from a trackpad.
const TOUCH_SUBTYPE: i64 = 3;
/// `kCGAnyInputEventType`.
const ANY_INPUT: CGEventType = CGEventType(u32::MAX);

fn flags_of(modifiers: Modifiers) -> CGEventFlags {
    let flags = [
        (Modifiers::CTRL, CGEventFlags::MaskControl),
        (Modifiers::ALT, CGEventFlags::MaskAlternate),
        (Modifiers::SHIFT, CGEventFlags::MaskShift),
        (Modifiers::CMD, CGEventFlags::MaskCommand),
    ];
    flags.into_iter().filter_map(|(modifier, flag)| modifiers.contains(modifier).then_some(flag)).collect()
}

fn mouse_type(phase: MousePhase, button: Button) -> (CGEventType, CGMouseButton) {
    use CGEventType as T;
    let (button, down, dragged, up) = match button {
        Button::Left => (CGMouseButton::Left, T::LeftMouseDown, T::LeftMouseDragged, T::LeftMouseUp),
        Button::Right => (CGMouseButton::Right, T::RightMouseDown, T::RightMouseDragged, T::RightMouseUp),
        Button::Middle => (CGMouseButton::Center, T::OtherMouseDown, T::OtherMouseDragged, T::OtherMouseUp),
    };
    let kind = match phase {
        MousePhase::Move => T::MouseMoved,
        MousePhase::Down => down,
        MousePhase::Drag => dragged,
        MousePhase::Up => up,
    };
    (kind, button)
}

fn set(event: &CGEvent, field: CGEventField, value: impl Into<i64>) {
    CGEvent::set_integer_value_field(Some(event), field, value.into());
}

fn make(raw: RawEvent) -> Option<CFRetained<CGEvent>> {
    let source = CGEventSource::new(CGEventSourceStateID::HIDSystemState)?;
    let source = Some(&*source);
    // By default a posted event shuts out the person's own for a quarter of a second.
    CGEventSource::set_local_events_suppression_interval(source, 0.0);
    let (event, flags) = match raw {
        RawEvent::Key { code, down, modifiers, text } => {
            let event = CGEvent::new_keyboard_event(source, code, down)?;
            if let Some(text) = text {
                let mut buffer = [0; 2];
                let units = text.encode_utf16(&mut buffer);
                // SAFETY: the buffer holds that many units.
                unsafe { CGEvent::keyboard_set_unicode_string(Some(&event), units.len() as _, units.as_ptr()) };
            }
            // Arrows and function keys are born with flags that shortcuts on them are matched by.
            let inborn = CGEvent::flags(Some(&event)) & (CGEventFlags::MaskSecondaryFn | CGEventFlags::MaskNumericPad);
            (event, flags_of(modifiers) | key_at(code).map_or(CGEventFlags::empty(), |_| inborn))
        }
        RawEvent::Mouse { phase, button, at, clicks, modifiers } => {
            let (kind, button) = mouse_type(phase, button);
            let event = CGEvent::new_mouse_event(source, kind, cf::cg_point(at), button)?;
            set(&event, CGEventField::MouseEventClickState, clicks);
            set(&event, CGEventField::MouseEventButtonNumber, button.0);
            (event, flags_of(modifiers))
        }
        RawEvent::Wheel { at, up, left, modifiers } => {
            let event = CGEvent::new_scroll_wheel_event2(source, CGScrollEventUnit::Line, 2, up, left, 0)?;
            CGEvent::set_location(Some(&event), cf::cg_point(at));
            (event, flags_of(modifiers))
        }
    };
    CGEvent::set_flags(Some(&event), flags);
    set(&event, CGEventField::EventSourceUserData, tap::OUR_MARK);
    Some(event)
}

impl NativeMac {
    /// Nothing hit-tests an event that is posted to a process, so it must name its window and its place there.
    fn address(&self, event: &CGEvent, raw: RawEvent, Surface { pid, number, origin }: Surface) {
        let (RawEvent::Mouse { at, .. } | RawEvent::Wheel { at, .. }) = raw else { return };
        set(event, CGEventField::EventTargetUnixProcessID, pid);
        set(event, WINDOW_NUMBER, number);
        set(event, CGEventField::MouseEventWindowUnderMousePointer, number);
        set(event, CGEventField::MouseEventWindowUnderMousePointerThatCanHandleThisEvent, number);
        let local = Point { x: at.x.saturating_sub(origin.x), y: at.y.saturating_sub(origin.y) };
        self.skylight.locate_in_window(event, cf::cg_point(local));
    }

    fn post_in_pool(&self, raw: RawEvent, destination: Destination) -> Option<()> {
        let event = make(raw)?;
        match destination {
            Destination::SkyLight { surface, authenticated, gesture } => {
                self.address(&event, raw, surface);
                if matches!(raw, RawEvent::Mouse { .. }) {
                    set(&event, CGEventField::MouseEventSubtype, TOUCH_SUBTYPE);
                    set(&event, GESTURE, gesture);
                }
                if authenticated {
                    self.skylight.authenticate(surface.pid, &event);
                }
                self.skylight.post(surface.pid, &event)?;
            }
            Destination::Process(surface) => {
                self.address(&event, raw, surface);
                CGEvent::post_to_pid(surface.pid as _, Some(&event));
            }
            Destination::Hid => CGEvent::post(CGEventTapLocation::HIDEventTap, Some(&event)),
        }
        Some(())
    }
}

fn time_since(kind: CGEventType) -> Duration {
    let seconds = CGEventSource::seconds_since_last_event_type(CGEventSourceStateID::HIDSystemState, kind);
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

impl Events for NativeMac {
    fn missing_skylight_symbols(&self) -> Vec<&'static str> {
        self.skylight.missing()
    }

    fn post(&self, event: RawEvent, destination: Destination) -> bool {
        autoreleasepool(|_| self.post_in_pool(event, destination)).is_some()
    }

    fn post_record(&self, window: u32, record: &EventRecord) -> bool {
        self.skylight.post_record(window, record).is_some()
    }

    fn layout(&self) -> Layout {
        run_on_main(layout::current)
    }

    fn pointer(&self) -> Point {
        let at = CGEvent::location(CGEvent::new(None).as_deref());
        Point { x: at.x as i32, y: at.y as i32 }
    }

    fn warp_pointer(&self, to: Point) {
        CGWarpMouseCursorPosition(cf::cg_point(to));
        // After a warp the pointer ignores the mouse for a moment, unless they are joined again.
        CGAssociateMouseAndMouseCursorPosition(true);
    }

    fn time_since(&self, activity: Activity) -> Duration {
        use CGEventType as T;
        let kinds: &[T] = match activity {
            Activity::Any => &[ANY_INPUT],
            Activity::Typing => &[T::KeyDown, T::FlagsChanged],
            Activity::Switching => &[T::LeftMouseDown, T::LeftMouseUp, T::RightMouseDown, T::FlagsChanged],
        };
        kinds.iter().copied().map(time_since).fold(Duration::MAX, Duration::min)
    }

    fn is_input_secure(&self) -> bool {
        run_on_main(layout::is_input_secure)
    }

    fn watch_person(&self, touched: Cancel) -> Option<Box<dyn Send>> {
        Some(Box::new(run_on_main(|main_thread| Some(MainThreadBound::new(tap::start(touched)?, main_thread)))?))
    }
}
