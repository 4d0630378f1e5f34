//! A window's outline, cut to a budget.

use tactum_scene::{Role, Scene, States, outline as form, text};

use super::Presenter;
use crate::reply::Reply;
use crate::sight::blind_spots;

/// In tokens.
pub(crate) const DEFAULT_BUDGET: usize = 3_000;
/// Kept free for the line that says what was left out.
const FOOTER_TOKENS: usize = 30;

/// What is on show beneath `root`. A modal sheet comes first, then a browser's page, then the browser's own controls.
pub(crate) fn shown_in_order(scene: &Scene, root: usize) -> Vec<usize> {
    let absence = (States::HIDDEN | States::OFFSCREEN) - scene[root].states;
    let listed = scene.subtree(root).filter(|at| {
        *at != Scene::ROOT && !scene[*at].states.intersects(absence) && form::is_worth_listing(scene, *at)
    });
    let page = scene
        .subtree(root)
        .filter(|at| scene[*at].is_page() && scene[*at].is_shown())
        .max_by_key(|at| scene[*at].visible.map(|page| page.area()));
    let lies_outside = |part: Option<usize>, at: &usize| part.is_some_and(|part| !scene.subtree(part).contains(at));
    let (mut listed, modal): (Vec<_>, _) = (listed.collect(), scene.modal());
    listed.sort_by_key(|at| (lies_outside(modal, at), lies_outside(page, at)));
    listed
}

impl Presenter<'_> {
    pub fn header(&self, reply: &mut Reply) {
        reply.add_line(format!("{} epoch={}", self.view.window.describe(), self.view.epoch));
        (reply.window, reply.epoch) = (Some(self.view.window.view()), Some(self.view.epoch));
    }

    /// Adds lines for as many of `indices` as the budget allows, and returns how many that was.
    pub fn lines(&self, indices: &[usize], budget: usize, reply: &mut Reply) -> usize {
        let scene = &self.view.scene;
        let mut spent = form::tokens(&reply.outline) + FOOTER_TOKENS;
        let mut elements = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for &index in indices {
            open.retain(|ancestor| scene.descendants(*ancestor).contains(&index));
            let presented = self.element(index);
            let line = format!("{}{}", " ".repeat(open.len()), self.line(index, &presented, form::Style::OUTLINE));
            spent += form::tokens(&line) + 1;
            if spent > budget && !elements.is_empty() {
                break;
            }
            reply.add_line(line);
            elements.push(presented);
            open.push(index);
        }
        let count = elements.len();
        reply.elements = Some(elements);
        count
    }

    /// Says what keeps the outline from being the whole story, other than its length.
    pub fn caveats(&self, root: usize, reply: &mut Reply) {
        let scene = &self.view.scene;
        let is_loading = |at: usize| {
            scene[at].states.contains(States::BUSY)
                && matches!(scene[at].role, Role::Document | Role::Window | Role::Dialog)
        };
        let unread_spots =
            blind_spots(scene).into_iter().filter(|spot| scene.subtree(root).contains(spot) && !self.view.has_pixels());
        let caveat = if scene.subtree(root).any(|at| scene[at].is_shown() && is_loading(at)) {
            "It is still loading: `wait`, then look again".to_owned()
        } else if let Some(spot) = unread_spots.max_by_key(|spot| scene[*spot].visible.map(|spot| spot.area())) {
            // A back end says in the help of a stand-in element why it has nothing better.
            let cause = [spot, Scene::ROOT]
                .into_iter()
                .map(|at| &scene[at].node.help)
                .find(|help| !help.is_empty() && *help != &scene[spot].label);
            let cause =
                cause.map(|cause| format!(" ({})", text::quote(&text::shorten(cause, 200)))).unwrap_or_default();
            format!(
                "blind spot at {}{cause}: `read` and `find` use OCR there; observe mode=marks shows it",
                self.id(spot)
            )
        } else {
            return;
        };
        reply.add_line(format!("… {caveat}"));
        (reply.partial, reply.message) = (Some(true), reply.message.take().or(Some(caveat)));
    }
}
