//! Private system calls. Each is looked up at run time, so that a macOS without it costs one route and no more.

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

use objc2::runtime::{AnyClass, AnyObject, Imp, Sel};
use objc2::sel;
use objc2_core_foundation::{CFArray, CFDictionary, CFNumber, CFRetained, CFString, CGPoint};
use objc2_core_graphics::CGEvent;

use super::{ax, cf};
use crate::seam::EventRecord;

/// A `ProcessSerialNumber`.
type Serial = [u32; 2];

/// # Safety
/// `F` must be the function pointer type of that symbol, and `library` a handle that `dlsym` takes.
unsafe fn symbol<F: Copy>(library: *mut c_void, name: &CStr) -> Option<F> {
    const { assert!(size_of::<F>() == size_of::<*mut c_void>()) };
    // SAFETY: the caller vouches for the handle and for the type.
    unsafe { NonNull::new(libc::dlsym(library, name.as_ptr())).map(|address| std::mem::transmute_copy(&address)) }
}

pub(super) fn ax_get_window() -> Option<ax::GetWindow> {
    // SAFETY: `AXError _AXUIElementGetWindow(AXUIElementRef, CGWindowID *)`.
    unsafe { symbol(libc::RTLD_DEFAULT, c"_AXUIElementGetWindow") }
}

/// The process that macOS charges this one's permissions to: its terminal, or the app that hosts the agent.
pub fn responsible_pid() -> Option<u32> {
    // SAFETY: `pid_t responsibility_get_pid_responsible_for_pid(pid_t)`.
    let responsible = unsafe {
        let responsible_for: unsafe extern "C" fn(libc::pid_t) -> libc::pid_t =
            symbol(libc::RTLD_DEFAULT, c"responsibility_get_pid_responsible_for_pid")?;
        responsible_for(libc::getpid())
    };
    u32::try_from(responsible).ok().filter(|pid| *pid != 0)
}

macro_rules! skylight {
    ($($field:ident = $name:literal fn($($argument:ty),*) $(-> $result:ty)?;)*) => {
        pub(super) struct SkyLight {
            $($field: Option<unsafe extern "C" fn($($argument),*) $(-> $result)?>,)*
        }

        impl SkyLight {
            pub fn load() -> Self {
                // It lives in the shared cache and is no file, so only `dlopen` can tell whether it is there.
                const PATH: &CStr = c"/System/Library/PrivateFrameworks/SkyLight.framework/SkyLight";
                // SAFETY: the library is never closed, and each type is the one in the list below.
                unsafe {
                    let library = NonNull::new(libc::dlopen(PATH.as_ptr(), libc::RTLD_LAZY));
                    let libraries = library.map(NonNull::as_ptr).into_iter().chain([libc::RTLD_DEFAULT]);
                    Self { $($field: libraries.clone().find_map(|library| symbol(library, $name)),)* }
                }
            }
        }
    };
}

skylight! {
    post_to_pid = c"SLEventPostToPid" fn(libc::pid_t, &CGEvent);
    set_window_location = c"CGEventSetWindowLocation" fn(&CGEvent, CGPoint);
    set_authentication = c"SLEventSetAuthenticationMessage" fn(&CGEvent, &AnyObject);
    main_connection = c"SLSMainConnectionID" fn() -> i32;
    window_owner = c"SLSGetWindowOwner" fn(i32, u32, &mut i32) -> i32;
    connection_serial = c"SLSGetConnectionPSN" fn(i32, &mut Serial) -> i32;
    post_record = c"SLPSPostEventRecordTo" fn(&mut Serial, &mut [u64; 32]) -> i32;
    copy_spaces = c"SLSCopySpacesForWindows" fn(i32, i32, &CFArray) -> Option<NonNull<CFArray>>;
    copy_display_spaces = c"SLSCopyManagedDisplaySpaces" fn(i32) -> Option<NonNull<CFArray>>;
}

