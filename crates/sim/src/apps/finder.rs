//! A Finder in list view, over real folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tactum_scene::{Key, NamedKey, Rect};

use super::files::{self, name_of};
use super::{App, Effect, Message};
use crate::menus::Item;
use crate::widget::{Pane, Sheet, Widget};

const SIZE: (i32, i32) = (640, 420);

#[derive(PartialEq, Eq)]
struct Entry {
    name: String,
    /// `None` for a folder.
    bytes: Option<u64>,
}

#[derive(Default)]
struct Browser {
    folder: PathBuf,
    history: Vec<PathBuf>,
    entries: Vec<Entry>,
    selected: Option<String>,
    /// The new name being typed for the selected item.
    draft: Option<String>,
    complaint: Option<String>,
}

pub struct Finder {
    home: PathBuf,
    browsers: BTreeMap<u32, Browser>,
    last_id: u32,
}

impl Finder {
    pub fn new(home: &Path) -> Self {
        Self { home: home.into(), browsers: BTreeMap::new(), last_id: 0 }
    }

    pub fn folders(&self) -> impl Iterator<Item = (u32, PathBuf)> {
        self.browsers.iter().map(|(id, browser)| (*id, browser.folder.clone()))
    }

    pub fn is_busy(&self) -> bool {
        self.browsers.values().any(|browser| browser.draft.is_some() || browser.complaint.is_some())
    }

    pub fn show(&mut self, pane: u32, folder: &Path) -> Option<()> {
        self.browsers.get_mut(&pane).map(|browser| browser.go_to(folder.into()))
    }

    fn add_window(&mut self, folder: PathBuf) {
        self.last_id += 1;
        self.browsers.insert(self.last_id, Browser { folder, ..Browser::default() });
        self.poll();
    }
}

impl Browser {
    fn go_to(&mut self, folder: PathBuf) {
        self.history.push(std::mem::replace(&mut self.folder, folder));
        (self.selected, self.draft) = (None, None);
    }

    fn relist(&mut self) -> bool {
        let entry = |entry: fs::DirEntry| {
            let bytes =
                Some(entry.path()).filter(|path| !path.is_dir()).map(|path| path.metadata().map_or(0, |m| m.len()));
            Some(Entry { name: entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?, bytes })
        };
        let mut entries: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(entry).collect();
        entries.sort_by_cached_key(|entry| (entry.name.to_lowercase(), entry.name.clone()));
        self.selected.take_if(|selected| !entries.iter().any(|entry| entry.name == *selected));
        std::mem::replace(&mut self.entries, entries) != self.entries
    }

    /// Keys hold the whole path, so that an element never stands for an item of another folder.
    fn key(&self, part: &str, name: &str) -> String {
        format!("{part}:{}", self.folder.join(name).display())
    }

    fn selected_path(&self) -> Option<PathBuf> {
        Some(self.folder.join(self.selected.as_ref()?))
    }

    fn start_renaming(&mut self) -> Option<Effect> {
        let name = self.selected.clone()?;
        let stem = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy().chars().count();
        let key = self.key("name", &name);
        self.draft = Some(name);
        Some(Effect::Focus { key, selection: 0..stem })
    }

    fn finish_renaming(&mut self) -> io::Result<()> {
        let name = self.draft.take().and_then(|draft| files::typed_name(&draft));
        if let Some((from, name)) = self.selected_path().zip(name).filter(|(from, name)| name_of(from) != *name) {
            files::move_without_replacing(&from, &self.folder.join(&name))?;
            self.selected = Some(name);
        }
        Ok(())
    }

    fn open(&mut self, path: PathBuf) -> Option<Effect> {
        if !path.is_dir() {
            return Some(Effect::OpenFile(path));
        }
        self.go_to(path);
        None
    }

    fn handle(&mut self, message: Message<'_>, home: &Path) -> io::Result<Option<Effect>> {
        let name_in = |key: &str| key.rsplit('/').next().unwrap_or_default().to_owned();
        let to_list = Some(Effect::Focus { key: "list".into(), selection: 0..0 });
        match message {
            Message::Select(row) => self.selected = Some(name_in(row)),
            Message::Open(row) => return Ok(self.open(self.folder.join(name_in(row)))),
            Message::Edit { key, text } => (self.selected, self.draft) = (Some(name_in(key)), Some(text.into())),
            Message::Blur(key) if key.starts_with("name:") => self.finish_renaming()?,
            Message::Key(Key::Named(NamedKey::Return)) if self.draft.is_some() => {
                return self.finish_renaming().map(|()| to_list);
            }
            Message::Key(Key::Named(NamedKey::Escape)) => return Ok(self.draft.take().and(to_list)),
            Message::Key(Key::Named(NamedKey::Return)) | Message::Command("rename") => return Ok(self.start_renaming()),
            Message::Key(Key::Named(key @ (NamedKey::Up | NamedKey::Down))) => {
                let at = self.entries.iter().position(|entry| Some(&entry.name) == self.selected.as_ref());
                let next = at.map_or(0, |at| if key == NamedKey::Up { at.saturating_sub(1) } else { at + 1 });
                self.selected = self.entries.get(next).map(|entry| entry.name.clone()).or(self.selected.take());
            }
            Message::Drop { item, onto } if item != onto && self.folder.join(name_in(onto)).is_dir() => {
                let (name, folder) = (name_in(item), self.folder.join(name_in(onto)));
                files::move_without_replacing(&self.folder.join(&name), &folder.join(&name))?;
            }
            Message::Command("new-folder") => {
                self.finish_renaming()?;
                let path = files::free_path(&self.folder, "untitled folder");
                fs::create_dir(&path)?;
                self.selected = Some(name_of(&path));
                return Ok(self.start_renaming());
            }
            Message::Command("open") => return Ok(self.selected_path().and_then(|path| self.open(path))),
            Message::Command("trash") => {
                self.draft = None;
                self.selected_path().map(|path| files::trash(&path, home)).transpose()?;
            }
            Message::Command("back") => self.folder = self.history.pop().unwrap_or(self.folder.clone()),
            Message::Command("up") => self.go_to(self.folder.parent().unwrap_or(home).into()),
            Message::Command("cancel") => self.complaint = None,
            _ => {}
        }
        Ok(None)
    }

