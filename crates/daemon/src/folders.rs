//! Where Tactum keeps its settings, its journal and its sockets.

use std::fs::DirBuilder;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use crate::{Error, Result, cannot};

const CONFIG_VARIABLE: &str = "TACTUM_CONFIG_DIR";
const STATE_VARIABLE: &str = "TACTUM_STATE_DIR";
const OCR_VARIABLE: &str = "TACTUM_OCR_MODELS";

#[derive(Clone, Debug)]
pub struct Folders {
    pub home: PathBuf,
    pub config: PathBuf,
    pub state: PathBuf,
    pub ocr_models: PathBuf,
    /// Depends on no variable, so that a client with a stripped environment finds the same daemons, and is short
    /// enough for a socket's address however long the other paths are.
    pub runtime: PathBuf,
}

impl Folders {
    pub fn of_user() -> Result<Self> {
        let known =
            |folder: Option<PathBuf>| folder.ok_or(Error::Failed("the home folder is unknown. Set HOME".into()));
        let chosen = |variable: &str, platforms: Option<PathBuf>| {
            let named = std::env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
            known(named.or(platforms.map(|folder| folder.join("tactum"))))
        };
        let runtime = PathBuf::from(format!("/tmp/tactum-{}", rustix::process::geteuid().as_raw()));
        make_private(&runtime)?;
        Ok(Self {
            home: known(dirs::home_dir())?,
            config: chosen(CONFIG_VARIABLE, dirs::config_dir())?,
            state: chosen(STATE_VARIABLE, dirs::state_dir().or_else(dirs::data_local_dir))?,
            ocr_models: known(
                std::env::var_os(OCR_VARIABLE)
                    .and_then(|named| std::path::absolute(named).ok())
                    .or_else(|| Some(dirs::data_dir()?.join("tactum/ocr"))),
            )?,
            runtime,
        })
    }

    /// The variables that lead to these folders, whatever the XDG ones say.
    pub fn variables(&self) -> [(&'static str, String); 3] {
        [(CONFIG_VARIABLE, &self.config), (STATE_VARIABLE, &self.state), (OCR_VARIABLE, &self.ocr_models)]
            .map(|(name, path)| (name, path.display().to_string()))
    }

    /// An owner-only folder for files that need not outlast a restart.
    pub fn scratch(&self, name: &str) -> Result<PathBuf> {
        let folder = self.runtime.join(name);
        make_private(&folder).map(|()| folder)
    }

    /// What the daemons print, which is nothing unless one is in trouble.
    pub(crate) fn log(&self) -> PathBuf {
        self.runtime.join("daemon.log")
    }
}

/// Makes the folder, or checks that the one in its place is this user's alone.
fn make_private(folder: &Path) -> Result<()> {
    let name = folder.display();
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(cannot(format_args!("make {name}")))?;
    let found = folder.symlink_metadata().map_err(cannot(format_args!("inspect {name}")))?;
    if found.is_dir() && found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o077 == 0 {
        return Ok(());
    }
    Err(Error::Failed(format!(
        "{name} must be a folder that you own and nobody else can open. Remove it and try again"
    )))
}

#[cfg(test)]
mod tests {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_folder_open_to_others_is_refused() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("run");
        make_private(&folder).unwrap();
        set_permissions(&folder, Permissions::from_mode(0o750)).unwrap();
        assert!(make_private(&folder).unwrap_err().to_string().contains("nobody else"));
    }

    #[test]
    fn a_link_to_a_folder_is_refused() {
        let root = tempfile::tempdir().unwrap();
        make_private(&root.path().join("real")).unwrap();
        symlink(root.path().join("real"), root.path().join("run")).unwrap();
        assert!(make_private(&root.path().join("run")).is_err());
    }
}
