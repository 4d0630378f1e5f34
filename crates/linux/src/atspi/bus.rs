//! The connection to the accessibility bus, and who is on it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use futures_util::future::try_join_all;
use parking_lot::Mutex;
use tactum_desktop::{APP_DEADLINE, Error, Event, EventSink, Result};
use zbus::Connection;
use zbus::zvariant::Value;

use super::events::{self, Barriers};
use super::link::{ACCESSIBLE, Link, PROPERTIES, ROOT_PATH, Reference};
use super::peer::Peer;

const DBUS: &str = "org.freedesktop.DBus";
const DBUS_PATH: &str = "/org/freedesktop/DBus";
const REGISTRY: &str = "org.a11y.atspi.Registry";

pub(crate) struct Bus {
    calls: Connection,
    /// Carries only signals and the replies that mark a place among them.
    pub(super) events: Connection,
    pub(super) barriers: Barriers,
    sink: Arc<OnceLock<EventSink>>,
    pids: Mutex<HashMap<String, u32>>,
    pub(super) peers: Mutex<HashMap<String, Arc<Peer>>>,
}

fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::Unavailable {
        cause: format!("There is no accessibility bus ({cause})"),
        fix: "Install at-spi2-core and run Tactum inside the desktop's session, or use --desktop private".into(),
    }
}

async fn connect(address: &str) -> Result<Connection> {
    let connecting = async { zbus::connection::Builder::address(address)?.build().await };
    tokio::time::timeout(APP_DEADLINE, connecting)
        .await
        .map_err(|_| unavailable("its socket does not answer"))?
        .map_err(unavailable)
}

impl Bus {
    /// Asks the session bus for the address, which starts the accessibility bus if need be.
    pub async fn address_from(session_address: Option<&str>) -> Result<String> {
        let session =
            connect(session_address.ok_or_else(|| unavailable("DBUS_SESSION_BUS_ADDRESS is not set"))?).await?;
        let launcher = Link::to(&session, "org.a11y.Bus");
        let address = launcher.call("/org/a11y/bus", "org.a11y.Bus", "GetAddress", &()).await.ok().flatten();
        let address = address.ok_or_else(|| unavailable("the session bus cannot start org.a11y.Bus"))?;
        // Qt and Chromium export a tree only while this is on.
        launcher
            .reply("/org/a11y/bus", PROPERTIES, "Set", &("org.a11y.Status", "IsEnabled", Value::Bool(true)))
            .await?;
        Ok(address)
    }

    pub async fn connect(address: &str, sink: Arc<OnceLock<EventSink>>) -> Result<Arc<Self>> {
        let (calls, events) = futures_util::try_join!(connect(address), connect(address))?;
        let bus = Arc::new(Self {
            calls,
            events,
            sink,
            barriers: Barriers::default(),
            pids: Mutex::default(),
            peers: Mutex::default(),
        });
        events::listen(&bus);
        bus.match_rule("AddMatch", "type='signal',member='NameOwnerChanged'").await?;
        bus.match_rule("AddMatch", "type='signal',interface='org.a11y.atspi.Event.Window'").await?;
        // What this tells of must be known even of an app that is no longer being watched.
        bus.match_rule("AddMatch", "type='signal',member='RowReordered'").await?;
        // Apps send no events, and GTK3 builds no cache, until somebody has registered an interest.
        let registry = Link::to(&bus.events, REGISTRY);
        let interests = ["object:", "window:", "document:"].map(|kind| (kind, Vec::<String>::new(), ""));
        let register = |interest| registry.reply("/org/a11y/atspi/registry", REGISTRY, "RegisterEvent", interest);
        try_join_all(interests.iter().map(register)).await.map_err(|_| unavailable("its registry does not answer"))?;
        Ok(bus)
    }

    pub fn is_closed(&self) -> bool {
        self.calls.is_closed() || self.events.is_closed()
    }

    pub(super) fn emit(&self, event: Event) {
        if let Some(sink) = self.sink.get() {
            sink(event);
        }
    }

    async fn match_rule(&self, change: &str, rule: &str) -> Result<()> {
        Link::to(&self.events, DBUS).reply(DBUS_PATH, DBUS, change, &rule).await.map(drop)
    }

    /// Listens to this app's events from now on.
    pub async fn watch(&self, peer: &Peer) -> Result<()> {
        let was_watched = peer.watched.lock().replace(Instant::now()).is_some();
        if was_watched { Ok(()) } else { self.match_rule("AddMatch", &signals_from(peer)).await }
    }

    pub(super) async fn unwatch(&self, peer: &Peer) {
        _ = self.match_rule("RemoveMatch", &signals_from(peer)).await;
    }

    pub(super) fn depart(&self, bus_name: &str) -> Option<Arc<Peer>> {
        self.pids.lock().remove(bus_name);
        self.peers.lock().remove(bus_name)
    }

    pub(super) async fn pid_of(&self, bus_name: &str) -> Result<u32> {
        if let Some(pid) = self.pids.lock().get(bus_name) {
            return Ok(*pid);
        }
        let pid = Link::to(&self.calls, DBUS).call(DBUS_PATH, DBUS, "GetConnectionUnixProcessID", &bus_name).await?;
        self.pids.lock().extend(pid.map(|pid| (bus_name.to_owned(), pid)));
        Ok(pid.unwrap_or_default())
    }

    /// The bus is asked rather than the registry, which misses Qt apps that started before it did.
    pub(super) async fn names_of(&self, pid: u32) -> Result<Vec<String>> {
        let names: Option<Vec<String>> = Link::to(&self.calls, DBUS).call(DBUS_PATH, DBUS, "ListNames", &()).await?;
        let names: Vec<_> = names.into_iter().flatten().filter(|name| name.starts_with(':')).collect();
        let pids = try_join_all(names.iter().map(|name| self.pid_of(name))).await?;
        Ok(names.into_iter().zip(pids).filter(|(_, owner)| *owner == pid).map(|(name, _)| name).collect())
    }

    pub(super) async fn registered_names(&self) -> Result<Vec<String>> {
        let apps: Option<Vec<Reference>> =
            Link::to(&self.calls, REGISTRY).call(ROOT_PATH, ACCESSIBLE, "GetChildren", &()).await?;
        Ok(apps.into_iter().flatten().map(|(name, _)| name).collect())
    }

    pub(super) async fn peer(&self, bus_name: &str, pid: u32) -> Result<Option<Arc<Peer>>> {
        if let Some(known) = self.peers.lock().get(bus_name) {
            return Ok(Some(known.clone()));
        }
        let met = Peer::meet(&self.calls, bus_name, pid).await?;
        Ok(met.map(|peer| self.peers.lock().entry(bus_name.to_owned()).or_insert_with(|| Arc::new(peer)).clone()))
    }
}

fn signals_from(peer: &Peer) -> String {
    format!("type='signal',sender='{}'", peer.bus_name)
}
