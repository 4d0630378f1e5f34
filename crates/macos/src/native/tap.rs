//! An event tap that notices the person's own input while ours is being posted.

use std::ffi::c_void;
use std::ptr::NonNull;

use objc2_core_foundation::{CFMachPort, CFRetained, CFRunLoop, kCFRunLoopDefaultMode};
use objc2_core_graphics::{
    CGEvent, CGEventField, CGEventTapLocation, CGEventTapOptions, CGEventTapPlacement, CGEventTapProxy, CGEventType,
};
use tactum_desktop::Cancel;

/// Marks an event as ours: "tactum" in ASCII.
pub const OUR_MARK: i64 = 0x7461_6374_756D;

/// Made, called and dropped on the main thread.
pub struct Tap {
    port: CFRetained<CFMachPort>,
    /// The callback has a pointer to it.
    _touched: Box<Cancel>,
}

impl Drop for Tap {
    fn drop(&mut self) {
        CGEvent::tap_enable(&self.port, false);
        // This takes its source out of the run loop too.
        self.port.invalidate();
    }
}

unsafe extern "C-unwind" fn on_event(
    _proxy: CGEventTapProxy,
    kind: CGEventType,
    event: NonNull<CGEvent>,
    touched: *mut c_void,
) -> *mut CGEvent {
    // A tap that the system has switched off can no longer tell, which must stop the input just the same.
    let is_blind = matches!(kind, CGEventType::TapDisabledByTimeout | CGEventType::TapDisabledByUserInput);
    // SAFETY: the event is lent for this call, and the pointer is to the flag that the tap keeps alive.
    unsafe {
        if is_blind || CGEvent::integer_value_field(Some(event.as_ref()), CGEventField::EventSourceUserData) != OUR_MARK
        {
            (*touched.cast::<Cancel>()).cancel();
        }
    }
    event.as_ptr()
}

pub fn start(touched: Cancel) -> Option<Tap> {
    use CGEventType as T;
    let kinds = [
        T::KeyDown,
        T::FlagsChanged,
        T::MouseMoved,
        T::LeftMouseDown,
        T::RightMouseDown,
        T::OtherMouseDown,
        T::ScrollWheel,
    ];
    let mask = kinds.into_iter().fold(0, |mask, kind| mask | 1 << kind.0);
    let touched = Box::new(touched);
    let context = std::ptr::from_ref(&*touched).cast_mut().cast();
    // A tap that only listens would need the Input Monitoring permission. This kind needs just Accessibility.
    let (place, options) = (CGEventTapPlacement::HeadInsertEventTap, CGEventTapOptions::Default);
    // SAFETY: the callback passes every event on unchanged, and its context lives until the port is invalidated.
    let port = unsafe {
        CGEvent::tap_create(CGEventTapLocation::SessionEventTap, place, options, mask, Some(on_event), context)
    }?;
    let tap = Tap { port, _touched: touched };
    let source = CFMachPort::new_run_loop_source(None, Some(&tap.port), 0)?;
    // SAFETY: the mode is a constant of the framework's.
    CFRunLoop::main()?.add_source(Some(&source), unsafe { kCFRunLoopDefaultMode });
    Some(tap)
}
