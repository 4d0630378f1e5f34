//! The general pasteboard, item by item and format by format.

use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::ProtocolObject;
use objc2_app_kit::{NSPasteboard, NSPasteboardItem};
use objc2_foundation::{NSArray, NSData, NSString};

use super::NativeMac;
use crate::seam::{Pasteboard, PasteboardItem};

fn read(item: &NSPasteboardItem) -> Option<PasteboardItem> {
    item.types().iter().map(|format| Some((format.to_string(), item.dataForType(&format)?.to_vec()))).collect()
}

fn write(formats: &PasteboardItem) -> Retained<NSPasteboardItem> {
    let item = NSPasteboardItem::new();
    for (format, bytes) in formats {
        item.setData_forType(&NSData::with_bytes(bytes), &NSString::from_str(format));
    }
    item
}

impl Pasteboard for NativeMac {
    fn change_count(&self) -> i64 {
        autoreleasepool(|_| NSPasteboard::generalPasteboard().changeCount() as i64)
    }

    fn items(&self) -> Option<Vec<PasteboardItem>> {
        autoreleasepool(|_| {
            NSPasteboard::generalPasteboard().pasteboardItems()?.iter().map(|item| read(&item)).collect()
        })
    }

    fn replace_items(&self, items: &[PasteboardItem]) -> bool {
        autoreleasepool(|_| {
            let objects: Retained<NSArray<_>> = items.iter().map(write).map(ProtocolObject::from_retained).collect();
            let pasteboard = NSPasteboard::generalPasteboard();
            pasteboard.clearContents();
            items.is_empty() || pasteboard.writeObjects(&objects)
        })
    }
}
