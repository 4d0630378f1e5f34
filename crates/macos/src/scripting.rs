//! The script route: which scripted window is ours, what is refused before sending, and what the replies mean.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tactum_desktop::{Document, Error, Result, Scripting, WindowId};
use tactum_scene::text::quote;

use crate::seam::{SEPARATOR, Script, ScriptError};
use crate::{MacDesktop, health};

const DEADLINE: Duration = Duration::from_secs(10);
/// The first event to an app waits while macOS asks the person for their consent.
const CONSENT_DEADLINE: Duration = Duration::from_secs(60);
/// Text travels as a program argument, and those share one megabyte.
const TEXT_BYTES_LIMIT: usize = 200_000;

struct ScriptedWindow {
    id: String,
    path: Option<PathBuf>,
}

fn failed<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Failed(message.into()))
}

fn text_of(path: &Path) -> Result<&str> {
    path.to_str().filter(|_| path.is_absolute()).map_or_else(|| failed("the path must be absolute and Unicode"), Ok)
}

/// Finder shows, and takes, a colon in a file name as a slash.
fn shown_name(name: &str) -> Result<String> {
    if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) {
        return failed(format!("{} cannot be a file name", quote(name)));
    }
    Ok(name.replace(':', "/"))
}

/// An item is addressed by folder and name, so that a link is acted on and not what it points to.
fn parent_and_name(item: &Path) -> Result<(&str, String)> {
    match (item.parent(), item.file_name().and_then(|name| name.to_str()), item.symlink_metadata()) {
        (Some(parent), Some(name), Ok(_)) => Ok((text_of(parent)?, shown_name(name)?)),
        _ => failed(format!("{} does not exist", quote(&item.to_string_lossy()))),
    }
}

fn vacant(path: PathBuf) -> Result<PathBuf> {
    match path.symlink_metadata() {
        Ok(_) => failed(format!("{} exists already; choose another name", quote(&path.to_string_lossy()))),
        Err(_) => Ok(path),
    }
}

