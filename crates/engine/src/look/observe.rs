//! `observe`: the outline of what is shown, a page at a time, or only what changed.

use tactum_scene::{Handle, Purpose, Scene, States, outline as form, text};

use crate::call::Call;
use crate::present::{DEFAULT_BUDGET, shown_in_order};
use crate::reply::{ChangeView, Outcome, Reply};
use crate::request::{Mode, Observe, Screenshot};
use crate::resolve::Whereabouts;
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

const CURSORS_KEPT: usize = 16;

/// Where a cut outline goes on. It names elements rather than positions, so that a change skips and repeats nothing.
#[derive(Clone)]
pub(crate) struct Cursor {
    name: String,
    window: u64,
    root: Handle,
    rest: Vec<Handle>,
    /// What was scrolled away follows `rest`, and has not been listed yet.
    then_offscreen: bool,
}

/// How many elements lie out of view. Unread ones may hold more.
fn count_offscreen(scene: &Scene, root: usize) -> usize {
    let count = |at: usize| usize::from(is_listed_offscreen(scene, root, at)) + scene[at].node.unread.offscreen;
    scene.subtree(root).filter(|at| !scene[*at].states.contains(States::HIDDEN)).map(count).sum()
}

fn is_listed_offscreen(scene: &Scene, root: usize, index: usize) -> bool {
    (scene[index].states - scene[root].states).contains(States::OFFSCREEN) && form::is_worth_listing(scene, index)
}

