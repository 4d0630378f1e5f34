//! A desktop of our own that nobody sees: Xvfb, a session bus, an accessibility bus and a window manager.

mod folder;

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::fs::{Access, access};
use rustix::process::{getpid, set_child_subreaper, setsid};
use tactum_desktop::{Error, Result};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::ConnectionExt as _;

use self::folder::Folder;
use crate::fault::Outcome;
use crate::link::{Address, Link};

const SCREEN_SIZE: &str = "1600x1000";
const MANAGER_DEADLINE: Duration = Duration::from_secs(20);
/// Each program, and the Debian package that holds it.
const PROGRAMS: [(&str, &str); 4] =
    [("Xvfb", "xvfb"), ("dbus-daemon", "dbus"), ("dbus-send", "dbus"), ("openbox", "openbox")];

const APP_SETTINGS: [(&str, &str); 14] = [
    ("XDG_SESSION_TYPE", "x11"),
    ("GDK_BACKEND", "x11"),
    ("QT_QPA_PLATFORM", "xcb"),
    ("GTK_A11Y", "atspi"),
    ("GNOME_ACCESSIBILITY", "1"),
    ("ACCESSIBILITY_ENABLED", "1"),
    ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
    ("SAL_USE_VCLPLUGIN", "gtk3"),
    // There is no GPU.
    ("GSK_RENDERER", "cairo"),
    // Portals and volume monitors take seconds to fail where no real session runs.
    ("GTK_USE_PORTAL", "0"),
    ("ADW_DISABLE_PORTAL", "1"),
    ("GIO_USE_VOLUME_MONITOR", "unix"),
    ("GVFS_DISABLE_FUSE", "1"),
    ("GVFS_REMOTE_VOLUME_MONITOR_IGNORE", "1"),
];

/// Dropping it ends every process that was started with [`PrivateDesktop::env`], and so does the owner's death.
pub struct PrivateDesktop {
    keeper: Child,
    display: String,
    xauthority: PathBuf,
    settings: Vec<(String, String)>,
}

impl PrivateDesktop {
    /// Variables that would tie an app to the person's desktop.
    pub const UNSET: &[&str] = &[
        "AT_SPI_BUS_ADDRESS",
        "DBUS_STARTER_ADDRESS",
        "DBUS_STARTER_BUS_TYPE",
        "DESKTOP_SESSION",
        "DESKTOP_STARTUP_ID",
        "GDK_DPI_SCALE",
        "GDK_SCALE",
        "GNOME_DESKTOP_SESSION_ID",
        "GTK_IM_MODULE",
        "KDE_FULL_SESSION",
        "MOZ_ENABLE_WAYLAND",
        "NO_AT_BRIDGE",
        "QT_IM_MODULE",
        "QT_SCALE_FACTOR",
        "QT_SCREEN_SCALE_FACTORS",
        "SESSION_MANAGER",
        "SWAYSOCK",
        "WAYLAND_DISPLAY",
        "WAYLAND_SOCKET",
        "XDG_ACTIVATION_TOKEN",
        "XDG_CURRENT_DESKTOP",
        "XMODIFIERS",
    ];

    /// Returns once apps can be started on it.
    pub fn start() -> Result<Self> {
        Ok(Self::assemble()?)
    }

    /// What an app or client needs to join this desktop. HOME and XDG_DATA_HOME stay the person's, so that saved and
    /// trashed files outlast the desktop.
    pub fn env(&self) -> Vec<(String, String)> {
        self.settings.iter().cloned().chain([("DISPLAY".into(), self.display.clone())]).collect()
    }

    pub fn display(&self) -> &str {
        &self.display
    }

    pub fn xauthority(&self) -> &Path {
        &self.xauthority
    }

