//! Starting an app with its accessibility switched on, and learning if it fails.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use parking_lot::Mutex;
use tactum_desktop::{Error, LaunchPlan, Launched, Result};

use super::{fresh_profiles, program_name};
use crate::session::Environment;

const ACCESSIBILITY_SWITCHES: &[(&str, &str)] = &[
    ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
    ("GTK_A11Y", "atspi"),
    ("SAL_USE_VCLPLUGIN", "gtk3"),
    ("GNOME_ACCESSIBILITY", "1"),
    ("ACCESSIBILITY_ENABLED", "1"),
];
/// A private desktop's browser profile is new each time, and has no business on the network by itself.
const FRESH_PROFILE_FLAGS: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    "--password-store=basic",
    "--disable-domain-reliability",
    "--disable-breakpad",
    "--no-pings",
];
/// A covered window would otherwise stop updating its page and its tree.
const BACKGROUND_FLAGS: &[&str] = &["--force-renderer-accessibility", "--disable-backgrounding-occluded-windows"];
const ERROR_TAIL: u64 = 400;

#[derive(Default)]
pub(crate) struct Launches {
    failures: Arc<Mutex<HashMap<u32, String>>>,
}

fn is_chromium(program: &Path) -> bool {
    let name = program_name(program);
    let ships_its_resources =
        program.canonicalize().is_ok_and(|real| real.with_file_name("chrome_100_percent.pak").exists());
    ships_its_resources
        || ["chromium", "google-chrome", "brave", "microsoft-edge", "vivaldi", "electron"]
            .iter()
            .any(|known| name.starts_with(known))
}

fn arguments(plan: &LaunchPlan, attended: bool) -> Vec<OsString> {
    let mut args: Vec<OsString> = plan.preset_args.iter().map(Into::into).collect();
    if is_chromium(&plan.app.path) {
        args.extend(BACKGROUND_FLAGS.iter().chain(FRESH_PROFILE_FLAGS.iter().filter(|_| !attended)).map(Into::into));
        // As root it will not start otherwise.
        args.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".into()));
    }
    args.extend(plan.request.args.iter().map(Into::into));
    args.extend(plan.request.path.clone().map(Into::into).into_iter().chain(plan.request.url.clone().map(Into::into)));
    args
}

impl Launches {
    pub fn start(&self, plan: &LaunchPlan, env: &Environment, attended: bool) -> Result<Launched> {
        let failed =
            |error: std::io::Error| Error::Failed(format!("cannot start {}: {error}", plan.app.path.display()));
        // A file and not a pipe, whose closing would kill an app that outlives us.
        let errors = tempfile::tempfile().map_err(failed)?;
        let mut command = Command::new(&plan.app.path);
        command.env_clear().envs(&env.0).envs(ACCESSIBILITY_SWITCHES.iter().copied());
        if let Some(config) = env.get("XDG_CONFIG_HOME").filter(|_| !attended) {
            fresh_profiles::prepare(&mut command, plan, Path::new(config)).map_err(failed)?;
        }
        command.args(arguments(plan, attended));
        command
            .env_remove("NO_AT_BRIDGE")
            .current_dir(env.get("HOME").filter(|home| Path::new(home).is_dir()).unwrap_or("/"));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.try_clone().map_err(failed)?).process_group(0);
        let mut child = command.spawn().map_err(failed)?;
        let (pid, failures) = (child.id(), self.failures.clone());
        failures.lock().remove(&pid);
        let reap = move || {
            let Some(status) = child.wait().ok().filter(|status| !status.success()) else { return };
            let length = errors.metadata().map_or(0, |file| file.len());
            let mut tail = vec![0; length.min(ERROR_TAIL) as usize];
            _ = errors.read_exact_at(&mut tail, length.saturating_sub(ERROR_TAIL));
            failures.lock().insert(pid, format!("{status}. {}", String::from_utf8_lossy(&tail).trim()));
        };
        std::thread::Builder::new().name("reaper".into()).stack_size(64 << 10).spawn(reap).map_err(failed)?;
        Ok(Launched { pid })
    }

    pub fn failure(&self, launched: Launched) -> Option<String> {
        self.failures.lock().get(&launched.pid).cloned()
    }
}
