//! Synthetic controls, which turn many fragile steps in a file manager or an editor into one.

mod control;
mod described;
mod document;
mod files;
mod folder;
mod offer;
mod place;
mod task;
mod trash;
mod undo;

use std::collections::HashMap;
use std::path::PathBuf;

use control::{Control, Kind};
pub(crate) use place::{Place, is_folder_window, path_named_by};
use tactum_scene::text;
use task::Task;
pub(crate) use undo::Deed;

use crate::act::run::Batch;
use crate::call::Call;
use crate::reply::{Outcome, Reply};
use crate::request::Request;
use crate::step::{Entry, check_epoch};
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

/// What is remembered of one client's projections.
#[derive(Default)]
pub(crate) struct Memory {
    /// What was put in the synthetic fields of each window.
    drafts: HashMap<(u64, Kind), String>,
    /// The folder that each window was last seen to show, under the title that it then had.
    folders: HashMap<u64, (String, PathBuf)>,
    /// The folder that each window's controls were last offered for.
    offered: HashMap<u64, PathBuf>,
    /// The path that `open` last showed in each window, for apps whose titles give only a name.
    opened: HashMap<u64, PathBuf>,
    deeds: undo::Deeds,
}

pub(crate) fn is_synthetic(request: &Request) -> bool {
    request.target().is_some_and(|target| target.starts_with(control::PREFIX) || target == "syn")
}

impl Call<'_> {
    pub fn offers_projections(&self) -> bool {
        !self.client.leave.no_projections && self.knowledge.offers_projections()
    }

    /// Answers a request whose target is synthetic.
    pub fn project(&self, request: &Request, batch: Option<&Batch>) -> Result<Reply> {
        let target = request.target().unwrap_or_default();
        let value = match request {
            _ if !self.offers_projections() => {
                return Err(Stop::new(Outcome::NotFound, "synthetic controls are switched off; use the app's own"));
            }
            Request::Observe(observe) => return self.list_synthetic(observe.window.as_deref(), target, None),
            Request::Find(find) => return self.list_synthetic(find.window.as_deref(), target, find.limit),
            Request::Read(read) => return self.list_synthetic(read.window.as_deref(), target, None),
            Request::Click(_) => None,
            Request::Set(set) => Some(set.value.as_str()),
            Request::Type(typing) => Some(typing.text.as_str()),
            _ => return Err(Stop::invalid("a synthetic control takes `click` or `set`")),
        };
        let entry = Entry::new(self, request);
        let planned = Control::parse(target).and_then(|control| match control.kind {
            Kind::Undo => Ok(None),
            _ => self.plan_synthetic(request, control, value).map(Some),
        });
        match planned {
            Ok(Some(task)) => self.commit(request, task, batch, entry),
            Ok(None) => self.undo(request, batch),
            Err(stop) => entry.close(Err(stop)),
        }
    }

    fn plan_synthetic<'a>(
        &'a self,
        request: &Request,
        control: Control<'a>,
        value: Option<&'a str>,
    ) -> Result<Task<'a>> {
        self.check_may_act()?;
        let value = control.check_value(value)?;
        let view = self.view_with(control, request.common().and_then(|common| common.window.as_deref()))?;
        check_epoch(request, &view)?;
        self.turn_to(&view.window);
        match (control.kind, self.current_place(&view)) {
            (Kind::Described, _) => self.plan_described(view, control.item, value),
            (kind, Some(Place::Folder(folder))) if kind.is_of_folder() => {
                self.plan_in_folder(view, folder, control, value)
            }
            (kind, Some(Place::Document(document))) if !kind.is_of_folder() => {
                self.plan_in_document(view, document, kind, value)
            }
            _ => Err(not_offered(control, &view)),
        }
    }

    /// The window that was named or last used, or else the only one that has such a control.
    fn view_with(&self, control: Control, named: Option<&str>) -> Result<View> {
        let all = self.windows()?;
        let fits = |window: &&crate::windows::Win| match control.kind {
            Kind::Described => true,
            kind if kind.is_of_folder() => window.app_name().is_file_manager(),
            _ => window.app_name().is_editor(),
        };
        let mut window = self.choose(&all, named);
        if named.is_none() && !window.as_ref().is_ok_and(fits) {
            let mut fitting =
                all.iter().filter(fits).filter(|other| other.owner.is_none() && self.view(other, Need::SHOWN).is_ok());
            if let (Some(only), None) = (fitting.next(), fitting.next()) {
                window = Ok(only);
            }
        }
        let view = self.view(window?, Need::SHOWN)?;
        if view.window.modal || view.window.blocker(&all).is_some() || view.scene.modal().is_some() {
            let message = format!("{} is waiting on a dialog. Answer that first", view.window.app_label());
            return Err(Stop::new(Outcome::Blocked, message));
        }
        Ok(view)
    }

    fn draft(&self, window: u64, kind: Kind) -> String {
        self.session.lock().projections.drafts.get(&(window, kind)).cloned().unwrap_or_default()
    }

    /// Returns what the field held.
    fn replace_draft(&self, window: u64, kind: Kind, value: &str) -> String {
        self.session.lock().projections.drafts.insert((window, kind), value.into()).unwrap_or_default()
    }

    fn plan_draft<'a>(&'a self, view: View, kind: Kind, value: &'a str) -> Task<'a> {
        let window = view.window.number;
        Task::through_steps(&view, format!("put {} in {}", text::quote(value), kind.id("")), move |_| {
            let old = self.replace_draft(window, kind, value);
            Ok((Reply::default(), Some(Deed::Draft { window, kind, old })))
        })
    }
}

fn not_offered(control: Control, view: &View) -> Stop {
    let id = text::printable(&text::shorten(&control.kind.id(control.item), 120));
    let message = format!(
        "{} has no {id}. Pass `window`, or see its controls with `observe within=syn:`",
        view.window.describe()
    );
    Stop::new(Outcome::NotFound, message)
}