/// Apps name a file by its URL or by its path.
fn path_in(text: &str) -> Option<PathBuf> {
    let path = match text.strip_prefix("file://") {
        Some(url) => percent_encoding::percent_decode_str(url.trim_start_matches("localhost")).decode_utf8_lossy(),
        None => text.into(),
    };
    path.starts_with('/').then(|| Path::new(&*path).components().collect())
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

impl MacDesktop {
    fn script(&self, script: Script, args: &[&str]) -> Result<String> {
        let is_undecided = self.mac.automation_status(script.target()) == ScriptError::UNDECIDED;
        let reply = self.mac.run_script(script, args, if is_undecided { CONSENT_DEADLINE } else { DEADLINE });
        self.registry.mark_stale(None);
        let only_reads = matches!(script, Script::FinderWindows | Script::EditorWindows | Script::ReadDocument);
        reply.map_err(|ScriptError { code, message }| match code {
            ScriptError::TIMED_OUT if only_reads => Error::Unresponsive,
            ScriptError::TIMED_OUT => Error::OutcomeUnknown,
            ScriptError::NOT_RUNNING => Error::Gone,
            ScriptError::DENIED | ScriptError::UNDECIDED => health::lacking(&*self.mac, health::AUTOMATION),
            ScriptError::FINDER_BUSY => Error::Failed("Finder is busy; finish its rename or answer its alert".into()),
            _ => Error::Failed(format!("the app refused with error {code}: {}", quote(&message))),
        })
    }

    /// A script's window ids need not be the window server's, so the title decides, and among twins the file.
    fn scripted_window(&self, id: WindowId, listing: Script) -> Result<ScriptedWindow> {
        let target = self.registry.target(id)?;
        if target.window.app.id != listing.target() {
            return Err(Error::Unsupported(format!("{} does not take this script", target.window.app.name)));
        }
        let window = self.remote(target.element).read(&["AXTitle", "AXDocument"])?;
        let file = path_in(window.text("AXDocument")).as_deref().map(resolved);
        let reply = self.script(listing, &[])?;
        let fields: Vec<_> = reply.split(SEPARATOR).collect();
        let mut matches = fields.as_chunks::<3>().0.iter().filter_map(|[id, title, path]| {
            let path = path_in(path).as_deref().map(resolved);
            let is_ours = if file.is_some() { path == file } else { *title == window.text("AXTitle") };
            is_ours.then(|| ScriptedWindow { id: id.to_string(), path })
        });
        match (matches.next(), matches.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(Error::Unsupported("the window shows no folder or document".into())),
            _ => Err(Error::Unsupported("a script cannot tell this window from another of the same title".into())),
        }
    }

    fn read_document(&self, window: &ScriptedWindow) -> Result<Document> {
        let reply = self.script(Script::ReadDocument, &[&window.id])?;
        let (modified, text) = reply.split_once(SEPARATOR).unwrap_or_default();
        Ok(Document { path: window.path.clone(), text: text.into(), modified: modified != "false" })
    }
}

impl Scripting for MacDesktop {
    fn folder_of(&self, window: WindowId) -> Result<PathBuf> {
        let folder = self.scripted_window(window, Script::FinderWindows)?.path;
        folder.ok_or_else(|| Error::Unsupported("the window shows a search or a collection, not a folder".into()))
    }

    fn new_folder(&self, parent: &Path, name: &str) -> Result<PathBuf> {
        let (shown, path) = (shown_name(name)?, vacant(parent.join(name))?);
        self.script(Script::NewFolder, &[text_of(parent)?, &shown]).map(|_| path)
    }

    fn move_item(&self, item: &Path, folder: &Path) -> Result<PathBuf> {
        let (parent, name) = parent_and_name(item)?;
        // This also catches a move into the item's own folder, which Finder would call a success.
        let path = vacant(folder.join(item.file_name().unwrap_or_default()))?;
        self.script(Script::Move, &[parent, &name, text_of(folder)?]).map(|_| path)
    }

    fn rename(&self, item: &Path, name: &str) -> Result<PathBuf> {
        let ((parent, old), new) = (parent_and_name(item)?, shown_name(name)?);
        let path = item.with_file_name(name);
        // On most volumes a change of case finds the item itself in the way. Finder refuses any true clash.
        let path = if old.to_lowercase() == new.to_lowercase() { path } else { vacant(path)? };
        self.script(Script::Rename, &[parent, &old, &new]).map(|_| path)
    }

    fn trash(&self, item: &Path) -> Result<Option<PathBuf>> {
        let (parent, name) = parent_and_name(item)?;
        Ok(path_in(&self.script(Script::Trash, &[parent, &name])?))
    }

    fn open_folder(&self, window: WindowId, folder: &Path) -> Result<()> {
        if !folder.is_dir() {
            return failed(format!("{} is not a folder", quote(&folder.to_string_lossy())));
        }
        let window = self.scripted_window(window, Script::FinderWindows)?;
        self.script(Script::ShowFolder, &[&window.id, text_of(folder)?]).map(drop)
    }

    fn document(&self, window: WindowId) -> Result<Document> {
        self.read_document(&self.scripted_window(window, Script::EditorWindows)?)
    }

    fn set_document_text(&self, window: WindowId, text: &str) -> Result<()> {
        if text.len() > TEXT_BYTES_LIMIT || text.contains('\0') {
            return Err(Error::Unsupported(format!("a script takes at most {TEXT_BYTES_LIMIT} bytes, and no NUL")));
        }
        let window = self.scripted_window(window, Script::EditorWindows)?;
        self.script(Script::WriteDocument, &[&window.id, text]).map(drop)
    }

    fn save(&self, window: WindowId) -> Result<()> {
        match self.scripted_window(window, Script::EditorWindows)? {
            ScriptedWindow { path: None, .. } => failed("the document has no file yet; save it under a name"),
            ScriptedWindow { id, .. } => self.script(Script::Save, &[&id]).map(drop),
        }
    }

    fn save_as(&self, window: WindowId, path: &Path) -> Result<()> {
        let window = self.scripted_window(window, Script::EditorWindows)?;
        self.script(Script::SaveAs, &[&window.id, text_of(&vacant(path.into())?)?]).map(drop)
    }

    fn close_document(&self, window: WindowId) -> Result<()> {
        let window = self.scripted_window(window, Script::EditorWindows)?;
        let document = self.read_document(&window)?;
        // A new document that was only ever saved automatically does not call itself modified.
        if document.modified || (document.path.is_none() && !document.text.is_empty()) {
            return failed("the document has unsaved work; save it first");
        }
        self.script(Script::Close, &[&window.id]).map(drop)
    }
}
