//! File operations that never replace anything: by the file manager's scripts where it has them, else directly.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use tactum_scene::text;

use super::trash;
use crate::call::Call;
use crate::reply::Outcome;
use crate::step::gate::Permit;
use crate::stop::{Result, Stop};

/// The most entries of a folder that are read.
pub(super) const ENTRY_LIMIT: usize = 2_000;
const NAME_LIMIT: usize = 255;

pub(super) struct Item {
    pub name: String,
    pub is_folder: bool,
}

/// What a file manager would show, folders first. A link counts as a file.
pub(super) fn items_in(folder: &Path) -> Vec<Item> {
    let item = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        Some(Item { name, is_folder: entry.file_type().ok()?.is_dir() })
    };
    let mut items: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().filter_map(item).take(ENTRY_LIMIT).collect();
    items.sort_by_cached_key(|item| (!item.is_folder, item.name.to_lowercase()));
    items
}

pub(super) fn quoted(path: &Path) -> String {
    text::quote(&path.to_string_lossy())
}

pub(super) fn quoted_name(path: &Path) -> String {
    quoted(path.file_name().map_or(path, Path::new))
}

pub(super) fn failure(path: &Path) -> impl FnOnce(io::Error) -> Stop {
    move |error| Stop::new(Outcome::Failed, format!("{}: {error}", quoted(path)))
}

/// The path of the item called `name` in `folder`, which no name can lead out of.
pub(super) fn child(folder: &Path, name: &str) -> Result<PathBuf> {
    let fault = match name {
        _ if name.trim().is_empty() => "it is empty",
        _ if name.contains('/') || name == ".." => "it is a path",
        _ if name.starts_with('.') => "synthetic controls leave hidden files alone",
        _ if name.contains(char::is_control) => "it holds a control character",
        _ if name.len() > NAME_LIMIT => "it is longer than 255 bytes",
        _ => return Ok(folder.join(name)),
    };
    Err(Stop::invalid(format!("{} cannot be the name: {fault}", text::quote(&text::shorten(name, 120)))))
}

pub(super) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(super) fn check_vacant(path: &Path) -> Result<()> {
    let message = || format!("{} exists already, and is never replaced; choose another name", quoted(path));
    if exists(path) { Err(Stop::new(Outcome::Blocked, message())) } else { Ok(()) }
}

/// Tells one file from another that later has its name. It lasts through a rename or a move.
pub(super) fn identity(path: &Path) -> Option<(u64, u64)> {
    path.symlink_metadata().ok().map(|file| (file.dev(), file.ino()))
}

/// Changes when the file does.
pub(super) fn stamp(path: &Path) -> String {
    format!("{:?}", (path, path.symlink_metadata().ok().map(|file| (file.ino(), file.len(), file.modified().ok()))))
}

pub(super) fn rename_without_replacing(from: &Path, to: &Path) -> io::Result<()> {
    match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        // Network file systems lack the flag.
        Err(Errno::INVAL | Errno::NOTSUP) if !exists(to) => std::fs::rename(from, to),
        renamed => Ok(renamed?),
    }
}

impl Call<'_> {
    pub(super) fn make_folder(&self, _: &Permit, folder: &Path, name: &str) -> Result<()> {
        let path = folder.join(name);
        match self.desktop().scripting() {
            Some(scripting) => drop(scripting.new_folder(folder, name)?),
            None => std::fs::create_dir(&path).map_err(failure(&path))?,
        }
        check_arrival(&path)
    }

    pub(super) fn relocate(&self, _: &Permit, from: &Path, to: &Path) -> Result<()> {
        let new_name = to.file_name().unwrap_or_default().to_string_lossy();
        match (self.desktop().scripting(), to.parent()) {
            (Some(scripting), folder) if folder == from.parent() => drop(scripting.rename(from, &new_name)?),
            (Some(scripting), Some(folder)) if from.file_name() == to.file_name() => {
                drop(scripting.move_item(from, folder)?);
            }
            _ => rename_without_replacing(from, to).map_err(failure(from))?,
        }
        check_arrival(to)
    }

    /// Returns where the item now lies, if that is told.
    pub(super) fn move_to_trash(&self, _: &Permit, item: &Path) -> Result<Option<PathBuf>> {
        let trashed = match self.desktop().scripting() {
            Some(scripting) => scripting.trash(item)?,
            None => Some(trash::put(item).map_err(failure(item))?),
        };
        match exists(item) {
            true => Err(Stop::new(Outcome::NoEffect, format!("{} is still there", quoted(item)))),
            false => Ok(trashed),
        }
    }
}

fn check_arrival(path: &Path) -> Result<()> {
    let message = || format!("the file manager agreed, but {} is not there", quoted(path));
    if exists(path) { Ok(()) } else { Err(Stop::new(Outcome::NoEffect, message())) }
}
