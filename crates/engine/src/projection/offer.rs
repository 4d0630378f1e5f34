//! Shows a window's synthetic controls: in one line of its outline, in full in the JSON form, and on request.

use std::path::Path;

use serde::Serialize;
use serde_json::json;
use tactum_risk::Level;
use tactum_scene::{Role, text};

use super::Place;
use super::control::{Kind, PREFIX};
use super::files::{ENTRY_LIMIT, Item, items_in, quoted};
use crate::call::Call;
use crate::reply::{ElementView, Outcome, Reply};
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

/// How many items an ordinary outline names, and a listing offers controls for.
const ITEMS_NAMED: usize = 12;
const ITEMS_OFFERED: usize = 200;
const FOLDERS_OFFERED: usize = 40;
const PER_ITEM: [Kind; 4] = [Kind::Move, Kind::Rename, Kind::Open, Kind::Trash];

#[derive(Serialize)]
struct Offered {
    #[serde(flatten)]
    element: ElementView,
    synthetic: bool,
    /// What a dropdown lists.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<String>,
}

#[derive(Default)]
struct Offer {
    controls: Vec<Offered>,
    /// Items of the folder that got no controls in this listing. Their ids work all the same.
    left_out: usize,
}

fn offered(kind: Kind, item: &str, role: Role) -> Offered {
    let element = ElementView {
        id: kind.id(item),
        role,
        label: kind.label(item),
        value: role.is_field().then(String::new),
        states: Vec::new(),
        actions: vec![if role.is_field() { "set" } else { "click" }.into()],
        risk: Level::Low,
        reasons: Vec::new(),
        bounds: None,
        parent: None,
        source: "synthetic",
        confidence: 1.0,
        url: String::new(),
        shortcut: None,
    };
    Offered { element, synthetic: true, options: Vec::new() }
}

fn shown_name(item: &Item) -> String {
    text::quote(&format!("{}{}", item.name, if item.is_folder { "/" } else { "" }))
}

impl Offered {
    fn line(&self) -> String {
        let ElementView { id, label, value, risk, .. } = &self.element;
        let is_plain = id.chars().all(|c| c.is_alphanumeric() || ":._-".contains(c));
        let mut line = format!("{} {}", if is_plain { id.clone() } else { text::quote(id) }, text::quote(label));
        line.extend(value.iter().map(|value| format!(" = {}", text::quote(value))));
        line + if *risk == Level::High { " !approval" } else { "" }
    }
}

