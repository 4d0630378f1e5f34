//! Measures text recognition and encoding on real windows: `cargo run -p tactum-vision --example measure -- FOLDER`.
//!
//! Captures the windows into FOLDER on a private desktop, unless it exists.

#[cfg(target_os = "linux")]
mod linux;

fn main() {
    #[cfg(target_os = "linux")]
    linux::measure(std::env::args().nth(1).expect("name a folder for the captured windows").as_ref());
}
