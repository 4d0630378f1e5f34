//! Choosing a file in a native chooser with one `set`.

use std::time::Duration;

use tactum_desktop::Input;
use tactum_scene::{Affordances, Chord, Key, Modifiers, Role, Scene, States, text};

use crate::call::Call;
use crate::reply::Outcome;
use crate::request::{Aim, Click, Common, Press, Request, Set, Type};
use crate::resolve::{Found, Whereabouts};
use crate::step::{Plan, Planned};
use crate::stop::{Result, Stop};
use crate::watch::View;

/// The selector that names a chooser.
pub(super) const CHOOSER: &str = "dialog";
/// A browser loads a whole toolkit for its first one.
const CHOOSER_PATIENCE: Duration = Duration::from_secs(10);

/// The chooser's field for a name or path. A search box is not one.
fn name_field(scene: &Scene, chooser: usize) -> Option<usize> {
    let takes_a_path = |at: &usize| {
        scene[*at].role == Role::Textbox
            && scene[*at].is_shown()
            && scene.affordances(*at).contains(Affordances::SET)
            && !scene[*at].states.contains(States::DISABLED)
    };
    let fields: Vec<_> = scene.descendants(chooser).filter(takes_a_path).collect();
    fields.iter().copied().find(|at| scene[*at].states.contains(States::FOCUSED)).or(fields.first().copied())
}

/// A browser names a file button by its caption and its state, as in "Photo: No file chosen".
pub(super) fn button_captioned_by(scene: &Scene, caption: usize) -> Option<usize> {
    let next = (caption + 1..scene.len()).find(|at| scene[*at].role.is_control())?;
    let repeats_it = || text::contains_words(scene[next].folded_label(), scene[caption].folded_label());
    (scene[caption].role.is_text() && scene[next].role == Role::Button && repeats_it()).then_some(next)
}

impl Call<'_> {
    /// On a chooser, the path is entered and the chooser is left for the caller to confirm. On the button that opens
    /// one, the chooser is also opened and confirmed, since only then does that control hold the file.
    pub(super) fn plan_file<'r>(&'r self, set: &'r Set, view: &View, index: usize) -> Result<Planned<'r>> {
        let element = &view.scene[index];
        let is_button = element.role == Role::Button;
        let path = self.client.working_dir.join(&set.value);
        if !is_button && element.role == Role::Window && view.window.owner.is_none() {
            return Err(Stop::invalid(format!("{} takes no value; name a control inside it", element.describe())));
        }
        if is_button && (set.value.is_empty() || !path.exists()) {
            let value = text::quote(&text::shorten(&set.value, 200));
            return Err(Stop::invalid(format!(
                "{} takes no value but the path of a file to choose, and {value} is no file; use `click` to press it",
                element.describe()
            )));
        }
        let path = path.to_string_lossy().into_owned();
        self.check_path(&path)?;
        let is_mac = self.desktop().primary_modifier() == Modifiers::CMD;
        if !is_button && !is_mac {
            return self.plan_path(view, index, path).map(Planned::Step);
        }
        let common = Common { reason: set.common.reason.clone(), ..Common::default() };
        let in_window = Common { window: Some(view.window.id_text()), ..common.clone() };
        let press = |keys: &str, common: &Common| {
            Request::Press(Press { keys: keys.into(), common: common.clone(), ..Press::default() })
        };
        let mut parts = Vec::new();
        if is_button {
            let aim = Aim { target: Some(self.presenter(view).id(index)), ..Aim::default() };
            let common = Common { expect: is_mac.then(|| CHOOSER.into()), ..in_window.clone() };
            parts.push(Request::Click(Click { aim, common, ..Click::default() }));
        }
        if is_mac {
            // Its field for a path is a sheet, which Return closes.
            parts.push(press("cmd+shift+g", if is_button { &common } else { &in_window }));
            parts.push(Request::Type(Type { text: path, target: None, common: common.clone() }));
        } else {
            parts.push(Request::Set(Set { target: CHOOSER.into(), value: path, common: common.clone() }));
        }
        parts.extend(std::iter::repeat_n(press("return", &common), usize::from(is_mac) + usize::from(is_button)));
        Ok(Planned::Parts(parts))
    }

    /// The native dialog that is up or about to open. A page's own dialog, or a browser's info bar, takes no path.
    pub(super) fn await_chooser(&self, at: Whereabouts) -> Result<Found> {
        let patience = if at.in_run { CHOOSER_PATIENCE } else { at.patience };
        let found = self.keep_trying(patience, |doubt| {
            let view = match self.place(Whereabouts { need: at.need.doubting(doubt), ..at }) {
                // An app does not answer while it builds its first chooser.
                Err(stop) if stop.outcome == Outcome::Unresponsive && at.in_run => return Ok(None),
                view => view?,
            };
            let scene = &view.scene;
            let is_native = |at: &usize| scene.enclosing(*at, |role| role == Role::Document).is_none();
            let whole = Some(Scene::ROOT).filter(|root| scene[*root].role.is_dialog());
            Ok(scene.modal().filter(is_native).or(whole).map(|index| Found { view: view.clone(), index }))
        })?;
        found.ok_or_else(|| Stop::new(Outcome::NotFound, "no file chooser is open, so no path was entered"))
    }

    /// A chooser for opening a file shows its field only after ctrl+l.
    fn plan_path(&self, view: &View, chooser: usize, path: String) -> Result<Plan<'_>> {
        if let Some(field) = name_field(&view.scene, chooser) {
            return self.plan_text(view, field, &path);
        }
        if path.contains(['\n', '\r']) {
            return Err(Stop::invalid("a path takes one line"));
        }
        let chord = Chord { modifiers: Modifiers::CTRL, key: Key::Char('l') };
        let plan = self.plan_value(view, chooser, &path.clone(), move |hands, _| {
            hands.send(&Input::Keys { chord, repeat: 1 })?;
            let shown = hands.await_view(|now| name_field(&now.scene, Scene::ROOT))?;
            let (now, field) = shown.ok_or_else(|| {
                Stop::new(Outcome::Failed, "this dialog shows no field for a path, so none was entered; `observe` it")
            })?;
            hands.write_text(&now, field, &path)
        });
        Ok(Plan { rating: plan.rating.max(self.rate_stray_key(view, None, &chord)), ..plan })
    }
}
