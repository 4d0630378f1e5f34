//! Starts a daemon. The client binds the socket and hands it over as the daemon's stdin, so there is no moment at
//! which a second client could find a daemon half started: it just waits in the socket's queue.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::backend::LiveSession;
use crate::{DesktopChoice, Folders};

const LOG_LIMIT: u64 = 1 << 20;

pub(crate) fn connect_or_start(socket: &Path, folders: &Folders, choice: &DesktopChoice) -> io::Result<UnixStream> {
    if let Ok(stream) = UnixStream::connect(socket) {
        return Ok(stream);
    }
    let (listener, stream) = {
        let turn = File::open(&folders.runtime)?;
        turn.lock()?;
        match UnixStream::connect(socket) {
            Ok(stream) => return Ok(stream),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(_) => fs::remove_file(socket)?,
        }
        let listener = UnixListener::bind(socket)?;
        fs::set_permissions(socket, Permissions::from_mode(0o600))?;
        (listener, UnixStream::connect(socket)?)
    };
    spawn(listener, folders, choice)?;
    Ok(stream)
}

fn spawn(listener: UnixListener, folders: &Folders, choice: &DesktopChoice) -> io::Result<()> {
    let log = File::options().create(true).append(true).open(folders.log())?;
    if log.metadata()?.len() > LOG_LIMIT {
        log.set_len(0)?;
    }
    let mut command = Command::new(program()?);
    command.args(["daemon", "--desktop", &choice.to_string()]);
    if *choice == DesktopChoice::Live {
        command.envs(LiveSession::find().env);
    }
    command.current_dir(if folders.home.is_dir() { &folders.home } else { Path::new("/") });
    command.stdin(OwnedFd::from(listener)).stdout(Stdio::null()).stderr(log);
    // SAFETY: between fork and exec, the closure calls only fork, setsid and _exit, which are async-signal-safe.
    unsafe {
        // The second fork makes the daemon nobody's child, so it never becomes a zombie of a long-lived client.
        command.pre_exec(|| match libc::fork() {
            -1 => Err(io::Error::last_os_error()),
            0 => rustix::process::setsid().map(drop).map_err(Into::into),
            _ => libc::_exit(0),
        });
    }
    command.spawn()?.wait().map(drop)
}

/// Where this program is installed. Linux marks the path of one that was replaced while it ran.
pub(crate) fn program() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    Ok(path.to_str().and_then(|path| path.strip_suffix(" (deleted)")).map(PathBuf::from).unwrap_or(path))
}

/// The daemon's side: takes the socket, and lets go of whatever else the client's host left open, such as a pipe
/// whose end somebody waits for. Call it before opening anything.
pub(crate) fn inherit_listener() -> io::Result<UnixListener> {
    let open = fs::read_dir("/dev/fd")?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    for descriptor in open.filter(|descriptor| *descriptor > libc::STDERR_FILENO).collect::<Vec<libc::c_int>>() {
        // SAFETY: nothing in this process owns a descriptor yet. The listing's own is closed already, and gives EBADF.
        unsafe { libc::close(descriptor) };
    }
    let listener = UnixListener::from(io::stdin().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    Ok(listener)
}
