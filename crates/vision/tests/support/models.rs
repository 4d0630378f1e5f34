//! The OCR models for tests, fetched on first use.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

pub fn folder() -> PathBuf {
    static FETCH: Once = Once::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    FETCH.call_once(|| {
        let status = Command::new(root.join("scripts/fetch-ocr-models")).status().unwrap();
        assert!(status.success(), "scripts/fetch-ocr-models failed");
    });
    root.join("target/ocr-models")
}
