//! The fixed AppleScripts that send Apple Events to Finder and TextEdit. Names reach them only as arguments.

use std::time::Duration;

pub const FINDER: &str = "com.apple.finder";
pub const TEXT_EDIT: &str = "com.apple.TextEdit";

/// Ends each field of a reply that has several.
pub const SEPARATOR: char = '\u{1e}';

/// Windows and documents are addressed by the id that [`Script::FinderWindows`] or [`Script::EditorWindows`] gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    /// Replies with the id, title and folder's URL of each window, front to back. A search or Recents has no folder.
    FinderWindows,
    /// Window id, folder.
    ShowFolder,
    /// Parent folder, name.
    NewFolder,
    /// Parent folder, the item's name, the folder to move it to.
    Move,
    /// Parent folder, the item's name, its new name.
    Rename,
    /// Parent folder, the item's name. Replies with its URL in the trash, or nothing if it is not there.
    Trash,
    /// Replies with the id, title and file's path of each document window, front to back.
    EditorWindows,
    /// Window id. Replies with `true` or `false` for whether it is modified, then the text.
    ReadDocument,
    /// Window id, text.
    WriteDocument,
    /// Window id.
    Save,
    /// Window id, path.
    SaveAs,
    /// Window id.
    Close,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError {
    pub code: i32,
    pub message: String,
}

impl ScriptError {
    pub const NOT_RUNNING: i32 = -600;
    pub const TIMED_OUT: i32 = -1712;
    pub const NO_SUCH_OBJECT: i32 = -1728;
    pub const DENIED: i32 = -1743;
    pub const UNDECIDED: i32 = -1744;
    pub const FINDER_BUSY: i32 = -15260;
}

pub trait Scripts {
    /// 0, or why Apple Events may not be sent to that app. It never prompts.
    fn automation_status(&self, bundle_id: &str) -> i32;

    fn run_script(&self, script: Script, args: &[&str], deadline: Duration) -> Result<String, ScriptError>;
}

impl Script {
    pub fn target(self) -> &'static str {
        use Script::*;
        match self {
            FinderWindows | ShowFolder | NewFolder | Move | Rename | Trash => FINDER,
            EditorWindows | ReadDocument | WriteDocument | Save | SaveAs | Close => TEXT_EDIT,
        }
    }
}
