//! Running and installed apps, and what `open` would start.

mod entries;
mod fresh_profiles;
mod launches;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use entries::Catalogue;
pub(crate) use launches::Launches;
use rustix::process::{Pid, getpgid};
use tactum_desktop::{App, Apps, Desktop, InstalledApp, Launch, LaunchPlan, Launched, Result, Windows};

use crate::LinuxDesktop;
use crate::session::Environment;

/// Where a program's name or path leads.
fn locate(program: &str, env: &Environment) -> Option<PathBuf> {
    let is_executable =
        |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    if program.contains('/') {
        return Some(PathBuf::from(program)).filter(is_executable);
    }
    std::env::split_paths(env.get("PATH").unwrap_or("/usr/local/bin:/usr/bin:/bin"))
        .map(|dir| dir.join(program))
        .find(is_executable)
}

fn program_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Apps for LinuxDesktop {
    fn apps(&self) -> Result<Vec<App>> {
        let mut apps: Vec<App> = Vec::new();
        for window in self.windows()? {
            if !apps.iter().any(|app| (app.pid, &app.id) == (window.app.pid, &window.app.id)) {
                apps.push(window.app);
            }
        }
        Ok(apps)
    }

    fn installed_apps(&self) -> Result<Vec<InstalledApp>> {
        Ok(Catalogue::load(&self.env).listed())
    }

    fn plan_launch(&self, request: &Launch) -> Result<Option<LaunchPlan>> {
        let catalogue = Catalogue::load(&self.env);
        let entry = match (&request.app, &request.path, &request.url) {
            (Some(app), ..) => catalogue.named(app),
            (None, Some(path), _) => catalogue.handler_of_file(path),
            (None, None, Some(url)) => catalogue.handler_of_url(url),
            (None, None, None) => None,
        };
        let (app, installed, preset_args) = match (entry, request.app.as_ref().and_then(|app| locate(app, &self.env))) {
            (Some(entry), _) => (entry.app.clone(), true, entry.preset_args.clone()),
            (None, Some(path)) => {
                (InstalledApp { name: program_name(&path), id: program_name(&path), path }, false, Vec::new())
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(LaunchPlan { request: request.clone(), app, installed, preset_args }))
    }

    fn launch(&self, plan: &LaunchPlan) -> Result<Launched> {
        // Accessibility must be on before the app starts. If it cannot be, the first look will say why.
        _ = self.bus();
        self.launches.start(plan, &self.env, self.is_attended())
    }

    /// Each launch leads a process group of its own.
    fn came_of(&self, launched: Launched, pid: u32) -> bool {
        let group = Pid::from_raw(pid as i32).and_then(|pid| getpgid(Some(pid)).ok());
        group.is_some_and(|group| group.as_raw_pid() as u32 == launched.pid)
    }

    fn launch_failure(&self, launched: Launched) -> Option<String> {
        self.launches.failure(launched)
    }
}
