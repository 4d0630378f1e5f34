//! Sight where the tree is blind: pictures of windows, and what is read from them as elements of the same scene.

mod camera;
mod eyes;
mod overlay;
mod readings;
mod repaint;
mod screenshot;

pub(crate) use eyes::Eyes;
pub(crate) use overlay::{Sighted, blind_spots, is_caret_added, is_of_pixels};
pub(crate) use repaint::Repaint;
pub(crate) use screenshot::ShownImages;
