//! Every look at a desktop and every change to it. Knows no platform.
//!
//! `watch` keeps a mirror of each window, `step` is the one path that every change takes, `look` and `act` hold the
//! tools, and `present` turns what they find into replies. `projection` adds synthetic controls and undo, `leave`
//! and `oversight` confine one client, and `knowledge` is `apps.yaml`.

mod access;
mod act;
mod call;
mod engine;
mod knowledge;
mod leave;
mod limits;
mod look;
mod oversight;
mod present;
mod projection;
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
pub mod yaml;

pub use engine::{Client, Engine, Settings};
pub use knowledge::is_loopback;
pub use leave::Leave;
