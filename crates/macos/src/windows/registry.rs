//! The list of windows: order and bounds fresh from the window server, the rest from each app's last survey.
//!
//! Surveys run on threads of their own, so that a frozen app delays nobody.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use tactum_desktop::{APP_DEADLINE, Error, Event, Result, Window, WindowId};

use super::survey::{self, Surveyed};
use crate::ax::Remote;
use crate::notices::Outbox;
use crate::seam::{Element, Mac, RunningApp, ServerWindow};

/// How long a listing waits for an app that is known to have changed. A later answer is announced by an event.
const GRACE: Duration = Duration::from_millis(40);
/// After this a survey is repeated in the background, in case a notification was lost.
const MAX_AGE: Duration = Duration::from_secs(2);
/// An app that is still starting fails at once, and is asked again this soon.
const RETRY_AFTER: Duration = Duration::from_millis(100);
/// The Dock, status items and menus lie at this layer and above.
const DOCK_LAYER: i32 = 20;

/// A window that can be read and acted on.
pub(crate) struct Target {
    pub window: Window,
    pub number: u32,
    pub element: Element,
}

pub(crate) struct Listed {
    pub window: Window,
    pub number: u32,
    pub element: Option<Element>,
}

#[derive(Default)]
struct AppRecord {
    running: RunningApp,
    /// `None` until it has answered once.
    windows: Option<Vec<Surveyed>>,
    /// The numbers of its windows on screen when it was last surveyed, sorted.
    on_screen: Vec<u32>,
    stale: bool,
    surveyed_at: Option<Instant>,
    /// While a survey runs: until when it is worth waiting for.
    awaited_until: Option<Instant>,
    answered: bool,
}

#[derive(Default)]
struct State {
    apps: BTreeMap<u32, AppRecord>,
    enumerated_at: Option<Instant>,
}

pub(crate) struct Registry {
    mac: Arc<dyn Mac>,
    outbox: Outbox,
    state: Mutex<State>,
    surveyed: Condvar,
}

fn is_older(moment: Option<Instant>, age: Duration) -> bool {
    moment.is_none_or(|moment| moment.elapsed() > age)
}

impl Registry {
    pub fn new(mac: Arc<dyn Mac>, outbox: Outbox) -> Self {
        Self { mac, outbox, state: Mutex::default(), surveyed: Condvar::new() }
    }

    /// `None` stands for every app, and for the list of apps itself.
    pub fn mark_stale(&self, pid: Option<u32>) {
        let mut state = self.state.lock();
        state.enumerated_at = state.enumerated_at.filter(|_| pid.is_some());
        state
            .apps
            .iter_mut()
            .filter(|(own, _)| pid.is_none_or(|pid| pid == **own))
            .for_each(|(_, app)| app.stale = true);
    }

    pub fn is_window(&self, pid: u32, element: Element) -> bool {
        let state = self.state.lock();
        let windows = state.apps.get(&pid).and_then(|app| app.windows.as_deref()).unwrap_or_default();
        windows.iter().any(|window| window.element == Some(element))
    }

    /// The window and the window server's number for it.
    pub fn window(self: &Arc<Self>, id: WindowId) -> Result<(Window, u32)> {
        self.find(id).map(|listed| (listed.window, listed.number))
    }

    pub fn target(self: &Arc<Self>, id: WindowId) -> Result<Target> {
        let mut listed = self.find(id)?;
        if listed.window.elsewhere && listed.element.is_none() {
            return Err(survey::on_another_space());
        }
        if listed.element.is_none() {
            // This fails with the true cause if the app is frozen or the permission is missing.
            Remote::application(&*self.mac, listed.window.app.pid).read(&["AXRole"])?;
            self.catch_up(listed.window.app.pid, true);
            listed = self.find(id)?;
        }
        let unseen =
            || Error::Failed("the app does not show this window to accessibility yet; try again shortly".into());
        Ok(Target { element: listed.element.ok_or_else(unseen)?, window: listed.window, number: listed.number })
    }

    fn find(self: &Arc<Self>, id: WindowId) -> Result<Listed> {
        self.list().into_iter().find(|listed| listed.window.id == id).ok_or(Error::Gone)
    }

    /// Waits until what is known of an app that has just answered is up to date.
    pub fn catch_up(self: &Arc<Self>, pid: u32, forced: bool) {
        let deadline = Instant::now() + APP_DEADLINE;
        let is_busy = |state: &mut State| state.apps.get(&pid).is_some_and(|app| app.awaited_until.is_some());
        let mut state = self.state.lock();
        self.surveyed.wait_while_until(&mut state, is_busy, deadline);
        if let Some(app) = state.apps.get_mut(&pid).filter(|app| (app.stale || forced) && app.awaited_until.is_none()) {
            self.start_survey(app, GRACE);
            self.surveyed.wait_while_until(&mut state, is_busy, deadline);
        }
    }

