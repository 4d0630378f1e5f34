//! Windows under their lasting numbers, and which one a call means.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use tactum_desktop::{Window, WindowId};
use tactum_risk::AppName;
use tactum_scene::{Rect, text};

use crate::call::Call;
use crate::reply::{Outcome, WindowView};
use crate::stop::{Result, Stop};
use crate::watch::Watched;

const WINDOWS_NAMED: usize = 12;

/// A window as it was last listed.
#[derive(Clone)]
pub(crate) struct Win {
    pub number: u64,
    native: Window,
    pub watched: Arc<Watched>,
    owner_number: Option<u64>,
    covered: f64,
}

impl Deref for Win {
    type Target = Window;

    fn deref(&self) -> &Window {
        &self.native
    }
}

/// Platforms reuse their window ids. These numbers are never reused.
#[derive(Default)]
pub(crate) struct Register {
    open: HashMap<(WindowId, u32), (u64, Arc<Watched>)>,
    last_number: u64,
}

impl Win {
    pub fn id_text(&self) -> String {
        format!("w{}", self.number)
    }

    pub fn describe(&self) -> String {
        format!("{} {} {}", self.id_text(), text::quote(&text::shorten(&self.title, 120)), self.app_label())
    }

    /// An app picks its own name, so anything but a plain word is quoted.
    pub fn app_label(&self) -> String {
        let name = text::shorten(&self.app.name, 40);
        if name.chars().all(|c| c.is_alphanumeric() || "-._".contains(c)) { name } else { text::quote(&name) }
    }

    pub fn app_name(&self) -> AppName {
        AppName::new(&self.app.name, &self.app.id)
    }

    pub fn is_of_app(&self, folded: &str) -> bool {
        [&self.app.name, &self.app.id].iter().any(|name| text::fold(name).contains(folded))
    }

    /// How well a `window` argument names it. Lower is closer.
    pub fn closeness_to(&self, query: &str) -> Option<u8> {
        if let Some(number) = number_in(query) {
            return (number == self.number).then_some(0);
        }
        let (query, title) = (text::fold(query), text::fold(&self.title));
        let tests = [
            title == query,
            [&self.app.name, &self.app.id].iter().any(|name| text::fold(name) == query),
            text::contains_words(&title, &query),
            title.contains(&query) || self.is_of_app(&query),
        ];
        tests.iter().position(|passed| *passed).map(|rank| rank as u8 + 1)
    }

    /// Itself, then its owner, and so on.
    pub fn lineage<'a>(&'a self, all: &'a [Win]) -> impl Iterator<Item = &'a Win> {
        std::iter::successors(Some(self), |window| all.iter().find(|other| Some(other.number) == window.owner_number))
            .take(all.len().max(1))
    }

    /// The modal dialog that must be answered before this window takes input.
    pub fn blocker<'a>(&self, all: &'a [Win]) -> Option<&'a Win> {
        let blocks = |dialog: &&Win| {
            let is_above = self.lineage(all).any(|member| member.number == dialog.number);
            let owned = dialog.lineage(all).any(|member| member.number == self.number);
            dialog.modal
                && !dialog.minimized
                && !is_above
                && (owned || (dialog.owner.is_none() && !self.modal && dialog.app.pid == self.app.pid))
        };
        all.iter().filter(blocks).max_by_key(|dialog| (dialog.lineage(all).count(), dialog.number))
    }

    pub fn view(&self) -> WindowView {
        WindowView {
            id: self.id_text(),
            app: self.app.name.clone(),
            pid: self.app.pid,
            title: self.title.clone(),
            bounds: self.bounds,
            focused: self.focused,
            covered: self.covered,
            minimized: self.minimized,
            elsewhere: self.elsewhere,
            modal: self.modal,
            owner: self.owner_number.map(|number| format!("w{number}")),
        }
    }
}

fn number_in(query: &str) -> Option<u64> {
    query.trim().strip_prefix('w')?.parse().ok()
}

fn share_covered(window: &Window, in_front: &[Window]) -> f64 {
    let covers = in_front.iter().filter(|other| !other.minimized && !other.elsewhere).map(|other| other.bounds);
    let free: i64 = window.bounds.without_all(covers).into_iter().map(Rect::area).sum();
    (100.0 - 100.0 * free as f64 / window.bounds.area().max(1) as f64).round() / 100.0
}

fn listing(windows: &[&Win]) -> String {
    let named: Vec<_> = windows.iter().take(WINDOWS_NAMED).map(|window| window.describe()).collect();
    if named.is_empty() { "none; use `open`".into() } else { named.join("; ") }
}

