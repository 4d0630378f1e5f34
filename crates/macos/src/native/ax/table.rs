//! A number for each AX element, the same for all references that are equal.

use std::collections::HashMap;

use objc2_application_services::AXUIElement;
use objc2_core_foundation::{CFRetained, Type};
use parking_lot::Mutex;

use crate::seam::Element;

#[derive(Default)]
struct Entries {
    /// Keys are compared by `CFEqual` and `CFHash`: each reply brings new references to the same elements.
    by_reference: HashMap<CFRetained<AXUIElement>, Element>,
    by_number: HashMap<Element, CFRetained<AXUIElement>>,
    last: u64,
}

// SAFETY: an element is an immutable token for something in another process, and any thread may use it.
unsafe impl Send for Entries {}

/// Its lock is never held while an app is being asked.
#[derive(Default)]
pub struct Table(Mutex<Entries>);

impl Table {
    pub fn intern(&self, reference: &AXUIElement) -> Element {
        let Entries { by_reference, by_number, last } = &mut *self.0.lock();
        *by_reference.entry(reference.retain()).or_insert_with(|| {
            *last += 1;
            by_number.insert(Element(*last), reference.retain());
            Element(*last)
        })
    }

    pub fn find(&self, reference: &AXUIElement) -> Option<Element> {
        self.0.lock().by_reference.get(reference).copied()
    }

    pub fn get(&self, element: Element) -> Option<CFRetained<AXUIElement>> {
        self.0.lock().by_number.get(&element).cloned()
    }

    pub fn remove(&self, element: Element) {
        let mut entries = self.0.lock();
        if let Some(reference) = entries.by_number.remove(&element) {
            entries.by_reference.remove(&reference);
        }
    }

    pub fn remove_process(&self, pid: u32) {
        let Entries { by_reference, by_number, .. } = &mut *self.0.lock();
        for (_, element) in by_reference.extract_if(|reference, _| super::pid_of(reference) == Some(pid)) {
            by_number.remove(&element);
        }
    }
}
