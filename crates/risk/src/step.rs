//! The things that can be done to a window, and the entry points that rate them under a policy.

use tactum_scene::{Chord, Role, Scene};

use crate::app::{AppName, Kind, is_listed};
use crate::element::rate_opening_up;
use crate::label::Command;
use crate::lexicon::{Class, Reading};
use crate::policy::Policy;
use crate::rating::Rating;
use crate::{Context, hints};

/// One input to a window. Elements are indices into its scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step<'a> {
    /// A click on an element, or a menu item's action.
    Activate(usize),
    Set {
        target: usize,
        value: &'a str,
    },
    /// With no target, the text goes to the scene's focused element.
    Type {
        target: Option<usize>,
        text: &'a str,
    },
    /// `fires` is the button or menu item that the chord would fire.
    Keys {
        focus: Option<usize>,
        fires: Option<usize>,
        chord: &'a Chord,
    },
    /// A drop on no known target is as [`Step::Unidentified`].
    Drop {
        source: Option<usize>,
        target: Option<usize>,
    },
    /// Raw input whose target is unknown.
    Unidentified,
    Close {
        quit: bool,
    },
}

impl Policy {
    /// What activating that element could cost.
    pub fn rate_element(&self, app: &AppName, scene: &Scene, index: usize) -> Rating {
        self.rate_step(app, scene, &Step::Activate(index))
    }

    /// What that step could cost. No reason holds any of the text that is typed or set.
    pub fn rate_step(&self, app: &AppName, scene: &Scene, step: &Step) -> Rating {
        let context = Context { app, scene };
        let (rating, subject) = match *step {
            Step::Activate(index) => (context.rate_activation(index), Some(index)),
            Step::Set { target, value } => (context.rate_setting(target, value), Some(target)),
            Step::Type { target, text } => {
                let focus = target.or_else(|| scene.focused());
                (context.rate_typing(focus, text), focus)
            }
            Step::Keys { focus, fires, chord } => {
                let focus = focus.or_else(|| scene.focused());
                (context.rate_keys(focus, fires, chord), fires.or(focus))
            }
            Step::Drop { source, target: Some(target) } => (context.rate_drop(source, target), Some(target)),
            Step::Drop { target: None, .. } | Step::Unidentified => return self.rate_unidentified(app),
            Step::Close { quit } => (context.rate_closing(quit), None),
        };
        self.apply_rules(app, || subject.map(|at| &scene[context.receiver(at)]), rating)
    }
}

impl Context<'_> {
    fn rate_setting(self, target: usize, value: &str) -> Rating {
        match self.scene[target].role {
            role if role.is_checkable() => {
                self.rate_switch(target, !is_listed(value.trim(), "false off no 0 unchecked"))
            }
            Role::Button | Role::MenuItem | Role::Link => self.rate_activation(target),
            Role::Combobox | Role::Listbox | Role::RadioGroup if !self.takes_text(target) => {
                // The reason would quote the value.
                if rate_opening_up(value).is_high() {
                    Rating::high("that choice grants access or publishes")
                } else {
                    Rating::low()
                }
            }
            _ if self.is_command_line(Some(target)) => self.rate_typing(Some(target), value),
            _ => self.rate_replacing(target, value).max(self.rate_address(Some(target), value)),
        }
    }

    fn rate_drop(self, source: Option<usize>, target: usize) -> Rating {
        let scene = self.scene;
        // A drag within one element selects text or moves a slider.
        if source == Some(target) {
            return Rating::low();
        }
        let row = scene.enclosing(target, Role::is_row);
        let folder_shown = (self.app.is(Kind::FileManager) && row.is_none()).then_some(Scene::ROOT);
        let is_trash = |at: usize| {
            let (label, node) = (&scene[at].label, &scene[at].node);
            let name = label.split(" - ").next().unwrap_or(label);
            let developer_names = [&node.icon, &node.identifier].map(|name| hints::significant_words(name));
            Reading::of(name).is_just(Class::Trash)
                || label.contains('🗑')
                || developer_names.iter().any(|words| words.split(' ').any(|word| word == "trash"))
        };
        if [Some(target), scene[target].spoken_by, row, folder_shown].into_iter().flatten().any(is_trash) {
            return Rating::high("drops it in the trash");
        }
        let moves = Rating::medium("moves something");
        if row.is_some()
            || scene[target].role.takes_text()
            || matches!(scene[target].role, Role::Window | Role::Document)
        {
            return moves;
        }
        // "Drop here to delete".
        let zone = Command::read(&scene[target].label);
        moves.max(zone.costs_alone().found_in("the drop target"))
    }

    fn rate_closing(self, quit: bool) -> Rating {
        let what = if quit { "quits the app" } else { "closes the window" };
        if self.has_unsaved_work() { Rating::high(format!("{what} with unsaved work")) } else { Rating::medium(what) }
    }
}
