//! Where each element that was read sits, so that a later read of it alone, or a notification, means the same.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tactum_scene::Role;

use super::context::Context;
use crate::seam::{Element, Mac};

/// How long after Chromium's tree is switched on a window without a page counts as still loading.
const PAGE_DELAY: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// The app whose window it is in, which need not be the process that serves it.
    pub pid: u32,
    pub parent: Option<Element>,
    pub context: Context,
    pub role: Role,
    pub focused: bool,
}

struct Watched {
    host: u32,
    page_due: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Places {
    places: Mutex<HashMap<Element, Place>>,
    watched: Mutex<HashMap<u32, Watched>>,
}

impl Places {
    pub fn get(&self, element: Element) -> Option<Place> {
        self.places.lock().get(&element).copied()
    }

    pub fn put(&self, element: Element, place: Place) {
        self.places.lock().insert(element, place);
    }

    pub fn forget(&self, element: Element) {
        self.places.lock().remove(&element);
    }

    pub fn forget_ended(&self, mac: &dyn Mac) {
        let ended: Vec<_> = self.watched.lock().extract_if(|pid, _| !mac.is_alive(*pid)).map(|(pid, _)| pid).collect();
        for pid in ended {
            self.places.lock().retain(|_, place| place.pid != pid);
            mac.ax().release_process(pid);
        }
    }

    /// Those that had the focus when they were last read.
    pub fn focused(&self, pid: u32) -> Vec<Element> {
        let places = self.places.lock();
        places.iter().filter(|(_, place)| place.pid == pid && place.focused).map(|(element, _)| *element).collect()
    }

    /// `host` is the app that `pid` draws for: itself, unless it is the service behind an Open or Save panel.
    pub fn watch(&self, pid: u32, host: u32, expects_page: bool) {
        self.watched.lock().insert(pid, Watched { host, page_due: expects_page.then(|| Instant::now() + PAGE_DELAY) });
    }

    pub fn is_watched(&self, pid: u32) -> bool {
        self.watched.lock().contains_key(&pid)
    }

    pub fn host_of(&self, pid: u32) -> u32 {
        self.watched.lock().get(&pid).map_or(pid, |watched| watched.host)
    }

    pub fn awaits_page(&self, pid: u32) -> bool {
        self.watched.lock().get(&pid).and_then(|watched| watched.page_due).is_some_and(|due| due > Instant::now())
    }

    pub fn page_arrived(&self, pid: u32) {
        self.watched.lock().entry(pid).and_modify(|watched| watched.page_due = None);
    }
}
