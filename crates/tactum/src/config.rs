//! Finds a broken `config.toml` without a daemon, which may be running on an earlier one.

use std::path::PathBuf;

use anyhow::Result;
use tactum_daemon::Folders;
use tactum_engine::Engine;

/// The file's path, or `None` if there is none and the defaults apply.
pub fn check(folders: &Folders) -> Result<Option<PathBuf>> {
    Engine::check_policy(&folders.config).map_err(anyhow::Error::msg)?;
    Ok(Some(folders.config.join("config.toml")).filter(|path| path.exists()))
}
