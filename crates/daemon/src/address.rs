//! Which socket belongs to which daemon. A socket is named `HOME-FOLDERS-DESKTOP.sock`, each part a short digest.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::backend::LiveSession;
use crate::{DesktopChoice, Folders};

pub(crate) fn socket(folders: &Folders, choice: &DesktopChoice) -> PathBuf {
    let prefix = folders_prefix(folders);
    let named = |desktop: String| folders.runtime.join(format!("{prefix}{desktop}.sock"));
    if *choice != DesktopChoice::Live {
        return named(digest(choice.to_string().as_bytes()));
    }
    let session = LiveSession::find();
    let own = named(session.identity.map_or("none".into(), |identity| format!("live{}", digest(identity.as_bytes()))));
    if session.is_guess && UnixStream::connect(&own).is_err() {
        // A daemon that was told its session knows better than a guess.
        let mut running = sockets_named(folders, &format!("{prefix}live"));
        running.retain(|socket| UnixStream::connect(socket).is_ok());
        if let [only] = &running[..] {
            return only.clone();
        }
    }
    own
}

/// The sockets of all daemons with this home folder, whatever their desktop and XDG variables. Some may be dead.
pub(crate) fn all_sockets(folders: &Folders) -> Vec<PathBuf> {
    sockets_named(folders, &path_digest(&[&folders.home]))
}

/// Tells a desktop from all others of this user. Daemons with different folders share a live desktop, but each has
/// private ones of its own.
pub(crate) fn desktop_name(folders: &Folders, choice: &DesktopChoice) -> String {
    let owner = match choice {
        DesktopChoice::Live => digest(LiveSession::find().screen.as_bytes()),
        _ => path_digest(&[&folders.home, &folders.config, &folders.state]),
    };
    format!("{choice}@{owner}")
}

fn sockets_named(folders: &Folders, prefix: &str) -> Vec<PathBuf> {
    let entries = folders.runtime.read_dir().into_iter().flatten().flatten();
    let matching = entries.filter(|entry| entry.file_name().as_bytes().starts_with(prefix.as_bytes()));
    let mut sockets: Vec<_> = matching.map(|entry| entry.path()).collect();
    sockets.sort();
    sockets
}

fn folders_prefix(folders: &Folders) -> String {
    format!("{}-{}-", path_digest(&[&folders.home]), path_digest(&[&folders.config, &folders.state]))
}

/// Doubled and trailing slashes make no difference.
fn path_digest(paths: &[&Path]) -> String {
    let parts: Vec<_> =
        paths.iter().flat_map(|path| path.components()).map(|part| part.as_os_str().as_bytes()).collect();
    digest(&parts.join(&0))
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}
