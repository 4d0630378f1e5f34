//! A program on a terminal of its own, and somebody who reads it and types.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::sync::mpsc;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};

use super::{Finished, PATIENCE, World, signal};

/// The program may not be this process's child, so a shell around it prints what `wait` would tell.
const WRAPPER: &str = r#"echo "[pid $$]"; "$@"; echo "[exit $?]""#;

pub struct Terminal {
    keyboard: File,
    output: mpsc::Receiver<Vec<u8>>,
    screen: Vec<u8>,
    /// How much of the screen earlier waits have used up.
    seen: usize,
    shell: u32,
}

impl Terminal {
    /// The program is no descendant of this process.
    pub fn apart(world: &World, program: &[&str]) -> Self {
        Self::start(world, program, true)
    }

    /// The program descends from this process, as one that an agent started descends from its host.
    pub fn within(world: &World, program: &[&str]) -> Self {
        Self::start(world, program, false)
    }

    fn start(world: &World, program: &[&str], apart: bool) -> Self {
        let keyboard = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&keyboard, rustix::io::FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
        let name = pty::ptsname(&keyboard, []).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = File::from(rustix::fs::open(OsStr::from_bytes(name.as_bytes()), flags, Mode::empty()).unwrap());

        let mut command = world.program("sh");
        command.args(["-c", WRAPPER, "sh"]).args(program).env("TERM", "xterm");
        command.stdin(device.try_clone().unwrap()).stdout(device.try_clone().unwrap()).stderr(device);
        // SAFETY: the closure makes only system calls, which are async-signal-safe, and allocates nothing.
        unsafe { command.pre_exec(move || take_terminal(apart)) };
        let mut child = command.spawn().unwrap();
        std::thread::spawn(move || child.wait());

        let keyboard = File::from(keyboard);
        let (mut display, (sender, output)) = (keyboard.try_clone().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = display.read(&mut chunk) {
                _ = sender.send(chunk[..length].to_vec());
            }
        });
        let mut terminal = Self { keyboard, output, screen: Vec::new(), seen: 0, shell: 0 };
        terminal.shell = terminal.between("[pid ", "]").parse().unwrap();
        terminal
    }

    /// Waits for `text` to appear, and returns what came since the last wait and before it.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        loop {
            let fresh = &self.screen[self.seen..];
            if let Some(start) = fresh.windows(text.len()).position(|window| window == text.as_bytes()) {
                self.seen += start + text.len();
                return String::from_utf8_lossy(&fresh[..start]).into_owned();
            }
            match self.output.recv_timeout(PATIENCE) {
                Ok(more) => self.screen.extend(more),
                Err(_) => panic!("no {text:?} on the terminal:\n{}", String::from_utf8_lossy(&self.screen)),
            }
        }
    }

    #[track_caller]
    pub fn between(&mut self, start: &str, end: &str) -> String {
        self.wait_for(start);
        self.wait_for(end)
    }

    pub fn type_line(&mut self, line: &str) {
        self.keyboard.write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// Answers the program's question, and waits for its end.
    #[track_caller]
    pub fn answer(mut self, line: &str) -> Finished {
        self.wait_for("[y/N]");
        self.type_line(line);
        self.finish()
    }

    /// Waits for the program's end. `stdout` holds all that the terminal showed.
    #[track_caller]
    pub fn finish(mut self) -> Finished {
        let code = self.between("[exit ", "]").parse().unwrap();
        self.shell = 0;
        Finished { code, stdout: String::from_utf8_lossy(&self.screen).into_owned(), stderr: String::new() }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // When a session's leader ends, the kernel hangs up on the program in its foreground.
        if self.shell != 0 && super::is_running(self.shell) {
            signal(self.shell, rustix::process::Signal::HUP);
        }
    }
}

/// Runs between fork and exec.
fn take_terminal(apart: bool) -> io::Result<()> {
    if apart {
        let go_between = rustix::process::getpid();
        // SAFETY: the process has one thread here, and the go-between leaves without running any destructor.
        unsafe {
            if libc::fork() != 0 {
                libc::_exit(0);
            }
        }
        while rustix::process::getppid() == Some(go_between) {
            std::thread::yield_now();
        }
    }
    rustix::process::setsid()?;
    Ok(rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?)
}
