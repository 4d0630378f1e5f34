//! Every look at a desktop and every change to it. Knows no platform.
//!
//! `watch` keeps a mirror of each window, `step` is the one path that every change takes, `look` and `act` hold the
//! tools, and `present` turns what they find into replies.

mod access;
mod act;
mod call;
mod engine;
mod limits;
mod look;
mod present;
pub mod reply;
pub mod request;
mod resolve;
mod rules;
mod session;
mod sight;
mod step;
mod stop;
mod watch;
mod windows;

pub use engine::{Client, Engine, Settings};
