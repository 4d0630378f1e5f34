//! What Finder and TextEdit do with each script.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use tactum_macos::seam::{SEPARATOR, Script, ScriptError, Scripts};

use super::SimMac;
use crate::apps::{self, Finder, TextEdit};
use crate::world::World;
use crate::{Fault, Permission};

/// `errAEEventFailed`.
const FAILED: i32 = -10_000;

fn error(code: i32) -> ScriptError {
    ScriptError { code, message: String::new() }
}

fn listing(windows: impl Iterator<Item = (u32, String, String)>) -> String {
    windows
        .flat_map(|(id, title, path)| [id.to_string(), title, path])
        .map(|field| format!("{field}{SEPARATOR}"))
        .collect()
}

/// `None` where the script names something that is not there.
fn in_finder(world: &mut World, script: Script, args: &[&str]) -> Option<io::Result<String>> {
    let home = world.folder.clone();
    let finder = world.app::<Finder>()?;
    let item = |folder: &str, name: &str| Path::new(folder).join(name.replace('/', ":"));
    let done = match (script, args) {
        (Script::FinderWindows, []) => {
            let title = |folder: &Path| folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            return Some(Ok(listing(finder.folders().map(|(id, at)| (id, title(&at), apps::url_of(&at) + "/")))));
        }
        (Script::ShowFolder, [id, folder]) => Ok(finder.show(id.parse().ok()?, Path::new(folder))?),
        (Script::NewFolder, [folder, name]) => fs::create_dir(item(folder, name)),
        (Script::Move, [folder, name, to]) => apps::move_without_replacing(&item(folder, name), &item(to, name)),
        (Script::Rename, [folder, name, new]) => apps::move_without_replacing(&item(folder, name), &item(folder, new)),
        (Script::Trash, [folder, name]) => {
            return Some(apps::trash(&item(folder, name), &home).map(|path| apps::url_of(&path)));
        }
        _ => return None,
    };
    Some(done.map(|()| String::new()))
}

fn in_text_edit(world: &mut World, script: Script, args: &[&str]) -> Option<io::Result<String>> {
    let editor = world.app::<TextEdit>()?;
    let Some((id, args)) = args.split_first() else {
        let path = |path: Option<&Path>| path.map(|path| path.display().to_string()).unwrap_or_default();
        let documents = editor.numbered_documents().map(|(id, doc)| (id, doc.title.clone(), path(doc.path.as_deref())));
        return Some(Ok(listing(documents)));
    };
    let id = id.parse().ok()?;
    let document = editor.document_mut(id)?;
    match (script, args) {
        (Script::ReadDocument, []) => return Some(Ok(format!("{}{SEPARATOR}{}", document.modified, document.text))),
        (Script::Save, []) => return Some(document.save_to(&document.path.clone()?).map(|()| String::new())),
        (Script::SaveAs, [path]) => return Some(document.save_to(Path::new(path)).map(|()| String::new())),
        (Script::WriteDocument, [text]) => (document.text, document.modified) = (text.to_string(), true),
        (Script::Close, []) => editor.discard(id),
        _ => return None,
    }
    Some(Ok(String::new()))
}

impl Scripts for SimMac {
    fn automation_status(&self, bundle_id: &str) -> i32 {
        match (self.is_granted(Permission::Automation), self.world().pid_of(bundle_id)) {
            (_, None) => ScriptError::NOT_RUNNING,
            (false, _) => ScriptError::DENIED,
            (true, _) => 0,
        }
    }

    fn run_script(&self, script: Script, args: &[&str], _deadline: Duration) -> Result<String, ScriptError> {
        if let code @ ..0 = self.automation_status(script.target()) {
            return Err(error(code));
        }
        self.change(|world| {
            let pid = world.pid_of(script.target()).ok_or(error(ScriptError::NOT_RUNNING))?;
            if world.suffers(pid, Fault::Hung) {
                return Err(error(ScriptError::TIMED_OUT));
            }
            let is_for_finder = script.target() == Script::FinderWindows.target();
            if is_for_finder && world.app::<Finder>().is_some_and(|finder| finder.is_busy()) {
                return Err(error(ScriptError::FINDER_BUSY));
            }
            let reply = if is_for_finder { in_finder(world, script, args) } else { in_text_edit(world, script, args) };
            let reply = reply.ok_or(error(ScriptError::NO_SUCH_OBJECT))?;
            reply.map_err(|cause| ScriptError { code: FAILED, message: cause.to_string() })
        })
    }
}
