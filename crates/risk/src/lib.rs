//! What an action could cost, and what the person's policy says of it.
//!
//! Pure: the engine hands in a scene and a step, and gets a [`Rating`] back. [`rate_label`] judges words alone; the
//! `rate_` methods of [`Policy`] judge an effect in its context and then apply the person's rules.

mod app;
mod document;
mod element;
mod hints;
mod keys;
mod label;
mod lexicon;
mod open;
mod policy;
mod prompt;
mod rating;
mod step;
mod submit;

pub use app::AppName;
pub use label::rate_label;
pub use open::Open;
pub use policy::{Policy, PolicyError, Unattended};
pub use rating::{Level, Rating};
pub use step::Step;

/// An app and the window of it in which something is to be done.
#[derive(Clone, Copy)]
struct Context<'a> {
    app: &'a AppName,
    scene: &'a tactum_scene::Scene,
}