impl Call<'_> {
    /// Every window within the client's scope, front to back, whether or not it may be read.
    pub fn windows(&self) -> Result<Vec<Win>> {
        let engine = self.engine;
        // Held across the listing, so that an older list can never close a window that a newer one has opened.
        let mut register = engine.register.lock();
        let listed = engine.desktop.windows()?;
        let key = |window: &Window| (window.id, window.app.pid);
        let closed = register.open.extract_if(|open, _| !listed.iter().any(|window| key(window) == *open));
        let closed: Vec<_> = closed.map(|(_, (number, _))| number).collect();
        for window in listed.iter().rev() {
            if !register.open.contains_key(&key(window)) {
                register.last_number += 1;
                let number = register.last_number;
                register.open.insert(key(window), (number, Arc::default()));
            }
        }
        let owner_of = |window: &Window| {
            listed.iter().find(|other| Some(other.id) == window.owner).map(|owner| register.open[&key(owner)].0)
        };
        let numbered = listed.iter().enumerate().map(|(place, window)| {
            let (number, watched) = register.open[&key(window)].clone();
            Win {
                number,
                watched,
                owner_number: owner_of(window),
                covered: share_covered(window, &listed[..place]),
                native: window.clone(),
            }
        });
        let all: Vec<_> = numbered.collect();
        drop(register);
        for number in closed {
            engine.feed.forget(number);
            engine.ids.lock().close_window(number);
            engine.consent.void_where(number, |_, _| false);
        }
        self.session.lock().last_look.retain(|number, _| all.iter().any(|window| window.number == *number));
        Ok(all.iter().filter(|window| self.is_in_scope(window, &all)).cloned().collect())
    }

    /// The window that a look means. With none named or used, that is the front one.
    pub fn window(&self, query: Option<&str>) -> Result<Win> {
        let all = self.windows()?;
        let window = match self.choose(&all, query) {
            Err(_) if query.is_none() => self.allowed(&all).first().copied().ok_or_else(|| self.none_open())?,
            chosen => chosen?,
        };
        let window = window.blocker(&all).filter(|_| !names_exactly(window, query)).unwrap_or(window);
        self.check_window(window)?;
        Ok(window.clone())
    }

    pub fn allowed<'a>(&self, all: &'a [Win]) -> Vec<&'a Win> {
        all.iter().filter(|window| self.check_window(window).is_ok()).collect()
    }

    fn none_open(&self) -> Stop {
        Stop::new(Outcome::NotFound, "no window is open that this client may use; use `open`")
    }

    /// The window named, or else last used, before any modal dialog is considered. An action never guesses beyond that.
    pub fn choose<'a>(&self, all: &'a [Win], query: Option<&str>) -> Result<&'a Win> {
        let trail = self.session.lock().trail.clone();
        let last_used = trail.iter().find_map(|number| all.iter().find(|window| window.number == *number));
        let Some(query) = query else {
            if let Some(window) = last_used {
                return Ok(window);
            }
            let allowed = self.allowed(all);
            let message = |cause: &str| format!("{cause}; pass `window`. Open: {}", listing(&allowed));
            return match (trail.first(), sole_family(&allowed, all)) {
                (Some(closed), _) => {
                    Err(Stop::new(Outcome::Removed, message(&format!("w{closed}, the last used, has closed"))))
                }
                (None, Some(only)) => Ok(only),
                (None, None) if allowed.is_empty() => Err(self.none_open()),
                (None, None) => Err(Stop::new(Outcome::Ambiguous, message("no window has been used yet"))),
            };
        };
        if query.trim().is_empty() {
            return Err(Stop::invalid("`window` is empty; give a window id or a part of a title, or leave it out"));
        }
        let closest = all.iter().filter_map(|window| window.closeness_to(query)).min();
        let mut named: Vec<_> =
            all.iter().filter(|window| closest.is_some() && window.closeness_to(query) == closest).collect();
        if named.iter().any(|window| self.check_window(window).is_ok()) {
            named.retain(|window| self.check_window(window).is_ok());
        }
        let among_named = last_used.filter(|last| named.iter().any(|window| window.number == last.number));
        match (among_named.or_else(|| sole_family(&named, all)), named.first()) {
            (Some(window), _) => Ok(window),
            (None, Some(first)) => {
                self.check_window(first)?;
                Err(Stop::new(
                    Outcome::Ambiguous,
                    format!("{} names several windows; pass one's id: {}", text::quote(query), listing(&named)),
                ))
            }
            (None, None) => {
                let has_closed =
                    number_in(query).is_some_and(|number| self.session.lock().known_windows.contains(&number));
                let (outcome, cause) =
                    if has_closed { (Outcome::Removed, "has closed") } else { (Outcome::NotFound, "names no window") };
                let query = text::quote(&text::shorten(query, 80));
                Err(Stop::new(outcome, format!("{query} {cause}. Open: {}", listing(&self.allowed(all)))))
            }
        }
    }

    /// Makes this the window that later calls default to.
    pub fn turn_to(&self, window: &Win) {
        let mut session = self.session.lock();
        if session.trail.first() != Some(&window.number) {
            // Only a dialog leads back to where the client was. When a main window closes, nothing stands in for it.
            let back = window.owner_number.or(session.trail.first().copied().filter(|_| window.modal));
            let older = session.trail.iter().copied().skip_while(|number| Some(*number) != back).skip(1);
            session.trail = [Some(window.number), back].into_iter().flatten().chain(older).collect();
        }
        session.known_windows.insert(window.number);
    }
}

/// Whether the caller meant this very window, rather than its app.
pub(crate) fn names_exactly(window: &Win, query: Option<&str>) -> bool {
    query.is_some_and(|query| {
        window.closeness_to(query).is_some_and(|closeness| closeness <= 1 || !window.is_of_app(&text::fold(query)))
    })
}

/// The one window among `windows` that all the others are dialogs of.
fn sole_family<'a>(windows: &[&'a Win], all: &[Win]) -> Option<&'a Win> {
    let heads = |head: &&&Win| {
        windows.iter().all(|window| {
            window.lineage(all).any(|member| member.number == head.number)
                || head.blocker(all).is_some_and(|dialog| dialog.number == window.number)
        })
    };
    windows.iter().find(heads).copied()
}
