//! Every look at a desktop and every change to it. Knows no platform.

pub mod reply;
pub mod request;

mod engine;

pub use engine::{Client, Engine, Settings};
