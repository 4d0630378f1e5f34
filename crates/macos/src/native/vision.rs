//! Text recognition by Vision.

use objc2::AnyThread;
use objc2_core_foundation::{CFData, CFRetained, CGRect};
use objc2_core_graphics::{
    CGBitmapInfo, CGColorRenderingIntent, CGColorSpace, CGDataProvider, CGImage, CGImageAlphaInfo,
};
use objc2_foundation::{NSArray, NSDictionary, NSRange};
use objc2_vision::{
    VNImageRequestHandler, VNRecognizeTextRequest, VNRecognizedTextObservation, VNRequest,
    VNRequestTextRecognitionLevel,
};
use tactum_desktop::Image;

use super::cf;
use crate::seam::{Observation, UnitBox};

/// In pixels. Vision's own least height is a share of the image's, which on a whole screen would miss most labels.
const SMALLEST_TEXT: f32 = 6.0;

pub fn recognize(image: &Image, accurate: bool) -> Result<Vec<Observation>, String> {
    let request = VNRecognizeTextRequest::new();
    request.setRecognitionLevel(if accurate {
        VNRequestTextRecognitionLevel::Accurate
    } else {
        VNRequestTextRecognitionLevel::Fast
    });
    request.setAutomaticallyDetectsLanguage(accurate);
    // Names, codes and amounts must come back as they are shown.
    request.setUsesLanguageCorrection(false);
    request.setMinimumTextHeight((SMALLEST_TEXT / image.height as f32).min(1.0));
    let native = native_image(image).ok_or("the image could not be made")?;
    // SAFETY: an empty dictionary has no option of a wrong type.
    let handler = unsafe {
        VNImageRequestHandler::initWithCGImage_options(VNImageRequestHandler::alloc(), &native, &NSDictionary::new())
    };
    handler
        .performRequests_error(&NSArray::<VNRequest>::from_slice(&[&request]))
        .map_err(|error| cf::describe(Some(&error)))?;
    Ok(request.results().into_iter().flatten().filter_map(|line| observation_of(&line)).collect())
}

fn native_image(image: &Image) -> Option<CFRetained<CGImage>> {
    let padded: Vec<_> = image.rgb.as_chunks().0.iter().flat_map(|[r, g, b]| [*r, *g, *b, u8::MAX]).collect();
    let (width, height) = (image.width as usize, image.height as usize);
    let provider = CGDataProvider::with_cf_data(Some(&CFData::from_bytes(&padded)))
        .filter(|_| padded.len() == width * height * 4)?;
    let (space, format) = (CGColorSpace::new_device_rgb()?, CGBitmapInfo(CGImageAlphaInfo::NoneSkipLast.0));
    let intent = CGColorRenderingIntent::RenderingIntentDefault;
    // SAFETY: the provider has `height` rows of the stated length, and a null decode array is allowed.
    unsafe {
        CGImage::new(
            width,
            height,
            8,
            32,
            width * 4,
            Some(&space),
            format,
            Some(&provider),
            std::ptr::null(),
            false,
            intent,
        )
    }
}

fn unit_box(CGRect { origin, size }: CGRect) -> UnitBox {
    UnitBox { x: origin.x, y: origin.y, w: size.width, h: size.height }
}

fn observation_of(line: &VNRecognizedTextObservation) -> Option<Observation> {
    let best = line.topCandidates(1).firstObject()?;
    let text = best.string().to_string();
    let mut next = 0;
    let words = text.split(' ').filter_map(|word| {
        let range = NSRange::new(next, word.encode_utf16().count());
        next = range.end() + 1;
        // SAFETY: the range lies within the string, in its own UTF-16 units.
        let bounds =
            (!word.is_empty()).then(|| unsafe { best.boundingBoxForRange_error(range).map(|it| it.boundingBox()) });
        Some((word.to_owned(), unit_box(bounds?.ok()?)))
    });
    let words = words.collect();
    // SAFETY: it is a plain property.
    Some(Observation { text, confidence: best.confidence(), bounds: unit_box(unsafe { line.boundingBox() }), words })
}
