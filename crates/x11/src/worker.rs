//! A thread that sleeps until its X connection has something to read, and ends with its owner.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::thread::{self, JoinHandle};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::fault::Outcome;

pub(crate) struct Worker {
    bell: UnixStream,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    /// `turn` runs at the start, when `socket` is readable, after [`Worker::wake`], and at the time that it last
    /// returned. An error from it ends the thread.
    pub fn start(
        name: &str,
        socket: OwnedFd,
        mut turn: impl FnMut() -> Outcome<Option<Instant>> + Send + 'static,
    ) -> Outcome<Self> {
        let (bell, mut ear) = UnixStream::pair()?;
        bell.set_nonblocking(true)?;
        ear.set_nonblocking(true)?;
        let thread = thread::Builder::new().name(name.into()).spawn(move || {
            while let Ok(alarm) = turn() {
                let left = alarm.and_then(|at| Timespec::try_from(at.saturating_duration_since(Instant::now())).ok());
                // An interrupted poll only means an early turn.
                let _ =
                    poll(&mut [PollFd::new(&socket, PollFlags::IN), PollFd::new(&ear, PollFlags::IN)], left.as_ref());
                if matches!(ear.read(&mut [0; 64]), Ok(0)) {
                    return;
                }
            }
        })?;
        Ok(Self { bell, thread: Some(thread) })
    }

    pub fn wake(&self) {
        // If the socket is full, the thread is about to wake anyway.
        let _ = (&self.bell).write(&[0]);
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.bell.shutdown(Shutdown::Write);
        // A listener may hold the last reference to the owner, and so drop it on this very thread.
        if let Some(thread) = self.thread.take().filter(|thread| thread.thread().id() != thread::current().id()) {
            let _ = thread.join();
        }
    }
}
