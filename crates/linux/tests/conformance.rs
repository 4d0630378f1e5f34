//! The suite that every back end must pass, on real editors of two toolkits.
#![cfg(target_os = "linux")]

use tactum_linux::LinuxDesktop;

fn passes_on(editor: &str) {
    let scratch = tempfile::tempdir().unwrap();
    tactum_desktop::conformance::run(&LinuxDesktop::private().unwrap(), editor, scratch.path());
}

#[test]
fn mousepad_passes() {
    passes_on("Mousepad");
}

#[test]
fn featherpad_passes() {
    passes_on("FeatherPad");
}
