//! Running and installed apps, and launching them in the background.

use std::path::PathBuf;

use crate::Result;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct App {
    /// 0 where the platform cannot tell.
    pub pid: u32,
    pub name: String,
    /// The bundle id, or the executable's name.
    pub id: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InstalledApp {
    pub name: String,
    /// The bundle id, or the executable's name.
    pub id: String,
    /// The bundle or the executable.
    pub path: PathBuf,
}

/// What the caller asked to open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// A name, an id or a path.
    pub app: Option<String>,
    /// Absolute.
    pub path: Option<PathBuf>,
    pub url: Option<String>,
    pub args: Vec<String>,
}

/// What would really be started, so that the gate can judge it first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LaunchPlan {
    pub request: Launch,
    /// Named as [`App`] will name it once it runs, with the program to start.
    pub app: InstalledApp,
    /// False for a program or script that the system does not list as an app.
    pub installed: bool,
    /// Arguments that the app's own registration puts first.
    pub preset_args: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Launched {
    /// The process that was started or addressed. It may hand the work to another and leave.
    pub pid: u32,
}

pub trait Apps {
    /// Those that a person would see as running.
    fn apps(&self) -> Result<Vec<App>>;

    fn installed_apps(&self) -> Result<Vec<InstalledApp>>;

    /// Starts nothing. `None` if no such app exists, or none handles the path or URL.
    fn plan_launch(&self, request: &Launch) -> Result<Option<LaunchPlan>>;

    /// Returns without waiting for a window, and does not activate the app.
    fn launch(&self, plan: &LaunchPlan) -> Result<Launched>;

    /// Whether the process was started by that launch, as the real app is by its wrapper script.
    fn came_of(&self, launched: Launched, pid: u32) -> bool {
        launched.pid == pid
    }

    /// Why a launched process ended, if it has and did so with an error.
    fn launch_failure(&self, launched: Launched) -> Option<String>;
}
