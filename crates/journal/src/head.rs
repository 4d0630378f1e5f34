//! The small file that says where the chain ends. Its lock is the journal's lock.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::FileExt;

use serde::{Deserialize, Serialize};

use crate::folder::{Folder, if_present};
use crate::record::Link;

/// Always written whole and in one call, so that a killed writer leaves the old head or the new one.
const SIZE: usize = 256;

#[derive(Serialize, Deserialize)]
pub struct Head {
    pub v: u32,
    pub last: Link,
    /// The file that holds the last record, and its length after that record.
    pub segment: u64,
    pub length: u64,
}

/// The head file, locked against other threads and processes until it is dropped.
pub struct HeadFile(File);

impl HeadFile {
    pub fn lock_to_write(folder: &Folder) -> io::Result<Self> {
        let (file, _) = folder.create(&folder.head_path(), OpenOptions::new().read(true).write(true))?;
        file.lock()?;
        Ok(Self(file))
    }

    pub fn lock_to_read(folder: &Folder) -> io::Result<Option<Self>> {
        let Some(file) = if_present(File::open(folder.head_path()))? else { return Ok(None) };
        file.lock_shared()?;
        Ok(Some(Self(file)))
    }

    pub fn read(&self) -> io::Result<Option<Head>> {
        let mut bytes = [0; SIZE];
        let length = self.0.read_at(&mut bytes, 0)?;
        Ok(serde_json::from_slice(&bytes[..length]).ok())
    }

    pub fn write(&self, head: &Head) -> io::Result<()> {
        let mut bytes = [b' '; SIZE];
        serde_json::to_writer(&mut bytes[..], head)?;
        bytes[SIZE - 1] = b'\n';
        self.0.write_all_at(&bytes, 0)
    }
}

impl Drop for HeadFile {
    fn drop(&mut self) {
        // Closing is not enough: a child between fork and exec would keep the lock alive.
        _ = self.0.unlock();
    }
}
