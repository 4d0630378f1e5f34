//! The journal's files: their names, their permissions, and a steady view of them for readers.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::head::{Head, HeadFile};

const OWNER_FILE: u32 = 0o600;
const OWNER_FOLDER: u32 = 0o700;

#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

/// One file of records, as long as it was when it was opened.
pub struct Segment {
    /// The number of its first record.
    pub first: u64,
    pub path: PathBuf,
    pub file: File,
    pub length: u64,
}

/// The journal at one moment. Later appends and rotations do not show in it.
#[derive(Default)]
pub struct Snapshot {
    pub head: Option<Head>,
    /// Oldest first.
    pub segments: Vec<Segment>,
}

impl Folder {
    pub fn within(state_dir: &Path) -> Self {
        Self(state_dir.join("journal"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn head_path(&self) -> PathBuf {
        self.0.join("head.json")
    }

    /// A file is named for the first record in it.
    pub fn segment_path(&self, first: u64) -> PathBuf {
        self.0.join(format!("{first:012}.jsonl"))
    }

    /// The first record number of each file, oldest first.
    fn segment_numbers(&self) -> io::Result<Vec<u64>> {
        let mut numbers = Vec::new();
        for entry in if_present(fs::read_dir(&self.0))?.into_iter().flatten() {
            let path = entry?.path();
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            numbers.extend(number.filter(|number| self.segment_path(*number) == path));
        }
        numbers.sort_unstable();
        Ok(numbers)
    }

    pub fn segments(&self) -> io::Result<Vec<Segment>> {
        let mut segments = Vec::new();
        for number in self.segment_numbers()? {
            let path = self.segment_path(number);
            if let Some(file) = if_present(File::open(&path))? {
                segments.push(Segment { first: number, length: file.metadata()?.len(), path, file });
            }
        }
        Ok(segments)
    }

    /// Holds writers up only while the files are opened, not while they are read.
    pub fn snapshot(&self) -> io::Result<Snapshot> {
        let lock = HeadFile::lock_to_read(self)?;
        let head = lock.as_ref().map(HeadFile::read).transpose()?.flatten();
        Ok(Snapshot { head, segments: self.segments()? })
    }

    /// Opens a file of the journal for its owner alone, making it and the folder if need be.
    pub fn create(&self, path: &Path, options: &mut OpenOptions) -> io::Result<(File, Metadata)> {
        options.create(true).mode(OWNER_FILE);
        let file = match if_present(options.open(path))? {
            Some(file) => file,
            None => {
                DirBuilder::new().recursive(true).mode(OWNER_FOLDER).create(&self.0)?;
                options.open(path)?
            }
        };
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other(format!("{} is not a regular file", path.display())));
        }
        // A copy restored from a backup often comes back readable by all.
        if metadata.permissions().mode() & 0o077 != 0 {
            file.set_permissions(Permissions::from_mode(OWNER_FILE))?;
        }
        Ok((file, metadata))
    }
}

pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
