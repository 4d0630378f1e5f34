//! `NSWorkspace`, bundles and the general pasteboard.

use std::path::{Path, PathBuf};

use tactum_desktop::{App, InstalledApp};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunningApp {
    pub app: App,
    /// It has a Dock icon and a menu bar.
    pub regular: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opened<'a> {
    File(&'a Path),
    Url(&'a str),
}

pub trait Workspace {
    fn running_apps(&self) -> Vec<RunningApp>;

    fn running_app(&self, pid: u32) -> Option<RunningApp>;

    /// Also true of a service that is no app.
    fn is_alive(&self, pid: u32) -> bool;

    /// The file names in the `Frameworks` folder of the app's bundle.
    fn frameworks(&self, pid: u32) -> Vec<String>;

    /// Those in the system's and the user's application folders.
    fn installed_apps(&self) -> Vec<InstalledApp>;

    fn app_at(&self, bundle: &Path) -> Option<InstalledApp>;

    fn bundle_with_id(&self, id: &str) -> Option<PathBuf>;

    fn bundle_that_opens(&self, opened: Opened<'_>) -> Option<PathBuf>;

    /// Launches or addresses the app without activating it, and returns its pid.
    fn open(&self, bundle: &Path, opened: &[Opened<'_>], args: &[String]) -> Result<u32, String>;

    /// Starts a program that has no bundle.
    fn spawn(&self, program: &Path, args: &[String]) -> Result<u32, String>;

    /// How a spawned program ended, if it has and did so with an error.
    fn failure_of(&self, pid: u32) -> Option<String>;

    /// A polite request. False if it could not be sent.
    fn terminate(&self, pid: u32) -> bool;
}

/// Each format's type identifier and bytes.
pub type PasteboardItem = Vec<(String, Vec<u8>)>;

pub trait Pasteboard {
    /// Grows whenever anyone writes.
    fn change_count(&self) -> i64;

    /// `None` if some of it cannot be read, and so could not be put back.
    fn items(&self) -> Option<Vec<PasteboardItem>>;

    /// False if the system refused the items.
    fn replace_items(&self, items: &[PasteboardItem]) -> bool;
}
