//! The AX calls. They use nothing but ApplicationServices and CoreFoundation, so that a stand-in can run them.

mod table;
mod values;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::c_void;
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::sync::{Arc, OnceLock};

use objc2_application_services::{
    AXCopyMultipleAttributeOptions, AXError, AXIsProcessTrusted, AXObserver, AXUIElement,
};
use objc2_core_foundation::{CFArray, CFIndex, CFRetained, CFRunLoop, CFString, CFType, Type, kCFRunLoopDefaultMode};
use parking_lot::Mutex;
use table::Table;
use tactum_desktop::APP_DEADLINE;
use tactum_scene::Point;

use crate::seam::{Ax, AxError, AxResult, Element, Notice, NoticeSink, Value};

/// The private `_AXUIElementGetWindow`.
pub type GetWindow = unsafe extern "C" fn(&AXUIElement, &mut u32) -> i32;
/// Runs a task on the main thread, soon.
pub type OnMain = fn(Box<dyn FnOnce() + Send>);

/// What the observers' callback needs.
#[derive(Default)]
struct Hub {
    table: Table,
    sink: OnceLock<NoticeSink>,
}

#[derive(Clone)]
struct Observer {
    native: CFRetained<AXObserver>,
    /// Its notifications carry a pointer to this, which must outlive them.
    hub: Arc<Hub>,
}

// SAFETY: CoreFoundation counts references atomically, and registering is only a message to the observed app.
unsafe impl Send for Observer {}

pub struct NativeAx {
    hub: Arc<Hub>,
    observers: Mutex<HashMap<u32, Observer>>,
    system_wide: Element,
    get_window: Option<GetWindow>,
    on_main: OnMain,
}

fn checked(status: AXError) -> AxResult<()> {
    if status == AXError::Success { Ok(()) } else { Err(AxError(status.0)) }
}

/// # Safety
/// On success, `copy` must leave null, or a `T` that the caller owns, in the place that it is given.
unsafe fn copied<T: Type>(copy: impl FnOnce(NonNull<*const T>) -> AXError) -> AxResult<CFRetained<T>> {
    let mut result = ptr::null();
    checked(copy(NonNull::from(&mut result)))?;
    // SAFETY: the caller vouches that this reference is ours to release.
    NonNull::new(result.cast_mut()).map(|result| unsafe { CFRetained::from_raw(result) }).ok_or(AxError::NO_VALUE)
}

fn pid_of(element: &AXUIElement) -> Option<u32> {
    let mut pid = 0;
    // SAFETY: the pointer is to a live local.
    checked(unsafe { element.pid(NonNull::from(&mut pid)) }).ok()?;
    u32::try_from(pid).ok().filter(|pid| *pid != 0)
}

unsafe extern "C-unwind" fn on_notification(
    _observer: NonNull<AXObserver>,
    element: NonNull<AXUIElement>,
    name: NonNull<CFString>,
    context: *mut c_void,
) {
    // SAFETY: the system lends both references for this call, and the context is the hub that the observer keeps.
    let (element, name, hub) = unsafe { (element.as_ref(), name.as_ref(), &*context.cast::<Hub>()) };
    if let Some((sink, pid)) = hub.sink.get().zip(pid_of(element)) {
        sink(Notice::Ax { pid, element: hub.table.find(element).unwrap_or(Element::UNKNOWN), name: name.to_string() });
    }
}

impl NativeAx {
    pub fn new(get_window: Option<GetWindow>, on_main: OnMain) -> Self {
        let hub = Arc::<Hub>::default();
        // SAFETY: it takes nothing, and always succeeds.
        let system_wide = unsafe { AXUIElement::new_system_wide() };
        // SAFETY: the timeout is positive. Set on this element alone, it holds for all that this process uses.
        unsafe { system_wide.set_messaging_timeout(APP_DEADLINE.as_secs_f32()) };
        Self { system_wide: hub.table.intern(&system_wide), hub, observers: Mutex::default(), get_window, on_main }
    }

    pub fn listen(&self, sink: NoticeSink) {
        self.hub.sink.set(sink).ok();
    }

    fn native(&self, element: Element) -> AxResult<CFRetained<AXUIElement>> {
        self.hub.table.get(element).ok_or(AxError::INVALID_ELEMENT)
    }

    fn observer_of(&self, pid: u32) -> AxResult<Observer> {
        let mut observers = self.observers.lock();
        let vacant = match observers.entry(pid) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(vacant) => vacant,
        };
        // SAFETY: `AXObserverCreate` hands over what it creates, and the callback has the type that it calls.
        let native = unsafe { copied(|out| AXObserver::create(pid as _, Some(on_notification), out.cast()))? };
        let main = CFRunLoop::main().ok_or(AxError::FAILURE)?;
        // SAFETY: the observer is valid, and the mode is a constant of the framework's.
        let (source, mode) = unsafe { (AXObserver::run_loop_source(&native), kCFRunLoopDefaultMode) };
        main.add_source(Some(&source), mode);
        main.wake_up();
        Ok(vacant.insert(Observer { native, hub: self.hub.clone() }).clone())
    }
}

impl Ax for NativeAx {
    fn is_trusted(&self) -> bool {
        // SAFETY: it takes nothing.
        unsafe { AXIsProcessTrusted() }
    }

