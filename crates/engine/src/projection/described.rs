//! Controls that only `apps.yaml` knows of: found in the tree, at a fixed point, by the grounding server, or by their text.

use tactum_desktop::CaptureArea;
use tactum_scene::{Rect, text};

use super::Deed;
use super::control::{Control, Kind};
use super::task::{Task, in_window};
use crate::call::Call;
use crate::knowledge::Described;
use crate::reply::Outcome;
use crate::request::{Aim, Click, Request, Type};
use crate::stop::{Result, Stop};
use crate::watch::View;

fn at_point(x: f64, y: f64) -> Aim {
    Aim { x: Some(x.round()), y: Some(y.round()), ..Aim::default() }
}

impl Call<'_> {
    pub(super) fn plan_described<'a>(&'a self, view: View, name: &str, value: Option<&'a str>) -> Result<Task<'a>> {
        let known = self.knowledge.described(&view.window.app_name()).into_iter().find(|control| control.name == name);
        let control = known.ok_or_else(|| super::not_offered(Control { kind: Kind::Described, item: name }, &view))?;
        if value.is_some() && !control.takes_text {
            return Err(Stop::invalid(format!(
                "{} takes `click`: apps.yaml does not call it typable",
                text::quote(name)
            )));
        }
        let (aim, common) = (self.aim_at(&view, control)?, in_window(&view));
        let summary = format!("{} {}", if value.is_some() { "type into" } else { "click" }, text::quote(name));
        Ok(Task::through_steps(&view, summary, move |_| {
            let mut reply = self.step(&Request::Click(Click { aim, common: common.clone(), ..Click::default() }))?;
            if let Some(text) = value {
                reply = self.step(&Request::Type(Type { text: text.into(), target: None, common }))?;
            }
            Ok((reply, Some(Deed::Lasting)))
        }))
    }

    fn aim_at(&self, view: &View, control: Described) -> Result<Aim> {
        let (scene, Rect { w, h, .. }) = (&view.scene, view.window.bounds);
        let by_name = Aim { target: Some(text::quote(control.name)), ..Aim::default() };
        let fixed = control
            .description
            .split_once(',')
            .and_then(|(x, y)| Some(at_point(x.trim().parse().ok()?, y.trim().parse().ok()?)));
        let is_in_tree = scene.indices().any(|at| scene[at].role.is_control() && scene[at].label == control.name);
        let grounder = match (fixed, &self.knowledge.grounder) {
            (Some(point), _) => return Ok(point),
            (None, Some(grounder)) if !is_in_tree => grounder,
            (None, _) => return Ok(by_name),
        };
        let image = self.desktop().capture(CaptureArea::Window(view.window.id))?;
        let found =
            grounder.locate(image, Rect::new(0, 0, w, h), control).map_err(|why| Stop::new(Outcome::Failed, why))?;
        let unseen =
            || Stop::new(Outcome::NotFound, format!("the grounding server does not see {}", text::quote(control.name)));
        found.map(|(x, y)| at_point(x * f64::from(w - 1), y * f64::from(h - 1))).ok_or_else(unseen)
    }
}
