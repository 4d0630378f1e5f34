//! The window list and the displays, from CoreGraphics.

use objc2::MainThreadMarker;
use objc2::rc::autoreleasepool;
use objc2_app_kit::{NSScreen, NSWorkspace};
use objc2_core_foundation::{CFDictionary, CFNumber, CFString, CGRect};
use objc2_core_graphics::{
    CGDirectDisplayID, CGDisplayBounds, CGDisplayCopyDisplayMode, CGDisplayMode, CGGetActiveDisplayList,
    CGMainDisplayID, CGRectMakeWithDictionaryRepresentation, CGWindowListCopyWindowInfo, CGWindowListOption,
    kCGNullWindowID, kCGWindowAlpha, kCGWindowBounds, kCGWindowLayer, kCGWindowName, kCGWindowNumber,
    kCGWindowOwnerPID,
};
use objc2_foundation::{NSNumber, ns_string};
use tactum_desktop::Display;
use tactum_scene::Rect;

use super::{NativeMac, cf};
use crate::seam::{ServerWindow, WindowServer};

const MOST_DISPLAYS: usize = 32;

fn windows(which: CGWindowListOption) -> Vec<ServerWindow> {
    let list = CGWindowListCopyWindowInfo(which | CGWindowListOption::ExcludeDesktopElements, kCGNullWindowID);
    list.iter().flat_map(|list| cf::items_of(list)).filter_map(|info| window_of(&info)).collect()
}

fn window_of(info: &CFDictionary) -> Option<ServerWindow> {
    // SAFETY: they are constants of the framework's.
    let [number, pid, layer, bounds, name, alpha] =
        unsafe { [kCGWindowNumber, kCGWindowOwnerPID, kCGWindowLayer, kCGWindowBounds, kCGWindowName, kCGWindowAlpha] };
    let (bounds, mut rect) = (cf::entry::<CFDictionary>(info, bounds)?, CGRect::ZERO);
    // SAFETY: the dictionary is the one that is documented to describe a rectangle, and the pointer is to a live local.
    let has_bounds = unsafe { CGRectMakeWithDictionaryRepresentation(Some(&bounds), &mut rect) };
    let is_transparent = cf::entry::<CFNumber>(info, alpha).and_then(|alpha| alpha.as_f64()) == Some(0.0);
    (has_bounds && !is_transparent).then_some(ServerWindow {
        number: cf::integer(info, number)? as u32,
        pid: cf::integer(info, pid)? as u32,
        layer: cf::integer(info, layer)? as i32,
        bounds: cf::rect_of(rect),
        title: cf::entry::<CFString>(info, name).map(|name| name.to_string()).unwrap_or_default(),
    })
}

/// Without an `NSApplication`, AppKit's list of screens can be out of date. It is asked only for the name, and for how
/// much the menu bar and the Dock take from each side.
fn display_of(id: CGDirectDisplayID, main_thread: MainThreadMarker) -> Display {
    let bounds = cf::rect_of(CGDisplayBounds(id));
    let screen = NSScreen::screens(main_thread).iter().find(|screen| {
        let number = screen.deviceDescription().objectForKey(ns_string!("NSScreenNumber"));
        number.and_then(|number| number.downcast::<NSNumber>().ok()).is_some_and(|number| number.as_u32() == id)
    });
    let work_area = screen.as_ref().map_or(bounds, |screen| {
        // These two count upwards from the bottom.
        let (whole, free) = (cf::rect_of(screen.frame()), cf::rect_of(screen.visibleFrame()));
        let moved = bounds.moved_by(free.x - whole.x, whole.bottom() - free.bottom());
        Rect { w: bounds.w - (whole.w - free.w), h: bounds.h - (whole.h - free.h), ..moved }
    });
    let pixels_across = CGDisplayMode::pixel_width(CGDisplayCopyDisplayMode(id).as_deref());
    Display {
        name: screen.map_or_else(|| format!("Display {id}"), |screen| screen.localizedName().to_string()),
        bounds,
        work_area,
        scale: (pixels_across as f64 / f64::from(bounds.w.max(1))).max(1.0),
        main: id == CGMainDisplayID(),
    }
}

impl WindowServer for NativeMac {
    fn windows_on_screen(&self) -> Vec<ServerWindow> {
        autoreleasepool(|_| windows(CGWindowListOption::OptionOnScreenOnly))
    }

    fn all_windows(&self) -> Vec<ServerWindow> {
        autoreleasepool(|_| windows(CGWindowListOption::OptionAll))
    }

    fn is_on_another_space(&self, window: u32) -> bool {
        self.skylight.is_on_another_space(window) == Some(true)
    }

    fn displays(&self) -> Vec<Display> {
        let (mut ids, mut count) = ([0; MOST_DISPLAYS], 0);
        // SAFETY: the array is as long as is claimed. After a failure the count stays 0.
        unsafe { CGGetActiveDisplayList(MOST_DISPLAYS as u32, ids.as_mut_ptr(), &mut count) };
        let ids = ids.into_iter().take(count as usize);
        dispatch2::run_on_main(|main_thread| autoreleasepool(|_| ids.map(|id| display_of(id, main_thread)).collect()))
    }

    fn front_pid(&self) -> Option<u32> {
        autoreleasepool(|_| NSWorkspace::sharedWorkspace().frontmostApplication()?.processIdentifier().try_into().ok())
    }
}
