//! Pixels in, meaning out: images for a model to look at, and the text and structure in them.
//!
//! [`Picture`] and [`Structure`] speak in the screen's points. Whatever takes a bare image answers in its pixels.

mod blobs;
mod boxes;
mod cards;
mod change;
mod chart;
mod colour;
mod encode;
mod mapping;
mod marks;
#[cfg(target_os = "linux")]
pub mod ocr;
mod overlay;
mod patches;
mod picture;
mod raster;
mod shapes;
mod structure;
mod zones;

pub use cards::Card;
pub use change::{changed_boxes, fingerprint};
pub use chart::{Chart, ChartKind, DataPoint, Series};
pub use colour::Colour;
pub use encode::{Budget, Encoded, Format};
pub use mapping::Mapping;
pub use marks::Mark;
pub use overlay::{CloseControl, Overlay};
pub use patches::Form;
pub use picture::{ImageError, Picture};
pub use shapes::Shape;
pub use structure::Structure;
pub use zones::Zone;
