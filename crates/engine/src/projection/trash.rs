//! The trash of the freedesktop.org specification, which Linux file managers share.

use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::files::{exists, rename_without_replacing};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// Leaves room in a name for a number and `.trashinfo`.
const STEM_LIMIT: usize = 230;

fn device_of(path: &Path) -> Option<u64> {
    path.ancestors().find_map(|existing| existing.metadata().ok()).map(|found| found.dev())
}

/// The home folder's trash, or for another volume the one at its top.
fn trash_for(folder: &Path) -> io::Result<PathBuf> {
    let named = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|data| data.is_absolute());
    let data = named.or_else(|| Some(std::env::home_dir()?.join(".local/share"))).ok_or(ErrorKind::NotFound)?;
    let (device, user) = (device_of(folder), rustix::process::geteuid().as_raw());
    let top = folder.ancestors().take_while(|above| device_of(above) == device).last().unwrap_or(folder);
    let is_at_home = device_of(&data) == device;
    let trash = if is_at_home { data.join("Trash") } else { top.join(format!(".Trash-{user}")) };
    // Anybody may have made one at the top of a shared volume.
    if !is_at_home && trash.symlink_metadata().is_ok_and(|found| !found.is_dir() || found.uid() != user) {
        return Err(io::Error::other("its volume's trash belongs to somebody else"));
    }
    for part in ["files", "info"] {
        DirBuilder::new().recursive(true).mode(0o700).create(trash.join(part))?;
    }
    Ok(trash)
}

fn record_of(trashed: &Path) -> Option<PathBuf> {
    let files = trashed.parent().filter(|files| files.ends_with("files"))?;
    Some(files.with_file_name("info").join(format!("{}.trashinfo", trashed.file_name()?.to_str()?)))
}

/// Returns where the item now lies.
pub(super) fn put(item: &Path) -> io::Result<PathBuf> {
    let files = trash_for(item.parent().ok_or(ErrorKind::InvalidInput)?)?.join("files");
    let name = item.file_name().unwrap_or_default().to_string_lossy();
    let stem = &name[..name.floor_char_boundary(STEM_LIMIT)];
    let names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}.{number}")));
    for trashed in names.map(|name| files.join(name)).filter(|trashed| !exists(trashed)) {
        // Making the record first is what reserves the name.
        let mut record = match File::create_new(record_of(&trashed).ok_or(ErrorKind::InvalidInput)?) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            record => record?,
        };
        let origin = percent_encode(item.as_os_str().as_bytes(), ESCAPED);
        let now = jiff::Zoned::now().strftime("%Y-%m-%dT%H:%M:%S");
        let moved = write!(record, "[Trash Info]\nPath={origin}\nDeletionDate={now}\n")
            .and_then(|()| rename_without_replacing(item, &trashed));
        return moved.inspect_err(|_| forget(&trashed)).map(|()| trashed);
    }
    Err(ErrorKind::AlreadyExists.into())
}

/// Drops the record of an item that has left the trash.
pub(super) fn forget(trashed: &Path) {
    _ = record_of(trashed).map(std::fs::remove_file);
}
