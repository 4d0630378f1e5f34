//! Screenshots of one window or of a part of a display, by ScreenCaptureKit.

use std::time::Duration;

use block2::RcBlock;
use objc2::AnyThread;
use objc2::rc::{Retained, autoreleasepool};
use objc2_core_foundation::{CGPoint, CGRect, CGSize};
use objc2_core_graphics::{
    CGBitmapContextCreate, CGColorSpace, CGContext, CGDisplayBounds, CGImage, CGImageAlphaInfo,
    CGPreflightScreenCaptureAccess, kCGColorSpaceSRGB,
};
use objc2_foundation::{NSArray, NSError};
use objc2_screen_capture_kit::{SCContentFilter, SCScreenshotManager, SCShareableContent, SCStreamConfiguration};
use parking_lot::Mutex;
use tactum_desktop::Image;
use tactum_scene::Rect;

use super::{NativeMac, cf, vision};
use crate::seam::{Bitmap, Capture, Observation};

const DEADLINE: Duration = Duration::from_secs(5);

struct Content(Retained<SCShareableContent>);

// SAFETY: it is an immutable snapshot, which the framework itself hands from its own queue to any other.
unsafe impl Send for Content {}

/// The last list of what can be captured. A new one takes longer than the capture itself.
#[derive(Default)]
pub(super) struct Shareable(Mutex<Option<Content>>);

fn enumerate() -> Result<Content, String> {
    cf::await_handler(DEADLINE, |sender| {
        let handler = RcBlock::new(move |content: *mut SCShareableContent, error: *mut NSError| {
            // SAFETY: each is null, or lent for this call.
            let (content, error) = unsafe { (Retained::retain(content), error.as_ref()) };
            sender.send(content.map(Content).ok_or_else(|| cf::describe(error))).ok();
        });
        // SAFETY: the block holds only what any thread may use.
        unsafe {
            SCShareableContent::getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler(
                true, false, &handler,
            );
        }
    })
}

impl Shareable {
    /// `filter_in` gives the filter and, for a part of a display, that part in the display's own points.
    fn capture(
        &self,
        filter_in: impl Fn(&SCShareableContent) -> Option<(Retained<SCContentFilter>, Option<Rect>)>,
    ) -> Result<Bitmap, String> {
        autoreleasepool(|_| {
            let mut last = self.0.lock();
            let (filter, part) = match last.as_ref().and_then(|content| filter_in(&content.0)) {
                Some(found) => found,
                None => {
                    filter_in(&last.insert(enumerate()?).0).ok_or("the system does not offer it, or it is moving")?
                }
            };
            screenshot(&filter, part).inspect_err(|_| *last = None)
        })
    }
}

fn screenshot(filter: &SCContentFilter, part: Option<Rect>) -> Result<Bitmap, String> {
    // SAFETY: these are plain properties, and all are there from macOS 14.
    let configuration = unsafe {
        let configuration = SCStreamConfiguration::new();
        let (area, scale) =
            (part.map_or_else(|| filter.contentRect(), cf::cg_rect), f64::from(filter.pointPixelScale()));
        configuration.setWidth((area.size.width * scale).round() as usize);
        configuration.setHeight((area.size.height * scale).round() as usize);
        configuration.setShowsCursor(false);
        configuration.setIgnoreShadowsSingleWindow(true);
        configuration.setIgnoreGlobalClipSingleWindow(true);
        if part.is_some() {
            configuration.setSourceRect(area);
        }
        configuration
    };
    cf::await_handler(DEADLINE, |sender| {
        let handler = RcBlock::new(move |image: *mut CGImage, error: *mut NSError| {
            // SAFETY: each is null, or lent for this call.
            let (image, error) = unsafe { (image.as_ref(), error.as_ref()) };
            sender.send(image.and_then(bitmap_of).ok_or_else(|| cf::describe(error))).ok();
        });
        // SAFETY: the block holds only what any thread may use.
        unsafe {
            SCScreenshotManager::captureImageWithFilter_configuration_completionHandler(
                filter,
                &configuration,
                Some(&handler),
            )
        };
    })
}

/// Drawing it leaves byte order, padding and the display's colour space to CoreGraphics.
fn bitmap_of(image: &CGImage) -> Option<Bitmap> {
    let (width, height) = (CGImage::width(Some(image)), CGImage::height(Some(image)));
    let mut rgba = vec![0_u8; width * height * 4];
    // SAFETY: the buffer has `height` rows of the stated length, and outlives the context. The name is a constant.
    let context = unsafe {
        let space = CGColorSpace::with_name(Some(kCGColorSpaceSRGB))?;
        CGBitmapContextCreate(
            rgba.as_mut_ptr().cast(),
            width,
            height,
            8,
            width * 4,
            Some(&space),
            CGImageAlphaInfo::PremultipliedLast.0,
        )?
    };
    CGContext::draw_image(
        Some(&context),
        CGRect::new(CGPoint::ZERO, CGSize::new(width as f64, height as f64)),
        Some(image),
    );
    drop(context);
    Some(Bitmap { width: width as u32, height: height as u32, rgba })
}

impl Capture for NativeMac {
    fn may_capture(&self) -> bool {
        CGPreflightScreenCaptureAccess()
    }

    fn capture_window(&self, number: u32, bounds: Rect) -> Result<Bitmap, String> {
        // SAFETY: the properties are plain, and the window is one of the content's own.
        self.shareable.capture(|content| unsafe {
            // A list from before the window moved or was resized would give its old size and scale.
            let window =
                content.windows().iter().find(|it| it.windowID() == number && cf::rect_of(it.frame()) == bounds)?;
            Some((SCContentFilter::initWithDesktopIndependentWindow(SCContentFilter::alloc(), &window), None))
        })
    }

    fn capture_area(&self, area: Rect) -> Result<Bitmap, String> {
        // SAFETY: the properties are plain, and the display is one of the content's own.
        self.shareable.capture(|content| unsafe {
            let display =
                content.displays().iter().find(|it| cf::rect_of(it.frame()).intersection(area) == Some(area))?;
            // The displays may have been rearranged since the list was made.
            (display.frame() == CGDisplayBounds(display.displayID())).then_some(())?;
            let (origin, filter) = (cf::rect_of(display.frame()), SCContentFilter::alloc());
            let filter = SCContentFilter::initWithDisplay_excludingApplications_exceptingWindows(
                filter,
                &display,
                &NSArray::new(),
                &NSArray::new(),
            );
            Some((filter, Some(area.moved_by(-origin.x, -origin.y))))
        })
    }

    fn recognize(&self, image: &Image, accurate: bool) -> Result<Vec<Observation>, String> {
        autoreleasepool(|_| vision::recognize(image, accurate))
    }
}
