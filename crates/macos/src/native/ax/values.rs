//! CoreFoundation values to and from the seam's. An app may answer with any type, so each is checked.

use std::ptr::{self, NonNull};

use objc2_application_services::{AXUIElement, AXValue, AXValueType};
use objc2_core_foundation::{
    CFArray, CFBoolean, CFNumber, CFRange, CFRetained, CFString, CFType, CFURL, CGPoint, CGSize, Type,
};
use tactum_scene::Point;

use super::table::Table;
use crate::seam::{AxError, AxResult, Element, Value};

pub fn items(array: &CFArray) -> impl Iterator<Item = CFRetained<CFType>> {
    // SAFETY: the arrays that AX returns hold CoreFoundation objects.
    unsafe { array.cast_unchecked::<CFType>() }.iter()
}

pub fn elements(array: &CFArray, table: &Table) -> Vec<Element> {
    items(array).filter_map(|item| Some(table.intern(item.downcast_ref()?))).collect()
}

/// `CFNull`, and types that the seam has no form for, come out as `NO_VALUE`.
pub fn decode(value: &CFType, table: &Table) -> AxResult<Value> {
    if let Some(boxed) = value.downcast_ref() {
        return unbox(boxed);
    }
    (value.downcast_ref::<CFString>().map(|text| Value::Text(text.to_string())))
        .or_else(|| Some(Value::Bool(value.downcast_ref::<CFBoolean>()?.as_bool())))
        .or_else(|| Some(Value::Number(value.downcast_ref::<CFNumber>()?.as_f64()?)))
        .or_else(|| Some(Value::Element(table.intern(value.downcast_ref::<AXUIElement>()?))))
        .or_else(|| Some(Value::Elements(elements(value.downcast_ref()?, table))))
        .or_else(|| Some(Value::Text(text_of(value.downcast_ref()?))))
        .ok_or(AxError::NO_VALUE)
}

fn text_of(url: &CFURL) -> String {
    let text = url.string().to_string();
    // Finder names a file by its number on the volume.
    // SAFETY: the URL is live, and a null error pointer is allowed.
    let by_path = text
        .starts_with("file:///.file/")
        .then(|| unsafe { CFURL::new_file_path_url(None, Some(url), ptr::null_mut()) });
    by_path.flatten().map_or(text, |url| url.string().to_string())
}

fn unbox(boxed: &AXValue) -> AxResult<Value> {
    /// # Safety
    /// `T` must be the type that the value holds.
    unsafe fn read<T>(boxed: &AXValue, mut into: T) -> AxResult<T> {
        // SAFETY: the caller vouches that what is written is a `T`.
        unsafe { boxed.value(boxed.r#type(), NonNull::from(&mut into).cast()) }.then_some(into).ok_or(AxError::FAILURE)
    }
    let whole = |number: f64| number.round() as i32;
    // SAFETY: each arm reads the type that its tag names.
    unsafe {
        match boxed.r#type() {
            AXValueType::CGPoint => {
                read(boxed, CGPoint::ZERO).map(|at| Value::Point(Point { x: whole(at.x), y: whole(at.y) }))
            }
            AXValueType::CGSize => {
                read(boxed, CGSize::ZERO).map(|size| Value::Size { w: whole(size.width), h: whole(size.height) })
            }
            AXValueType::CFRange => {
                let CFRange { location, length } = read(boxed, CFRange::new(0, 0))?;
                // "No selection" is -1 in CoreFoundation and the greatest number in Cocoa.
                let is_range = (0..isize::MAX).contains(&location) && length >= 0;
                is_range
                    .then(|| Value::Range(location as usize..location as usize + length as usize))
                    .ok_or(AxError::NO_VALUE)
            }
            AXValueType::AXError => Err(AxError(read(boxed, 0_i32)?)),
            _ => Err(AxError::NO_VALUE),
        }
    }
}

/// `None` if it names an element that has been released.
pub fn encode(value: &Value, table: &Table) -> Option<CFRetained<CFType>> {
    /// # Safety
    /// `T` must be the type that `tag` names.
    unsafe fn boxed<T>(tag: AXValueType, mut content: T) -> Option<CFRetained<CFType>> {
        // SAFETY: the caller vouches for the type, and the content is copied before this returns.
        unsafe { AXValue::new(tag, NonNull::from(&mut content).cast()) }.map(Into::into)
    }
    match value {
        Value::Text(text) => Some(CFString::from_str(text).into()),
        Value::Bool(flag) => Some(CFBoolean::new(*flag).retain().into()),
        Value::Number(number) => Some(CFNumber::new_f64(*number).into()),
        Value::Element(element) => table.get(*element).map(Into::into),
        Value::Elements(elements) => {
            let references: Option<Vec<_>> = elements.iter().map(|element| table.get(*element)).collect();
            Some(CFArray::from_retained_objects(&references?).as_opaque().retain().into())
        }
        // SAFETY: the tag names the type.
        Value::Point(Point { x, y }) => unsafe { boxed(AXValueType::CGPoint, CGPoint::new((*x).into(), (*y).into())) },
        // SAFETY: the tag names the type.
        Value::Size { w, h } => unsafe { boxed(AXValueType::CGSize, CGSize::new((*w).into(), (*h).into())) },
        // SAFETY: the tag names the type.
        Value::Range(range) => unsafe { boxed(AXValueType::CFRange, CFRange::new(range.start as _, range.len() as _)) },
    }
}
