//! The console over real consent and a real journal: by raw HTTP, and in headless Chromium.

#[cfg(target_os = "linux")]
mod browser;
mod desk;
mod http;
#[cfg(target_os = "linux")]
mod page;
