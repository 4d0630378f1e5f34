//! The file on which daemons post their leases for each other.
//!
//! Each daemon also keeps a file of its own locked. The system drops that lock when the daemon dies, and with it
//! goes all that the daemon posted.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::id;

const DAEMON_NAME_LENGTH: u32 = 13;

#[derive(Clone, Serialize, Deserialize)]
pub struct Notice {
    pub window: String,
    pub agent: String,
    /// `None` while an action is running.
    pub until: Option<Duration>,
}

impl Notice {
    pub fn stands_at(&self, now: Duration) -> bool {
        self.until.is_none_or(|until| until > now)
    }
}

pub struct Board {
    folder: PathBuf,
    daemon: String,
    life_sign: Option<File>,
}

/// The board, locked against other daemons until this is dropped.
pub struct Visit<'a> {
    daemon: &'a str,
    file: Locked,
    length: usize,
    /// What each of the other live daemons has posted.
    posted: BTreeMap<String, Vec<Notice>>,
}

struct Locked(File);

impl Board {
    pub fn new(runtime_dir: &Path) -> Self {
        Self { folder: runtime_dir.join("leases-v1"), daemon: id::random(DAEMON_NAME_LENGTH), life_sign: None }
    }

    pub fn visit(&mut self, now: Duration) -> io::Result<Visit<'_>> {
        self.show_life()?;
        let mut file = Locked(open_locked(&self.folder.join("board.json"))?);
        let mut bytes = Vec::new();
        file.0.read_to_end(&mut bytes)?;
        // A new or damaged board is an empty one: every daemon posts all of its leases again at its next visit.
        let mut posted: BTreeMap<String, Vec<Notice>> = serde_json::from_slice(&bytes).unwrap_or_default();
        posted.retain(|daemon, notices| {
            notices.retain(|notice| notice.stands_at(now));
            *daemon != self.daemon && self.is_alive(daemon)
        });
        Ok(Visit { daemon: &self.daemon, file, length: bytes.len(), posted })
    }

    /// Makes our locked file, at first and again whenever the folder has been cleaned out.
    fn show_life(&mut self) -> io::Result<()> {
        if !self.life_sign.as_ref().is_some_and(|file| file.metadata().is_ok_and(|file| file.nlink() > 0)) {
            DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
            self.life_sign = Some(open_locked(&self.life_sign_path(&self.daemon))?);
        }
        Ok(())
    }

    /// Clears away the file of a daemon that is not.
    fn is_alive(&self, daemon: &str) -> bool {
        let path = self.life_sign_path(daemon);
        let is_locked = File::open(&path).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)));
        if !is_locked {
            _ = fs::remove_file(path);
        }
        is_locked
    }

    fn life_sign_path(&self, daemon: &str) -> PathBuf {
        self.folder.join(format!("{}.alive", daemon.replace('/', "")))
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        _ = fs::remove_file(self.life_sign_path(&self.daemon));
    }
}

impl Visit<'_> {
    pub fn others(&self) -> Vec<Notice> {
        self.posted.values().flatten().cloned().collect()
    }

    pub fn post(mut self, own: impl Iterator<Item = Notice>) -> io::Result<()> {
        self.posted.insert(self.daemon.into(), own.collect());
        let mut bytes = serde_json::to_vec(&self.posted)?;
        // Padded over the old text, so that one write replaces it and a kill cannot fall between two.
        bytes.resize(bytes.len().max(self.length), b' ');
        self.file.0.write_all_at(&bytes, 0)
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        // A forked child shares the open file until it calls exec, so closing alone may not free it.
        _ = self.0.unlock();
    }
}

fn open_locked(path: &Path) -> io::Result<File> {
    let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)?;
    file.lock()?;
    Ok(file)
}
