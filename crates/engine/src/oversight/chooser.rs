//! Keeps a confined agent's file choosers inside its folder. A chooser does not say which folder it shows, so it cannot
//! be browsed: it takes a name or a path, and then a yes or a no.

use std::path::{Path, PathBuf};

use tactum_scene::{Affordances, Chord, Modifiers, NamedKey, Role, Scene, States};

use crate::call::Call;
use crate::projection::path_named_by;
use crate::reply::Outcome;
use crate::request::Request;
use crate::step::Plan;
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

const CHOOSER_MARKS: [&str; 5] = ["file chooser", "filechooser", "qfiledialog", "save-panel", "open-panel"];
const CHOOSER_VERBS: [&str; 7] = ["save", "open", "export", "import", "select", "choose", "upload"];

/// The root of the file chooser that the view shows.
fn chooser_in(view: &View) -> Option<usize> {
    let scene = &view.scene;
    let root = scene.modal().or((view.window.owner.is_some() || view.window.modal).then_some(Scene::ROOT))?;
    let parts = || scene.subtree(root).map(|at| &scene[at]);
    let is_marked = parts().any(|part| {
        let names = [part.folded_label(), &part.node.identifier.to_lowercase()].join(" ");
        !part.role.is_text() && CHOOSER_MARKS.iter().any(|mark| names.contains(mark))
    });
    let has_files = parts().any(|part| matches!(part.role, Role::Table | Role::Tree | Role::List | Role::Listbox));
    let picks = parts().any(|part| {
        part.states.contains(States::DEFAULT) && CHOOSER_VERBS.iter().any(|verb| part.folded_label().starts_with(verb))
    });
    (is_marked || (has_files && picks)).then_some(root)
}

/// The field beneath `root` that takes a file's name.
pub(crate) fn name_field_of(scene: &Scene, root: usize) -> Option<usize> {
    let takes_a_name = |at: &usize| {
        scene[*at].role == Role::Textbox && scene[*at].is_shown() && scene.affordances(*at).contains(Affordances::SET)
    };
    scene.subtree(root).filter(takes_a_name).min_by_key(|at| !scene[*at].states.contains(States::FOCUSED))
}

impl Call<'_> {
    pub(super) fn check_chooser(&self, request: &Request, plan: &Plan) -> Result<()> {
        let Some(root) = chooser_in(&plan.view) else { return Ok(()) };
        let (scene, field) = (&plan.view.scene, name_field_of(&plan.view.scene, root));
        let target = plan.target.map(|at| &scene[at]);
        let presses = |keys: &[Chord]| match request {
            Request::Press(press) => {
                Chord::parse(&press.keys, Modifiers::CTRL).is_ok_and(|chord| keys.contains(&chord))
            }
            _ => false,
        };
        let to_path_field: Vec<_> =
            ["ctrl+l", "cmd+shift+g"].iter().flat_map(|keys| Chord::parse(keys, Modifiers::CTRL)).collect();
        let is_harmless = presses(&[Chord::plain(NamedKey::Escape)])
            || presses(&to_path_field)
            || (matches!(request, Request::Set(_) | Request::Type(_)) && field.is_some() && plan.target == field)
            || target.is_some_and(|button| button.role == Role::Button && button.folded_label() == "cancel");
        if is_harmless {
            return Ok(());
        }
        let confirms = target.is_some_and(|button| button.states.contains(States::DEFAULT))
            || (presses(&[Chord::plain(NamedKey::Return)]) && plan.target == field);
        let entered = field.and_then(|field| scene[field].value.as_deref()).filter(|_| confirms);
        match entered.and_then(|entered| self.chosen_path(&plan.view, entered.trim())) {
            Some(path) => self.check_file(&path),
            None => Err(Stop::new(
                Outcome::Denied,
                "this agent is confined to one folder, so it cannot browse in a file chooser. `set` the chooser to an \
                 absolute path and confirm it, or press escape",
            )),
        }
    }

    /// A chooser starts in the folder of its document.
    fn chosen_path(&self, chooser: &View, entered: &str) -> Option<PathBuf> {
        path_named_by(entered).or_else(|| {
            let all = self.windows().ok()?;
            let owner = self.view(chooser.window.lineage(&all).last()?, Need::SHOWN).ok()?;
            let place = self.known_place(&owner.window, &owner.scene)?;
            let is_a_name = Path::new(entered).file_name().is_some_and(|name| name == entered);
            Some(place.path()?.with_file_name(entered)).filter(|_| is_a_name)
        })
    }
}
