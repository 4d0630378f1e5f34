//! Finds a broken `config.toml` without a daemon, which may be running on an earlier one.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};
use tactum_daemon::Folders;
use tactum_risk::Policy;

/// The file's path, or `None` if there is none and the defaults apply.
pub fn check(folders: &Folders) -> Result<Option<PathBuf>> {
    let path = folders.config.join("config.toml");
    let text = match std::fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.with_context(|| format!("cannot read {}", path.display()))?,
    };
    Policy::parse(&text).with_context(|| path.display().to_string())?;
    Ok(Some(path))
}
