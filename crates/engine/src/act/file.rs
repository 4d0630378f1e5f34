//! Choosing a file in a native chooser with one `set`.

use tactum_scene::{Affordances, Modifiers, Role, Scene, States, text};

use crate::call::Call;
use crate::request::{Aim, Click, Common, Press, Request, Set, Type};
use crate::step::Planned;
use crate::stop::{Result, Stop};
use crate::watch::View;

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

impl Call<'_> {
    /// On a chooser, the path is entered and the chooser is left for the caller to confirm. On the button that opens
    /// one, the chooser is also opened and confirmed, since only then does that control hold the file.
    pub(super) fn plan_file<'r>(&'r self, set: &'r Set, view: &View, index: usize) -> Result<Planned<'r>> {
        let (scene, element) = (&view.scene, &view.scene[index]);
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
        if let Some(field) = name_field(scene, index).filter(|_| !is_button && !is_mac) {
            return self.plan_text(view, field, &path).map(Planned::Step);
        }
        let common = Common { reason: set.common.reason.clone(), ..Common::default() };
        let in_window = Common { window: Some(view.window.id_text()), ..common.clone() };
        let press = |keys: &str, common: &Common| {
            Request::Press(Press { keys: keys.into(), common: common.clone(), ..Press::default() })
        };
        let mut parts = Vec::new();
        if is_button {
            let aim = Aim { target: Some(self.presenter(view).id(index)), ..Aim::default() };
            parts.push(Request::Click(Click {
                aim,
                common: Common { expect: Some("dialog".into()), ..in_window.clone() },
                ..Click::default()
            }));
        }
        // Both systems' choosers have a shortcut to a field for a path. On a Mac that is a sheet, which Return closes.
        parts.push(press(if is_mac { "cmd+shift+g" } else { "ctrl+l" }, if is_button { &common } else { &in_window }));
        parts.push(Request::Type(Type { text: path, target: None, common: common.clone() }));
        parts.extend(std::iter::repeat_n(press("return", &common), usize::from(is_mac) + usize::from(is_button)));
        Ok(Planned::Parts(parts))
    }
}
