//! Lending a background window the key status without raising it, and handing that straight back.

use std::thread;
use std::time::Duration;

use tactum_desktop::{Cancel, Error, Result};

use super::wait_until;
use crate::MacDesktop;
use crate::seam::{Activity, Element, EventRecord};
use crate::windows::Target;

/// The person's keys are lost while the focus is lent, so it waits for a pause this long in their typing.
const PAUSE: Duration = Duration::from_millis(300);
const PAUSE_PATIENCE: Duration = Duration::from_secs(3);
const KEY_PATIENCE: Duration = Duration::from_millis(500);
/// Some apps miss the second record of a pair if it comes at once.
const RECORD_GAP: Duration = Duration::from_millis(10);

fn record(kind: u8, window: u32) -> EventRecord {
    let mut record = [0; _];
    record[0x04] = 0xF8;
    record[0x08] = kind;
    record[0x3C..0x40].copy_from_slice(&window.to_le_bytes());
    record
}

fn focus_record(window: u32, gains: bool) -> EventRecord {
    let mut record = record(0x0D, window);
    record[0x8A] = if gains { 0x01 } else { 0x02 };
    record
}

fn make_key_records(window: u32) -> [EventRecord; 2] {
    [0x01, 0x02].map(|kind| {
        let mut record = record(kind, window);
        record[0x20..0x30].fill(0xFF);
        record[0x3A] = 0x10;
        record
    })
}

/// Hands the focus back when dropped, so also after an error or a panic.
struct Loan<'a> {
    desktop: &'a MacDesktop,
    borrower: u32,
    /// The front app, and its key window if it has one.
    lender: Option<(u32, Option<u32>)>,
    is_same_app: bool,
}

impl Loan<'_> {
    fn pass(&self, from: Option<u32>, to: Option<u32>, make_key: bool) {
        let post = |window, record: EventRecord| self.desktop.mac.post_record(window, &record);
        if let Some(from) = from {
            post(from, focus_record(from, false));
            thread::sleep(RECORD_GAP);
        }
        if let Some(to) = to {
            post(to, focus_record(to, true));
            make_key_records(to).into_iter().filter(|_| make_key).for_each(|record| _ = post(to, record));
        }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        // If the person has switched apps meanwhile, the system has already given the focus to their choice.
        let front = self.desktop.mac.front_pid();
        let lender = self.lender.filter(|(pid, _)| Some(*pid) == front).and_then(|(_, window)| window);
        self.pass(Some(self.borrower), lender, self.is_same_app);
    }
}

impl MacDesktop {
    /// The app's focused window, if that is the target or one of its sheets.
    pub(crate) fn key_window_in(&self, target: &Target) -> Result<Option<Element>> {
        let Some(focused) = self.application(target.window.app.pid).follow("AXFocusedWindow")? else { return Ok(None) };
        let is_inside = focused.element == target.element || focused.lineage()?.contains(&target.element);
        Ok(is_inside.then_some(focused.element))
    }

    /// Runs `work` while the target is its app's focused window, and tells it whether the app also believes itself
    /// active. Without SkyLight that may not be so.
    pub(crate) fn with_key_window(
        &self,
        target: &Target,
        cancel: &Cancel,
        work: impl FnOnce(bool) -> Result<()>,
    ) -> Result<()> {
        let _turn = self.input_turn.lock();
        let (pid, front) = (target.window.app.pid, self.mac.front_pid());
        let is_focused = self.key_window_in(target)?.is_some();
        let not_focused = || Error::Unsupported("another window of this app has its keyboard focus".into());
        if is_focused && front == Some(pid) {
            return work(true);
        }
        if !self.has_skylight() || target.window.minimized || target.window.elsewhere {
            return if is_focused { work(false) } else { Err(not_focused()) };
        }
        if !wait_until(PAUSE_PATIENCE, cancel, || Ok(self.mac.time_since(Activity::Typing) >= PAUSE))? {
            let cause = if cancel.is_cancelled() { "it was cancelled" } else { "the person is typing; try again" };
            return Err(Error::Interrupted { sent: 0, cause: cause.into() });
        }
        let front = self.mac.front_pid();
        let lender_window = self.registry.list().into_iter().find(|listed| listed.window.focused).map(|l| l.number);
        let loan = Loan {
            desktop: self,
            borrower: target.number,
            lender: front.map(|pid| (pid, lender_window)),
            is_same_app: front == Some(pid),
        };
        loan.pass(lender_window, Some(target.number), !is_focused);
        thread::sleep(RECORD_GAP);
        if !wait_until(KEY_PATIENCE, cancel, || Ok(self.key_window_in(target)?.is_some()))? {
            return Err(not_focused());
        }
        let outcome = work(true);
        // A menu command runs just after its press is answered, and must still find the window key.
        thread::sleep(RECORD_GAP);
        outcome
    }
}
