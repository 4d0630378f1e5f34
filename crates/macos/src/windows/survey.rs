//! Asking one app about its windows, and matching them with the window server's.

use tactum_desktop::{Error, Result};
use tactum_scene::Rect;

use crate::ax::{Attributes, Remote};
use crate::notices;
use crate::seam::{Element, Mac, RunningApp, ServerWindow};

/// Apps keep many smaller windows for their own ends.
const SMALLEST_WINDOW: i32 = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Surveyed {
    pub number: u32,
    /// `None` for a window that only the window server tells of.
    pub element: Option<Element>,
    pub title: String,
    pub bounds: Rect,
    /// It gets the keys whenever its app is in front.
    pub key: bool,
    /// Or its whole app is hidden.
    pub minimized: bool,
    pub elsewhere: bool,
    pub modal: bool,
}

pub(super) fn on_another_space() -> Error {
    Error::Unsupported("the window is on another Space; ask the person to bring it to this one".into())
}

pub(super) fn looks_like_a_window(window: &ServerWindow) -> bool {
    window.layer == 0 && window.bounds.w.min(window.bounds.h) >= SMALLEST_WINDOW
}

impl Surveyed {
    pub fn unseen(window: &ServerWindow) -> Self {
        let (number, bounds, title) = (window.number, window.bounds, window.title.clone());
        Self { number, element: None, title, bounds, key: false, minimized: false, elsewhere: false, modal: false }
    }
}

/// `before` is the last survey that succeeded, if any.
pub(super) fn survey(mac: &dyn Mac, running: &RunningApp, before: Option<&[Surveyed]>) -> Result<Vec<Surveyed>> {
    let pid = running.app.pid;
    let app = Remote::application(mac, pid);
    if before.is_none() {
        app.observe(notices::OF_WINDOWS)?;
    }
    let before = before.unwrap_or_default();
    let state = app.read(&["AXRole", "AXWindows", "AXFocusedWindow", "AXHidden"])?;
    let mut windows = Vec::new();
    for element in state.elements("AXWindows") {
        let known = before.iter().find(|window| window.element == Some(*element)).map(|window| window.number);
        match survey_window(mac, app.to(*element), known, &state) {
            Ok(window) => windows.extend(window),
            Err(Error::Gone | Error::Failed(_)) => {}
            Err(error) => return Err(error),
        }
    }
    // Windows on other Spaces are not in `AXWindows`, but an element from before such a window left still works.
    for window in mac.all_windows().iter().filter(|window| window.pid == pid && looks_like_a_window(window)) {
        let is_listed = windows.iter().any(|listed| listed.number == window.number);
        if running.regular && !is_listed && mac.is_on_another_space(window.number) {
            let seen = before.iter().find(|seen| seen.number == window.number).cloned();
            let seen = seen.unwrap_or_else(|| Surveyed::unseen(window));
            windows.push(Surveyed { bounds: window.bounds, key: false, elsewhere: true, ..seen });
        }
    }
    Ok(windows)
}

fn survey_window(mac: &dyn Mac, window: Remote<'_>, known: Option<u32>, app: &Attributes) -> Result<Option<Surveyed>> {
    let facts = window.read(&["AXRole", "AXSubrole", "AXTitle", "AXPosition", "AXSize", "AXMinimized", "AXModal"])?;
    // Finder lists the desktop, as a scroll area.
    let Some(bounds) = facts.frame().filter(|_| facts.role() == "AXWindow") else { return Ok(None) };
    let number = match known {
        Some(number) => Some(number),
        None => window.window_number()?.or_else(|| number_by_bounds(mac, window, bounds)),
    };
    let Some(number) = number else { return Ok(None) };
    if known.is_none() {
        window.observe(notices::OF_EACH_WINDOW)?;
    }
    let minimized = facts.is("AXMinimized") || app.is("AXHidden");
    Ok(Some(Surveyed {
        number,
        element: Some(window.element),
        title: facts.text("AXTitle").into(),
        bounds,
        key: app.element("AXFocusedWindow") == Some(window.element),
        minimized,
        elsewhere: !minimized && mac.is_on_another_space(number),
        modal: facts.is("AXModal"),
    }))
}

/// For a system without the private call that gives a window's number. Twins are left unmatched.
fn number_by_bounds(mac: &dyn Mac, window: Remote<'_>, bounds: Rect) -> Option<u32> {
    let pid = mac.ax().pid_of(window.element)?;
    let mut alike = mac.all_windows().into_iter().filter(|other| other.pid == pid && other.bounds == bounds);
    alike.next().filter(|_| alike.next().is_none()).map(|only| only.number)
}
