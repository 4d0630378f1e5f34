//! The notifications that the difference between two trees gives rise to.

use std::collections::BTreeMap;

use tactum_macos::seam::{Element, Notice};

use crate::tree::Live;
use crate::world::World;

impl World {
    pub fn announce_changes(&mut self, before: &BTreeMap<Element, Live>) {
        let mut changes = Vec::new();
        for (element, old) in before.iter().filter(|(element, _)| !self.tree.live.contains_key(element)) {
            changes.push((old.server, *element, "AXUIElementDestroyed"));
        }
        for (element, new) in &self.tree.live {
            let names = match before.get(element) {
                Some(old) => notifications(old, new),
                None => match &*new.role {
                    "AXWindow" => vec!["AXWindowCreated"],
                    "AXSheet" => vec!["AXSheetCreated"],
                    "AXMenu" => vec!["AXMenuOpened"],
                    _ => Vec::new(),
                },
            };
            // A new sheet is announced by the app whose window it is on.
            let pid = if new.role == "AXSheet" { new.pid } else { new.server };
            changes.extend(names.into_iter().map(|name| (pid, *element, name)));
        }
        for (pid, element, name) in changes {
            let listeners = [element, self.tree.application(pid)];
            if listeners.into_iter().any(|listener| self.observed.contains(&(listener, name.into()))) {
                self.notices.push(Notice::Ax { pid, element, name: name.into() });
            }
        }
    }
}

/// As in AppKit, nothing is said when a control is enabled or disabled.
fn notifications(old: &Live, new: &Live) -> Vec<&'static str> {
    let differs = |name| old.attributes.get(name) != new.attributes.get(name);
    let (is_window, size) = (new.role == "AXWindow", |live: &Live| live.frame.map(|frame| (frame.w, frame.h)));
    [
        ("AXValueChanged", differs("AXValue")),
        ("AXTitleChanged", differs("AXTitle")),
        ("AXSelectedTextChanged", differs("AXSelectedTextRange")),
        ("AXFocusedUIElementChanged", differs("AXFocused") && new.is("AXFocused", true)),
        ("AXFocusedWindowChanged", differs("AXFocusedWindow")),
        ("AXSelectedRowsChanged", differs("AXSelected") && new.role == "AXRow"),
        (
            if new.is("AXSelected", true) { "AXMenuOpened" } else { "AXMenuClosed" },
            differs("AXSelected") && new.number == 0,
        ),
        (
            if new.is("AXMinimized", true) { "AXWindowMiniaturized" } else { "AXWindowDeminiaturized" },
            differs("AXMinimized"),
        ),
        (if new.is_list() { "AXRowCountChanged" } else { "AXLayoutChanged" }, old.children != new.children),
        ("AXWindowResized", is_window && size(old) != size(new)),
        ("AXWindowMoved", is_window && old.frame != new.frame),
    ]
    .into_iter()
    .filter_map(|(name, happened)| happened.then_some(name))
    .collect()
}
