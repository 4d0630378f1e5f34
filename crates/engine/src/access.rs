//! What is out of an agent's bounds: forbidden apps, its own host, and Tactum's own surfaces and files.

use std::path::{Path, PathBuf};

use tactum_consent::TITLE_MARK;
use tactum_scene::{Role, Scene, text};

use crate::call::Call;
use crate::reply::Outcome;
use crate::stop::{Result, Stop};
use crate::windows::Win;

const OWN_SURFACE: &str = "it is where a person approves Tactum's steps";
const OWN_FILES: &str = "Tactum's own config and state files are not for an agent to read or change";

fn denied(window: &Win, why: &str) -> Stop {
    Stop::new(Outcome::Denied, format!("{} is out of bounds: {why}", window.id_text()))
}

/// Resolves links and `..` in as much of the path as exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let real = |ancestor: &Path| Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?));
    path.ancestors().find_map(real).unwrap_or_else(|| path.to_owned())
}

impl Call<'_> {
    /// Whether the client was started with this window, or one that it belongs to, within its reach.
    pub fn is_in_scope(&self, window: &Win, all: &[Win]) -> bool {
        let of_app = self
            .client
            .only_app
            .as_ref()
            .is_none_or(|app| window.app.pid.to_string() == *app || window.is_of_app(&text::fold(app)));
        let named = |query: &String| window.lineage(all).any(|member| member.closeness_to(query).is_some());
        // A title that once matched may change as the agent works.
        let was_in_scope = || self.session.lock().known_windows.contains(&window.number);
        let has_leave = window.lineage(all).any(|member| self.client.leave.admits(&member.app_name()));
        of_app && has_leave && self.client.only_window.as_ref().is_none_or(|query| named(query) || was_in_scope())
    }

    pub fn check_window(&self, window: &Win) -> Result<()> {
        if window.title.contains(TITLE_MARK) {
            return Err(denied(window, OWN_SURFACE));
        }
        // A hidden or simulated desktop hosts no agent, and the simulated one has pids of its own.
        if self.desktop().is_attended() && self.client.lineage.contains(&window.app.pid) {
            return Err(denied(window, "it hosts this agent"));
        }
        if self.mentions_own_files(&window.title) {
            return Err(denied(window, OWN_FILES));
        }
        self.rules.admits(&window.app_name()).map_err(|why| denied(window, &text::printable(&why)))
    }

    /// A page or document may be one of ours though its window's title does not say so.
    pub fn check_scene(&self, window: &Win, scene: &Scene) -> Result<()> {
        let holders = scene
            .indices()
            .map(|at| &scene[at])
            .filter(|e| e.is_shown() && matches!(e.role, Role::Document | Role::Window));
        for holder in holders {
            if holder.label.contains(TITLE_MARK) {
                return Err(denied(window, OWN_SURFACE));
            }
            if self.mentions_own_files(&holder.node.url) {
                return Err(denied(window, OWN_FILES));
            }
        }
        self.check_place(window, scene)
    }

    /// For a file or folder that Tactum itself is about to read or write.
    pub fn check_file(&self, path: &Path) -> Result<()> {
        self.client.leave.check_reach(path)?;
        match self.own_folders().iter().any(|own| resolved(path).starts_with(resolved(own))) {
            true => Err(Stop::new(Outcome::Denied, OWN_FILES)),
            false => Ok(()),
        }
    }

    /// Moving a folder away, or into place, changes all that is in it.
    pub fn check_holds_no_own_files(&self, item: &Path) -> Result<()> {
        match self.own_folders().iter().any(|own| own.starts_with(item) || resolved(own).starts_with(item)) {
            true => Err(Stop::new(Outcome::Denied, OWN_FILES)),
            false => Ok(()),
        }
    }

    fn own_folders(&self) -> [&Path; 2] {
        [&self.engine.settings.config_dir, &self.engine.settings.state_dir]
    }

    /// Titles shorten the home folder in many ways, so the last two parts of a folder's path are what is looked for.
    fn mentions_own_files(&self, text: &str) -> bool {
        let tail = |folder: &Path| {
            Some(Path::new(folder.parent()?.file_name()?).join(folder.file_name()?).to_string_lossy().into_owned())
        };
        let text = text.replace("%20", " ");
        self.own_folders().into_iter().filter_map(tail).any(|tail| {
            text.match_indices(&tail)
                .any(|(at, _)| !text[at + tail.len()..].starts_with(|c: char| c.is_alphanumeric() || "-_.".contains(c)))
        })
    }

    /// For what an agent opens, or types where a path could go.
    pub fn check_path(&self, path: &str) -> Result<()> {
        let is_one_path = path.len() <= 4_096 && !path.trim().contains('\n');
        let plain = path.trim().trim_start_matches("file://");
        let leads_inside = || {
            plain.starts_with('/')
                && self.own_folders().iter().any(|own| resolved(Path::new(plain)).starts_with(resolved(own)))
        };
        if is_one_path
            && (leads_inside() || (plain.starts_with(['~', '.', '/', '-']) && self.mentions_own_files(plain)))
        {
            return Err(Stop::new(Outcome::Denied, OWN_FILES));
        }
        self.client.leave.check_typed(path.trim())
    }
}
