//! What the synthetic controls of a file manager do.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tactum_desktop::Launch;
use tactum_risk::AppName;
use tactum_scene::{Role, text};

use super::control::{Control, Kind};
use super::files::{self, check_vacant, child, quoted, quoted_name};
use super::task::{Task, in_window, scripted};
use super::{Deed, Place, path_named_by};
use crate::call::Call;
use crate::reply::{Outcome, Reply};
use crate::request::{Open, Press, Request, Set};
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

const NAVIGATION_PATIENCE: Duration = Duration::from_secs(5);

impl Call<'_> {
    pub(super) fn plan_in_folder<'a>(
        &'a self,
        view: View,
        folder: PathBuf,
        Control { kind, item }: Control<'a>,
        value: Option<&'a str>,
    ) -> Result<Task<'a>> {
        self.check_file(&folder)?;
        self.check_still_offered(&view, &folder)?;
        let window = view.window.number;
        match (kind, value) {
            (Kind::FolderName, Some(name)) => Ok(self.plan_draft(view, kind, name)),
            (Kind::NewFolder, name) => self.plan_new_folder(
                &view,
                folder,
                name.map_or_else(|| self.draft(window, Kind::FolderName), Into::into),
            ),
            (Kind::Open, _) if item == ".." => self.plan_opening(view, folder.clone(), &folder.join("..")),
            (Kind::Open, _) => self.plan_opening(view, folder.clone(), &self.item(&folder, item)?),
            (Kind::Move, Some(to)) => {
                let from = self.item(&folder, item)?;
                let destination = self.destination(&folder, to)?;
                if destination.starts_with(&from) {
                    return Err(Stop::invalid(format!("{} cannot go inside itself", text::quote(item))));
                }
                let summary = format!("move {} to {}", text::quote(item), text::quote(to));
                self.plan_relocation(&view, kind, summary, from, destination.join(item))
            }
            (Kind::Rename, Some(name)) => {
                let summary = format!("rename {} to {}", text::quote(item), text::quote(name));
                self.plan_relocation(&view, kind, summary, self.item(&folder, item)?, child(&folder, name)?)
            }
            _ => Ok(self.plan_trashing(&view, self.item(&folder, item)?)),
        }
    }

    /// An id names a file of the folder that the client saw, and not its namesake in another.
    fn check_still_offered(&self, view: &View, folder: &Path) -> Result<()> {
        let offered = self.session.lock().projections.offered.get(&view.window.number).cloned();
        if offered.is_none_or(|offered| offered == folder) {
            return Ok(());
        }
        let message =
            format!("{} now shows {}, so nothing was done. Use `observe`", view.window.id_text(), quoted(folder));
        Err(Stop::new(Outcome::Stale, message))
    }

    fn item(&self, folder: &Path, name: &str) -> Result<PathBuf> {
        let path = child(folder, name)?;
        if files::exists(&path) {
            return self.check_holds_no_own_files(&path).map(|()| path);
        }
        let items = files::items_in(folder);
        let near = text::nearest(name, items.iter().map(|item| item.name.as_str()));
        let near = near.map(|near| format!(" (did you mean {}?)", text::quote(near))).unwrap_or_default();
        Err(Stop::new(Outcome::NotFound, format!("there is no {} in {}{near}", text::quote(name), quoted(folder))))
    }

    /// A folder within the client's own, or for a client that has none, within the parent of `from`.
    pub(super) fn destination(&self, from: &Path, named: &str) -> Result<PathBuf> {
        let path = path_named_by(named).unwrap_or_else(|| from.join(named));
        self.check_file(&path)?;
        let Some(folder) = path.canonicalize().ok().filter(|folder| folder.is_dir()) else {
            let message = format!("there is no folder {}; make it with syn:newfolder:create", quoted(&path));
            return Err(Stop::new(Outcome::NotFound, message));
        };
        let top = self.client.leave.folder.as_deref().or(from.parent()).unwrap_or(from);
        let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
        let beneath = folder.strip_prefix(from).or(folder.strip_prefix(top));
        if !beneath.is_ok_and(|rest| !rest.iter().any(is_hidden)) {
            let message =
                format!("{} is hidden, or not within {}; choose a listed folder", quoted(&folder), quoted(top));
            return Err(Stop::new(Outcome::Denied, message));
        }
        Ok(folder)
    }

    fn plan_new_folder(&self, view: &View, folder: PathBuf, name: String) -> Result<Task<'_>> {
        if name.is_empty() {
            return Err(Stop::invalid("the folder has no name yet; `set` syn:newfolder:name first"));
        }
        let (path, window) = (child(&folder, &name)?, view.window.number);
        self.check_file(&path).and_then(|()| check_vacant(&path))?;
        Ok(Task::direct(view, Kind::NewFolder, format!("create the folder {}", text::quote(&name)), move |permit| {
            self.make_folder(permit, &folder, &name)?;
            self.spend_drafts(window);
            Ok((scripted(), Some(Deed::Made(path))))
        }))
    }

    fn plan_relocation(
        &self,
        view: &View,
        kind: Kind,
        summary: String,
        from: PathBuf,
        to: PathBuf,
    ) -> Result<Task<'_>> {
        if from == to {
            let there = Reply { message: Some("It is so already".into()), ..Reply::default() };
            return Ok(Task::through_steps(view, summary, |_| Ok((there, None))));
        }
        // Where case counts for nothing, a change of case finds the item itself in the way.
        if files::identity(&to) != files::identity(&from) {
            check_vacant(&to)?;
        }
        self.check_holds_no_own_files(&to)?;
        let stamp = files::stamp(&from);
        let task = Task::direct(view, kind, summary, move |permit| {
            self.relocate(permit, &from, &to)?;
            Ok((scripted(), Some(Deed::Moved { identity: files::identity(&to), from, to, is_trashed: false })))
        });
        Ok(Task { stamp, ..task })
    }

    fn plan_trashing(&self, view: &View, from: PathBuf) -> Task<'_> {
        let stamp = files::stamp(&from);
        let task =
            Task::direct(view, Kind::Trash, format!("move {} to the trash", quoted_name(&from)), move |permit| {
                let moved = |to: PathBuf| Deed::Moved {
                    identity: files::identity(&to),
                    from: from.clone(),
                    to,
                    is_trashed: true,
                };
                Ok((scripted(), Some(self.move_to_trash(permit, &from)?.map_or(Deed::Lasting, moved))))
            });
        Task { stamp, ..task }
    }

    fn plan_opening(&self, view: View, from: PathBuf, item: &Path) -> Result<Task<'_>> {
        self.check_file(item)?;
        let path = item.canonicalize().map_err(files::failure(item))?;
        let (summary, planned) = (format!("open {}", quoted_name(&path)), view.clone());
        // A bundle is a folder that runs, so it is for the gate to judge as `open` would have it.
        if path.is_dir() && path.extension().is_none_or(|extension| extension != "app") {
            let rated_as = self.desktop().scripting().map(|_| Kind::Open);
            let task = Task::through_steps(&view, summary, move |permit| {
                let deed = Deed::Went { window: planned.window.number, from };
                Ok((self.show_folder(permit, &planned, &path)?, Some(deed)))
            });
            return Ok(Task { rated_as, ..task });
        }
        Ok(Task::through_steps(&view, summary, move |_| {
            let before = self.windows()?;
            let reply = self.step(&self.opening_of(&path))?;
            let deed = self.window(None).ok().and_then(|window| {
                let earlier = before.iter().find(|earlier| earlier.number == window.number);
                let opened = Deed::Opened { window: window.number, path: Some(path) };
                earlier.is_none_or(|earlier| earlier.title != window.title).then_some(opened)
            });
            Ok((reply, deed))
        }))
    }

    /// By its usual app, or if the client may not use that, by one that it may.
    pub(super) fn opening_of(&self, path: &Path) -> Request {
        let leave = &self.client.leave;
        let app_for = |app: Option<String>| {
            let plan = self.desktop().plan_launch(&Launch { app, path: Some(path.into()), ..Launch::default() });
            plan.ok().flatten().map(|plan| AppName::new(plan.app.name, plan.app.id))
        };
        let is_usual_allowed = leave.apps.is_empty() || app_for(None).is_some_and(|app| leave.admits(&app));
        let others = leave
            .apps
            .iter()
            .filter(|_| !is_usual_allowed)
            .filter_map(|name| Some((name, app_for(Some(name.clone()))?)));
        let app = others.filter(|(_, app)| !app.is_file_manager()).min_by_key(|(_, app)| !app.is_editor());
        Request::Open(Open { app: app.map(|(name, _)| name.clone()), path: Some(path.into()), ..Open::default() })
    }

    pub(super) fn show_folder(&self, _: &crate::step::gate::Permit, view: &View, folder: &Path) -> Result<Reply> {
        let (scene, value) = (&view.scene, folder.to_string_lossy().into_owned());
        let is_location_bar = |at: &usize| {
            scene[*at].role == Role::Textbox
                && scene[*at].is_shown()
                && scene[*at].value.as_deref().and_then(path_named_by).is_some()
        };
        let route = match (self.desktop().scripting(), scene.indices().find(is_location_bar)) {
            (Some(scripting), _) => scripting.open_folder(view.window.id, folder).map(|()| scripted().route)?,
            (None, Some(bar)) => {
                let target = self.presenter(view).id(bar);
                // The title may change before the bar is read again.
                self.note_opened(folder);
                self.step(&Request::Set(Set { target: target.clone(), value, common: in_window(view) }))?;
                let enter =
                    Press { keys: "return".into(), target: Some(target), repeat: None, common: in_window(view) };
                self.step(&Request::Press(enter))?.route
            }
            (None, None) => {
                let app = Some(view.window.app.id.clone());
                return self.step(&Request::Open(Open { app, path: Some(folder.into()), ..Open::default() }));
            }
        };
        let arrived = self.keep_trying(NAVIGATION_PATIENCE, |doubt| {
            let now = self.view(&self.window(Some(&view.window.id_text()))?, Need::SHOWN.doubting(doubt))?;
            Ok(matches!(self.current_place(&now), Some(Place::Folder(shown)) if shown == folder).then_some(()))
        })?;
        arrived.ok_or_else(|| Stop::new(Outcome::NoEffect, format!("the window did not go to {}", quoted(folder))))?;
        self.session.lock().projections.offered.insert(view.window.number, folder.into());
        Ok(Reply { route, ..Reply::default() })
    }
}
