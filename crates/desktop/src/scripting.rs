//! File managers and editors that take commands directly, without their windows being touched.
//!
//! Names and text travel as data, every call has a deadline, and none activates the app. Paths are absolute. A window
//! of an app that cannot be scripted gives `Error::Unsupported`, and a missed deadline `Error::OutcomeUnknown`.

use std::path::{Path, PathBuf};

use crate::{Result, WindowId};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    /// `None` until it is first saved.
    pub path: Option<PathBuf>,
    pub text: String,
    pub modified: bool,
}

pub trait Scripting {
    /// The folder that a file manager's window shows, with links resolved.
    fn folder_of(&self, window: WindowId) -> Result<PathBuf>;

    /// Returns the new folder. Like all that follow, it never replaces what is there.
    fn new_folder(&self, parent: &Path, name: &str) -> Result<PathBuf>;

    /// Returns the item's new path.
    fn move_item(&self, item: &Path, folder: &Path) -> Result<PathBuf>;

    /// Returns the item's new path.
    fn rename(&self, item: &Path, name: &str) -> Result<PathBuf>;

    /// Returns where the item now lies in the trash, if the file manager tells.
    fn trash(&self, item: &Path) -> Result<Option<PathBuf>>;

    /// Has a file manager's window show another folder. Files are opened by [`crate::Apps::launch`].
    fn open_folder(&self, window: WindowId, folder: &Path) -> Result<()>;

    fn document(&self, window: WindowId) -> Result<Document>;

    fn set_document_text(&self, window: WindowId, text: &str) -> Result<()>;

    /// Fails for a document that has no file yet.
    fn save(&self, window: WindowId) -> Result<()>;

    fn save_as(&self, window: WindowId, path: &Path) -> Result<()>;

    /// Fails, and leaves the window open, if the document has unsaved work.
    fn close_document(&self, window: WindowId) -> Result<()>;
}
