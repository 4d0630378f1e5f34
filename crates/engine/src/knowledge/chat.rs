//! A chat app in which only one conversation may be acted on.

use serde::Deserialize;
use tactum_risk::AppName;
use tactum_scene::{Role, Scene, States, text};

use crate::leave::is_called;
use crate::reply::Outcome;
use crate::stop::{Result, Stop};
use crate::watch::View;

/// What stands between the parts of a window's title.
const TITLE_SEPARATORS: [&str; 5] = [" - ", " — ", " – ", " | ", " · "];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Chat {
    bundle: Option<String>,
    /// While there is none, nothing may be done in the app.
    conversation: Option<String>,
    placeholders: Option<Vec<String>>,
}

impl Chat {
    pub fn is_of(&self, app: &AppName) -> bool {
        self.bundle.as_ref().is_some_and(|bundle| is_called(app, bundle))
    }

    pub fn placeholders(&self) -> &[String] {
        self.placeholders.as_deref().unwrap_or_default()
    }

    /// Allows choosing the conversation's own row, and while it is open, whatever is not another row.
    pub fn check(&self, view: &View, target: Option<usize>) -> Result<()> {
        let (scene, name) = (&*view.scene, self.conversation.as_deref().unwrap_or_default());
        let wanted = text::fold(name);
        // A row's name comes first in it. What follows is a preview, which anybody could have written.
        let is_its_row = |row: usize| {
            let first_words = scene.descendants(row).find(|at| !scene[*at].label.is_empty());
            first_words.into_iter().chain([row]).any(|at| scene[at].folded_label() == wanted)
        };
        let is_allowed = match target.and_then(|target| scene.enclosing(target, Role::is_row)) {
            Some(row) => is_its_row(row),
            None => is_open(&view.window.title, scene, &wanted, is_its_row),
        };
        if is_allowed && !wanted.is_empty() {
            return Ok(());
        }
        let message = format!(
            "apps.yaml confines {} to the conversation {}, and this step would land outside it",
            view.window.app_label(),
            text::quote(name)
        );
        Err(Stop::new(Outcome::Denied, message))
    }
}

fn is_open(title: &str, scene: &Scene, wanted: &str, is_its_row: impl Fn(usize) -> bool) -> bool {
    let parted = TITLE_SEPARATORS.iter().fold(title.to_owned(), |title, separator| title.replace(separator, "\n"));
    let shown = || scene.indices().filter(|at| scene[*at].is_shown());
    let is_selected_row = |at: &usize| scene[*at].role.is_row() && scene[*at].states.contains(States::SELECTED);
    let heads_it = |at: usize| {
        scene[at].role == Role::Heading
            && scene[at].folded_label() == wanted
            && scene.enclosing(at, Role::is_row).is_none()
    };
    parted.lines().any(|part| text::fold(part) == wanted)
        || shown().find(is_selected_row).map_or_else(|| shown().any(heads_it), is_its_row)
}
