//! Hands over steps as they end, woken by the file system.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tactum_desktop::Cancel;

use crate::error::Result;
use crate::journal::Journal;
use crate::step::Step;
use crate::{backwards, read};

enum Wake {
    /// A file grew, or the caller cancelled.
    Look,
    /// Files or folders came or went, so the watch may be on the wrong one.
    Rewatch,
}

/// Blocks until steps have ended, and yields them oldest first. Ends on cancellation.
pub struct Follower {
    journal: Journal,
    cancel: Cancel,
    watcher: RecommendedWatcher,
    watched: Option<PathBuf>,
    wakes: Receiver<Wake>,
    /// The hash of the last record looked at.
    seen: String,
}

impl Follower {
    pub(crate) fn start(journal: Journal, cancel: &Cancel) -> Result<Self> {
        let (waker, wakes) = mpsc::channel();
        let on_cancel = waker.clone();
        cancel.on_cancel(move || _ = on_cancel.send(Wake::Look));
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            match event.map(|event| event.kind) {
                // Our own reading would wake us for ever.
                Ok(EventKind::Access(_)) => {}
                Ok(EventKind::Modify(ModifyKind::Data(_))) => _ = waker.send(Wake::Look),
                _ => _ = waker.send(Wake::Rewatch),
            }
        })?;
        let mut follower = Self { journal, cancel: cancel.clone(), watcher, watched: None, wakes, seen: String::new() };
        follower.rewatch()?;
        follower.seen = follower.journal.reading(|folder| backwards::last_link(&folder.snapshot()?.segments))?.hash;
        Ok(follower)
    }

    /// Watches the journal's folder or, while there is none, the nearest folder above it.
    fn rewatch(&mut self) -> Result<()> {
        let nearest = || self.journal.path().ancestors().find(|path| path.is_dir()).unwrap_or(Path::new("."));
        loop {
            if let Some(old) = self.watched.take() {
                // The watch of a removed folder is gone already.
                _ = self.watcher.unwatch(&old);
            }
            let folder = nearest();
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => self.watched = Some(folder.into()),
                Err(error) if matches!(error.kind, notify::ErrorKind::PathNotFound) => continue,
                Err(error) => return Err(error.into()),
            }
            if nearest() == folder {
                return Ok(());
            }
        }
    }

    fn newly_ended(&mut self, rewatch: bool) -> Result<Vec<Step>> {
        if rewatch {
            self.rewatch()?;
        }
        self.journal.reading(|folder| {
            let segments = folder.snapshot()?.segments;
            let steps = read::ended_since(&segments, &self.seen)?;
            self.seen = backwards::last_link(&segments)?.hash;
            Ok(steps)
        })
    }
}

impl Iterator for Follower {
    type Item = Result<Vec<Step>>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.cancel.is_cancelled() {
            let first = self.wakes.recv().ok()?;
            let wakes: Vec<_> = self.wakes.try_iter().chain([first]).collect();
            match self.newly_ended(wakes.iter().any(|wake| matches!(wake, Wake::Rewatch))) {
                Ok(steps) if steps.is_empty() => {}
                found => return Some(found),
            }
        }
        None
    }
}
