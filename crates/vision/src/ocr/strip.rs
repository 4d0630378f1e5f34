//! One line of text, cut out and laid level for the recognizer.

use tactum_desktop::{Image, TextLine, Word};
use tactum_scene::Rect;

use super::items;
use super::pieces::Piece;
use super::recognize::Letter;
use crate::blobs::Blob;
use crate::boxes::Boxes;
use crate::fingerprint;
use crate::raster::{Raster, painted};

/// The detector marks a shrunken core; this is the factor by which PP-OCR grows it back.
const UNCLIP: f64 = 1.6;
/// In radians. Less than this is read as level.
const LEAST_SLANT: f64 = 0.17;
const CONFIDENCE_ON_TRIAL: f32 = 0.85;
/// In points.
const LARGEST_ON_TRIAL: i32 = 40;
/// In pixels. Anything lower is a dash of some drawing.
const LOWEST_LONE_LETTER: i32 = 7;
/// What the corners and ends of frames are read as.
const STROKES: &str = "1IilLJTrC|[]()/\\_-";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Level,
    Turned,
    /// The detector saw no text here, as often with a lone digit.
    OnTrial,
    /// A scrap of ink that is joined to a drawing.
    Suspect,
}

pub(super) struct Strip {
    pub image: Image,
    /// In the piece.
    pub bounds: Rect,
    kind: Kind,
}

impl Strip {
    /// `core` is in pixels that are `zoom` times the size of the piece's.
    pub fn around(piece: &Piece, core: &Blob, zoom: f64) -> Option<Self> {
        let pixels = core.runs.iter().flat_map(|run| (run.start..run.end).map(|x| (x, run.y)));
        let points: Vec<[f64; 2]> = pixels.map(|(x, y)| [x, y].map(|at| (f64::from(at) + 0.5) * zoom)).collect();
        let angle = slant(&points);
        let (sin, cos) = angle.sin_cos();
        let extent = |[dx, dy]: [f64; 2]| {
            let along = points.iter().map(|[x, y]| x * dx + y * dy);
            let (low, high) = along.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
            (low - zoom / 2.0, high - low + zoom)
        };
        let ((start, length), (top, height)) = (extent([cos, sin]), extent([-sin, cos]));
        let margin = UNCLIP * length * height / (2.0 * (length + height));
        let whole = |at: f64| at.round() as i32;
        let bounds = Rect::new(0, 0, whole(length + 2.0 * margin), whole(height + 2.0 * margin));
        let source = |x: i32, y: i32| {
            let (along, across) = (start - margin + f64::from(x), top - margin + f64::from(y));
            [along * cos - across * sin, along * sin + across * cos]
        };
        if angle == 0.0 {
            let [x, y] = source(0, 0).map(whole);
            let bounds = bounds.moved_by(x, y).intersection(piece.image.frame())?;
            let scrap = piece.is_attached
                && piece.ink.w <= piece.ink.h * 3 / 2
                && piece.ink.h <= piece.image.pixels(LARGEST_ON_TRIAL);
            let kind = if scrap { Kind::Suspect } else { Kind::Level };
            return Some(Self { image: piece.image.cropped(bounds), bounds, kind });
        }
        let image = painted(bounds.w, bounds.h, piece.image.scale, |x, y| between_pixels(&piece.image, source(x, y)));
        let [x, y, w, h] = <[i32; 4]>::from(core.bounds).map(|at| whole(f64::from(at) * zoom));
        let bounds = Rect::new(x, y, w, h).grown(whole(margin / 2.0), whole(margin / 2.0));
        Some(Self { image, bounds, kind: Kind::Turned })
    }

    /// The whole piece, if it has the size of a few letters.
    pub fn on_trial(piece: &Piece) -> Option<Self> {
        let Rect { w, h, .. } = piece.ink;
        let bounds = piece.ink.grown(h / 2, h / 3).intersection(piece.image.frame())?;
        let plausible = h <= piece.image.pixels(LARGEST_ON_TRIAL) && w <= 4 * h && h <= 4 * w;
        let kind = if piece.is_attached { Kind::Suspect } else { Kind::OnTrial };
        plausible.then(|| Self { image: piece.image.cropped(bounds), bounds, kind })
    }

    /// Covers all that [`Strip::items`] depends on.
    pub fn key(&self) -> u64 {
        fingerprint(&self.image, self.image.frame()) ^ ((self.bounds.area() as u64) << 2 | self.kind as u64)
    }

    /// Boxes are from the top left of `bounds`.
    pub fn items(&self, letters: &[Letter]) -> Vec<TextLine> {
        let mut lines = items::split(&self.image, letters);
        match self.kind {
            Kind::Level => lines.retain(|line| {
                let lone_letter = line.text.chars().count() == 1 && line.text.chars().all(char::is_alphanumeric);
                !lone_letter || line.bounds.h >= LOWEST_LONE_LETTER
            }),
            Kind::OnTrial | Kind::Suspect => lines.retain(|line| {
                let mere_strokes = self.kind == Kind::Suspect && line.text.chars().all(|c| STROKES.contains(c));
                // Many an icon resembles one ideograph or another.
                let icon = !line.text.is_ascii() && line.text.chars().count() == 1;
                line.confidence >= CONFIDENCE_ON_TRIAL && !icon && !mere_strokes
            }),
            Kind::Turned => {
                let bounds = Rect { x: 0, y: 0, ..self.bounds };
                for line in &mut lines {
                    line.bounds = bounds;
                    line.words = vec![Word { text: line.text.clone(), bounds }];
                }
            }
        }
        lines
    }
}

/// The direction in which an oblong core runs, or 0 if it is level or too stubby to tell.
fn slant(points: &[[f64; 2]]) -> f64 {
    let mean = |of: &dyn Fn(&[f64; 2]) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let (mid_x, mid_y) = (mean(&|[x, _]| *x), mean(&|[_, y]| *y));
    let (xx, yy) = (mean(&|[x, _]| (x - mid_x).powi(2)), mean(&|[_, y]| (y - mid_y).powi(2)));
    let xy = mean(&|[x, y]| (x - mid_x) * (y - mid_y));
    let oblong = (xx - yy).hypot(2.0 * xy) > 0.75 * (xx + yy);
    match (2.0 * xy).atan2(xx - yy) / 2.0 {
        angle if !oblong || angle.abs() < LEAST_SLANT => 0.0,
        // Upright text, such as the title of an axis, nearly always runs upwards.
        angle if angle.abs() > std::f64::consts::FRAC_PI_2 - LEAST_SLANT => -std::f64::consts::FRAC_PI_2,
        angle => angle,
    }
}

fn between_pixels(image: &Image, [x, y]: [f64; 2]) -> crate::Colour {
    let (left, top) = (x.floor() as i32, y.floor() as i32);
    let share = |at: f64| ((at - at.floor()) * 255.0) as u8;
    let row = |row: i32| image.at(left, row).blend(image.at(left + 1, row), share(x));
    row(top).blend(row(top + 1), share(y))
}
