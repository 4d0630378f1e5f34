//! Second seats: keyboards and pointers of our own, which an app uses while the person keeps theirs.
//!
//! Each app that is being worked on has a station to itself, so that its menus stay open between calls and a frozen
//! app holds up no other. Seats last until the end, since apps may fail on a device that vanishes while in use.

mod device;
mod holes;

mod pointing;
mod station;

use std::sync::Arc;
use std::time::Instant;

use parking_lot::{ArcMutexGuard, Mutex, RawMutex};

use self::device::Seat;
pub(crate) use self::device::remove_abandoned;
pub(crate) use self::station::Station;
use crate::fault::{Outcome, unsupported};
use crate::link::AppId;
use crate::target::Target;

/// Old clients know only 40 devices, and a station takes four.
const MOST_STATIONS: usize = 5;

#[derive(Default)]
pub(crate) struct Seats(Mutex<Vec<Slot>>);

/// The list of slots runs from the least to the most recently used.
struct Slot {
    app: AppId,
    grabs_all_pointers: bool,
    station: Arc<Mutex<Station>>,
}

impl Seats {
    /// A station that has the target's focus, and that the target's app takes for its keyboard and pointer.
    pub fn visit(&self, target: &Target) -> Outcome<ArcMutexGuard<RawMutex, Station>> {
        loop {
            let shared = self.assign(target)?;
            let mut station = shared.lock_arc();
            // Another app may have been given the station while this call waited for it.
            if self.0.lock().iter().any(|slot| slot.app == target.app() && Arc::ptr_eq(&slot.station, &shared)) {
                station.arrive(target)?;
                return Ok(station);
            }
        }
    }

    pub fn is_in_use(&self) -> bool {
        !self.0.lock().is_empty()
    }

    /// Whether the app is being visited, and is of the kind that grabs every pointer for its menus.
    pub fn visits_grabber(&self, app: AppId) -> bool {
        let is_visiting = |slot: &Slot| slot.station.try_lock().is_none_or(|station| station.app().is_some());
        self.0.lock().iter().any(|slot| slot.app == app && slot.grabs_all_pointers && is_visiting(slot))
    }

    /// Hands an app back to the person's seat, unless it is being sent input.
    pub fn leave(&self, app: AppId) {
        self.each_idle(|station| {
            if station.app() == Some(app) {
                station.leave();
            }
        });
    }

    /// Does what is due between calls. Returns when it is next needed, or `None` if no app is being visited.
    pub fn tend(&self) -> Option<Instant> {
        let mut due = Vec::new();
        self.each_idle(|station| due.extend(station.tend()));
        due.into_iter().min()
    }

    fn each_idle(&self, mut work: impl FnMut(&mut Station)) {
        let stations: Vec<_> = self.0.lock().iter().map(|slot| slot.station.clone()).collect();
        stations.iter().filter_map(|station| station.try_lock()).for_each(|mut station| work(&mut station));
    }

    fn assign(&self, target: &Target) -> Outcome<Arc<Mutex<Station>>> {
        let mut slots = self.0.lock();
        let free = |spares_visits: bool| {
            let is_free = |station: &Station| (station.app().is_none() || !spares_visits) && !station.is_grabbed();
            slots.iter().position(|slot| slot.station.try_lock().is_some_and(|station| is_free(&station)))
        };
        let own = slots.iter().position(|slot| slot.app == target.app());
        let station = match own.or_else(|| free(slots.len() < MOST_STATIONS)) {
            Some(index) => slots.remove(index).station,
            None if slots.len() < MOST_STATIONS => Arc::new(Mutex::new(Station::new(Seat::create(target.link)?))),
            None => return unsupported("every second seat is busy or held by an open menu; close a menu"),
        };
        slots.push(Slot { app: target.app(), grabs_all_pointers: target.is_qt_like(), station: station.clone() });
        Ok(station)
    }
}