    /// A command that runs on this desktop.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = detached_command(program);
        command.envs(self.env());
        command
    }

    fn assemble() -> Outcome<Self> {
        require_programs()?;
        let folder = Folder::create()?;
        let mut settings = folder.settings();
        settings.extend(APP_SETTINGS.map(|(name, value)| (name.into(), value.into())));
        let keeper = keeper_command(&folder, &settings)?.spawn()?;
        let mut desktop = Self { keeper, display: String::new(), xauthority: folder.xauthority(), settings };
        let log = folder.hand_over()?;

        let mut number = String::new();
        if let Some(output) = desktop.keeper.stdout.take() {
            BufReader::new(output).read_line(&mut number)?;
        }
        if number.is_empty() {
            return Err(failure(&std::io::read_to_string(log)?).into());
        }
        desktop.display = format!(":{}", number.trim());
        let link = Link::open(Address::new(&desktop.display, Some(&desktop.xauthority))?)?;
        // The pointer starts in the middle, where windows open. A widget under it is not told when a second one arrives.
        link.warp_pointer(x11rb::NONE, link.root, 0, 0, 0, 0, i16::MAX, i16::MAX)?;
        if !manager_answers(&link)? {
            return Err(failure(&format!("openbox did not answer. {}", std::io::read_to_string(log)?)).into());
        }
        Ok(desktop)
    }
}

impl Drop for PrivateDesktop {
    fn drop(&mut self) {
        // Waiting closes the keeper's input, which is its sign to clean up.
        let _ = self.keeper.wait();
    }
}

fn detached_command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    for name in PrivateDesktop::UNSET {
        command.env_remove(name);
    }
    command
}

fn keeper_command(folder: &Folder, settings: &[(String, String)]) -> Outcome<Command> {
    let mut command = detached_command("/bin/sh");
    command.arg(folder.keeper()).arg(folder.path()).arg(SCREEN_SIZE);
    command.args(settings.iter().map(|(name, value)| format!("{name}={value}")));
    // With another private desktop's cookie, the keeper would count as a process of that desktop.
    command.env_remove("XAUTHORITY").current_dir("/");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(folder.create_log()?);
    // Its own session spares it the signals of the owner's terminal, and as a subreaper it buries what daemons orphan.
    let detach = || Ok(setsid().and_then(|_| set_child_subreaper(Some(getpid())))?);
    // SAFETY: between fork and exec this makes three plain system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(detach) };
    Ok(command)
}

fn require_programs() -> Result<()> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_there =
        |name: &str| std::env::split_paths(&path).any(|folder| access(folder.join(name), Access::EXEC_OK).is_ok());
    let (programs, mut packages): (Vec<_>, Vec<_>) = PROGRAMS.into_iter().filter(|(name, _)| !is_there(name)).unzip();
    packages.dedup();
    if programs.is_empty() { Ok(()) } else { Err(missing(&programs.join(", "), &packages.join(" "))) }
}

fn missing(what: &str, packages: &str) -> Error {
    Error::Unavailable {
        cause: format!("a private desktop needs {what}, which is not installed"),
        fix: format!("Install it; on Debian or Ubuntu: sudo apt install {packages}"),
    }
}

fn failure(log: &str) -> Error {
    if log.contains("org.freedesktop.DBus.Error.ServiceUnknown") {
        return missing("the accessibility bus", "at-spi2-core");
    }
    Error::Failed(format!(
        "the private desktop did not start: {}",
        log.split_whitespace().collect::<Vec<_>>().join(" ")
    ))
}

/// openbox announces itself before it handles events, and can overlook a window that maps in between. An answer
/// proves that it is past that. A question asked too early is lost, so it is repeated.
fn manager_answers(link: &Link) -> Outcome<bool> {
    let probe = link.hidden_window()?;
    let deadline = Instant::now() + MANAGER_DEADLINE;
    while Instant::now() < deadline {
        link.tell_manager(probe, link.atoms._NET_REQUEST_FRAME_EXTENTS, [0; 5])?;
        if let Some(Event::PropertyNotify(_)) = link.event_before(Instant::now() + Duration::from_millis(10))? {
            return Ok(true);
        }
    }
    Ok(false)
}
