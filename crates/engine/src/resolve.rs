//! From an id, a selector or a point to the one element that is meant, or to the reason that there is none.

use std::time::Duration;

use tactum_desktop::Reach;
use tactum_scene::{Handle, Lookup, Match, Point, Purpose, Role, Scene, Selector, Target, text};

use crate::call::Call;
use crate::reply::Outcome;
use crate::sight::is_of_pixels;
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};
use crate::windows::{Win, names_exactly};

const CANDIDATES: usize = 8;

pub(crate) struct Found {
    pub view: View,
    pub index: usize,
}

/// Where a call looks for its target.
#[derive(Clone, Copy)]
pub(crate) struct Whereabouts<'a> {
    pub window: Option<&'a str>,
    /// An action is refused in a blocked window, and never falls back to the front one.
    pub acting: bool,
    /// A run follows its own dialogs, which the client has not been told of.
    pub in_run: bool,
    /// How long a target that is not there yet is waited for.
    pub patience: Duration,
    pub need: Need,
}

impl<'a> Whereabouts<'a> {
    pub fn looking(window: Option<&'a str>) -> Self {
        Self { window, acting: false, in_run: false, patience: Duration::ZERO, need: Need::SHOWN }
    }
}

fn blocked_by(window: &Win, dialog: &Win) -> Stop {
    let message = format!("{} is behind the modal dialog {}. Answer that first", window.id_text(), dialog.describe());
    Stop::new(Outcome::Blocked, message)
}

