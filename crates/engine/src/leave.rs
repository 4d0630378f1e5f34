//! How far one client may go, within what the policy allows everyone.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use tactum_desktop::LaunchPlan;
use tactum_risk::AppName;
use tactum_scene::text;

use crate::access::resolved;
use crate::call::Call;
use crate::reply::Outcome;
use crate::request::Request;
use crate::stop::{Result, Stop};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leave {
    /// The only apps that it may see, by name or id. A `folder` adds file managers, and if none is named, editors.
    pub apps: Vec<String>,
    /// The only folder whose files it may reach, with links resolved.
    pub folder: Option<PathBuf>,
    /// It may take the foreground without asking.
    pub foreground: bool,
    pub no_projections: bool,
    /// What its steps do to the clipboard is noted, so that the person's content can be given back.
    pub borrows_clipboard: bool,
}

/// By a whole name only: leave for Notes is none for Sticky Notes.
pub(crate) fn is_called(app: &AppName, name: &str) -> bool {
    let name = name.trim().to_lowercase();
    app.spellings().any(|spelling| spelling.to_lowercase() == name)
}

impl Leave {
    pub fn is_confining(&self) -> bool {
        !self.apps.is_empty() || self.folder.is_some()
    }

    pub fn admits(&self, app: &AppName) -> bool {
        !self.is_confining()
            || self.apps.iter().any(|name| is_called(app, name))
            || (self.folder.is_some() && (app.is_file_manager() || (self.apps.is_empty() && app.is_editor())))
    }

    /// The file manager among `apps`.
    pub fn file_manager(&self) -> Option<&String> {
        self.apps.iter().find(|name| AppName::new(*name, *name).is_file_manager())
    }

    /// Whether the absolute `path` leads into the folder, once every link in it is followed.
    pub(crate) fn reaches(&self, path: &Path) -> bool {
        self.folder.as_ref().is_none_or(|folder| {
            let path = resolved(path);
            // What is left unresolved does not exist, so a `..` or a dangling link in it could lead anywhere.
            let is_plain =
                path.components().all(|part| part != Component::ParentDir) && !path.ancestors().any(Path::is_symlink);
            is_plain && path.starts_with(folder)
        })
    }

    pub(crate) fn check_reach(&self, path: &Path) -> Result<()> {
        if self.reaches(path) { Ok(()) } else { Err(self.outside(&text::quote(&path.to_string_lossy()))) }
    }

    /// For one line of text that an app could take for a path.
    pub(crate) fn check_typed(&self, typed: &str) -> Result<()> {
        if self.folder.is_none() {
            return Ok(());
        }
        let path = crate::projection::path_named_by(typed);
        let climbs = !typed.contains("://") && typed.split('/').any(|part| part == "..");
        let is_local = typed.starts_with("~/") || typed.to_lowercase().starts_with("file:");
        match path {
            Some(path) => self.check_reach(&path),
            None if climbs || is_local => Err(self.outside(&text::quote(&text::shorten(typed, 200)))),
            None => Ok(()),
        }
    }

    pub(crate) fn outside(&self, what: &str) -> Stop {
        let folder = text::quote(&self.folder.as_deref().unwrap_or(Path::new("/")).to_string_lossy());
        Stop::new(Outcome::Denied, format!("{what} leads outside {folder}, the folder that this agent is confined to"))
    }
}

impl Call<'_> {
    pub fn check_launch(&self, plan: &LaunchPlan) -> Result<()> {
        let leave = &self.client.leave;
        let refuse = |why: String| Err(Stop::new(Outcome::Denied, why));
        // Any program can be called what an app is.
        if !leave.admits(&AppName::new(&plan.app.name, &plan.app.id)) || (leave.is_confining() && !plan.installed) {
            return refuse(format!("{} is not among the apps that this agent may use", text::quote(&plan.app.name)));
        }
        if leave.is_confining() && !plan.request.args.is_empty() {
            return refuse("a confined agent cannot pass arguments to an app; use `path` or `url`".into());
        }
        plan.request.path.iter().try_for_each(|path| leave.check_reach(path))
    }

    /// What can be told from the request alone.
    pub fn check_leave(&self, request: &Request) -> Result<()> {
        let (Request::Screenshot(screenshot), leave) = (request, &self.client.leave) else { return Ok(()) };
        if screenshot.display.is_some() && leave.is_confining() {
            return Err(Stop::new(Outcome::Denied, "a display shows more than this agent may see; name a window"));
        }
        screenshot.save.iter().try_for_each(|file| leave.check_reach(&self.client.working_dir.join(file)))
    }
}
