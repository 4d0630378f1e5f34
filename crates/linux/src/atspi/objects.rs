//! One app's handles, and what was learnt of each object when its tree was walked.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tactum_scene::{Handle, Role};

use super::reader::DEPTH_LIMIT;

/// Where an object sits, as far as that changes what it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Setting {
    pub in_page: bool,
    pub in_dropdown: bool,
    /// A cell of a table whose rows are made up by us.
    pub in_grid: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub path: Arc<str>,
    pub parent: Option<Handle>,
    pub setting: Setting,
    pub role: Role,
    /// Its parent's read made something else of it, so a change to it calls for that read again.
    pub merged: bool,
    /// A press on it, or on the button inside it, may open a menu.
    pub opens_menu: bool,
}

#[derive(Default)]
pub(super) struct Objects {
    by_path: HashMap<Arc<str>, Handle>,
    by_handle: HashMap<Handle, Object>,
}

pub(crate) fn new_handle() -> Handle {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    Handle(NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Rows and runs of text that we make up take the path of a real object, with a mark after this.
pub(super) const MADE_UP: char = '#';

impl Object {
    pub fn real_path(&self) -> &str {
        self.path.split(MADE_UP).next().unwrap_or_default()
    }

    pub fn is_made_up(&self) -> bool {
        self.path.contains(MADE_UP)
    }
}

impl Objects {
    pub fn handle_for(&mut self, path: &str) -> Handle {
        self.find(path).unwrap_or_else(|| {
            let (handle, path) = (new_handle(), Arc::<str>::from(path));
            self.by_path.insert(path.clone(), handle);
            let object = Object {
                path,
                parent: None,
                setting: Setting::default(),
                role: Role::Generic,
                merged: false,
                opens_menu: false,
            };
            self.by_handle.insert(handle, object);
            handle
        })
    }

    pub fn place(&mut self, path: &str, parent: Handle, setting: Setting) -> Handle {
        let handle = self.handle_for(path);
        self.edit(handle, |object| (object.parent, object.setting) = (Some(parent), setting));
        handle
    }

    pub fn edit(&mut self, handle: Handle, edit: impl FnOnce(&mut Object)) {
        self.by_handle.get_mut(&handle).map(edit);
    }

    pub fn find(&self, path: &str) -> Option<Handle> {
        self.by_path.get(path).copied()
    }

    pub fn get(&self, handle: Handle) -> Option<&Object> {
        self.by_handle.get(&handle)
    }

    pub fn children_of(&self, parent: Handle) -> impl Iterator<Item = Handle> {
        self.by_handle.iter().filter(move |(_, object)| object.parent == Some(parent)).map(|(handle, _)| *handle)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = Handle> {
        self.by_handle.iter().filter(move |(_, object)| object.role == role).map(|(handle, _)| *handle)
    }

    /// The object itself, or the nearest around it, with a role that passes `test`.
    pub fn holder(&self, handle: Handle, test: impl Fn(Role) -> bool) -> Option<Handle> {
        let around = std::iter::successors(Some(handle), |at| self.get(*at)?.parent);
        around.take(DEPTH_LIMIT).find(|at| self.get(*at).is_some_and(|object| test(object.role)))
    }

    /// A later object at the same path gets a new handle.
    pub fn forget(&mut self, handle: Handle) {
        if let Some(object) = self.by_handle.remove(&handle) {
            self.by_path.remove(&object.path);
        }
    }
}
