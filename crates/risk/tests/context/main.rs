//! Elements and steps rated in their surroundings.

mod dialogs;
mod elements;
mod keys;
mod steps;

use tactum_risk::{AppName, Policy, Step};
use tactum_scene::{Chord, Modifiers, Role, Scene, Sketch, States};

/// A window of an app, whose elements are named by their labels.
struct Window {
    app: AppName,
    scene: Scene,
}

impl Window {
    fn of(app: &str, root: Sketch) -> Self {
        Self { app: AppName::new("", app), scene: root.scene() }
    }

    fn holding(app: &str, children: impl IntoIterator<Item = Sketch>) -> Self {
        Self::of(app, Sketch::new(Role::Window, "Window").children(children))
    }

    fn page(children: impl IntoIterator<Item = Sketch>) -> Self {
        Self::holding("chromium", [Sketch::new(Role::Document, "Page").children(children)])
    }

    /// The last element with this label.
    fn at(&self, label: &str) -> usize {
        self.scene.indices().rfind(|at| self.scene[*at].label == label).unwrap_or_else(|| panic!("no {label:?}"))
    }

    fn holds(&self, step: Step) -> bool {
        let rating = Policy::default().rate_step(&self.app, &self.scene, &step);
        assert!(!rating.is_high() || !rating.reasons.is_empty());
        rating.is_high()
    }

    fn holds_click(&self, label: &str) -> bool {
        self.holds(Step::Activate(self.at(label)))
    }

    fn holds_keys(&self, focus: Option<&str>, keys: &str) -> bool {
        let chord = Chord::parse(keys, Modifiers::CTRL).unwrap();
        self.holds(Step::Keys { focus: focus.map(|label| self.at(label)), fires: None, chord: &chord })
    }

    fn holds_typing(&self, target: Option<&str>, text: &str) -> bool {
        self.holds(Step::Type { target: target.map(|label| self.at(label)), text })
    }

    fn holds_setting(&self, target: &str, value: &str) -> bool {
        self.holds(Step::Set { target: self.at(target), value })
    }
}

fn button(label: &str) -> Sketch {
    Sketch::new(Role::Button, label)
}

fn text(words: &str) -> Sketch {
    Sketch::new(Role::Text, words)
}

fn field(label: &str) -> Sketch {
    Sketch::new(Role::Textbox, label)
}

fn editor(label: &str, content: &str) -> Sketch {
    field(label).value(content).states(States::MULTILINE)
}

fn group(role: Role, label: &str, children: impl IntoIterator<Item = Sketch>) -> Sketch {
    Sketch::new(role, label).children(children)
}

fn menu(title: &str, items: &[&str]) -> Sketch {
    group(Role::Menu, title, items.iter().map(|item| Sketch::new(Role::MenuItem, item)))
}
