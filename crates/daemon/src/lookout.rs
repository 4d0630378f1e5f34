//! Keeps a link to each of the user's daemons, those that start later too, and tells when their approvals change.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use crate::protocol::{PersonAsk, Role};
use crate::{Folders, Link, Result, address, cannot};

/// Keeps no daemon from leaving.
pub struct Lookout {
    shared: Arc<Shared>,
    _sockets: RecommendedWatcher,
}

struct Shared {
    /// By the daemon's pid.
    links: Mutex<BTreeMap<u32, Arc<Link>>>,
    on_change: Box<dyn Fn() + Send + Sync>,
}

impl Lookout {
    pub fn start(folders: &Folders, on_change: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let shared = Arc::new(Shared { links: Mutex::default(), on_change: Box::new(on_change) });
        let (for_events, own_folders) = (shared.clone(), folders.clone());
        let on_event = move |event: notify::Result<Event>| {
            let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
            let mut sockets = address::all_sockets(&own_folders);
            sockets.retain(|socket| event.paths.iter().any(|path| path.file_name() == socket.file_name()));
            sockets.into_iter().for_each(|socket| for_events.follow(socket));
        };
        let mut sockets = notify::recommended_watcher(on_event).map_err(cannot("watch for daemons"))?;
        sockets.watch(&folders.runtime, RecursiveMode::NonRecursive).map_err(cannot("watch for daemons"))?;
        address::all_sockets(folders).into_iter().for_each(|socket| shared.follow(socket));
        Ok(Self { shared, _sockets: sockets })
    }

    pub fn links(&self) -> Vec<Arc<Link>> {
        self.shared.links.lock().values().cloned().collect()
    }
}

impl Shared {
    fn follow(self: &Arc<Self>, socket: PathBuf) {
        let shared = self.clone();
        std::thread::spawn(move || {
            let Some(link) = Link::to(&socket, Role::Lookout).map(Arc::new) else { return };
            if !Arc::ptr_eq(shared.links.lock().entry(link.pid()).or_insert(link.clone()), &link) {
                return;
            }
            while link.ask_person(PersonAsk::AwaitChange).is_ok() {
                (shared.on_change)();
            }
            shared.links.lock().remove(&link.pid());
            (shared.on_change)();
        });
    }
}
