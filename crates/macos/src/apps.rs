//! Finding the app that a name, an id, a path or a URL means, and launching it.

use std::path::Path;

use tactum_desktop::{App, Apps, Error, InstalledApp, Launch, LaunchPlan, Launched, Result, Windows};

use crate::MacDesktop;
use crate::seam::Opened;

fn opened(request: &Launch) -> Vec<Opened<'_>> {
    request.path.as_deref().map(Opened::File).into_iter().chain(request.url.as_deref().map(Opened::Url)).collect()
}

fn is_bundle(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("app"))
}

impl MacDesktop {
    /// The app, and whether the system lists it.
    fn app_named(&self, wanted: &str) -> Option<(InstalledApp, bool)> {
        if wanted.contains('/') {
            return self.app_at(Path::new(wanted));
        }
        let bare = wanted.to_lowercase();
        let bare = bare.strip_suffix(".app").unwrap_or(&bare);
        let is_wanted = |name: &str| name.to_lowercase() == bare;
        // The shown name is localized and the bundle's file name is not, so either will do.
        let listed = self.mac.installed_apps().into_iter().find(|app| {
            app.id.eq_ignore_ascii_case(wanted)
                || is_wanted(&app.name)
                || app.path.file_stem().is_some_and(|stem| is_wanted(&stem.to_string_lossy()))
        });
        if let Some(app) = listed {
            return Some((app, true));
        }
        let running = self.mac.running_apps().into_iter().find(|running| is_wanted(&running.app.name));
        self.app_at(&self.mac.bundle_with_id(running.as_ref().map_or(wanted, |running| &running.app.id))?)
    }

    fn app_at(&self, path: &Path) -> Option<(InstalledApp, bool)> {
        if is_bundle(path) {
            let app = self.mac.app_at(path)?;
            let is_listed = self.mac.installed_apps().iter().any(|listed| listed.path == app.path);
            return Some((app, is_listed));
        }
        let name = path.file_name().filter(|_| path.is_file())?.to_string_lossy().into_owned();
        Some((InstalledApp { id: name.clone(), name, path: path.into() }, false))
    }
}

impl Apps for MacDesktop {
    fn apps(&self) -> Result<Vec<App>> {
        Ok(self.mac.running_apps().into_iter().filter(|running| running.regular).map(|running| running.app).collect())
    }

    fn installed_apps(&self) -> Result<Vec<InstalledApp>> {
        Ok(self.mac.installed_apps())
    }

    fn plan_launch(&self, request: &Launch) -> Result<Option<LaunchPlan>> {
        let found = match (&request.app, opened(request).first()) {
            (Some(app), _) => self.app_named(app),
            (None, Some(Opened::File(path))) if is_bundle(path) => self.app_at(path),
            (None, Some(opened)) => self.mac.bundle_that_opens(*opened).and_then(|bundle| self.app_at(&bundle)),
            (None, None) => None,
        };
        Ok(found.map(|(app, installed)| LaunchPlan { request: request.clone(), app, installed, ..Default::default() }))
    }

    fn launch(&self, LaunchPlan { request, app, .. }: &LaunchPlan) -> Result<Launched> {
        let mut opened = opened(request);
        opened.retain(|item| !matches!(item, Opened::File(path) if request.app.is_none() && is_bundle(path)));
        // To open a running app again is to "reopen" it, which can bring back a window that the person minimized.
        if opened.is_empty()
            && request.args.is_empty()
            && let Some(window) = self.windows()?.into_iter().find(|window| window.app.id == app.id)
        {
            return Ok(Launched { pid: window.app.pid });
        }
        let started = if is_bundle(&app.path) {
            self.mac.open(&app.path, &opened, &request.args)
        } else {
            let path = request.path.iter().map(|path| path.to_string_lossy().into_owned());
            let args: Vec<_> = request.args.iter().cloned().chain(path).chain(request.url.clone()).collect();
            self.mac.spawn(&app.path, &args)
        };
        let pid = started.map_err(|cause| Error::Failed(format!("{} did not open: {cause}", app.name)))?;
        self.guard.narrow_to(pid);
        self.registry.mark_stale(None);
        Ok(Launched { pid })
    }

    fn launch_failure(&self, launched: Launched) -> Option<String> {
        self.mac.failure_of(launched.pid)
    }
}
