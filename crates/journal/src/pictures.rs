//! Pictures of the targets of held steps. They lie beside the chain, named for their record, and are no part of it.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use crate::folder::Folder;

const KEPT: usize = 100;
const PREFIX: &str = "picture-";

fn path(folder: &Folder, seq: u64) -> PathBuf {
    folder.path().join(format!("{PREFIX}{seq:012}.png"))
}

pub fn store(folder: &Folder, seq: u64, png: &[u8]) -> io::Result<()> {
    folder.create(&path(folder, seq), OpenOptions::new().write(true).truncate(true))?.0.write_all(png)?;
    let names = folder.path().read_dir()?.flatten().map(|entry| entry.file_name());
    let mut pictures: Vec<_> = names.filter(|name| name.to_string_lossy().starts_with(PREFIX)).collect();
    pictures.sort();
    pictures.iter().rev().skip(KEPT).try_for_each(|name| fs::remove_file(folder.path().join(name)))
}

pub fn load(folder: &Folder, seq: u64) -> Option<Vec<u8>> {
    fs::read(path(folder, seq)).ok()
}