impl SkyLight {
    pub fn missing(&self) -> Vec<&'static str> {
        let needed = [
            ("SLEventPostToPid", self.post_to_pid.is_some()),
            ("CGEventSetWindowLocation", self.set_window_location.is_some()),
            ("SLSMainConnectionID", self.main_connection.is_some()),
            ("SLSGetWindowOwner", self.window_owner.is_some()),
            ("SLSGetConnectionPSN", self.connection_serial.is_some()),
            ("SLPSPostEventRecordTo", self.post_record.is_some()),
        ];
        needed.into_iter().filter_map(|(name, is_there)| (!is_there).then_some(name)).collect()
    }

    pub fn post(&self, pid: u32, event: &CGEvent) -> Option<()> {
        // SAFETY: the event is live.
        self.post_to_pid.map(|post| unsafe { post(pid as _, event) })
    }

    pub fn locate_in_window(&self, event: &CGEvent, point: CGPoint) -> Option<()> {
        // SAFETY: the event is live.
        self.set_window_location.map(|set| unsafe { set(event, point) })
    }

    /// The factory exists only from macOS 15. Must be called inside an autorelease pool that outlasts the posting.
    pub fn authenticate(&self, pid: u32, event: &CGEvent) -> Option<()> {
        type Factory = unsafe extern "C-unwind" fn(&AnyClass, Sel, *mut c_void, i32, u32) -> *mut AnyObject;
        /// Where a `CGEvent` keeps the pointer to its record.
        const RECORD_OFFSET: usize = 24;
        let (class, selector) =
            (AnyClass::get(c"SLSEventAuthenticationMessage")?, sel!(messageWithEventRecord:pid:version:));
        let (factory, attach) = (class.class_method(selector)?.implementation(), self.set_authentication?);
        let object = std::ptr::from_ref(event).cast::<c_void>();
        // SAFETY: the layout is private, so the allocator is asked, which takes any pointer, both that the event is
        // long enough to be read there and that what is read points to a block the size of a record. The method takes
        // a record, a pid and a version, and returns an autoreleased object or nil.
        unsafe {
            let is_long_enough = libc::malloc_size(object) >= RECORD_OFFSET + size_of::<usize>();
            let record = is_long_enough.then(|| object.byte_add(RECORD_OFFSET).cast::<*mut c_void>().read())?;
            (libc::malloc_size(record) >= size_of::<EventRecord>()).then_some(())?;
            let message = std::mem::transmute::<Imp, Factory>(factory)(class, selector, record, pid as _, 0);
            attach(event, message.as_ref()?);
        }
        Some(())
    }

    pub fn post_record(&self, window: u32, record: &EventRecord) -> Option<()> {
        // The callee takes it for a structure, so it gets that alignment, and zeroes past its end.
        let mut aligned = [0; 32];
        aligned.iter_mut().zip(record.as_chunks().0).for_each(|(word, bytes)| *word = u64::from_ne_bytes(*bytes));
        let (mut owner, mut serial) = (0, Serial::default());
        // SAFETY: each pointer is to a live local of the size that the callee uses.
        let is_posted = unsafe {
            self.window_owner?(self.main_connection?(), window, &mut owner) == 0
                && self.connection_serial?(owner, &mut serial) == 0
                && self.post_record?(&mut serial, &mut aligned) == 0
        };
        is_posted.then_some(())
    }

    /// A window that its app has put away is on no Space at all.
    pub fn is_on_another_space(&self, window: u32) -> Option<bool> {
        const ALL_KINDS_OF_SPACE: i32 = 7;
        let windows = CFArray::from_retained_objects(&[CFNumber::new_i32(window as i32)]);
        // SAFETY: the array holds window numbers, and Copy functions hand over their results.
        let (spaces, displays) = unsafe {
            let connection = self.main_connection?();
            let spaces = CFRetained::from_raw(self.copy_spaces?(connection, ALL_KINDS_OF_SPACE, windows.as_opaque())?);
            (spaces, CFRetained::from_raw(self.copy_display_spaces?(connection)?))
        };
        let current_space = |display: CFRetained<CFDictionary>| {
            let space = cf::entry::<CFDictionary>(&display, &CFString::from_static_str("Current Space"))?;
            cf::integer(&space, &CFString::from_static_str("id64"))
        };
        let current: Vec<_> = cf::items_of(&displays).map(current_space).collect::<Option<_>>()?;
        let is_current = |space: CFRetained<CFNumber>| space.as_i64().is_some_and(|space| current.contains(&space));
        Some(!spaces.is_empty() && !current.is_empty() && !cf::items_of(&spaces).any(is_current))
    }
}
