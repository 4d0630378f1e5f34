//! Elements, outlines and changes as a client sees them. Showing an element is what gives it an id.

mod changes;
mod outline;

pub(crate) use changes::window_line;
pub(crate) use outline::{DEFAULT_BUDGET, shown_in_order};
use tactum_risk::{Level, Rating};
use tactum_scene::outline::Style;
use tactum_scene::{Affordances, Role, Scene, Source, States, outline as form, text};

use crate::call::Call;
use crate::reply::{ElementView, Reply};
use crate::watch::View;

/// The most of a value that the JSON form carries. `read` gives all of it.
const VALUE_LIMIT: usize = 1_000;

/// From this confidence on, what was read from pixels is not worth a figure.
const SURE: u8 = 90;

pub(crate) struct Presenter<'a> {
    call: &'a Call<'a>,
    view: &'a View,
}

impl Call<'_> {
    pub fn presenter<'a>(&'a self, view: &'a View) -> Presenter<'a> {
        Presenter { call: self, view }
    }
}

impl Presenter<'_> {
    pub fn id(&self, index: usize) -> String {
        let View { window, scene, .. } = self.view;
        let id =
            self.call.engine.ids.lock().id_of(window.number, scene, index, &|handle| self.call.is_gone(window, handle));
        self.call.session.lock().shown.insert(id.clone());
        id
    }

    pub fn element(&self, index: usize) -> ElementView {
        let scene = &self.view.scene;
        let element = &scene[index];
        let offered = scene.affordances(index);
        let rating = match offered.contains(Affordances::CLICK) {
            true => self.call.rate_click(self.view, index),
            false => Rating::low(),
        };
        ElementView {
            id: self.id(index),
            role: element.role,
            label: element.label.clone(),
            value: element.value.as_deref().map(|value| text::shorten(value, VALUE_LIMIT)),
            states: element.states.names(),
            actions: if element.states.contains(States::DISABLED) { Vec::new() } else { offered.names() },
            risk: rating.level,
            reasons: if rating.is_high() { rating.reasons } else { Vec::new() },
            bounds: element.node.bounds.filter(|_| !element.states.contains(States::HIDDEN)),
            parent: form::listed_parent(scene, index)
                .filter(|parent| *parent != Scene::ROOT)
                .map(|parent| self.id(parent)),
            source: element.node.source.name(),
            confidence: element.node.source.confidence(),
            url: element.node.url.clone(),
            shortcut: element.node.shortcut.map(|chord| chord.to_string()),
        }
    }

    fn line(&self, index: usize, presented: &ElementView, style: Style) -> String {
        let element = &self.view.scene[index];
        let mut line = form::line(element, &presented.id, style);
        if element.is_page() {
            line += &format!(" url={}", text::quote(&text::shorten(&presented.url, 120)));
        }
        line.extend(presented.shortcut.as_ref().map(|chord| format!(" {}", text::printable(chord))));
        if let Source::Ocr(confidence) = element.node.source {
            line += &if confidence < SURE { format!(" ocr={confidence}%") } else { " ocr".into() };
        }
        if presented.risk == Level::High {
            line += " !approval";
        }
        line
    }

    /// Adds a line for each entry of a menu, where being hidden goes without saying.
    pub fn menu_list(&self, indices: &[usize], reply: &mut Reply) -> Vec<ElementView> {
        let present = |index: &usize| {
            let presented = self.element(*index);
            reply.add_line(self.line(*index, &presented, Style { implied: States::HIDDEN, ..Style::OUTLINE }));
            presented
        };
        indices.iter().map(present).collect()
    }

    /// Adds a line for each element, with what tells it from its namesakes.
    pub fn flat_list(&self, indices: &[usize], reply: &mut Reply) -> Vec<ElementView> {
        let scene = &self.view.scene;
        let present = |index: &usize| {
            let presented = self.element(*index);
            let mut line = self.line(*index, &presented, Style::LIST);
            let menus: Vec<_> = scene
                .ancestors(*index)
                .filter(|at| scene[*at].role == Role::Menu)
                .map(|at| scene[at].label.as_str())
                .collect();
            let path = menus.into_iter().rev().filter(|title| !title.is_empty()).collect::<Vec<_>>().join(" > ");
            if let Some(context) =
                Some(path).filter(|path| !path.is_empty()).or_else(|| scene.meaning(*index).context_words())
            {
                line += &format!(" in {}", text::quote(&text::shorten(&context, 80)));
            }
            reply.add_line(format!(" {line}"));
            presented
        };
        indices.iter().map(present).collect()
    }
}
