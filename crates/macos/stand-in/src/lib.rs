//! The back end's own AX module, built for Linux and linked to stand-ins for the two frameworks that it calls.
#![cfg(test)]

mod accessibility;
#[path = "../../src/native/ax/mod.rs"]
mod ax;
mod core_foundation;
mod objects;
mod tests;

use tactum_macos::seam;
