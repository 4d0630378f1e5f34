//! Which folder or document a window shows.

use std::path::{Path, PathBuf};

use tactum_scene::{Role, Scene, States};

use crate::call::Call;
use crate::stop::Result;
use crate::watch::View;
use crate::windows::Win;

const UNSAVED_MARKS: [char; 4] = ['*', '•', '●', ' '];

/// Paths have their links resolved.
pub(crate) enum Place {
    Folder(PathBuf),
    Document(Document),
}

pub(crate) struct Document {
    /// `None` until it is saved, or if the editor does not tell.
    pub path: Option<PathBuf>,
    /// The element that holds its text.
    pub field: usize,
    pub modified: bool,
}

impl Place {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::Document(document) => document.path.as_deref(),
        }
    }
}

/// The absolute path that a text spells, as a path, from `~`, or as a file URL.
pub(crate) fn path_named_by(text: &str) -> Option<PathBuf> {
    let path = match (text.strip_prefix("file://"), Path::new(text).strip_prefix("~")) {
        (Some(url), _) => percent_encoding::percent_decode_str(url.trim_start_matches("localhost"))
            .decode_utf8()
            .ok()?
            .as_ref()
            .into(),
        (_, Ok(rest)) => std::env::home_dir()?.join(rest),
        _ => PathBuf::from(text),
    };
    Some(path).filter(|path| path.is_absolute())
}

/// What a title could be without the app's name, longest first: a file's name may hold a dash of its own.
fn subjects_of(title: &str) -> impl Iterator<Item = &str> {
    let dashes = title.rmatch_indices(['-', '—', '–']).map(|(at, _)| &title[..at]).filter(|start| start.ends_with(' '));
    [title].into_iter().chain(dashes).map(|subject| subject.trim_matches(UNSAVED_MARKS))
}

/// From `/home/ana/a.txt - Mousepad`, or `a.txt (~/notes) - gedit`.
fn paths_in(title: &str) -> impl Iterator<Item = PathBuf> {
    subjects_of(title).filter_map(|subject| {
        let in_brackets = || {
            let (name, folder) = subject.strip_suffix(')')?.rsplit_once(" (")?;
            Some(path_named_by(folder)?.join(name))
        };
        path_named_by(subject).or_else(in_brackets)
    })
}

fn is_titled_after(title: &str, path: &Path) -> bool {
    path.file_name().is_some_and(|name| subjects_of(title).any(|subject| name == subject))
}

/// The path in a file manager's location bar. Only the title shows that it is more than typed.
fn located(title: &str, scene: &Scene) -> Option<PathBuf> {
    let bars = scene.indices().filter(|at| scene[*at].role == Role::Textbox && scene[*at].is_shown());
    let mut paths = bars.filter_map(|at| path_named_by(scene[at].value.as_deref()?));
    paths.find(|path| is_titled_after(title, path) || path.parent().is_none())
}

pub(crate) fn is_folder_window(window: &Win) -> bool {
    window.app_name().is_file_manager() && window.owner.is_none() && !window.modal
}

impl Call<'_> {
    /// It asks a scripted file manager only when the window's title has changed.
    pub fn known_place(&self, window: &Win, scene: &Scene) -> Option<Place> {
        self.place_of(window, scene, false)
    }

    pub(super) fn current_place(&self, view: &View) -> Option<Place> {
        self.place_of(&view.window, &view.scene, true)
    }

    fn place_of(&self, window: &Win, scene: &Scene, afresh: bool) -> Option<Place> {
        match window.app_name() {
            _ if window.owner.is_some() || window.modal => None,
            app if app.is_file_manager() => self.folder_in(window, scene, afresh).map(Place::Folder),
            app if app.is_editor() => self.document_in(window, scene).map(Place::Document),
            _ => None,
        }
    }

    fn folder_in(&self, window: &Win, scene: &Scene, afresh: bool) -> Option<PathBuf> {
        let remembered = self.session.lock().projections.folders.get(&window.number).cloned();
        let remembered = remembered.filter(|(title, _)| *title == window.title).map(|(_, folder)| folder);
        let folder = match self.desktop().scripting() {
            Some(_) if !afresh && remembered.is_some() => return remembered,
            Some(scripting) => scripting.folder_of(window.id).ok()?,
            None => {
                let told = paths_in(&window.title).chain(located(&window.title, scene));
                told.chain(remembered).chain(self.opened_in(window)).find(|path| path.is_dir())?.canonicalize().ok()?
            }
        };
        self.session.lock().projections.folders.insert(window.number, (window.title.clone(), folder.clone()));
        Some(folder)
    }

    fn document_in(&self, window: &Win, scene: &Scene) -> Option<Document> {
        let holds_lines = |at: &usize| {
            scene[*at].role == Role::Textbox && scene[*at].is_shown() && scene[*at].states.contains(States::MULTILINE)
        };
        let field = scene.indices().filter(holds_lines).max_by_key(|at| scene[*at].visible.map(|area| area.area()))?;
        let root = &scene[Scene::ROOT];
        let told = path_named_by(&root.node.url).into_iter().chain(paths_in(&window.title));
        let path = told.chain(self.opened_in(window)).find(|path| path.is_file());
        let is_marked =
            |title: &str| title.starts_with(&UNSAVED_MARKS[..3]) || title.contains("* ") || title.ends_with('*');
        let modified = root.states.contains(States::MODIFIED) || is_marked(&window.title);
        Some(Document { path: path.and_then(|path| path.canonicalize().ok()), field, modified })
    }

    fn opened_in(&self, window: &Win) -> Option<PathBuf> {
        let opened = self.session.lock().projections.opened.get(&window.number).cloned();
        opened.filter(|path| is_titled_after(&window.title, path))
    }

    /// Notes that the window last used was opened on this path.
    pub fn note_opened(&self, path: &Path) {
        let mut session = self.session.lock();
        if let Some(window) = session.trail.first().copied() {
            session.projections.opened.insert(window, self.client.working_dir.join(path));
        }
    }

    /// A window that shows something outside the client's folder is out of its bounds.
    pub fn check_place(&self, window: &Win, scene: &Scene) -> Result<()> {
        let leave = &self.client.leave;
        let Some(folder) = &leave.folder else { return Ok(()) };
        let is_inside = match self.known_place(window, scene) {
            Some(place) => place.path().is_none_or(|path| leave.reaches(path)),
            // A window that has only just opened on the folder tells nothing but its title.
            None => !is_folder_window(window) || is_titled_after(&window.title, folder),
        };
        if is_inside { Ok(()) } else { Err(leave.outside(&format!("what {} shows", window.id_text()))) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_gives_its_file_in_each_editors_style() {
        for (title, path) in [
            ("/w/a.txt - Mousepad", "/w/a.txt"),
            ("*/w/a - b.txt - Mousepad", "/w/a - b.txt"),
            ("/w/a.txt", "/w/a.txt"),
            ("• a (1).txt (/w) - Text Editor", "/w/a (1).txt"),
        ] {
            assert!(paths_in(title).any(|found| found == Path::new(path)), "{title}");
        }
        assert_eq!(paths_in("Untitled 1 - Mousepad").count(), 0);
    }
}
