//! The AX functions, answered by an app whose every reply is a new object, as replies from another process are.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::c_void;
use std::slice;

use crate::core_foundation::{NULL, kCFBooleanTrue};
use crate::objects::{Callback, Content, Ref, exported, part};
use crate::seam::AxError;

pub const CHILDREN: u32 = 5;
/// Where a hit test finds an element that has died by the time that it is asked anything.
pub const DEAD: u32 = 404;
const ALREADY_REGISTERED: i32 = -25209;
const ERROR_TYPE: u32 = 5;

thread_local! {
    /// What was last written to each attribute.
    pub static WRITTEN: RefCell<HashMap<String, Ref>> = RefCell::default();
    pub static PERFORMED: RefCell<Vec<String>> = RefCell::default();
    pub static GLOBAL_TIMEOUT: Cell<f32> = const { Cell::new(0.0) };
}

fn identity(element: Ref) -> (i32, u32) {
    part!(element, Content::Element { pid, token } => (*pid, *token))
}

fn element(pid: i32, token: u32) -> Ref {
    Ref::new(Content::Element { pid, token })
}

fn boxed<const N: usize>(kind: u32, words: &[[u8; N]]) -> Ref {
    Ref::new(Content::Boxed(kind, words.concat()))
}

fn children(of: Ref) -> impl Iterator<Item = u32> {
    (1..=CHILDREN).map(move |index| identity(of).1 * 10 + index)
}

fn attribute(of: Ref, name: &str) -> Ref {
    if let Some(written) = WRITTEN.with_borrow(|written| written.get(name).copied()) {
        return written.retain();
    }
    let pid = identity(of).0;
    match name {
        "AXTitle" => Ref::string("a title that is longer than one buffer: 删除 😀"),
        "AXHelp" => Ref::new(Content::String(vec![0x61, 0xD83D, 0x62])),
        "AXEnabled" => kCFBooleanTrue,
        "AXValue" => Ref::new(Content::Number(0.25)),
        "AXPosition" => boxed(1, &[-1280.4_f64, 24.6].map(f64::to_ne_bytes)),
        "AXSize" => boxed(2, &[f64::INFINITY, f64::NAN].map(f64::to_ne_bytes)),
        "AXSelectedTextRange" => boxed(4, &[isize::MAX, 0].map(isize::to_ne_bytes)),
        "AXURL" => Ref::new(Content::Url(Ref::string("file:///.file/id=7"))),
        "AXParent" => element(pid, identity(of).1 / 10),
        "AXChildren" => {
            Ref::new(Content::Array(children(of).map(|token| element(pid, token)).chain([Ref(&NULL)]).collect()))
        }
        "AXDescription" => Ref(&NULL),
        _ => boxed(ERROR_TYPE, &[AxError::ATTRIBUTE_UNSUPPORTED.0.to_ne_bytes()]),
    }
}

/// A failed call leaves its result untouched.
fn reply<T>(element: Ref, into: &mut T, result: impl FnOnce() -> T) -> i32 {
    if identity(element).1 == DEAD {
        return AxError::INVALID_ELEMENT.0;
    }
    *into = result();
    0
}

/// The app posts a notification, and the run loop hands it to each observer that it serves.
pub fn notify(pid: i32, token: u32, name: &str) {
    let (subject, name) = (element(pid, token), Ref::string(name));
    for observer in Ref::living() {
        let Content::Observer { callback, source, registrations } = &*observer else { continue };
        let is_scheduled = part!(*source, Content::Source { is_scheduled } => is_scheduled.get());
        let is_wanted =
            |(on, wanted, _): &&(Ref, Ref, _)| identity(*on).0 == pid && wanted.describe() == name.describe();
        if let Some((.., context)) = registrations.borrow().iter().find(is_wanted).filter(|_| is_scheduled) {
            callback(observer, subject, name, *context);
        }
    }
    subject.release();
    name.release();
}

