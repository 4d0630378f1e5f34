//! Installed apps by their desktop entries, and which of them handles a file or URL.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use freedesktop_desktop_entry::{DesktopEntry, Iter};
use tactum_desktop::InstalledApp;

use super::{locate, program_name};
use crate::session::Environment;

pub(super) struct Entry {
    pub app: InstalledApp,
    pub preset_args: Vec<String>,
    entry_id: String,
    /// Its name in each of the person's languages and in English.
    names: Vec<String>,
    generic_name: String,
    mime_types: Vec<String>,
    /// Shown in menus, as helpers and link handlers are not.
    listed: bool,
}

pub(super) struct Catalogue<'a> {
    env: &'a Environment,
    entries: Vec<Entry>,
}

/// An XDG search path: the person's folder, then the system's.
fn search_path(env: &Environment, (home, in_home): (&str, &str), (system, usual): (&str, &str)) -> Vec<PathBuf> {
    let own = env.get(home).map(PathBuf::from).or_else(|| Some(Path::new(env.get("HOME")?).join(in_home)));
    own.into_iter().chain(std::env::split_paths(env.get(system).unwrap_or(usual))).collect()
}

fn application_folders(env: &Environment) -> impl Iterator<Item = PathBuf> {
    let data = search_path(env, ("XDG_DATA_HOME", ".local/share"), ("XDG_DATA_DIRS", "/usr/local/share:/usr/share"));
    data.into_iter().map(|folder| folder.join("applications"))
}

impl Entry {
    fn from(entry: &DesktopEntry, locales: &[String], env: &Environment) -> Option<Self> {
        if entry.hidden() || entry.terminal() || entry.type_() != Some("Application") {
            return None;
        }
        let mut command = entry.parse_exec().ok()?.into_iter();
        let path = locate(&command.next()?, env)?;
        let names: Vec<_> =
            [entry.name(locales), entry.name::<&str>(&[])].into_iter().flatten().map(String::from).collect();
        Some(Self {
            app: InstalledApp { name: names.first()?.clone(), id: program_name(&path), path },
            entry_id: entry.id().to_owned(),
            preset_args: command.collect(),
            names,
            generic_name: entry.generic_name(locales).unwrap_or_default().into(),
            mime_types: entry.mime_type().unwrap_or_default().into_iter().map(Into::into).collect(),
            listed: !entry.no_display(),
        })
    }
}

impl<'a> Catalogue<'a> {
    pub fn load(env: &'a Environment) -> Self {
        let locales = freedesktop_desktop_entry::get_languages_from_env();
        let mut seen = HashSet::new();
        let files = Iter::new(application_folders(env))
            .entries(Some(&locales))
            .filter(|entry| seen.insert(entry.id().to_owned()));
        let mut entries: Vec<_> = files.filter_map(|entry| Entry::from(&entry, &locales, env)).collect();
        // Where several entries start one program, the plainest comes first.
        entries.sort_by_key(|entry| {
            (!entry.listed, entry.preset_args.len(), entry.entry_id.len(), entry.entry_id.clone())
        });
        Self { env, entries }
    }

    pub fn listed(self) -> Vec<InstalledApp> {
        let mut apps: Vec<_> = self.entries.into_iter().filter(|entry| entry.listed).map(|entry| entry.app).collect();
        apps.sort_by_key(|app| app.name.to_lowercase());
        apps
    }

    /// By id, name or program; or by all the words of `wanted`, if just one app has them.
    pub fn named(&self, wanted: &str) -> Option<&Entry> {
        let program = locate(wanted, self.env);
        let lower = wanted.trim().trim_end_matches(".desktop").to_lowercase();
        let by_name = |entry: &&Entry| {
            entry.entry_id.to_lowercase() == lower || entry.names.iter().any(|name| name.to_lowercase() == lower)
        };
        // An entry such as `sh -c …` or `python3 app.py` does not make its interpreter an app.
        let by_program = |entry: &&Entry| {
            let runs_something_else = entry.preset_args.iter().any(|arg| !arg.starts_with('-'));
            !runs_something_else
                && (program.as_ref() == Some(&entry.app.path) || program_name(&entry.app.path).to_lowercase() == lower)
        };
        let by_words = |entry: &&Entry| {
            let all = format!("{} {} {}", entry.names.join(" "), entry.generic_name, entry.entry_id).to_lowercase();
            let words: Vec<_> = all.split(|c: char| !c.is_alphanumeric()).collect();
            entry.listed && lower.split_whitespace().all(|word| words.contains(&word))
        };
        let only_by_words = || {
            let mut all = self.entries.iter().filter(by_words);
            all.next().filter(|_| all.next().is_none() && program.is_none())
        };
        self.entries.iter().find(by_name).or_else(|| self.entries.iter().find(by_program)).or_else(only_by_words)
    }

    pub fn handler_of_url(&self, url: &str) -> Option<&Entry> {
        match url.split_once(':')?.0.to_lowercase().as_str() {
            "file" | "about" | "data" => self.handler_of("x-scheme-handler/http"),
            scheme => self.handler_of(&format!("x-scheme-handler/{scheme}")),
        }
    }

    pub fn handler_of_file(&self, path: &Path) -> Option<&Entry> {
        let database = xdg_mime::SharedMimeInfo::new();
        let guess = database.guess_mime_type().path(path).guess();
        let kind = guess.mime_type();
        let is_text = kind.type_() == "text" || kind.subtype() == "x-zerosize";
        let parents = database.get_parents(kind).into_iter().flatten().map(|parent| parent.to_string());
        let mut kinds = std::iter::once(kind.to_string()).chain(parents).chain(is_text.then(|| "text/plain".into()));
        kinds.find_map(|kind| self.handler_of(&kind))
    }

    fn handler_of(&self, mime_type: &str) -> Option<&Entry> {
        let config = search_path(self.env, ("XDG_CONFIG_HOME", ".config"), ("XDG_CONFIG_DIRS", "/etc/xdg"));
        let lists = config.into_iter().chain(application_folders(self.env)).map(|folder| folder.join("mimeapps.list"));
        let mut lists = lists.filter_map(|list| DesktopEntry::from_path::<&str>(list, None).ok());
        let chosen = lists.find_map(|list| {
            let ids = list.groups.group("Default Applications")?.entry(mime_type)?;
            ids.split(';').find_map(|id| {
                self.entries.iter().find(|entry| Some(entry.entry_id.as_str()) == id.strip_suffix(".desktop"))
            })
        });
        // The app that claims the fewest kinds is the specialist: an editor for text, rather than an office suite.
        let able = self.entries.iter().filter(|entry| entry.mime_types.iter().any(|kind| kind == mime_type));
        chosen.or_else(|| able.min_by_key(|entry| (!entry.listed, entry.mime_types.len())))
    }
}
