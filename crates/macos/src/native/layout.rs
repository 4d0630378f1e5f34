//! The active keyboard layout and secure input, from the parts of Carbon that no binding crate covers.

use std::ffi::{c_ulong, c_void};
use std::ptr::NonNull;

use objc2::MainThreadMarker;
use objc2_core_foundation::{CFData, CFRetained, CFString, CFType};

use crate::key_at;
use crate::seam::{Layout, LayoutKey};

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    static kTISPropertyUnicodeKeyLayoutData: &'static CFString;
    static kTISPropertyInputSourceType: &'static CFString;
    static kTISTypeKeyboardLayout: &'static CFString;
    fn TISCopyCurrentKeyboardInputSource() -> Option<NonNull<CFType>>;
    fn TISCopyCurrentKeyboardLayoutInputSource() -> Option<NonNull<CFType>>;
    fn TISGetInputSourceProperty<'a>(source: &'a CFType, key: &CFString) -> Option<&'a CFType>;
    fn LMGetKbdType() -> u8;
    fn IsSecureEventInputEnabled() -> u8;
}

#[link(name = "CoreServices", kind = "framework")]
unsafe extern "C" {
    fn UCKeyTranslate(
        layout: *const c_void,
        code: u16,
        action: u16,
        modifiers: u32,
        keyboard_type: u32,
        options: u32,
        dead_key_state: &mut u32,
        capacity: c_ulong,
        length: &mut c_ulong,
        characters: *mut u16,
    ) -> i32;
}

/// Carbon's `cmdKey` and `shiftKey`, shifted right by eight as `UCKeyTranslate` wants them.
const COMMAND: u32 = 1;
const SHIFT: u32 = 2;
const KEY_DOWN: u16 = 0;
/// The main block of the keyboard, and the two further keys of a Japanese one. The keypad is left out.
const CODES: [std::ops::RangeInclusive<u16>; 2] = [0x00..=0x32, 0x5D..=0x5E];

/// Text Input Source calls can trap on any other thread.
pub fn current(_main_thread: MainThreadMarker) -> Layout {
    // SAFETY: Copy functions hand over their results. The keys are constants of the framework's, and each property is
    // used only while its source is held.
    unsafe {
        let [source, layout] = [TISCopyCurrentKeyboardInputSource(), TISCopyCurrentKeyboardLayoutInputSource()]
            .map(|source| source.map(|source| CFRetained::from_raw(source)));
        let kind = source.as_deref().and_then(|source| TISGetInputSourceProperty(source, kTISPropertyInputSourceType));
        let table =
            layout.as_deref().and_then(|layout| TISGetInputSourceProperty(layout, kTISPropertyUnicodeKeyLayoutData));
        Layout {
            keys: table.and_then(CFType::downcast_ref).map(keys_of).unwrap_or_default(),
            composing: kind
                .and_then(CFType::downcast_ref::<CFString>)
                .is_some_and(|kind| kind != kTISTypeKeyboardLayout),
        }
    }
}

fn keys_of(table: &CFData) -> Vec<LayoutKey> {
    // A dead key gives no character, and so is never chosen.
    let translate = |code, modifiers| {
        let (mut dead_key_state, mut length, mut units) = (0, 0, [0; 4]);
        // SAFETY: the data is a `UCKeyboardLayout`, and the buffer is as long as is claimed.
        let status = unsafe {
            let (table, keyboard) = (table.byte_ptr().cast(), LMGetKbdType().into());
            let capacity = units.len() as c_ulong;
            UCKeyTranslate(
                table,
                code,
                KEY_DOWN,
                modifiers,
                keyboard,
                0,
                &mut dead_key_state,
                capacity,
                &mut length,
                units.as_mut_ptr(),
            )
        };
        char::from_u32(units[0].into()).filter(|c| status == 0 && length == 1 && !c.is_control())
    };
    let key = |code| LayoutKey {
        code,
        plain: translate(code, 0),
        shifted: translate(code, SHIFT),
        with_command: translate(code, COMMAND),
        shifted_with_command: translate(code, COMMAND | SHIFT),
    };
    CODES.into_iter().flatten().filter(|code| key_at(*code).is_none()).map(key).collect()
}

pub fn is_input_secure(_main_thread: MainThreadMarker) -> bool {
    // SAFETY: it takes nothing. It is not thread-safe, hence the marker.
    unsafe { IsSecureEventInputEnabled() != 0 }
}
