//! What the synthetic controls of an editor do: by script where it takes one, else by its own commands and dialogs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tactum_desktop::{Error, Scripting};
use tactum_scene::{Role, Scene, States, text};

use super::control::Kind;
use super::files::{self, check_vacant, child, quoted, quoted_name};
use super::place::Document;
use super::task::{Task, in_window, scripted};
use super::{Deed, Place};
use crate::call::Call;
use crate::oversight::name_field_of;
use crate::reply::{Outcome, Reply};
use crate::request::{Aim, Click, Condition, Manage, Press, Request, Set, Wait, WindowAction};
use crate::step::gate::Permit;
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

const PATIENCE: Duration = Duration::from_secs(8);
const REST_PATIENCE_MS: u64 = 1_500;
/// The largest file whose earlier content is kept for an undo.
const BACKUP_LIMIT: u64 = 1 << 20;

/// Whether the file holds that text, in UTF-8 and with any kind of line end.
fn holds(content: &[u8], text: &str) -> bool {
    let lines = |text: &str| {
        text.trim_start_matches('\u{feff}').trim_end().replace("\r\n", "\n").replace(['\r', '\u{2029}'], "\n")
    };
    str::from_utf8(content).is_ok_and(|content| lines(content) == lines(text))
}

fn chord(view: &View, keys: &str) -> Request {
    Request::Press(Press { keys: keys.into(), common: in_window(view), ..Press::default() })
}