    fn content(&self) -> Vec<Widget> {
        let back = Widget::button("back", "Back", Rect::new(8, 33, 60, 26)).enabled(!self.history.is_empty());
        let new_folder = Widget::button("new-folder", "New Folder", Rect::new(76, 33, 100, 26));
        let trash =
            Widget::button("trash", "Move to Trash", Rect::new(184, 33, 120, 26)).enabled(self.selected.is_some());
        let area = Rect::new(0, 64, SIZE.0, SIZE.1 - 64);
        let list = Widget::table("AXOutline", "list view", area, &self.entries, |Entry { name, bytes }, line| {
            let is_selected = self.selected.as_ref() == Some(name);
            let shown = self.draft.as_ref().filter(|_| is_selected).unwrap_or(name);
            let (size, kind) = bytes.map_or(("--".into(), "Folder"), |bytes| (format!("{bytes} bytes"), "Document"));
            let cells = vec![
                Widget::field(self.key("name", name), shown, Rect { w: 360, ..line }),
                Widget::label(self.key("size", name), size, Rect { x: 360, w: 150, ..line }),
                Widget::label(self.key("kind", name), kind, Rect { x: 510, w: 120, ..line }),
            ];
            (self.key("row", name), is_selected, cells)
        });
        vec![Widget::toolbar(SIZE.0, [back, new_folder, trash]), list]
    }
}

impl App for Finder {
    fn panes(&self) -> Vec<Pane> {
        let pane = |(id, browser): (&u32, &Browser)| Pane {
            id: *id,
            title: name_of(&browser.folder),
            size: SIZE,
            content: browser.content(),
            sheet: browser.complaint.as_ref().map(|complaint| Sheet::alert(complaint, "", &[("cancel", "OK")])),
            ..Pane::default()
        };
        self.browsers.iter().map(pane).collect()
    }

    fn file_menu(&self, pane: Option<u32>) -> Vec<Item> {
        let browser = pane.and_then(|pane| self.browsers.get(&pane));
        let has_selection = browser.is_some_and(|browser| browser.selected.is_some());
        // Nothing above the person's folder can be reached by browsing.
        let is_nested =
            browser.and_then(|browser| browser.folder.parent()).is_some_and(|up| up.starts_with(&self.home));
        vec![
            Item::of_app("New Finder Window", "new-window", "cmd+n"),
            Item::of_window("New Folder", "new-folder", "cmd+shift+n", true),
            Item::of_window("Open", "open", "cmd+o", has_selection),
            Item::of_window("Rename", "rename", "", has_selection),
            Item::of_window("Enclosing Folder", "up", "cmd+up", is_nested),
            Item::of_window("Move to Trash", "trash", "cmd+backspace", has_selection),
        ]
    }

    fn handle(&mut self, pane: Option<u32>, message: Message<'_>) -> Option<Effect> {
        match message {
            Message::Command("new-window") => self.add_window(self.home.clone()),
            Message::Command("close") => _ = self.browsers.remove(&pane?),
            _ => {
                let browser = self.browsers.get_mut(&pane?)?;
                let effect =
                    browser.handle(message, &self.home).map_err(|error| browser.complaint = Some(error.to_string()));
                self.poll();
                return effect.ok()?;
            }
        }
        None
    }

    fn open(&mut self, path: Option<&Path>) -> Result<(), String> {
        let folder = match path {
            Some(path) => path.canonicalize().map_err(|error| error.to_string())?,
            None if self.browsers.is_empty() => self.home.clone(),
            None => return Ok(()),
        };
        let folder = if folder.is_file() { folder.parent().unwrap_or(&folder).into() } else { folder };
        if self.folders().all(|(_, shown)| shown != folder) {
            self.add_window(folder);
        }
        Ok(())
    }

    fn poll(&mut self) -> bool {
        self.browsers.values_mut().fold(false, |changed, browser| changed | browser.relist())
    }

    fn can_quit(&self) -> bool {
        false
    }
}
