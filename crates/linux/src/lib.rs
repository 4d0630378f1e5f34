//! The Linux back end: AT-SPI for elements, X11 for windows, input and pixels, desktop entries for apps.
#![cfg(target_os = "linux")]

mod apps;
mod atspi;
mod blind;
mod checks;
mod desktop;
mod elements;
mod reactor;
mod session;
mod toolkit;
mod windows;

pub use desktop::LinuxDesktop;
pub use session::discover_session;