impl Call<'_> {
    pub(super) fn plan_in_document<'a>(
        &'a self,
        view: View,
        document: Document,
        kind: Kind,
        value: Option<&'a str>,
    ) -> Result<Task<'a>> {
        let (window, planned) = (view.window.number, view.clone());
        let rated_as = self.script_for(&view)?.map(|_| kind);
        let task = match (kind, value, document.path.clone()) {
            (Kind::SaveAsName | Kind::SaveAsFolder, Some(value), _) => return Ok(self.plan_draft(view, kind, value)),
            (Kind::NewDocument, ..) => {
                return Ok(Task::through_steps(&view, "start a new document".into(), move |_| {
                    let reply = self.step(&chord(&planned, "mod+n"))?;
                    let deed = Deed::Opened { window: self.window(None)?.number, path: None };
                    let deed = reply.outcome.went_through().then_some(deed);
                    Ok((reply, deed))
                }));
            }
            (Kind::Save, _, None) => {
                return Err(Stop::invalid("the document has no known file; `set` syn:saveas:do to a name for it"));
            }
            (Kind::Save, _, Some(path)) => {
                self.check_file(&path)?;
                Task::through_steps(&view, format!("save {}", quoted_name(&path)), move |permit| {
                    self.save_document(permit, &planned, &document, &path)
                })
            }
            (Kind::SaveAs, name, _) => {
                let name = name.map_or_else(|| self.draft(window, Kind::SaveAsName), Into::into);
                let folder = self.destination(&self.home_of(&document), &self.draft(window, Kind::SaveAsFolder))?;
                let path = child(&folder, &name)?;
                self.check_file(&path).and_then(|()| check_vacant(&path))?;
                Task::through_steps(&view, format!("save the document as {}", quoted(&path)), move |permit| {
                    let reply = self.save_as(permit, &planned, &document, &path)?;
                    self.spend_drafts(window);
                    Ok((reply, Some(Deed::Saved { stamp: files::stamp(&path), path, earlier: None })))
                })
            }
            (.., path) => Task::through_steps(&view, "close the document".into(), move |permit| {
                let reply = self.close_document(permit, &planned)?;
                let app = planned.window.app.id.clone();
                Ok((reply, Some(path.map_or(Deed::Lasting, |path| Deed::Closed { app, path }))))
            }),
        };
        Ok(Task { rated_as, ..task })
    }

    /// Where a document is saved unless a folder is named.
    pub(super) fn home_of(&self, document: &Document) -> PathBuf {
        let own = document.path.as_deref().and_then(Path::parent);
        own.or(self.client.leave.folder.as_deref()).unwrap_or(&self.client.working_dir).into()
    }

    fn script_for(&self, view: &View) -> Result<Option<&dyn Scripting>> {
        let Some(scripting) = self.desktop().scripting() else { return Ok(None) };
        match scripting.document(view.window.id) {
            Err(Error::Unsupported(_) | Error::Unavailable { .. }) => Ok(None),
            document => Ok(document.map(|_| Some(scripting))?),
        }
    }

    fn save_document(&self, _: &Permit, view: &View, document: &Document, path: &Path) -> super::task::Worked {
        let is_small = path.metadata().is_ok_and(|file| file.len() <= BACKUP_LIMIT);
        let (earlier, stamp) = (is_small.then(|| std::fs::read(path).ok()).flatten(), files::stamp(path));
        let text = self.desktop().read_text(view.window.id, view.handle(document.field))?;
        if earlier.as_ref().is_some_and(|content| holds(content, &text)) && !document.modified {
            return Ok((Reply { message: Some("It was saved already".into()), ..Reply::default() }, None));
        }
        let route = match self.script_for(view)? {
            Some(scripting) => scripting.save(view.window.id).map(|()| scripted().route)?,
            None => self.step(&chord(view, "mod+s"))?.route,
        };
        let reply = self.await_saved(view, path, &text, &stamp)?;
        let saved = |earlier| Deed::Saved { path: path.into(), stamp: files::stamp(path), earlier: Some(earlier) };
        Ok((Reply { route, ..reply }, (files::stamp(path) != stamp).then(|| earlier.map_or(Deed::Lasting, saved))))
    }

    /// An editor takes a change to its file for a stranger's, and stops to ask. So where it still shows just what the
    /// file holds, it is made to save the earlier text itself.
    pub(super) fn save_earlier_text(&self, permit: &Permit, path: &Path, earlier: &[u8]) -> Result<()> {
        let shows_it = |view: View| match self.current_place(&view)? {
            Place::Document(document) if document.path.as_deref() == Some(path) => Some((view, document)),
            _ => None,
        };
        let editors = self.windows()?.into_iter().filter(|window| window.app_name().is_editor());
        let shown = editors.filter_map(|window| self.view(&window, Need::SHOWN).ok()).find_map(shows_it);
        let (Some((view, document)), Ok(earlier)) = (shown, str::from_utf8(earlier)) else { return Ok(()) };
        let newer = self.desktop().read_text(view.window.id, view.handle(document.field))?;
        if self.script_for(&view)?.is_some() || !std::fs::read(path).is_ok_and(|content| holds(&content, &newer)) {
            return Ok(());
        }
        let field = self.presenter(&view).id(document.field);
        self.put_back(field.clone(), earlier.trim_start_matches('\u{feff}').into())?;
        let saved = self.save_document(permit, &view, &document, path);
        self.put_back(field, newer).and(saved).map(drop)
    }

    fn save_as(&self, _: &Permit, view: &View, document: &Document, path: &Path) -> Result<Reply> {
        let (text, stamp) =
            (self.desktop().read_text(view.window.id, view.handle(document.field))?, files::stamp(path));
        let route = match self.script_for(view)? {
            Some(scripting) => scripting.save_as(view.window.id, path).map(|()| scripted().route)?,
            None => self.save_through_dialog(view, path)?,
        };
        let reply = self.await_saved(view, path, &text, &stamp)?;
        if !files::exists(path) {
            return Err(Stop::new(reply.outcome, reply.message.unwrap_or_default()));
        }
        self.turn_to(&view.window);
        self.note_opened(path);
        Ok(Reply { route, ..reply })
    }

    fn save_through_dialog(&self, view: &View, path: &Path) -> Result<Option<crate::reply::Route>> {
        let opened = self.step(&chord(view, "mod+shift+s"))?.route;
        let (dialog, field) = self.await_dialog(view)?;
        let (scene, presenter, common) = (&dialog.scene, self.presenter(&dialog), in_window(&dialog));
        let (target, value) = (presenter.id(field), path.to_string_lossy().into_owned());
        let is_default = |at: &usize| scene[*at].role == Role::Button && scene[*at].states.contains(States::DEFAULT);
        let confirmation = match scene.indices().find(is_default) {
            Some(button) => {
                let aim = Aim { target: Some(presenter.id(button)), ..Aim::default() };
                Request::Click(Click { aim, common: common.clone(), ..Click::default() })
            }
            None => Request::Press(Press {
                keys: "return".into(),
                target: Some(target.clone()),
                repeat: None,
                common: common.clone(),
            }),
        };
        // A dialog that is still reading its folder may put its own suggestion back in the field.
        let rest = Wait {
            window: common.window.clone(),
            state: Some(Condition::Stable),
            timeout_ms: Some(REST_PATIENCE_MS),
            ..Wait::default()
        };
        _ = self.wait(&rest);
        let entered = self.step(&Request::Set(Set { target: target.clone(), value: value.clone(), common }))?;
        if self.value_held_by(&target)? != Some(value) {
            return Err(Stop::new(Outcome::Failed, "the editor's dialog did not take the path, and is still open"));
        }
        Ok(opened.max(entered.route).max(self.step(&confirmation)?.route))
    }

    fn dialog_of(&self, view: &View, doubt: bool) -> Result<Option<View>> {
        let all = self.windows()?;
        view.window.blocker(&all).map(|dialog| self.view(dialog, Need::SHOWN.doubting(doubt))).transpose()
    }

    fn await_dialog(&self, view: &View) -> Result<(View, usize)> {
        let with_field = |dialog: View| name_field_of(&dialog.scene, Scene::ROOT).map(|field| (dialog, field));
        let found =
            self.keep_trying(PATIENCE, |doubt| Ok(self.dialog_of(view, doubt).ok().flatten().and_then(with_field)))?;
        found.ok_or_else(|| Stop::new(Outcome::NoEffect, "the editor showed no dialog to save in; use its own menu"))
    }

    /// The proof of a save is the file.
    fn await_saved(&self, view: &View, path: &Path, text: &str, earlier_stamp: &str) -> Result<Reply> {
        let saved = self.keep_trying(PATIENCE, |_| {
            let Ok(content) = std::fs::read(path) else { return Ok(None) };
            // In rich text or another encoding, all that can be seen is that the editor wrote it and is content.
            let is_written = || {
                let now = self.window(Some(&view.window.id_text())).and_then(|window| self.view(&window, Need::SHOWN));
                let place = now.ok().and_then(|now| self.current_place(&now));
                files::stamp(path) != earlier_stamp
                    && !content.is_empty()
                    && matches!(place, Some(Place::Document(Document { modified: false, .. })))
            };
            Ok((holds(&content, text) || is_written()).then_some(()))
        })?;
        let unsaved = format!("{} does not hold the document's text; the editor may be asking something", quoted(path));
        Ok(saved.map_or_else(|| Reply::refusal(Outcome::NoEffect, unsaved), |()| Reply::default()))
    }

    /// Closes the document's tab, or the window if it has no other. Unsaved work is never dropped.
    pub(super) fn close_document(&self, _: &Permit, view: &View) -> Result<Reply> {
        if matches!(self.current_place(view), Some(Place::Document(Document { modified: true, .. }))) {
            return Err(Stop::new(Outcome::Blocked, "the document has unsaved work; save it first"));
        }
        if let Some(scripting) = self.script_for(view)? {
            return Ok(scripting.close_document(view.window.id).map(|()| scripted())?);
        }
        let scene = &view.scene;
        if scene.indices().filter(|at| scene[*at].role == Role::Tab).nth(1).is_none() {
            return self.step(&Request::Window(Manage {
                action: WindowAction::Close,
                common: in_window(view),
                ..Manage::default()
            }));
        }
        let whole = self.view(&view.window, Need::WHOLE)?;
        let closes_tab = |at: &usize| {
            whole.scene[*at].role == Role::MenuItem
                && matches!(&*text::fold(&whole.scene[*at].label), "close" | "close tab")
        };
        let keys = whole.scene.indices().filter(closes_tab).find_map(|at| whole.scene[at].node.shortcut);
        self.step(&chord(view, &keys.map_or("mod+w".into(), |keys| keys.to_string())))
    }
}
