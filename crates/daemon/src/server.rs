//! A daemon's life: take over the socket, start the desktop and the engine, serve, and leave nothing behind.

use std::collections::HashMap;
use std::io::BufReader;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tactum_desktop::Cancel;
use tactum_engine::{Engine, Settings};

use crate::attendance::Attendance;
use crate::backend::{self, Backend};
use crate::hosts::Hosts;
use crate::protocol::{self, EnvChanges, Hello, Welcome};
use crate::{DesktopChoice, Error, Folders, Result, address, cannot, launch, session};

const DEFAULT_IDLE_SECONDS: u32 = 15 * 60;
/// How long cancelled calls get to put things back before the daemon leaves.
const WIND_DOWN: Duration = Duration::from_secs(3);
/// The pause after a failed `accept`, such as when descriptors have run out.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

pub(crate) struct Server {
    pub choice: DesktopChoice,
    pub engine: Engine,
    pub hosts: Mutex<Hosts>,
    pub attendance: Attendance,
    pub env: Option<EnvChanges>,
    pub socket: Watched,
    pub program: Watched,
    /// The asks under way, by connection and number.
    pub running: Mutex<HashMap<(u64, u64), Cancel>>,
}

/// A file as it was when the daemon started.
#[derive(Clone)]
pub(crate) struct Watched {
    path: PathBuf,
    identity: Option<(u64, i64, i64)>,
}

impl Watched {
    fn new(path: &Path) -> Self {
        let identity = path.metadata().ok().map(|file| (file.ino(), file.mtime(), file.mtime_nsec()));
        Self { path: path.into(), identity }
    }

    pub fn is_replaced(&self) -> bool {
        Self::new(&self.path).identity != self.identity
    }

    /// Spares a successor's file.
    pub fn remove(&self) {
        if !self.is_replaced() {
            _ = std::fs::remove_file(&self.path);
        }
    }
}

/// Runs as the daemon that a client has started, and returns the exit code. Call it first, on the main thread.
pub fn serve(choice: &DesktopChoice) -> Result<i32> {
    let listener = launch::inherit_listener().map_err(cannot("take over the socket"))?;
    let address = listener.local_addr().ok();
    let not_launched = || Error::Failed("the daemon is started by its first client, not by hand".into());
    let socket = Watched::new(address.as_ref().and_then(|address| address.as_pathname()).ok_or_else(not_launched)?);
    let program = Watched::new(&launch::program().map_err(cannot("find this program"))?);
    let mut signals = Signals::new([SIGTERM, SIGINT, SIGHUP]).map_err(cannot("watch for signals"))?;
    let folders = Folders::of_user()?;
    let settings = Settings {
        desktop_name: address::desktop_name(&folders, choice),
        config_dir: folders.config,
        state_dir: folders.state,
        ocr_models: folders.ocr_models,
        runtime_dir: folders.runtime,
    };
    let choice = choice.clone();
    Ok(backend::run(&choice.clone(), move |backend| {
        let Backend { desktop, env, shut_down } = match backend {
            Ok(backend) => backend,
            Err(why) => return refuse(&listener, &socket, why),
        };
        let (idle_time, engine) = match idle_time().and_then(|idle| Ok((idle, Engine::new(desktop, settings)?))) {
            Ok(parts) => parts,
            Err(why) => {
                shut_down();
                return refuse(&listener, &socket, why);
            }
        };
        let attendance = Attendance::new(idle_time, choice == DesktopChoice::Live);
        let (hosts, running) = Default::default();
        let server = Arc::new(Server { choice, engine, hosts, attendance, env, socket, program, running });
        let (for_signals, for_clients) = (server.clone(), server.clone());
        thread::spawn(move || signals.forever().for_each(|_| for_signals.attendance.leave()));
        thread::spawn(move || accept(&listener, &for_clients));

        server.attendance.wait_to_leave();
        server.socket.remove();
        server.running.lock().values().for_each(Cancel::cancel);
        server.attendance.wait_for_calls(WIND_DOWN);
        shut_down();
        0
    }))
}

fn idle_time() -> std::result::Result<Duration, String> {
    let seconds = std::env::var("TACTUM_IDLE_SECONDS").map_or(Ok(DEFAULT_IDLE_SECONDS), |text| text.parse());
    let seconds = seconds.map_err(|_| "TACTUM_IDLE_SECONDS must be a whole number of seconds")?;
    Ok(Duration::from_secs(seconds.into()))
}

fn accept(listener: &UnixListener, server: &Arc<Server>) {
    for (stream, connection) in listener.incoming().zip(1..) {
        let server = server.clone();
        let attend = |stream| thread::Builder::new().spawn(move || session::attend(&server, stream, connection));
        if let Err(error) = stream.and_then(attend) {
            eprintln!("cannot take a client: {error}");
            thread::sleep(ACCEPT_BACKOFF);
        }
    }
}

/// Tells the clients that are already waiting why there will be no daemon.
fn refuse(listener: &UnixListener, socket: &Watched, why: String) -> i32 {
    socket.remove();
    _ = listener.set_nonblocking(true);
    let refusal = Welcome::Refused(why);
    for stream in listener.incoming().map_while(std::result::Result::ok) {
        _ = stream.set_nonblocking(false).and_then(|()| stream.set_read_timeout(Some(WIND_DOWN)));
        _ = protocol::receive::<Hello>(&mut BufReader::new(&stream));
        _ = protocol::send(&stream, &refusal);
    }
    1
}