    fn application(&self, pid: u32) -> Element {
        // SAFETY: it gives an element for any number, whether or not there is such a process.
        self.hub.table.intern(&*unsafe { AXUIElement::new_application(pid as _) })
    }

    fn system_wide(&self) -> Element {
        self.system_wide
    }

    fn pid_of(&self, element: Element) -> Option<u32> {
        pid_of(&*self.native(element).ok()?)
    }

    fn attributes(&self, element: Element, names: &[&str]) -> AxResult<Vec<AxResult<Value>>> {
        let element = self.native(element)?;
        let asked =
            CFArray::from_retained_objects(&names.iter().map(|name| CFString::from_str(name)).collect::<Vec<_>>());
        let go_on_after_errors = AXCopyMultipleAttributeOptions::empty();
        // SAFETY: the array holds strings, and a Copy function hands over its result.
        let slots = unsafe {
            copied(|out| element.copy_multiple_attribute_values(asked.as_opaque(), go_on_after_errors, out))?
        };
        let slots: Vec<_> = values::items(&slots).map(|slot| values::decode(&slot, &self.hub.table)).collect();
        if slots.len() == names.len() { Ok(slots) } else { Err(AxError::FAILURE) }
    }

    fn count(&self, element: Element, name: &str) -> AxResult<usize> {
        let (element, mut count) = (self.native(element)?, 0);
        // SAFETY: the pointer is to a live local.
        checked(unsafe { element.attribute_value_count(&CFString::from_str(name), NonNull::from(&mut count)) })?;
        Ok(count.try_into().unwrap_or_default())
    }

    fn page(&self, element: Element, name: &str, range: Range<usize>) -> AxResult<Vec<Element>> {
        let (element, name) = (self.native(element)?, CFString::from_str(name));
        // Apps add the two, so neither may be near the limit of its type.
        let [start, length] = [range.start, range.len()].map(|number| number.min(i32::MAX as usize / 2) as CFIndex);
        // SAFETY: a Copy function hands over its result.
        let page = unsafe { copied(|out| element.copy_attribute_values(&name, start, length, out))? };
        Ok(values::elements(&page, &self.hub.table))
    }

    fn is_settable(&self, element: Element, name: &str) -> AxResult<bool> {
        let (element, mut settable) = (self.native(element)?, 0);
        // SAFETY: the pointer is to a live local.
        checked(unsafe { element.is_attribute_settable(&CFString::from_str(name), NonNull::from(&mut settable)) })?;
        Ok(settable != 0)
    }

    fn set(&self, element: Element, name: &str, value: &Value) -> AxResult<()> {
        let value: CFRetained<CFType> = values::encode(value, &self.hub.table).ok_or(AxError::ILLEGAL_ARGUMENT)?;
        // SAFETY: the value is of a type that AX can send; the app judges whether it suits the attribute.
        checked(unsafe { self.native(element)?.set_attribute_value(&CFString::from_str(name), &value) })
    }

    fn actions(&self, element: Element) -> AxResult<Vec<String>> {
        let element = self.native(element)?;
        // SAFETY: a Copy function hands over its result.
        let names = unsafe { copied(|out| element.copy_action_names(out))? };
        Ok(values::items(&names).filter_map(|name| Some(name.downcast_ref::<CFString>()?.to_string())).collect())
    }

    fn perform(&self, element: Element, action: &str) -> AxResult<()> {
        // SAFETY: both references are live.
        checked(unsafe { self.native(element)?.perform_action(&CFString::from_str(action)) })
    }

    fn element_at(&self, scope: Element, Point { x, y }: Point) -> AxResult<Element> {
        let scope = self.native(scope)?;
        // SAFETY: a Copy function hands over its result.
        let hit = unsafe { copied(|out| scope.copy_element_at_position(x as f32, y as f32, out))? };
        Ok(self.hub.table.intern(&hit))
    }

    fn window_number(&self, element: Element) -> AxResult<u32> {
        let (get_window, mut number) = (self.get_window.ok_or(AxError::NOT_IMPLEMENTED)?, 0);
        // SAFETY: it takes an element and a place for a window number.
        checked(AXError(unsafe { get_window(&*self.native(element)?, &mut number) }))?;
        Ok(number)
    }

    fn observe(&self, element: Element, notification: &str) -> AxResult<()> {
        let element = self.native(element)?;
        let observer = self.observer_of(pid_of(&element).ok_or(AxError::ILLEGAL_ARGUMENT)?)?;
        let context = Arc::as_ptr(&observer.hub).cast_mut().cast();
        // SAFETY: the context is what `on_notification` takes it for, and lives as long as the observer.
        match unsafe { observer.native.add_notification(&element, &CFString::from_str(notification), context) } {
            AXError::NotificationAlreadyRegistered => Ok(()),
            status => checked(status),
        }
    }

    fn release(&self, element: Element) {
        self.hub.table.remove(element);
    }

    fn release_process(&self, pid: u32) {
        self.hub.table.remove_process(pid);
        // On the main thread it cannot be in the middle of its callback. Its release also removes its source.
        if let Some(observer) = self.observers.lock().remove(&pid) {
            (self.on_main)(Box::new(move || drop(observer)));
        }
    }
}