impl Call<'_> {
    /// The parent, then two levels of folders, as paths from `folder`.
    fn destinations(&self, folder: &Path) -> Vec<String> {
        let folders_in =
            |folder: &Path| items_in(folder).into_iter().filter(|item| item.is_folder).map(|item| item.name);
        let near: Vec<_> = folders_in(folder).collect();
        let far =
            near.iter().flat_map(|name| folders_in(&folder.join(name)).map(move |inner| format!("{name}/{inner}")));
        let parent = folder.parent().filter(|parent| self.client.leave.reaches(parent)).map(|_| "..".to_owned());
        let all = parent.into_iter().chain(near.iter().cloned()).chain(far);
        all.filter(|name| self.check_file(&folder.join(name)).is_ok()).take(FOLDERS_OFFERED).collect()
    }

    /// Offers only the items for which an id contains `wanted`.
    fn offer(&self, view: &View, place: Option<&Place>, wanted: &str) -> Offer {
        let (window, app, mut offer) = (view.window.number, view.window.app_name(), Offer::default());
        let rating_of = |kind: Kind| self.rate_label(&app, kind.command());
        let fixed = |kind: Kind| {
            let mut control = offered(kind, "", kind.role());
            control.element.value = kind.role().is_field().then(|| self.draft(window, kind));
            control.element.risk = rating_of(kind).level;
            control
        };
        match place {
            Some(Place::Folder(folder)) => {
                self.session.lock().projections.offered.insert(window, folder.clone());
                let (destinations, mut items) = (self.destinations(folder), items_in(folder));
                items.retain(|item| PER_ITEM.iter().any(|kind| is_wanted(&kind.id(&item.name), wanted)));
                offer.left_out = items.len().saturating_sub(ITEMS_OFFERED);
                offer.controls.extend([Kind::FolderName, Kind::NewFolder].map(fixed));
                offer
                    .controls
                    .extend(destinations.iter().filter(|to| *to == "..").map(|up| offered(Kind::Open, up, Role::Link)));
                let ratings = PER_ITEM.map(rating_of);
                for (item, (kind, rating)) in items
                    .iter()
                    .take(ITEMS_OFFERED)
                    .flat_map(|item| PER_ITEM.iter().zip(&ratings).map(move |each| (item, each)))
                {
                    let role = if *kind == Kind::Open && item.is_folder { Role::Link } else { kind.role() };
                    let mut control = offered(*kind, &item.name, role);
                    control.element.risk = rating.level;
                    if *kind == Kind::Move {
                        control.options =
                            destinations.iter().filter(|to| !Path::new(to).starts_with(&item.name)).cloned().collect();
                    }
                    offer.controls.push(control);
                }
            }
            Some(Place::Document(document)) => {
                let options = [".".to_owned()].into_iter().chain(self.destinations(&self.home_of(document))).collect();
                offer.controls.extend(document.path.as_ref().map(|_| fixed(Kind::Save)));
                offer.controls.extend([fixed(Kind::SaveAsName), Offered { options, ..fixed(Kind::SaveAsFolder) }]);
                offer.controls.extend([Kind::SaveAs, Kind::NewDocument, Kind::Close].map(fixed));
            }
            None => {}
        }
        let role_of = |takes_text| if takes_text { Role::Textbox } else { Role::Button };
        let described = self.knowledge.described(&app).into_iter();
        offer
            .controls
            .extend(described.map(|control| offered(Kind::Described, control.name, role_of(control.takes_text))));
        if !offer.controls.is_empty() && self.session.lock().projections.deeds.can_take_back() {
            offer.controls.push(fixed(Kind::Undo));
        }
        offer.controls.retain(|control| is_wanted(&control.element.id, wanted));
        offer
    }

    pub(super) fn list_synthetic(&self, window: Option<&str>, wanted: &str, limit: Option<usize>) -> Result<Reply> {
        let view = self.view(&self.window(window)?, Need::SHOWN)?;
        self.turn_to(&view.window);
        let place = self.permitted_place(&view);
        let Offer { mut controls, left_out } = self.offer(&view, place.as_ref(), wanted);
        if controls.is_empty() {
            let message = format!(
                "{} has no such synthetic control; file managers and editors have them",
                view.window.describe()
            );
            return Err(Stop::new(Outcome::NotFound, message));
        }
        let is_cut = left_out > 0 || limit.is_some_and(|limit| limit < controls.len());
        controls.truncate(limit.unwrap_or(usize::MAX));
        let mut reply = Reply { partial: Some(is_cut), ..Reply::default() };
        self.presenter(&view).header(&mut reply);
        let of_place = place.as_ref().and_then(Place::path).map(|path| format!(" for {}", quoted(path)));
        reply.add_line(format!(
            "{} synthetic controls{}; `set` those with =, `click` the rest",
            controls.len(),
            of_place.unwrap_or_default()
        ));
        controls.iter().for_each(|control| reply.add_line(control.line()));
        if let Some(options) = controls
            .iter()
            .map(|control| &control.options)
            .max_by_key(|options| options.len())
            .filter(|options| !options.is_empty())
        {
            reply.add_line(format!(
                "folders: {}",
                options.iter().map(|to| text::quote(to)).collect::<Vec<_>>().join(" ")
            ));
        }
        if is_cut {
            reply.add_line("… more: `find` syn: and a part of the name");
        }
        reply.add_detail("synthetic", &controls);
        reply.elements = Some(controls.into_iter().map(|control| control.element).collect());
        Ok(reply)
    }

    fn permitted_place(&self, view: &View) -> Option<Place> {
        self.current_place(view).filter(|place| place.path().is_none_or(|path| self.check_file(path).is_ok()))
    }

    /// Adds to the outline of a whole window what `apps.yaml` and the projections have for it.
    pub fn offer_projections(&self, reply: &mut Reply) {
        let Some(shown) = &reply.window else { return };
        let Some(window) =
            self.windows().ok().and_then(|all| all.into_iter().find(|window| window.id_text() == shown.id))
        else {
            return;
        };
        let app = window.app_name();
        let (chords, has_described) = (self.knowledge.chords(&app), !self.knowledge.described(&app).is_empty());
        if !chords.is_empty() {
            reply.add_line(format!("… its chords: {}", text::printable(&chords.join(" "))));
            reply.add_detail("chords", chords);
        }
        if !(app.is_file_manager() || app.is_editor() || has_described) {
            return;
        }
        let Ok(view) = self.view(&window, Need::SHOWN) else { return };
        // Asking a scripted file manager takes far longer than a look.
        let is_dear = app.is_file_manager() && self.desktop().scripting().is_some() && !self.client.json;
        let place = if is_dear { None } else { self.permitted_place(&view) };
        match &place {
            Some(Place::Folder(folder)) => reply.add_detail("folder", folder.to_string_lossy()),
            Some(Place::Document(document)) => {
                let path = document.path.as_deref().map(Path::to_string_lossy);
                reply.add_detail("document", json!({"path": path, "modified": document.modified}));
            }
            None => {}
        }
        if !self.offers_projections() {
            return;
        }
        match &place {
            Some(Place::Folder(folder)) => {
                self.session.lock().projections.offered.insert(window.number, folder.clone());
                reply.add_line(folder_line(folder));
            }
            Some(Place::Document(document)) if document.path.is_some() => {
                reply.add_line("… synthetic: syn:save, or find syn:")
            }
            _ if has_described || (is_dear && window.owner.is_none()) => {
                self.session.lock().projections.offered.remove(&window.number);
                reply.add_line("… synthetic controls: find syn:");
            }
            _ => {}
        }
        if self.client.json {
            reply.add_detail("synthetic", self.offer(&view, place.as_ref(), PREFIX).controls);
        }
    }
}

/// `syn:move:` keeps the ids that start so, and `syn:report` those that hold the word.
fn is_wanted(id: &str, wanted: &str) -> bool {
    id.to_lowercase().contains(&wanted.strip_prefix(PREFIX).unwrap_or_default().to_lowercase())
}

fn folder_line(folder: &Path) -> String {
    let items = items_in(folder);
    let names: String = items.iter().take(ITEMS_NAMED).map(|item| format!(" {}", shown_name(item))).collect();
    let more = match items.len() {
        0 => " nothing yet".into(),
        1..=ITEMS_NAMED => String::new(),
        count => format!(" and {}{} more", count - ITEMS_NAMED, if count == ENTRY_LIMIT { "+" } else { "" }),
    };
    format!("… synthetic (find syn:): syn:newfolder:create, and syn:move:NAME rename openfile trash for{names}{more}")
}
