//! One connection to a daemon, on which many threads can ask at once.

use std::collections::HashMap;
use std::io::{self, BufReader};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use tactum_consent::Pending;
use tactum_desktop::Cancel;

use crate::protocol::{self, Answer, Ask, Hello, PersonAsk, Role, ToClient, ToDaemon, Welcome};
use crate::{Error, Folders, Result, address, cannot};

/// Covers the start of a private desktop on a busy machine.
const WELCOME_DEADLINE: Duration = Duration::from_secs(30);

pub struct Link {
    shared: Arc<Shared>,
    next_number: AtomicU64,
    pid: u32,
    desktop: String,
}

type Waiting = HashMap<u64, mpsc::Sender<std::result::Result<Answer, String>>>;

struct Shared {
    writer: Mutex<UnixStream>,
    /// `None` once the daemon has hung up.
    waiting: Mutex<Option<Waiting>>,
    hung_up: Condvar,
}

impl Link {
    /// Visits each of this user's running daemons, and starts none.
    pub fn to_all(folders: &Folders) -> Vec<Self> {
        address::all_sockets(folders).iter().filter_map(|socket| Self::to(socket, Role::Visitor)).collect()
    }

    pub(crate) fn to(socket: &Path, role: Role) -> Option<Self> {
        Self::greet(UnixStream::connect(socket).ok()?, role).ok()
    }

    pub(crate) fn greet(stream: UnixStream, role: Role) -> Result<Self> {
        let mut reader = BufReader::with_capacity(1 << 16, stream.try_clone().map_err(cannot("use the socket"))?);
        let welcome = stream.set_read_timeout(Some(WELCOME_DEADLINE)).and_then(|()| {
            protocol::send(&stream, &Hello { version: protocol::VERSION.into(), role })?;
            protocol::receive(&mut reader)
        });
        let (pid, desktop) = match welcome {
            Ok(Welcome::Ready { pid, desktop }) => (pid, desktop),
            Ok(Welcome::Refused(why)) => return Err(Error::Failed(why)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                return Err(Error::Failed("Tactum's daemon does not answer. End its process and try again".into()));
            }
            Ok(Welcome::Leaving) | Err(_) => return Err(Error::NotSent),
        };
        stream.set_read_timeout(None).map_err(|_| Error::NotSent)?;
        let waiting = Mutex::new(Some(Waiting::new()));
        let shared = Arc::new(Shared { writer: Mutex::new(stream), waiting, hung_up: Condvar::new() });
        let for_reader = shared.clone();
        std::thread::spawn(move || for_reader.hand_out_answers(reader));
        Ok(Self { shared, next_number: AtomicU64::new(0), pid, desktop })
    }

    /// The daemon's process.
    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// The desktop, as `--desktop` names it.
    pub fn desktop(&self) -> &str {
        &self.desktop
    }

    /// For what the daemon answers at once.
    pub fn ask_person(&self, ask: PersonAsk) -> Result<Answer> {
        self.ask(Ask::Person(ask), &Cancel::default())
    }

    /// The approvals that are waiting, oldest first.
    pub fn pending(&self) -> Result<Vec<Pending>> {
        match self.ask_person(PersonAsk::Pending)? {
            Answer::Pending(pending) => Ok(pending),
            other => Err(other.unexpected()),
        }
    }

    /// Blocks until the daemon answers, which it also does after a cancellation.
    pub fn ask(&self, ask: Ask, cancel: &Cancel) -> Result<Answer> {
        let number = self.next_number.fetch_add(1, Ordering::Relaxed);
        let (sender, answer) = mpsc::channel();
        self.shared.waiting.lock().as_mut().ok_or(Error::NotSent)?.insert(number, sender);
        self.shared.send(&ToDaemon::Ask(number, ask)).map_err(|_| Error::NotSent)?;
        let shared = Arc::downgrade(&self.shared);
        cancel.on_cancel(move || _ = shared.upgrade().map(|shared| shared.send(&ToDaemon::Cancel(number))));
        answer.recv().map_err(|_| Error::Lost)?.map_err(Error::Failed)
    }

    /// Ends the daemon and its desktop, and waits until they are gone.
    pub fn stop(&self) {
        _ = self.ask(Ask::Stop, &Cancel::default());
        self.shared.hung_up.wait_while(&mut self.shared.waiting.lock(), |waiting| waiting.is_some());
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        _ = self.shared.writer.lock().shutdown(Shutdown::Both);
    }
}

impl Shared {
    fn send(&self, message: &ToDaemon) -> io::Result<()> {
        protocol::send(&self.writer.lock(), message)
    }

    fn hand_out_answers(&self, mut reader: BufReader<UnixStream>) {
        while let Ok((number, answer)) = protocol::receive::<ToClient>(&mut reader) {
            if let Some(asker) = self.waiting.lock().as_mut().and_then(|waiting| waiting.remove(&number)) {
                _ = asker.send(answer);
            }
        }
        *self.waiting.lock() = None;
        self.hung_up.notify_all();
    }
}
