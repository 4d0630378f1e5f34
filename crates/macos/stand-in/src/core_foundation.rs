//! The CoreFoundation functions that the AX module uses, with the ownership that their names promise.

use std::ffi::c_void;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::slice;

use objc2_core_foundation::{CFNumberType, CFRange, CFStringBuiltInEncodings};

use crate::objects::{Content, Object, Ref, exported, part};

const UTF8: u32 = CFStringBuiltInEncodings::EncodingUTF8.0;
type Allocator = *const c_void;

pub static NULL: Object = Object::constant(Content::Null);
static TRUE: Object = Object::constant(Content::Boolean(true));
static FALSE: Object = Object::constant(Content::Boolean(false));
static MAIN_LOOP: Object = Object::constant(Content::RunLoop);
static DEFAULT_MODE: Object = Object::constant(Content::String(Vec::new()));

#[unsafe(no_mangle)]
pub static kCFBooleanTrue: Ref = Ref(&TRUE);
#[unsafe(no_mangle)]
static kCFBooleanFalse: Ref = Ref(&FALSE);
#[unsafe(no_mangle)]
static kCFRunLoopDefaultMode: Ref = Ref(&DEFAULT_MODE);
#[unsafe(no_mangle)]
static kCFTypeArrayCallBacks: [usize; 5] = [0; 5];

exported! {
    fn CFRetain(object: Ref) -> Ref { object.retain() }
    fn CFRelease(object: Ref) { object.release() }
    fn CFEqual(one: Ref, other: Ref) -> u8 { (one.describe() == other.describe()).into() }
    fn CFHash(object: Ref) -> usize { BuildHasherDefault::<DefaultHasher>::new().hash_one(object.describe()) as usize }

    fn CFStringGetTypeID() -> usize { 1 }
    fn CFBooleanGetTypeID() -> usize { 2 }
    fn CFNumberGetTypeID() -> usize { 3 }
    fn CFArrayGetTypeID() -> usize { 4 }
    fn CFURLGetTypeID() -> usize { 5 }
    fn AXUIElementGetTypeID() -> usize { 6 }
    fn AXValueGetTypeID() -> usize { 7 }
    fn CFGetTypeID(object: Ref) -> usize {
        match *object {
            Content::String(_) => CFStringGetTypeID(),
            Content::Boolean(_) => CFBooleanGetTypeID(),
            Content::Number(_) => CFNumberGetTypeID(),
            Content::Array(_) => CFArrayGetTypeID(),
            Content::Url(_) => CFURLGetTypeID(),
            Content::Element { .. } => AXUIElementGetTypeID(),
            Content::Boxed(..) => AXValueGetTypeID(),
            _ => 0,
        }
    }

    fn CFStringCreateWithBytes(_allocator: Allocator, bytes: *const u8, length: usize, encoding: u32, _external: u8) -> Ref {
        assert_eq!(encoding, UTF8);
        // SAFETY: the caller passes that many bytes.
        Ref::string(str::from_utf8(unsafe { slice::from_raw_parts(bytes, length) }).expect("valid UTF-8"))
    }
    fn CFStringGetLength(text: Ref) -> usize { part!(text, Content::String(units) => units.len()) }
    fn CFStringGetBytes(
        text: Ref, range: CFRange, encoding: u32, _loss: u8, _external: u8, buffer: *mut u8, room: usize, used: &mut usize,
    ) -> usize {
        assert_eq!(encoding, UTF8);
        let units = part!(text, Content::String(units) => &units[range.location as usize..][..range.length as usize]);
        let mut part = String::new();
        for c in char::decode_utf16(units.iter().copied()).map_while(Result::ok) {
            if part.len() + c.len_utf8() > room {
                break;
            }
            part.push(c);
        }
        // SAFETY: the buffer has room for it.
        unsafe { buffer.copy_from(part.as_ptr(), part.len()) };
        *used = part.len();
        part.encode_utf16().count()
    }

    fn CFBooleanGetValue(flag: Ref) -> u8 { part!(flag, Content::Boolean(flag) => (*flag).into()) }
    fn CFNumberCreate(_allocator: Allocator, kind: CFNumberType, number: &f64) -> Ref {
        assert_eq!(kind, CFNumberType::Float64Type);
        Ref::new(Content::Number(*number))
    }
    fn CFNumberGetValue(number: Ref, kind: CFNumberType, into: &mut f64) -> u8 {
        assert_eq!(kind, CFNumberType::Float64Type);
        *into = part!(number, Content::Number(number) => *number);
        1
    }

    fn CFArrayCreate(_allocator: Allocator, items: *const Ref, count: usize, callbacks: *const [usize; 5]) -> Ref {
        assert!(std::ptr::eq(callbacks, &kCFTypeArrayCallBacks), "the array would not retain its items");
        // SAFETY: the caller passes that many items.
        Ref::new(Content::Array(unsafe { slice::from_raw_parts(items, count) }.iter().map(|item| item.retain()).collect()))
    }
    fn CFArrayGetCount(array: Ref) -> usize { part!(array, Content::Array(items) => items.len()) }
    fn CFArrayGetValueAtIndex(array: Ref, index: usize) -> Ref { part!(array, Content::Array(items) => items[index]) }

    fn CFURLGetString(url: Ref) -> Ref { part!(url, Content::Url(text) => *text) }
    fn CFURLCreateFilePathURL(_allocator: Allocator, url: Ref, _error: *mut c_void) -> Ref {
        Ref::new(Content::Url(Ref::string(&CFURLGetString(url).describe().replace("/.file/id=", "/files/"))))
    }

    fn CFRunLoopGetMain() -> Ref { Ref(&MAIN_LOOP) }
    fn CFRunLoopWakeUp(_run_loop: Ref) {}
    fn CFRunLoopAddSource(run_loop: Ref, source: Ref, mode: Ref) {
        let is_served = std::ptr::eq(run_loop.0, &MAIN_LOOP) && std::ptr::eq(mode.0, &DEFAULT_MODE);
        part!(source, Content::Source { is_scheduled } => is_scheduled.set(is_served));
    }
}