    pub fn list(self: &Arc<Self>) -> Vec<Listed> {
        let mut on_screen = self.mac.windows_on_screen();
        on_screen.retain(|window| (0..DOCK_LAYER).contains(&window.layer));
        let front = self.mac.front_pid();
        let mut state = self.state.lock();
        self.update_apps(&mut state, &on_screen);
        // Twice, as a survey that was under way may have begun before the change.
        for _ in 0..2 {
            state.apps.values_mut().for_each(|app| self.survey_if_due(app, &on_screen));
            let pending = |state: &State| state.apps.values().filter_map(|app| app.awaited_until).max();
            while let Some(until) = pending(&state).filter(|until| *until > Instant::now()) {
                self.surveyed.wait_until(&mut state, until);
            }
        }
        // An Open panel is listed both by its app and by the service that draws it. The app comes first.
        let mut apps: Vec<_> = state.apps.values().collect();
        apps.sort_by_key(|app| !app.running.regular);
        let mut seen = HashSet::new();
        let mut listed: Vec<_> = apps.into_iter().flat_map(|app| app.listed(&on_screen, front)).collect();
        listed.retain(|listed| seen.insert(listed.number));
        listed.sort_by_key(|listed| on_screen.iter().position(|w| w.number == listed.number).unwrap_or(usize::MAX));
        listed
    }

    fn update_apps(&self, state: &mut State, on_screen: &[ServerWindow]) {
        let mut found = Vec::new();
        if is_older(state.enumerated_at, MAX_AGE) {
            state.enumerated_at = Some(Instant::now());
            found.extend(self.mac.running_apps().into_iter().filter(|running| running.regular));
        }
        let strangers = on_screen.iter().filter(|window| !state.apps.contains_key(&window.pid));
        found.extend(strangers.filter_map(|window| self.mac.running_app(window.pid)));
        for running in found {
            let pid = running.app.pid;
            state.apps.entry(pid).or_default().running = running;
        }
        for (pid, _) in state.apps.extract_if(.., |pid, _| !self.mac.is_alive(*pid)) {
            self.mac.ax().release_process(pid);
        }
    }

    fn survey_if_due(self: &Arc<Self>, app: &mut AppRecord, on_screen: &[ServerWindow]) {
        let mut numbers: Vec<_> = on_screen.iter().filter(|window| app.owns(window)).map(|w| w.number).collect();
        numbers.sort_unstable();
        app.stale |= numbers != app.on_screen;
        app.on_screen = numbers;
        let is_old = is_older(app.surveyed_at, if app.answered { MAX_AGE } else { RETRY_AFTER });
        if app.awaited_until.is_none() && (app.stale || is_old) {
            let patience = match app.surveyed_at {
                None => APP_DEADLINE,
                Some(_) if app.stale && app.answered => GRACE,
                Some(_) => Duration::ZERO,
            };
            self.start_survey(app, patience);
        }
    }

    fn start_survey(self: &Arc<Self>, app: &mut AppRecord, patience: Duration) {
        app.stale = false;
        app.awaited_until = Some(Instant::now() + patience);
        let (registry, running, before) = (self.clone(), app.running.clone(), app.windows.clone());
        thread::spawn(move || {
            let found = survey::survey(&*registry.mac, &running, before.as_deref()).ok();
            if let Some(app) = registry.state.lock().apps.get_mut(&running.app.pid) {
                let is_late = app.awaited_until.take().is_some_and(|until| until < Instant::now());
                // A change that came in meanwhile needs one more listing to be picked up.
                if is_late && found.is_some() && (found != before || app.stale) {
                    registry.outbox.emit(Event::Windows);
                }
                app.surveyed_at = Some(Instant::now());
                app.answered = found.is_some();
                app.windows = found.or(before);
            }
            registry.surveyed.notify_all();
        });
    }
}

impl AppRecord {
    fn owns(&self, window: &ServerWindow) -> bool {
        window.pid == self.running.app.pid || self.windows.iter().flatten().any(|own| own.number == window.number)
    }

    fn listed(&self, on_screen: &[ServerWindow], front: Option<u32>) -> Vec<Listed> {
        let mut windows = self.windows.clone().unwrap_or_default();
        // An app that is frozen, still starting or closed to us has its windows listed all the same.
        if windows.iter().all(|window| window.elsewhere) && self.running.regular {
            let own = on_screen.iter().filter(|window| self.owns(window) && survey::looks_like_a_window(window));
            windows.extend(own.map(Surveyed::unseen));
        }
        let order = |number: u32| on_screen.iter().position(|window| window.number == number);
        // While a sheet has the keys, no listed window claims them.
        let key = windows.iter().filter_map(|window| Some((!window.key, order(window.number)?, window.number))).min();
        let is_front = front == Some(self.running.app.pid);
        let listed = windows.into_iter().map(|window| {
            let shown = order(window.number).map(|index| &on_screen[index]);
            Listed {
                number: window.number,
                element: window.element,
                window: Window {
                    id: WindowId(window.number.into()),
                    app: self.running.app.clone(),
                    title: window.title,
                    bounds: shown.filter(|_| !window.minimized).map_or(window.bounds, |shown| shown.bounds),
                    focused: is_front && key.is_some_and(|(.., number)| number == window.number),
                    minimized: window.minimized,
                    elsewhere: window.elsewhere && shown.is_none(),
                    owner: None,
                    modal: window.modal,
                },
            }
        });
        listed.collect()
    }
}
