//! One app's connection to the accessibility bus.

use std::collections::HashSet;
use std::time::Instant;

use parking_lot::Mutex;
use tactum_desktop::{Error, Result};
use tactum_scene::Handle;
use zbus::Connection;

use super::link::{APPLICATION, Link, ROOT_PATH};
use super::objects::{Object, Objects};
use crate::toolkit::Toolkit;

pub(crate) struct Peer {
    pub(super) bus_name: String,
    /// Of the process that owns its windows, which is not the bus's idea of it inside a sandbox.
    pub pid: u32,
    pub toolkit: Toolkit,
    /// For reads: the app's own socket where it has one, which spares the hop through the bus.
    pub(super) link: Link,
    direct_address: Option<String>,
    pub(super) objects: Mutex<Objects>,
    /// Containers whose changes this toolkit does not announce.
    pub(super) silent: Mutex<HashSet<Handle>>,
    /// When it was last read, if its events are being listened to.
    pub(super) watched: Mutex<Option<Instant>>,
}

impl Peer {
    /// `None` for a connection that exports no tree, such as a screen reader's.
    pub(super) async fn meet(connection: &Connection, bus_name: &str, pid: u32) -> Result<Option<Self>> {
        let shared = Link::to(connection, bus_name);
        let (name, version, address) = futures_util::try_join!(
            shared.property::<String>(ROOT_PATH, APPLICATION, "ToolkitName"),
            shared.property::<String>(ROOT_PATH, APPLICATION, "Version"),
            shared.call::<String>(ROOT_PATH, APPLICATION, "GetApplicationBusAddress", &()),
        )?;
        let Some(name) = name else { return Ok(None) };
        // The address is the app's word, and only a socket file is safe to take on that.
        let address = address.filter(|address| address.starts_with("unix:path=") && !address.contains(';'));
        let direct = match &address {
            Some(address) => Link::direct(address).await.ok(),
            None => None,
        };
        Ok(Some(Self {
            bus_name: bus_name.to_owned(),
            pid,
            toolkit: Toolkit::identify(&name, &version.unwrap_or_default()),
            direct_address: address.filter(|_| direct.is_some()),
            link: direct.unwrap_or(shared),
            objects: Mutex::default(),
            silent: Mutex::default(),
            watched: Mutex::default(),
        }))
    }

    /// GTK3 runs a modal dialog inside the handler of the call that opened it, and that connection is deaf until the
    /// dialog closes. So each action gets a connection of its own to lose.
    pub(super) async fn link_for_action(&self) -> Result<Link> {
        match &self.direct_address {
            Some(address) => Link::direct(address).await,
            None => Ok(self.link.clone()),
        }
    }

    pub(super) fn object(&self, handle: Handle) -> Result<Object> {
        self.objects.lock().get(handle).cloned().ok_or(Error::Gone)
    }
}
