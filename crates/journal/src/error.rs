//! Why the journal could not be used.

use std::io;
use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot write the journal in {folder}: {cause}. Check that the folder is writable and the disk has room")]
    Write { folder: PathBuf, cause: io::Error },
    #[error("cannot read the journal in {folder}: {cause}. Check that the folder is yours and readable")]
    Read { folder: PathBuf, cause: io::Error },
    #[error("cannot watch the journal for new steps: {0}")]
    Watch(#[from] notify::Error),
}
