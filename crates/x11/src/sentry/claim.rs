//! The person's claim to the focus and to the order of their windows, against the apps being worked on.
//!
//! Each suspect window has a trap. When the focus moves there, the server freezes the person's keyboard in the same
//! step, so that their keys wait until the focus is back.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use tactum_scene::Point;
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{GrabMode22, NotifyMode};
use x11rb::protocol::xproto::{ConnectionExt as _, EventMask, GrabMode, InputFocus, Window};

use super::intent::Intent;
use crate::devices::PERSON;
use crate::fault::Outcome;
use crate::focus::Focus;
use crate::link::{AppId, Link};
use crate::stacking;
use crate::survey::{self, Survey, XWindow};

/// The server drops a change of focus that is stamped earlier than the last. After this pause, ours is later than the
/// one that the manager has just invited the app to make.
const TICK: Duration = Duration::from_millis(2);

/// A manager has its reasons to refuse, such as a window that stays on top, and each refusal stirs another review.
const MOST_REQUESTS: usize = 16;

pub(super) struct Claim {
    home: Focus,
    /// Front to back, as last accepted.
    order: Vec<Window>,
    /// How often in a row the manager has been asked to mend the order.
    requests: usize,
    /// Each suspect process, or `None` for all, with the time when it stops being one.
    suspects: HashMap<Option<u32>, Instant>,
    /// The windows that were open when the claim began, or that the person has used since.
    familiar: HashSet<Window>,
    trapped: HashSet<Window>,
    manager: Option<AppId>,
    intent: Intent,
}

impl Claim {
    /// `None` if no window has the focus.
    pub fn stake(link: &Link, survey: &Survey) -> Outcome<Option<Self>> {
        let Some(home) = Focus::read(link)? else { return Ok(None) };
        link.listen(home.window, EventMask::FOCUS_CHANGE)?;
        let manager = link.ask_property(link.root, link.atoms._NET_SUPPORTING_WM_CHECK)?.number()?;
        Ok(Some(Self {
            home,
            order: survey.order(),
            requests: 0,
            suspects: HashMap::new(),
            familiar: survey.windows.iter().map(|window| window.id).collect(),
            trapped: HashSet::new(),
            manager: manager.map(|window| link.app_of(window)),
            intent: Intent::new(link)?,
        }))
    }

    pub fn suspect(&mut self, link: &Link, pid: Option<u32>, survey: &Survey) -> Outcome<()> {
        let now = Instant::now();
        self.extend(pid, now + super::AFTER_ACTION);
        self.intent.forget(link)?;
        self.requests = 0;
        let shown = survey.windows.iter().filter(|window| pid.is_none_or(|pid| pid == window.pid));
        let shown: Vec<_> = shown.map(|window| window.id).collect();
        // Toolkits keep closed dialogs, to show them again.
        let mut hidden = link.query_tree(link.root)?.reply()?.children;
        hidden.retain(|&window| shown.iter().any(|&other| link.app_of(other) == link.app_of(window)));
        shown.into_iter().chain(hidden).try_for_each(|window| self.trap(link, window))
    }

    pub fn extend(&mut self, pid: Option<u32>, until: Instant) {
        self.suspects.insert(pid, until);
    }

    pub fn home(&self) -> Focus {
        self.home
    }

    pub fn ends(&self) -> Instant {
        self.suspects.values().copied().max().unwrap_or_else(Instant::now)
    }

    pub fn lift_traps(&mut self, link: &Link) -> Outcome<()> {
        link.listen(self.home.window, EventMask::NO_EVENT)?;
        self.trapped.drain().try_for_each(|window| untrap(link, window))
    }

    pub fn handle(&mut self, link: &Link, event: &Event) -> Outcome<()> {
        match event {
            Event::CreateNotify(new) if !new.override_redirect => {
                // The server hands the ids of an app that has ended to the next one.
                self.trapped.remove(&new.window);
                self.familiar.remove(&new.window);
                self.order.retain(|&window| window != new.window);
                self.trap(link, new.window)?;
                // This is a race with the manager, which has far more to do before it gives the window the focus.
                Ok(link.flush()?)
            }
            Event::XinputFocusIn(arrival) if arrival.mode == NotifyMode::GRAB => match Focus::read(link)? {
                Some(focus) if focus.window == self.home.window => Ok(()),
                Some(focus) => self.settle_trap(link, focus),
                None => link.release_device(PERSON.keyboard),
            },
            _ => self.intent.note(link, event, self.home.window),
        }
    }

    /// Deals with a focus that moved past the traps.
    pub fn review_focus(&mut self, link: &Link, focus: Option<Focus>, survey: &Survey) -> Outcome<()> {
        if let Some(focus) = focus.filter(|focus| *focus != self.home) {
            if self.is_theft(link, focus.window)? {
                self.go_home(WaitingKeys::hold(link, focus)?)?;
                self.trap(link, focus.window)?;
            } else {
                if focus.window != self.home.window {
                    self.order = survey.order();
                }
                self.accept(link, focus)?;
            }
        }
        Ok(())
    }

