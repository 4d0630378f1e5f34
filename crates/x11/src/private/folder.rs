//! The owner-only folder that holds a private desktop's cookie, sockets and settings.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::rand::{GetRandomFlags, getrandom};
use tempfile::TempDir;

use crate::authority;

const OWNER_ONLY: u32 = 0o700;
/// Private, so that a single-instance app never finds its twin on the person's desktop and hands the work to it.
const XDG_FOLDERS: [(&str, &str); 4] = [
    ("XDG_RUNTIME_DIR", "run"),
    ("XDG_CONFIG_HOME", "config"),
    ("XDG_CACHE_HOME", "cache"),
    ("XDG_STATE_HOME", "state"),
];
/// Services that hang without a real session, or would open the person's keyring a second time.
const MASKED_SERVICES: [&str; 3] =
    ["org.freedesktop.portal.Desktop", "org.freedesktop.portal.Documents", "org.freedesktop.secrets"];

pub(super) struct Folder(TempDir);

impl Folder {
    pub fn create() -> io::Result<Self> {
        // Not TMPDIR: socket paths must be short, and plain enough for a D-Bus address. X keeps its own in /tmp too.
        let mut builder = tempfile::Builder::new();
        let folder =
            Self(builder.prefix("tactum-desktop-").permissions(Permissions::from_mode(OWNER_ONLY)).tempdir_in("/tmp")?);
        let path = folder.path();
        for (_, name) in XDG_FOLDERS {
            DirBuilder::new().mode(OWNER_ONLY).create(path.join(name))?;
        }
        // The session bus looks here before it looks at the system's services.
        let services = path.join("run/dbus-1/services");
        DirBuilder::new().mode(OWNER_ONLY).recursive(true).create(&services)?;
        for name in MASKED_SERVICES {
            fs::write(
                services.join(format!("{name}.service")),
                format!("[D-BUS Service]\nName={name}\nExec=/bin/false\n"),
            )?;
        }
        let mut cookie = [0; 16];
        getrandom(&mut cookie, GetRandomFlags::empty())?;
        fs::write(folder.xauthority(), authority::file_with(&cookie))?;
        fs::write(path.join("openbox.xml"), include_str!("openbox.xml"))?;
        fs::write(folder.keeper(), include_str!("keeper.sh"))?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn xauthority(&self) -> PathBuf {
        self.path().join("xauthority")
    }

    pub fn keeper(&self) -> PathBuf {
        self.path().join("keeper.sh")
    }

    pub fn create_log(&self) -> io::Result<File> {
        File::create(self.path().join("log"))
    }

    /// The environment variables that point into this folder.
    pub fn settings(&self) -> Vec<(String, String)> {
        let path = self.path().display();
        let places = XDG_FOLDERS.into_iter().chain([("XAUTHORITY", "xauthority")]);
        places
            .map(|(variable, name)| (variable.into(), format!("{path}/{name}")))
            .chain([("DBUS_SESSION_BUS_ADDRESS".into(), format!("unix:path={path}/run/bus"))])
            .collect()
    }

    /// Leaves the folder's removal to the keeper. Returns the log, which stays readable after that.
    pub fn hand_over(self) -> io::Result<File> {
        File::open(self.0.keep().join("log"))
    }
}