impl Call<'_> {
    /// The view in which a call with no target works.
    pub fn place(&self, at: Whereabouts) -> Result<View> {
        self.view(&self.window_for(at, None)?, at.need)
    }

    fn window_for(&self, at: Whereabouts, selector: Option<(&Selector, Purpose)>) -> Result<Win> {
        if !at.acting {
            return self.window(at.window);
        }
        let all = self.windows()?;
        let window = self.choose(&all, at.window)?;
        let Some(dialog) = window.blocker(&all) else { return Ok(window.clone()) };
        self.check_window(window)?;
        self.check_window(dialog)?;
        let has_match = |window: &Win| {
            let matches = |(selector, purpose)| {
                self.view(window, Need::SHOWN).is_ok_and(|view| !view.scene.search(selector, purpose).is_empty())
            };
            selector.map(matches)
        };
        let is_expected = at.in_run || self.session.lock().known_windows.contains(&dialog.number);
        // A dialog that the client knows nothing of must not take what was meant for the window behind it.
        let means_window = if is_expected {
            has_match(dialog) == Some(false) && has_match(window) == Some(true)
        } else {
            has_match(window) != Some(false)
        };
        if means_window || (names_exactly(window, at.window) && !at.in_run) {
            return Err(blocked_by(window, dialog));
        }
        Ok(dialog.clone())
    }

    pub fn resolve(&self, target: &str, purpose: Purpose, at: Whereabouts) -> Result<Found> {
        let selector = match Target::parse(target)? {
            Target::Id(id) => return self.resolve_id(&id, at),
            Target::Selector(selector) => selector,
        };
        let mut last = None;
        let found = self.keep_trying(at.patience, |doubt| {
            let window = match self.window_for(at, Some((&selector, purpose))) {
                // The dialog that the last step answered may take a moment to go.
                Err(stop) if stop.outcome == Outcome::Blocked && at.in_run => {
                    last = Some(stop);
                    return Ok(None);
                }
                window => window?,
            };
            match self.select(&window, &selector, purpose, at.need.doubting(doubt)) {
                Err(stop) if stop.outcome == Outcome::NotFound || (stop.outcome == Outcome::Removed && at.in_run) => {
                    last = Some(stop);
                    Ok(None)
                }
                found => found.map(Some),
            }
        })?;
        found.ok_or_else(|| last.unwrap_or_else(|| Stop::new(Outcome::NotFound, format!("nothing matches {selector}"))))
    }

    fn select(&self, window: &Win, selector: &Selector, purpose: Purpose, need: Need) -> Result<Found> {
        let mut view = self.view(window, need)?;
        let mut best = view.scene.best(selector, purpose);
        if need.reach == Reach::Shown && !best.first().is_some_and(|found| found.rank.is_unbeatable()) {
            view = self.view(window, Need::WHOLE)?;
            best = view.scene.best(selector, purpose);
        }
        let mut blindness = None;
        if !best.first().is_some_and(|found| found.rank.is_unbeatable()) {
            let seen;
            (view, seen, blindness) =
                self.search_pixels(view, selector, |scene, selector| scene.best(selector, purpose));
            best = seen.unwrap_or(best);
        }
        match best.as_slice() {
            [only] => Ok(Found { index: only.index, view }),
            [] => Err(self.nothing_matches(&view, selector, blindness)),
            tied => {
                let message =
                    format!("{selector} matches {} elements. Use one's id, or narrow it with `in`:", tied.len());
                Err(Stop::new(Outcome::Ambiguous, message)
                    .with_candidates(&view, tied.iter().take(CANDIDATES).map(|found| found.index).collect()))
            }
        }
    }

    /// Searches again with the blind spots read. Gives the view, the matches if there are any, and why it could not be done.
    pub fn search_pixels(
        &self,
        view: View,
        selector: &Selector,
        search: impl Fn(&Scene, &Selector) -> Vec<Match>,
    ) -> (View, Option<Vec<Match>>, Option<String>) {
        let view = match self.try_seeing(&view) {
            Ok(seeing) => seeing.unwrap_or(view),
            Err(stop) => return (view, None, Some(stop.message)),
        };
        let mut matches = search(&view.scene, selector);
        if matches.is_empty() && selector.label.is_some() {
            // Pixels do not always show what kind of thing a text is.
            matches = search(&view.scene, &Selector { role: None, ..selector.clone() });
            matches.retain(|found| is_of_pixels(view.handle(found.index)));
        }
        if matches.first().is_some_and(|found| is_of_pixels(view.handle(found.index))) {
            view.window.watched.sighted.lock().keep_in_use();
        }
        (view, Some(matches).filter(|matches| !matches.is_empty()), None)
    }

    pub fn nothing_matches(&self, view: &View, selector: &Selector, blindness: Option<String>) -> Stop {
        let unread = blindness.map(|why| format!(" Its blind spots could not be read: {why}.")).unwrap_or_default();
        let near = view.scene.near_misses(selector, CANDIDATES / 2 + 1);
        let advice = if near.is_empty() { "Use `observe` to see what is there" } else { "Nearest:" };
        Stop::new(
            Outcome::NotFound,
            format!("nothing in {} matches {selector}.{unread} {advice}", view.window.id_text()),
        )
        .with_candidates(view, near)
    }

    /// Whether the app itself says that the element has left.
    pub fn is_gone(&self, window: &Win, handle: Handle) -> bool {
        is_of_pixels(handle)
            || self.desktop().read_nodes(window.id, &[handle]).is_ok_and(|nodes| matches!(nodes.as_slice(), [None]))
    }

    fn resolve_id(&self, id: &str, at: Whereabouts) -> Result<Found> {
        let shown = text::printable(&text::shorten(id, 80));
        let number = self.session.lock().shown.contains(id).then(|| self.engine.ids.lock().window_of(id)).flatten();
        let Some(number) = number else {
            let near = text::nearest(id, self.session.lock().shown.iter().map(String::as_str))
                .map(|near| format!(" (did you mean {near}?)"));
            let message = format!(
                "{shown} is not an id that was shown to this client{}. Use `observe` or `find`, or a selector",
                near.unwrap_or_default()
            );
            return Err(Stop::new(Outcome::NotFound, message));
        };
        let all = self.windows()?;
        let Some(window) = all.iter().find(|window| window.number == number) else {
            return Err(Stop::new(Outcome::Removed, format!("{shown} went with its window, w{number}. Use `list`")));
        };
        if let Some(query) = at
            .window
            .filter(|query| !at.in_run && window.lineage(&all).all(|member| member.closeness_to(query).is_none()))
        {
            return Err(Stop::new(
                Outcome::NotFound,
                format!("{shown} is in {}, not in {}", window.describe(), text::quote(query)),
            ));
        }
        if let Some(dialog) = window.blocker(&all).filter(|_| at.acting) {
            self.check_window(dialog)?;
            return Err(blocked_by(window, dialog));
        }
        let look_up = |need: Need| {
            let view = self.view(window, need)?;
            let found = self.engine.ids.lock().look_up(id, &view.scene, &|handle| self.is_gone(window, handle));
            Ok::<_, Stop>((view, found))
        };
        let (view, found) = match look_up(at.need)? {
            (_, Lookup::Missing) => {
                if self.engine.ids.lock().handle_of(id).is_some_and(is_of_pixels) {
                    window.watched.sighted.lock().keep_in_use();
                }
                look_up(Need::WHOLE)?
            }
            found => found,
        };
        let meaning = self.engine.ids.lock().meaning_of(id).cloned();
        let is_namesake = |index: usize| {
            meaning
                .as_ref()
                .is_some_and(|meant| (meant.role, &meant.label) == (view.scene[index].role, &view.scene[index].label))
        };
        match found {
            Lookup::Found(index) => Ok(Found { view, index }),
            // Text is meant to change, and reading it does no harm.
            Lookup::Stale(index)
                if !at.acting && (view.scene[index].role.is_text() || view.scene[index].role == Role::Status) =>
            {
                Ok(Found { view, index })
            }
            Lookup::Stale(index) if !is_namesake(index) || view.scene.enclosing(index, Role::is_dialog).is_some() => {
                let message = format!("{shown} no longer means what it did, so nothing was done. It is now:");
                Err(Stop::new(Outcome::Stale, message).with_candidates(&view, vec![index]))
            }
            Lookup::Stale(_) | Lookup::Missing => {
                let others: Vec<_> =
                    view.scene.indices().filter(|index| is_namesake(*index)).take(CANDIDATES).collect();
                let advice =
                    if others.is_empty() { "Use `observe` to see what is there" } else { "Others of that name:" };
                Err(Stop::new(Outcome::Removed, format!("{shown} is gone, so nothing was done. {advice}"))
                    .with_candidates(&view, others))
            }
        }
    }

    /// The elements that a click at `point` may reach, likeliest first. The app's own hit test knows what lies on top;
    /// the boxes know the small parts that some toolkits' hit tests stop short of.
    pub fn elements_at(&self, view: &View, point: Point) -> Result<Vec<usize>> {
        let scene = &view.scene;
        let size = scene[Scene::ROOT].node.bounds.unwrap_or(view.window.bounds);
        if !(0..size.w).contains(&point.x) || !(0..size.h).contains(&point.y) {
            return Err(Stop::invalid(format!(
                "the point {},{} is outside the window, which is {}×{}",
                point.x, point.y, size.w, size.h
            )));
        }
        let by_box = scene.at_point(point);
        let by_app = self
            .desktop()
            .hit_test(view.window.id, point)?
            .and_then(|handle| scene.index_of(handle))
            .filter(|hit| by_box.contains(hit));
        // Open menus float above whatever the window's own hit test finds.
        let in_menu = by_box.iter().copied().find(|at| scene.ancestors(*at).any(|menu| scene[menu].role == Role::Menu));
        let innermost = by_app.and_then(|hit| by_box.iter().copied().find(|at| scene.subtree(hit).contains(at)));
        let mut hits: Vec<_> = [in_menu, innermost, by_box.first().copied()].into_iter().flatten().collect();
        hits.dedup();
        Ok(hits)
    }
}