impl Call<'_> {
    pub fn observe(&self, observe: &Observe) -> Result<Reply> {
        let budget = observe.budget.unwrap_or(DEFAULT_BUDGET);
        if let Some(cursor) = &observe.cursor {
            return self.continue_outline(cursor, budget);
        }
        let need = if observe.fresh == Some(true) { Need::FRESH } else { Need::SHOWN };
        let at = Whereabouts { need, ..Whereabouts::looking(observe.window.as_deref()) };
        let (view, root) = match &observe.within {
            Some(within) => {
                let found = self.resolve(within, Purpose::Read, at)?;
                let element = &found.view.scene[found.index];
                // Naming a closed menu or something out of view means wanting to see into it.
                let is_closed =
                    !element.is_shown() || (element.node.unread.hidden > 0 && element.node.children.is_empty());
                if is_closed { self.deepen(&found.view, found.index)? } else { (found.view, found.index) }
            }
            None => (self.place(at)?, Scene::ROOT),
        };
        self.turn_to(&view.window);
        let (mut reply, mode) = (Reply::default(), observe.mode.unwrap_or_default());
        if mode != Mode::Tree {
            let region = view.scene[root].visible.filter(|_| root != Scene::ROOT).map(Into::into);
            if mode == Mode::Marks {
                let seeing = self.seeing(&view);
                self.outline(
                    &seeing,
                    seeing.scene.index_of(view.handle(root)).unwrap_or(Scene::ROOT),
                    budget,
                    &mut reply,
                );
            } else {
                self.presenter(&view).header(&mut reply);
            }
            self.add_picture(
                &view,
                &Screenshot { region, marks: Some(mode == Mode::Marks), ..Screenshot::default() },
                &mut reply,
            )?;
            return Ok(reply);
        }
        let earlier = self.session.lock().last_look.get(&view.window.number).cloned();
        match earlier.filter(|_| observe.changes == Some(true)) {
            Some(earlier) => self.tell_what_changed(&view, &earlier, budget, &mut reply),
            None => self.outline(&view, root, budget, &mut reply),
        }
        Ok(reply)
    }

    fn tell_what_changed(&self, view: &View, earlier: &Scene, budget: usize, reply: &mut Reply) {
        let presenter = self.presenter(view);
        presenter.header(reply);
        presenter.changes_since(earlier, budget, reply);
        let changes = reply.changes.iter().flatten();
        let present = changes.filter_map(|change| {
            if let ChangeView::Added(element) | ChangeView::Changed { element, .. } = change {
                Some(element.clone())
            } else {
                None
            }
        });
        reply.elements = Some(present.collect());
        reply.partial.get_or_insert(false);
        if reply.changes.as_ref().is_some_and(Vec::is_empty) {
            reply.add_line("no changes");
        }
        self.session.lock().last_look.insert(view.window.number, view.scene.clone());
    }

    pub fn outline(&self, view: &View, root: usize, budget: usize, reply: &mut Reply) {
        let (presenter, scene) = (self.presenter(view), &view.scene);
        presenter.header(reply);
        if let Some(dialog) = self.windows().ok().and_then(|all| {
            view.window.blocker(&all).filter(|dialog| self.check_window(dialog).is_ok()).map(|dialog| dialog.describe())
        }) {
            reply.add_line(format!("… blocked by the modal dialog {dialog}"));
        }
        let is_closed = scene.descendants(root).all(|at| !scene[at].is_shown()) && root != Scene::ROOT;
        let listed = if is_closed {
            scene.subtree(root).filter(|at| form::is_worth_listing(scene, *at)).collect()
        } else {
            shown_in_order(scene, root)
        };
        self.page(view, root, &listed, !is_closed, budget, reply);
        presenter.caveats(root, reply);
        if root == Scene::ROOT {
            self.session.lock().last_look.insert(view.window.number, scene.clone());
        }
    }

    fn page(&self, view: &View, root: usize, listed: &[usize], then_offscreen: bool, budget: usize, reply: &mut Reply) {
        let rest = &listed[self.presenter(view).lines(listed, budget, reply)..];
        let offscreen = if then_offscreen { count_offscreen(&view.scene, root) } else { 0 };
        reply.partial = Some(!rest.is_empty() || offscreen > 0);
        let left_out = match (rest.len(), offscreen) {
            (0, 0) => return,
            (0, offscreen) => format!("{offscreen}+ more off screen: scroll, find, or"),
            (cut, 0) => format!("{cut} more: find, or"),
            (cut, offscreen) => format!("{cut} more, and {offscreen}+ off screen: find, or"),
        };
        let mut session = self.session.lock();
        session.cursors_made += 1;
        let name = format!("c{}", session.cursors_made);
        reply.add_line(format!("… {left_out} observe cursor={name}"));
        reply.cursor = Some(name.clone());
        let rest = rest.iter().map(|at| view.handle(*at)).collect();
        session.cursors.push_front(Cursor {
            name,
            window: view.window.number,
            root: view.handle(root),
            rest,
            then_offscreen: offscreen > 0,
        });
        session.cursors.truncate(CURSORS_KEPT);
    }

    fn continue_outline(&self, name: &str, budget: usize) -> Result<Reply> {
        let cursor = self.session.lock().cursors.iter().find(|cursor| cursor.name == name.trim()).cloned();
        let unknown = || {
            Stop::new(
                Outcome::NotFound,
                format!(
                    "{} is not a cursor of a recent outline; `observe` again",
                    text::quote(&text::shorten(name, 40))
                ),
            )
        };
        let Cursor { window, root, rest, then_offscreen, .. } = cursor.ok_or_else(unknown)?;
        let stays_on_screen = then_offscreen && !rest.is_empty();
        let view = self.view(
            &self.window(Some(&format!("w{window}")))?,
            if stays_on_screen { Need::SHOWN } else { Need::WHOLE },
        )?;
        let scene = &view.scene;
        let root = scene.index_of(root).unwrap_or(Scene::ROOT);
        let listed: Vec<_> = match rest.is_empty() {
            true => scene.subtree(root).filter(|at| is_listed_offscreen(scene, root, *at)).collect(),
            false => rest.iter().filter_map(|handle| scene.index_of(*handle)).collect(),
        };
        let mut reply = Reply::default();
        self.presenter(&view).header(&mut reply);
        self.page(&view, root, &listed, stays_on_screen, budget, &mut reply);
        if reply.cursor.is_none() {
            self.tell_of_unread(&view, root, &mut reply);
        }
        Ok(reply)
    }

    /// After a read of the whole window, only what is too large to enumerate is still unread.
    pub fn tell_of_unread(&self, view: &View, root: usize, reply: &mut Reply) {
        let unread: usize = view.scene.subtree(root).map(|at| view.scene[at].node.unread.offscreen).sum();
        if unread > 0 {
            reply.add_line(format!(
                "… {unread} rows or items are too many to read at once: scroll to them, name a cell, or read as=table"
            ));
        }
        reply.partial = Some(reply.partial == Some(true) || unread > 0);
    }
}
