//! The tools that change something. Each only plans: `step` takes the plan through the gate.

mod choose;
mod click;
mod file;
mod focus;
mod keys;
mod menu;
mod open;
mod pointer;
mod reveal;
pub(crate) mod run;
mod set;
mod text;
mod window;

use std::sync::Arc;

pub(crate) use choose::options_of;
use tactum_risk::{Rating, Step};
use tactum_scene::{Node, Role, Scene};

use crate::call::Call;
use crate::request::Request;
use crate::resolve::Whereabouts;
use crate::sight::is_of_pixels;
use crate::step::Planned;
use crate::stop::{Result, Stop};
use crate::watch::View;

impl Call<'_> {
    pub fn plan<'r>(&'r self, request: &'r Request, at: Whereabouts) -> Result<Planned<'r>> {
        match request {
            Request::Click(click) => self.plan_click(click, at).map(Planned::Step),
            Request::Set(set) => self.plan_set(set, at),
            Request::Type(typing) => self.plan_typing(typing, at),
            Request::Press(press) => self.plan_press(press, at),
            Request::Menu(menu) => self.plan_menu(menu, at),
            Request::Scroll(scroll) => self.plan_scroll(scroll, at).map(Planned::Step),
            Request::Hover(hover) => self.plan_hover(hover, at).map(Planned::Step),
            Request::Drag(drag) => self.plan_drag(drag, at).map(Planned::Step),
            Request::Window(manage) => self.plan_window(manage, at).map(Planned::Step),
            other => Err(Stop::invalid(format!("`{}` does not act on a window", other.tool_name()))),
        }
    }

    /// Pixels do not show what can be pressed, so any text read from them is judged as if it were a button.
    pub fn rate_click(&self, view: &View, index: usize) -> Rating {
        let scene = &view.scene;
        if !is_of_pixels(view.handle(index)) || scene[index].role != Role::Text {
            return self.rate(view, Step::Activate(index));
        }
        let button = Arc::new(Node { role: Role::Button, ..Node::clone(&scene[index].node) });
        let node_of = |handle| {
            Some(if handle == button.handle { button.clone() } else { scene[scene.index_of(handle)?].node.clone() })
        };
        self.rate(
            &View { scene: Arc::new(Scene::build(scene[Scene::ROOT].node.clone(), node_of)), ..view.clone() },
            Step::Activate(index),
        )
    }

    fn rate(&self, view: &View, step: Step) -> Rating {
        self.rules.rate(|policy| policy.rate_step(&view.window.app_name(), &view.scene, &step))
    }
}

/// By convention, a command whose label ends in an ellipsis asks for more before it acts.
fn promises_dialog(scene: &Scene, index: usize) -> bool {
    let label = &scene[index].label;
    label.chars().count() > 3 && (label.ends_with('…') || label.ends_with("..."))
}
