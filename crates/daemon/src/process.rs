//! What the kernel says of the process at the other end of a socket, and of its ancestors.

use std::io;
use std::os::unix::net::UnixStream;

/// Far above any real depth. It ends a loop that reused pids could make.
const DEPTH_LIMIT: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Process {
    pub pid: u32,
    pub parent: u32,
    /// Tells it from a later process with the same pid.
    pub started: u64,
    /// The program's name, which the kernel cuts at 15 or 16 bytes.
    pub name: String,
    /// It has a controlling terminal and leads its process group, as every interactive shell does.
    pub leads_terminal_job: bool,
}

impl Process {
    pub fn is(&self, other: &Self) -> bool {
        (self.pid, self.started) == (other.pid, other.started)
    }

    pub fn is_running(&self) -> bool {
        platform::process(self.pid).is_some_and(|now| now.is(self))
    }
}

/// Empty where the kernel does not tell.
pub(crate) fn arguments(pid: u32) -> Vec<String> {
    platform::arguments(pid).unwrap_or_default()
}

fn nul_separated(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.split(|byte| *byte == 0).map(|word| String::from_utf8_lossy(word).into_owned())
}

/// The peer's pid.
pub(crate) fn peer_of_same_user(stream: &UnixStream) -> io::Result<u32> {
    match platform::peer(stream)? {
        (uid, pid) if uid == rustix::process::geteuid().as_raw() => Ok(pid),
        _ => Err(io::ErrorKind::PermissionDenied.into()),
    }
}

/// The process, then its ancestors.
pub(crate) fn lineage(pid: u32) -> Vec<Process> {
    let parent = |child: &Process| (child.parent != 0).then(|| platform::process(child.parent)).flatten();
    std::iter::successors(platform::process(pid), parent).take(DEPTH_LIMIT).collect()
}

#[cfg(target_os = "linux")]
mod platform {
    use super::{Process, UnixStream, io, nul_separated};

    pub fn peer(stream: &UnixStream) -> io::Result<(u32, u32)> {
        let peer = rustix::net::sockopt::socket_peercred(stream)?;
        Ok((peer.uid.as_raw(), peer.pid.as_raw_pid().unsigned_abs()))
    }

    pub fn process(pid: u32) -> Option<Process> {
        let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name may itself hold brackets and spaces.
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<_> = rest.split_ascii_whitespace().collect();
        let field = |number_in_manual: usize| fields.get(number_in_manual - 3).copied();
        Some(Process {
            pid,
            parent: field(4)?.parse().ok()?,
            started: field(22)?.parse().ok()?,
            name: name.into(),
            leads_terminal_job: field(7)? != "0" && field(5)?.parse() == Ok(pid),
        })
    }

    pub fn arguments(pid: u32) -> Option<Vec<String>> {
        let bytes = std::fs::read(format!("/proc/{pid}/cmdline")).ok()?;
        Some(nul_separated(&bytes).filter(|word| !word.is_empty()).collect())
    }
}

#[cfg(target_os = "macos")]
mod platform {
    use std::mem::MaybeUninit;
    use std::os::fd::AsRawFd;

    use super::{Process, UnixStream, io, nul_separated};

    pub fn peer(stream: &UnixStream) -> io::Result<(u32, u32)> {
        let (socket, mut uid, mut gid, mut pid) = (stream.as_raw_fd(), 0, 0, 0 as libc::pid_t);
        let mut size = size_of::<libc::pid_t>() as libc::socklen_t;
        // SAFETY: the socket is open, and each pointer is to a local of the type and size that the call writes.
        let failed = unsafe {
            libc::getpeereid(socket, &mut uid, &mut gid) != 0
                || libc::getsockopt(socket, libc::SOL_LOCAL, libc::LOCAL_PEERPID, (&raw mut pid).cast(), &mut size) != 0
        };
        if failed { Err(io::Error::last_os_error()) } else { Ok((uid, pid.unsigned_abs())) }
    }

    /// # Safety
    /// `Info` must be the plain C struct that `flavor` fills.
    unsafe fn info<Info>(pid: u32, flavor: libc::c_int) -> Option<Info> {
        let (mut info, size) = (MaybeUninit::<Info>::zeroed(), size_of::<Info>() as libc::c_int);
        // SAFETY: the buffer has the size that is passed, and is read only if the call filled all of it.
        unsafe {
            let filled = libc::proc_pidinfo(pid.cast_signed(), flavor, 0, info.as_mut_ptr().cast(), size);
            (filled == size).then(|| info.assume_init())
        }
    }

    pub fn process(pid: u32) -> Option<Process> {
        // SAFETY: each flavor is paired with its struct, as in sys/proc_info.h. Only the short one can be had for
        // another user's process, such as `login`.
        let (short, full) = unsafe {
            let short = info::<libc::proc_bsdshortinfo>(pid, libc::PROC_PIDT_SHORTBSDINFO)?;
            (short, info::<libc::proc_bsdinfo>(pid, libc::PROC_PIDTBSDINFO))
        };
        let name: Vec<_> =
            short.pbsi_comm.iter().map(|byte| byte.cast_unsigned()).take_while(|byte| *byte != 0).collect();
        Some(Process {
            pid,
            parent: short.pbsi_ppid,
            started: full.map_or(0, |full| full.pbi_start_tvsec * 1_000_000 + full.pbi_start_tvusec),
            name: String::from_utf8_lossy(&name).into_owned(),
            leads_terminal_job: short.pbsi_pgid == pid && full.is_some_and(|full| full.e_tdev != u32::MAX),
        })
    }

    /// The kernel gives their count, the program's path, padding, the arguments, and then the environment.
    pub fn arguments(pid: u32) -> Option<Vec<String>> {
        const ARG_MAX: usize = 1 << 20;
        let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, pid.cast_signed()];
        let (mut bytes, mut size) = (vec![0_u8; ARG_MAX], ARG_MAX);
        // SAFETY: the name has three items, the buffer has `size` bytes, and nothing is set.
        let status = unsafe {
            libc::sysctl(name.as_mut_ptr(), 3, bytes.as_mut_ptr().cast(), &mut size, std::ptr::null_mut(), 0)
        };
        let (count, words) = bytes.get(..size).filter(|_| status == 0)?.split_first_chunk()?;
        let arguments = nul_separated(words).skip(1).skip_while(String::is_empty);
        Some(arguments.take(u32::from_ne_bytes(*count) as usize).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peers_lineage_starts_with_it_and_its_parent() {
        let (near, _far) = UnixStream::pair().unwrap();
        let pids: Vec<_> = lineage(peer_of_same_user(&near).unwrap()).iter().map(|process| process.pid).collect();
        assert_eq!(pids[..2], [std::process::id(), std::os::unix::process::parent_id()]);
    }
}