exported! {
    fn AXIsProcessTrusted() -> u8 { 1 }
    fn AXUIElementCreateSystemWide() -> Ref { element(0, 0) }
    fn AXUIElementCreateApplication(pid: i32) -> Ref { element(pid, 0) }
    fn AXUIElementGetPid(element: Ref, pid: &mut i32) -> i32 {
        *pid = identity(element).0;
        0
    }
    fn AXUIElementSetMessagingTimeout(element: Ref, seconds: f32) -> i32 {
        if identity(element).0 == 0 {
            GLOBAL_TIMEOUT.set(seconds);
        }
        0
    }

    fn AXUIElementCopyMultipleAttributeValues(element: Ref, names: Ref, options: u32, into: &mut Option<Ref>) -> i32 {
        assert_eq!(options, 0, "the batch would stop at its first failed slot");
        let slots = part!(names, Content::Array(names) => names).iter().map(|name| attribute(element, &name.describe()));
        reply(element, into, || Some(Ref::new(Content::Array(slots.collect()))))
    }
    fn AXUIElementGetAttributeValueCount(element: Ref, _name: Ref, into: &mut usize) -> i32 {
        reply(element, into, || children(element).count())
    }
    fn AXUIElementCopyAttributeValues(of: Ref, _name: Ref, start: isize, most: isize, into: &mut Option<Ref>) -> i32 {
        if !(0..CHILDREN as isize).contains(&start) || most < 0 || start.checked_add(most).is_none() {
            return AxError::ILLEGAL_ARGUMENT.0;
        }
        let page = children(of).skip(start as usize).take(most as usize).map(|token| element(identity(of).0, token));
        reply(of, into, || Some(Ref::new(Content::Array(page.collect()))))
    }
    fn AXUIElementIsAttributeSettable(element: Ref, name: Ref, into: &mut u8) -> i32 {
        reply(element, into, || (name.describe() == "AXValue").into())
    }
    fn AXUIElementSetAttributeValue(element: Ref, name: Ref, value: Ref) -> i32 {
        reply(element, &mut (), || {
            let former = WRITTEN.with_borrow_mut(|written| written.insert(name.describe(), value.retain()));
            former.into_iter().for_each(Ref::release);
        })
    }
    fn AXUIElementCopyActionNames(element: Ref, into: &mut Option<Ref>) -> i32 {
        reply(element, into, || Some(Ref::new(Content::Array(vec![Ref::string("AXPress"), Ref(&NULL)]))))
    }
    fn AXUIElementPerformAction(element: Ref, action: Ref) -> i32 {
        reply(element, &mut (), || PERFORMED.with_borrow_mut(|performed| performed.push(action.describe())))
    }
    fn AXUIElementCopyElementAtPosition(scope: Ref, x: f32, _y: f32, into: &mut Option<Ref>) -> i32 {
        reply(scope, into, || (x >= 0.0).then(|| element(identity(scope).0, x as u32)))
    }

    fn AXValueCreate(kind: u32, content: *const u8) -> Ref {
        // SAFETY: a point, a size and a range are each two words long.
        Ref::new(Content::Boxed(kind, unsafe { slice::from_raw_parts(content, 16) }.to_vec()))
    }
    fn AXValueGetType(value: Ref) -> u32 { part!(value, Content::Boxed(kind, _) => *kind) }
    fn AXValueGetValue(value: Ref, wanted: u32, into: *mut u8) -> u8 {
        let bytes = part!(value, Content::Boxed(_, bytes) => bytes);
        // SAFETY: the caller has room for the type that it asks for.
        (wanted == AXValueGetType(value)).then(|| unsafe { into.copy_from(bytes.as_ptr(), bytes.len()) }).is_some().into()
    }

    fn AXObserverCreate(_pid: i32, callback: Callback, into: &mut Option<Ref>) -> i32 {
        let source = Ref::new(Content::Source { is_scheduled: false.into() });
        *into = Some(Ref::new(Content::Observer { callback, source, registrations: RefCell::default() }));
        0
    }
    fn AXObserverGetRunLoopSource(observer: Ref) -> Ref { part!(observer, Content::Observer { source, .. } => *source) }
    fn AXObserverAddNotification(observer: Ref, element: Ref, name: Ref, context: *mut c_void) -> i32 {
        let mut registrations = part!(observer, Content::Observer { registrations, .. } => registrations.borrow_mut());
        if registrations.iter().any(|(on, known, _)| identity(*on) == identity(element) && known.describe() == name.describe()) {
            return ALREADY_REGISTERED;
        }
        registrations.push((element.retain(), name.retain(), context));
        0
    }
}
