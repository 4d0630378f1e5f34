//! The seam of the macOS back end, answered from the simulated world.

mod ax;
mod events;
mod screen;
mod scripts;
mod workspace;

use std::sync::{Arc, OnceLock, Weak};
use std::thread;
use std::time::Instant;

use parking_lot::{Condvar, Mutex, MutexGuard};
use tactum_desktop::Cancel;
use tactum_macos::seam::{Ax, Mac, NoticeSink, Prompt};

use crate::world::World;
use crate::{Fault, Permission};

pub struct SimMac {
    world: Mutex<World>,
    /// Wakes the callers that a hung app keeps waiting.
    changed: Condvar,
    sink: OnceLock<NoticeSink>,
    this: Weak<Self>,
}

impl SimMac {
    pub fn new(world: World) -> Arc<Self> {
        Arc::new_cyclic(|this| Self {
            world: Mutex::new(world),
            changed: Condvar::new(),
            sink: OnceLock::new(),
            this: this.clone(),
        })
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock()
    }

    /// Makes a change, and then shows and announces all that follows from it.
    pub fn change<T>(&self, change: impl FnOnce(&mut World) -> T) -> T {
        let mut world = self.world();
        let result = change(&mut world);
        self.publish(&mut world);
        result
    }

    fn publish(&self, world: &mut World) {
        world.refresh();
        let notices = std::mem::take(&mut world.notices);
        if let Some(sink) = self.sink.get().filter(|_| !world.faults.contains(&Fault::DroppedNotifications)) {
            notices.into_iter().for_each(&**sink);
        }
        self.changed.notify_all();
        let late_sheets = world.windows.iter().filter(|window| world.tree.sheet_of(window).is_none());
        if let Some(due) = late_sheets.filter_map(|window| window.sheet_due).min() {
            let this = self.this.clone();
            thread::spawn(move || {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                this.upgrade().inspect(|mac| mac.change(|_| ()));
            });
        }
    }

    fn is_granted(&self, permission: Permission) -> bool {
        !self.world().faults.contains(&Fault::Revoked(permission))
    }
}

impl Prompt for SimMac {
    fn authenticate(&self, _reason: &str, _cancel: &Cancel) -> Result<bool, String> {
        self.world().person.answer.ok_or_else(|| "nobody is at the simulated Mac".into())
    }
}

impl Mac for SimMac {
    fn ax(&self) -> &dyn Ax {
        self
    }

    fn listen(&self, sink: NoticeSink) {
        self.sink.set(sink).ok();
    }

    /// Notices go to the sink as they arise.
    fn drain_notices(&self) {}

    fn responsible_app(&self) -> String {
        "the simulated Terminal".into()
    }

    /// The simulated person's focus is guarded just as a real one's.
    fn is_attended(&self) -> bool {
        true
    }
}
