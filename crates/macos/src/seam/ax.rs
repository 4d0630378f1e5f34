//! The `AXUIElement` and `AXObserver` calls.

use std::ops::Range;

use tactum_scene::{Point, Rect};

/// Equal for references that `CFEqual` holds equal, and never used for another element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Element(pub u64);

impl Element {
    pub const UNKNOWN: Self = Self(u64::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AxError(pub i32);

impl AxError {
    pub const FAILURE: Self = Self(-25200);
    pub const ILLEGAL_ARGUMENT: Self = Self(-25201);
    pub const INVALID_ELEMENT: Self = Self(-25202);
    /// A timeout, or no process to talk to. An action may have run all the same.
    pub const CANNOT_COMPLETE: Self = Self(-25204);
    pub const ATTRIBUTE_UNSUPPORTED: Self = Self(-25205);
    pub const ACTION_UNSUPPORTED: Self = Self(-25206);
    pub const NOT_IMPLEMENTED: Self = Self(-25208);
    pub const API_DISABLED: Self = Self(-25211);
    pub const NO_VALUE: Self = Self(-25212);
}

pub type AxResult<T> = Result<T, AxError>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A string or a URL.
    Text(String),
    Bool(bool),
    Number(f64),
    Element(Element),
    /// The elements of an array; its other items are left out.
    Elements(Vec<Element>),
    Point(Point),
    Size {
        w: i32,
        h: i32,
    },
    /// In UTF-16 units.
    Range(Range<usize>),
}

impl Value {
    pub fn position_of(frame: Rect) -> Self {
        Self::Point(Point { x: frame.x, y: frame.y })
    }

    pub fn size_of(frame: Rect) -> Self {
        Self::Size { w: frame.w, h: frame.h }
    }
}

/// Each method that returns an [`AxResult`] is one round trip to the app, and gives up after
/// [`tactum_desktop::APP_DEADLINE`].
pub trait Ax: Send + Sync {
    fn is_trusted(&self) -> bool;

    fn application(&self, pid: u32) -> Element;

    fn system_wide(&self) -> Element;

    fn pid_of(&self, element: Element) -> Option<u32>;

    /// One slot for each name, in order. Success says nothing about any slot.
    fn attributes(&self, element: Element, names: &[&str]) -> AxResult<Vec<AxResult<Value>>>;

    fn count(&self, element: Element, name: &str) -> AxResult<usize>;

    /// A part of an array. `ILLEGAL_ARGUMENT` if it starts past the end; it may end past the end.
    fn page(&self, element: Element, name: &str, range: Range<usize>) -> AxResult<Vec<Element>>;

    fn is_settable(&self, element: Element, name: &str) -> AxResult<bool>;

    fn set(&self, element: Element, name: &str, value: &Value) -> AxResult<()>;

    fn actions(&self, element: Element) -> AxResult<Vec<String>>;

    fn perform(&self, element: Element, action: &str) -> AxResult<()>;

    /// `scope` is an application, or the system-wide element.
    fn element_at(&self, scope: Element, point: Point) -> AxResult<Element>;

    /// The window server's number for the window that holds the element. `NOT_IMPLEMENTED` if this system lacks the
    /// private call.
    fn window_number(&self, element: Element) -> AxResult<u32>;

    /// Registering twice is no error.
    fn observe(&self, element: Element, notification: &str) -> AxResult<()>;

    /// Frees a destroyed element.
    fn release(&self, element: Element);

    /// Frees the observer and the elements of a process that has ended.
    fn release_process(&self, pid: u32);
}