    pub fn review_order(&mut self, link: &Link, survey: &Survey) -> Outcome<()> {
        let order = survey.order();
        if order == self.order {
            self.requests = 0;
            return Ok(());
        }
        let Some(home) = survey.window(self.home.window) else { return Ok(()) };
        let mut intruders = Vec::new();
        for window in &survey.windows {
            if self.intrudes(link, window, home)? {
                intruders.push(window.id);
            }
        }
        let raises = stacking::raises(&self.order, &order, Some(home.id), |window| intruders.contains(&window));
        if raises.is_empty() {
            (self.order, self.requests) = (order, 0);
        } else if self.requests < MOST_REQUESTS {
            self.requests += 1;
            stacking::raise_all(link, &raises)?;
        }
        Ok(())
    }

    fn trap(&mut self, link: &Link, window: Window) -> Outcome<()> {
        if window != self.home.window && Some(link.app_of(window)) != self.manager && self.trapped.insert(window) {
            // A trap springs without a word of its own.
            link.listen_to_arrivals(window, true)?;
            link.trap_focus(PERSON.keyboard, window, GrabMode22::SYNC)?;
        }
        Ok(())
    }

    fn settle_trap(&mut self, link: &Link, focus: Focus) -> Outcome<()> {
        let waiting = WaitingKeys::hold(link, focus)?;
        if self.is_theft(link, focus.window)? {
            return self.go_home(waiting);
        }
        // The trap hid the move from the manager and the apps, so it is made again in the open.
        waiting.release_after(|| {
            let detour = link.resting_window(Point { x: -1, y: -1 })?;
            if !self.home.restore(link)? {
                link.set_input_focus(InputFocus::NONE, detour, CURRENT_TIME)?;
            }
            focus.restore(link)?;
            link.destroy_window(detour)?;
            Ok(())
        })?;
        // The window that the person turned to may be raised at any moment now.
        self.order.retain(|&other| other != focus.window);
        self.order.insert(0, focus.window);
        self.accept(link, focus)
    }

    fn go_home(&self, waiting: WaitingKeys) -> Outcome<()> {
        std::thread::sleep(TICK);
        let link = waiting.0;
        waiting.release_after(|| self.home.restore(link).map(drop))
    }

    fn accept(&mut self, link: &Link, focus: Focus) -> Outcome<()> {
        let former = std::mem::replace(&mut self.home, focus).window;
        if former == focus.window {
            return Ok(());
        }
        self.familiar.insert(focus.window);
        self.trapped.remove(&focus.window);
        untrap(link, focus.window)?;
        link.listen(former, EventMask::NO_EVENT)?;
        link.listen(focus.window, EventMask::FOCUS_CHANGE)?;
        self.intent.moved_on(focus.window);
        match survey::describe(link, former)? {
            Some(former) if self.is_suspect(&former) => self.trap(link, former.id),
            _ => Ok(()),
        }
    }

    fn is_theft(&self, link: &Link, window: Window) -> Outcome<bool> {
        let (window, home) = (survey::describe(link, window)?, survey::describe(link, self.home.window)?);
        let Some((window, home)) = window.zip(home) else { return Ok(false) };
        Ok(link.is_viewable(self.home.exact)? && self.intrudes(link, &window, &home)?)
    }

    fn intrudes(&self, link: &Link, window: &XWindow, home: &XWindow) -> Outcome<bool> {
        // The person's window takes no keys while its modal dialog is open.
        let blocks_home = window.modal && window.owner.map_or(window.pid == home.pid, |owner| owner == home.id);
        Ok(if window.id == home.id || blocks_home {
            false
        } else if self.familiar.contains(&window.id) {
            self.is_suspect(window) && !self.intent.chose(link, window)?
        } else {
            let was_chosen = self.order.contains(&window.id) && self.intent.chose(link, window)?;
            !was_chosen && !self.intent.opened(window, home)
        })
    }

    fn is_suspect(&self, window: &XWindow) -> bool {
        self.suspects.contains_key(&None) || self.suspects.contains_key(&Some(window.pid))
    }
}

fn untrap(link: &Link, window: Window) -> Outcome<()> {
    link.untrap_focus(PERSON.keyboard, window)?;
    link.listen_to_arrivals(window, false)
}

/// The person's keyboard, frozen until this is dropped. A trap's own grab would end, and let the waiting keys go, just
/// before the focus moves on.
struct WaitingKeys<'a>(&'a Link);

impl<'a> WaitingKeys<'a> {
    fn hold(link: &'a Link, focus: Focus) -> Outcome<Self> {
        let waiting = Self(link);
        link.grab_device(PERSON.keyboard, focus.window, GrabMode::SYNC)?;
        Ok(waiting)
    }

    /// No trap springs during a grab, so nobody else may move the focus between `work` and the release.
    fn release_after(self, work: impl FnOnce() -> Outcome<()>) -> Outcome<()> {
        let _alone = self.0.alone()?;
        let outcome = work();
        drop(self);
        outcome
    }
}

impl Drop for WaitingKeys<'_> {
    fn drop(&mut self) {
        let _ = self.0.release_device(PERSON.keyboard);
    }
}
