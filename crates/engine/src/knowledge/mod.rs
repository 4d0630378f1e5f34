//! What the person has told Tactum about their apps, in `apps.yaml`.

mod chat;
mod grounder;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use chat::Chat;
use grounder::Grounder;
pub use grounder::is_loopback;
use serde::Deserialize;
use tactum_risk::AppName;
use tactum_scene::{Chord, Modifiers, Node, text};

use crate::leave::is_called;
use crate::yaml;

/// Keyed by an app's name or id. A key with nothing under it counts as absent.
type ByApp<T> = Option<BTreeMap<String, Option<T>>>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Knowledge {
    #[serde(rename = "version")]
    _version: yaml::Version,
    projections: Option<bool>,
    grounding: ByApp<BTreeMap<String, String>>,
    vision: ByApp<Vision>,
    chat: Option<Chat>,
    chords: ByApp<Vec<ExtraChord>>,
    pub grounder: Option<Grounder>,
    /// Tactum reads every tree to its full depth, so this list of DeskMind's changes nothing.
    #[serde(rename = "deep_ax")]
    _deep_ax: Option<Vec<String>>,
}

/// The controls of an app that has no tree.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Vision {
    vocab: Option<BTreeMap<String, String>>,
    typable: Option<Vec<String>>,
    /// The control that leads back to the app's first screen.
    home: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
struct ExtraChord(String);

impl TryFrom<String> for ExtraChord {
    type Error = String;

    fn try_from(keys: String) -> Result<Self, String> {
        Chord::parse(&keys, Modifiers::CTRL).map_err(|error| error.to_string())?;
        Ok(Self(keys))
    }
}

/// A control that the person has put into words.
#[derive(Clone, Copy)]
pub(crate) struct Described<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub takes_text: bool,
}

fn of_app<'a, T>(by_app: &'a ByApp<T>, app: &AppName) -> Option<&'a T> {
    by_app.iter().flatten().find(|(name, _)| is_called(app, name))?.1.as_ref()
}

impl Knowledge {
    pub fn offers_projections(&self) -> bool {
        self.projections != Some(false)
    }

    pub fn chords(&self, app: &AppName) -> Vec<&str> {
        of_app(&self.chords, app).into_iter().flatten().map(|chord| chord.0.as_str()).collect()
    }

    pub fn described(&self, app: &AppName) -> Vec<Described<'_>> {
        let vision = of_app(&self.vision, app);
        let typable = vision.and_then(|vision| vision.typable.as_deref()).unwrap_or_default();
        let explained = [of_app(&self.grounding, app), vision.and_then(|vision| vision.vocab.as_ref())];
        let only_named = typable.iter().chain(vision.and_then(|vision| vision.home.as_ref())).map(|name| (name, name));
        let mut controls: Vec<Described> = Vec::new();
        for (name, description) in explained.into_iter().flatten().flatten().chain(only_named) {
            if controls.iter().all(|control| text::fold(control.name) != text::fold(name)) {
                let takes_text = typable.iter().any(|field| text::fold(field) == text::fold(name));
                controls.push(Described { name, description, takes_text });
            }
        }
        controls
    }

    /// Gives each of the app's nodes the name that the person gave it, and tells a placeholder from a text.
    pub fn namer<'a>(&'a self, app: &AppName) -> impl Fn(&Arc<Node>) -> Arc<Node> + use<'a> {
        let names = of_app(&self.grounding, app);
        let placeholders = self.chat_in(app).map(Chat::placeholders).unwrap_or_default();
        move |node| {
            let describes = |(_, description): &(&String, &String)| {
                let marks = [&node.identifier, &node.icon, &node.help];
                marks.iter().any(|mark| !mark.is_empty() && mark.eq_ignore_ascii_case(description))
            };
            let name = names.filter(|_| node.name.is_empty()).into_iter().flatten().find(describes);
            let hint = node.value.as_ref().filter(|value| node.role.takes_text() && placeholders.contains(value));
            match (name, hint) {
                (Some((name, _)), _) => Arc::new(Node { name: name.clone(), ..Node::clone(node) }),
                (_, Some(hint)) => Arc::new(Node {
                    placeholder: hint.clone(),
                    value: Some(String::new()),
                    text_length: 0,
                    ..Node::clone(node)
                }),
                _ => node.clone(),
            }
        }
    }

    pub fn chat_in(&self, app: &AppName) -> Option<&Chat> {
        self.chat.as_ref().filter(|chat| chat.is_of(app))
    }
}

pub(crate) struct KnowledgeFile {
    path: PathBuf,
    source: Vec<u8>,
    pub latest: Arc<Knowledge>,
}

impl KnowledgeFile {
    pub fn load(config_dir: &std::path::Path) -> Result<Self, String> {
        let mut file = Self { path: config_dir.join("apps.yaml"), source: Vec::new(), latest: Arc::default() };
        file.current().map(|_| file)
    }

    /// The file is read on every call, as the policy is.
    pub fn current(&mut self) -> Result<Arc<Knowledge>, String> {
        let source = if self.path.exists() { yaml::read(&self.path)? } else { Vec::new() };
        if source != self.source {
            (self.latest, self.source) = (Arc::new(yaml::parse(&self.path, &source)?), source);
        }
        Ok(self.latest.clone())
    }
}
