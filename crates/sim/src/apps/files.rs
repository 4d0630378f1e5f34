//! The file operations of the simulated apps. None of them replaces a file.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub fn trash_in(home: &Path) -> PathBuf {
    home.join(".Trash")
}

pub fn url_of(path: &Path) -> String {
    format!("file://{}", path.to_string_lossy().replace('%', "%25").replace(' ', "%20"))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// As on a Mac, a typed slash becomes a colon, so a name can never lead to another folder.
pub fn typed_name(name: &str) -> Option<String> {
    (!name.trim().is_empty() && !name.starts_with('.')).then(|| name.replace('/', ":"))
}

/// `name`, or else `name 2`, `name 3` and so on.
pub fn free_path(folder: &Path, name: &str) -> PathBuf {
    let numbered = (2..).map(|number| folder.join(format!("{name} {number}")));
    [folder.join(name)].into_iter().chain(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

pub fn move_without_replacing(from: &Path, to: &Path) -> io::Result<()> {
    if to.symlink_metadata().is_ok() {
        return Err(io::Error::new(
            io::ErrorKind::AlreadyExists,
            format!("The name \"{}\" is already taken.", name_of(to)),
        ));
    }
    fs::rename(from, to)
}

pub fn trash(item: &Path, home: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(trash_in(home))?;
    let to = free_path(&trash_in(home), &name_of(item));
    fs::rename(item, &to).map(|()| to)
}
