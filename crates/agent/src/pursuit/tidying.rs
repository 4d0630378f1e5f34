//! Leaves the desktop as the person had it, but for the work that was asked for.

use tactum_desktop::Cancel;
use tactum_engine::Leave;
use tactum_engine::reply::Outcome;
use tactum_engine::request::{Common, List, Manage, Request, WindowAction};

use super::Pursuit;
use super::looking::observation;

impl Pursuit<'_> {
    pub(super) fn tidy_up(&mut self) {
        // First, since on X11 what was copied goes with its app.
        match self.hands.give_back_clipboard() {
            Ok(restored) => self.report.clipboard_restored = restored,
            Err(fault) => self.report.clipboard_fault = Some(fault).filter(|_| !self.history.is_empty()),
        }
        // A window that has strayed out of bounds must still be closed, and after a cancellation too.
        let (leave, cancel) = (Leave { no_projections: true, ..Leave::default() }, Cancel::default());
        let call = |request: &Request| self.hands.call(request, &leave, &cancel);
        let mut ours = if self.opened.is_empty() { Vec::new() } else { call(&Request::List(List::default())).windows };
        ours.retain(|window| self.opened.contains(&window.id));
        ours.sort_by_key(|window| self.opened.iter().position(|id| *id == window.id));
        for window in ours.into_iter().rev() {
            if call(&observation(Some(&window.id))).document.modified {
                self.report.left_open.push(format!("{}, which has unsaved work", window.title));
                continue;
            }
            let common =
                Common { window: Some(window.id), reason: Some("the task is over".into()), ..Common::default() };
            match call(&Request::Window(Manage { action: WindowAction::Close, common, ..Manage::default() })).outcome {
                Outcome::Done | Outcome::Removed => self.report.closed.push(window.title),
                _ => self.report.left_open.push(window.title),
            }
        }
    }
}
