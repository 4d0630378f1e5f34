//! Running and installed apps, and the clipboard.

use std::path::{Path, PathBuf};

use tactum_desktop::{App, InstalledApp};
use tactum_macos::seam::{Opened, Pasteboard, PasteboardItem, RunningApp, Workspace};

use super::SimMac;
use crate::Fault;
use crate::apps::{BUNDLES, Bundle, Message};
use crate::world::{PANEL_SERVICE, Process};

fn running(process: &Process) -> RunningApp {
    RunningApp { app: App { pid: process.pid, name: process.name.clone(), id: process.id.clone() }, regular: true }
}

impl Workspace for SimMac {
    fn running_apps(&self) -> Vec<RunningApp> {
        self.world().processes.iter().map(running).collect()
    }

    fn running_app(&self, pid: u32) -> Option<RunningApp> {
        self.world().process(pid).map(running)
    }

    fn is_alive(&self, pid: u32) -> bool {
        pid == PANEL_SERVICE || self.world().process(pid).is_some()
    }

    fn frameworks(&self, pid: u32) -> Vec<String> {
        self.world().suffers(pid, Fault::Electron).then(|| "Electron Framework.framework".into()).into_iter().collect()
    }

    fn installed_apps(&self) -> Vec<InstalledApp> {
        BUNDLES.iter().map(Bundle::installed).collect()
    }

    fn app_at(&self, bundle: &Path) -> Option<InstalledApp> {
        Bundle::at(bundle).map(Bundle::installed)
    }

    fn bundle_with_id(&self, id: &str) -> Option<PathBuf> {
        Bundle::with_id(id).map(Bundle::path)
    }

    fn bundle_that_opens(&self, opened: Opened<'_>) -> Option<PathBuf> {
        let Opened::File(path) = opened else { return None };
        Bundle::that_opens(path).map(Bundle::path)
    }

    fn open(&self, bundle: &Path, opened: &[Opened<'_>], _args: &[String]) -> Result<u32, String> {
        let bundle = Bundle::at(bundle).ok_or("no such app")?;
        let path = match opened {
            [] => None,
            [Opened::File(path)] => Some(*path),
            _ => return Err("the simulated Mac opens no URLs".into()),
        };
        self.change(|world| world.open(bundle, path))
    }

    fn spawn(&self, _program: &Path, _args: &[String]) -> Result<u32, String> {
        Err("the simulated Mac runs only its own apps".into())
    }

    fn failure_of(&self, _pid: u32) -> Option<String> {
        None
    }

    fn terminate(&self, pid: u32) -> bool {
        self.change(|world| {
            let was_running = world.process(pid).is_some();
            if !world.suffers(pid, Fault::Hung) {
                world.tell(pid, None, Message::Command("quit"));
            }
            was_running
        })
    }
}

impl Pasteboard for SimMac {
    fn change_count(&self) -> i64 {
        self.world().clipboard_changes
    }

    fn items(&self) -> Option<Vec<PasteboardItem>> {
        Some(self.world().clipboard.clone())
    }

    fn replace_items(&self, items: &[PasteboardItem]) -> bool {
        self.world().write_clipboard(items.into());
        true
    }
}
