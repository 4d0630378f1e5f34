//! Starts the back end for a choice of desktop. The only place that names the platforms' crates.

use std::sync::Arc;

use tactum_desktop::Desktop;

use crate::DesktopChoice;
use crate::protocol::EnvChanges;

pub(crate) struct Backend {
    pub desktop: Arc<dyn Desktop>,
    /// What a program needs to join the desktop. `None` where no program can.
    pub env: Option<EnvChanges>,
    /// Ends whatever was started for the desktop.
    pub shut_down: Box<dyn FnOnce()>,
}

/// The person's session, as seen from this process.
pub(crate) struct LiveSession {
    /// The same for all clients that should share a daemon. `None` if there is no session.
    pub identity: Option<String>,
    /// The same for all daemons that see the same windows.
    pub screen: String,
    /// The environment named no session.
    pub is_guess: bool,
    /// The daemon needs this from its client: having no ancestors, it could not discover the session itself.
    pub env: Vec<(String, String)>,
}

/// Runs `work` with the back end, and returns its exit code. Call it on the main thread.
pub(crate) fn run(choice: &DesktopChoice, work: impl FnOnce(Result<Backend, String>) -> i32 + Send + 'static) -> i32 {
    match choice {
        DesktopChoice::Live => platform::run_live(|backend| work(Ok(backend))),
        DesktopChoice::Private(_) => work(platform::private()),
        DesktopChoice::Sim(_) => work(sim()),
    }
}

/// Its Finder shows a folder that lasts as long as the daemon.
fn sim() -> Result<Backend, String> {
    let folder = tempfile::Builder::new().prefix("tactum-sim-").tempdir();
    let folder = folder.map_err(|error| format!("cannot make a folder for the simulated Mac: {error}"))?;
    let sim = tactum_sim::Sim::start(folder.path());
    Ok(Backend { desktop: sim.desktop(), env: None, shut_down: Box::new(move || drop((sim, folder))) })
}

#[cfg(target_os = "linux")]
mod platform {
    use tactum_linux::{LinuxDesktop, discover_session};
    use tactum_x11::PrivateDesktop;

    use super::{Arc, Backend, EnvChanges, LiveSession};

    const DESKTOP_PREFIXES: [&str; 10] =
        ["DISPLAY", "XAUTHORITY", "WAYLAND_", "DBUS_", "AT_SPI_", "XDG_", "GDK_", "GSK_", "GTK_", "QT_"];

    type Env = Vec<(String, String)>;

    fn own_env() -> Env {
        let unicode = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        std::env::vars_os().filter_map(unicode).collect()
    }

    fn variable<'a>(env: &'a Env, name: &str) -> Option<&'a str> {
        env.iter().find(|(key, value)| key == name && !value.is_empty()).map(|(_, value)| value.as_str())
    }

    fn display(env: &Env) -> Option<&str> {
        variable(env, "DISPLAY")
            .map(|name| name.strip_suffix(".0").unwrap_or(name))
            .or(variable(env, "WAYLAND_DISPLAY"))
    }

    impl LiveSession {
        pub fn find() -> Self {
            let env = own_env();
            let is_guess = display(&env).is_none();
            let env = discover_session(env);
            // What follows the comma is the bus's guid, which an address may or may not carry.
            let bus = variable(&env, "DBUS_SESSION_BUS_ADDRESS").and_then(|address| address.split(',').next());
            let identity = display(&env).map(|display| format!("{display} {}", bus.unwrap_or_default()));
            Self { identity, screen: display(&env).unwrap_or_default().into(), is_guess, env }
        }
    }

    pub fn run_live(work: impl FnOnce(Backend) -> i32) -> i32 {
        work(backend(LinuxDesktop::live(discover_session(own_env()))))
    }

    pub fn private() -> Result<Backend, String> {
        LinuxDesktop::private().map(backend).map_err(|error| error.to_string())
    }

    /// Keeps what concerns the desktop. The rest is the daemon's own, such as its `PATH` and any secrets.
    fn changes(whole: Env) -> EnvChanges {
        let own = own_env();
        let is_desktops = |entry: &(String, String)| {
            !own.contains(entry) || DESKTOP_PREFIXES.iter().any(|prefix| entry.0.starts_with(prefix))
        };
        let unset = PrivateDesktop::UNSET.iter().map(|name| (name.to_string(), None));
        unset.chain(whole.into_iter().filter(is_desktops).map(|(name, value)| (name, Some(value)))).collect()
    }

    fn backend(desktop: LinuxDesktop) -> Backend {
        let desktop = Arc::new(desktop);
        Backend {
            desktop: desktop.clone(),
            env: Some(changes(desktop.env())),
            shut_down: Box::new(move || desktop.shut_down()),
        }
    }
}

#[cfg(target_os = "macos")]
mod platform {
    use tactum_macos::native;

    use super::{Backend, LiveSession};

    impl LiveSession {
        /// macOS charges permissions to the app that hosts the agent, so each host has a daemon of its own.
        pub fn find() -> Self {
            Self {
                identity: Some(format!("{:?}", native::responsible_pid())),
                screen: String::new(),
                is_guess: false,
                env: Vec::new(),
            }
        }
    }

    pub fn run_live(work: impl FnOnce(Backend) -> i32 + Send + 'static) -> i32 {
        native::run_main_loop(|desktop| {
            work(Backend { desktop, env: Some(Default::default()), shut_down: Box::new(|| ()) })
        })
    }

    pub fn private() -> Result<Backend, String> {
        Err("a private desktop needs Linux. Use --desktop live or sim".into())
    }
}
