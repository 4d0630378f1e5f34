//! The macOS back end, cut at the level of raw system calls so that nearly all of it runs anywhere.
//!
//! [`MacDesktop`] holds the logic and is portable. It stands on the traits of [`seam`], which `native` implements with
//! the system's frameworks and `tactum-sim` with a simulated Mac.

mod apps;
mod ax;
mod desktop;
mod elements;
mod health;
mod input;
#[cfg(target_os = "macos")]
pub mod native;
mod notices;
mod screen;
mod scripting;
pub mod seam;
mod windows;

pub use desktop::MacDesktop;
pub use elements::RECORDED_LABELS;
pub use input::key_at;
