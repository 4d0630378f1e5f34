//! Small conversions from CoreFoundation, and waiting on completion handlers.

use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use objc2_core_foundation::{
    CFArray, CFDictionary, CFNumber, CFRetained, CFString, CFType, CGPoint, CGRect, CGSize, ConcreteType,
};
use objc2_foundation::NSError;
use tactum_scene::{Point, Rect};

/// The items that are of that type.
pub fn items_of<T: ConcreteType>(array: &CFArray) -> impl Iterator<Item = CFRetained<T>> {
    // SAFETY: the property lists that the window server returns hold only CoreFoundation objects.
    unsafe { array.cast_unchecked::<CFType>() }.iter().filter_map(|item| item.downcast().ok())
}

/// `None` if it is missing or of another type.
pub fn entry<T: ConcreteType>(dictionary: &CFDictionary, key: &CFString) -> Option<CFRetained<T>> {
    // SAFETY: a property list's keys are strings, and its values CoreFoundation objects.
    unsafe { dictionary.cast_unchecked::<CFString, CFType>() }.get(key)?.downcast().ok()
}

pub fn integer(dictionary: &CFDictionary, key: &CFString) -> Option<i64> {
    entry::<CFNumber>(dictionary, key)?.as_i64()
}

pub fn rect_of(CGRect { origin, size }: CGRect) -> Rect {
    Rect::from([origin.x, origin.y, size.width, size.height].map(|number| number.round() as i32))
}

pub fn cg_point(Point { x, y }: Point) -> CGPoint {
    CGPoint::new(x.into(), y.into())
}

pub fn cg_rect(Rect { x, y, w, h }: Rect) -> CGRect {
    CGRect::new(cg_point(Point { x, y }), CGSize::new(w.into(), h.into()))
}

pub fn describe(error: Option<&NSError>) -> String {
    error.map_or_else(|| "the system gave no reason".into(), |error| error.localizedDescription().to_string())
}

/// `start` begins something whose completion handler sends the outcome. Handlers sometimes never run.
pub fn await_handler<T>(deadline: Duration, start: impl FnOnce(Sender<Result<T, String>>)) -> Result<T, String> {
    let (sender, outcome) = mpsc::channel();
    start(sender);
    outcome.recv_timeout(deadline).map_err(|_| format!("the system did not answer in {} s", deadline.as_secs()))?
}
