//! One app's connection to the accessibility bus.

use std::collections::{HashSet, VecDeque};
use std::os::fd::OwnedFd;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use parking_lot::Mutex;
use tactum_desktop::{Error, Result};
use tactum_scene::Handle;
use zbus::Connection;

use super::link::{APPLICATION, Link, ROOT_PATH};
use super::objects::{Object, Objects};
use super::shuffled::Shuffled;
use super::spare_link;
use crate::toolkit::{self, Toolkit};

pub(crate) struct Peer {
    pub(super) bus_name: String,
    /// Of the process that owns its windows, which is not the bus's idea of it inside a sandbox.
    pub pid: u32,
    pub toolkit: Toolkit,
    pub is_file_manager: bool,
    /// For reads: the app's own socket where it has one, which spares the hop through the bus.
    pub(super) link: Link,
    direct_address: Option<String>,
    pub(super) objects: Mutex<Objects>,
    /// Containers whose changes this toolkit does not announce.
    pub(super) silent: Mutex<HashSet<Handle>>,
    /// The last few unknown objects to come into view, of which some may be menus that no tree leads to.
    pub(super) strays: Mutex<VecDeque<String>>,
    /// When it was last read, if its events are being listened to.
    pub(super) watched: Mutex<Option<Instant>>,
    /// It fills a menu only as that opens.
    pub(super) has_lazy_menus: AtomicBool,
    /// Its cache gives each object's index, which a browser finds by counting through the siblings.
    pub(super) has_wide_parent: AtomicBool,
    pub(super) shuffled: Mutex<Shuffled>,
}

impl Peer {
    /// `None` for a connection that exports no tree, such as a screen reader's.
    pub(super) async fn meet(connection: &Connection, bus_name: &str, pid: u32) -> Result<Option<Self>> {
        let shared = Link::to(connection, bus_name);
        let (name, version, app_name, address) = futures_util::try_join!(
            shared.property::<String>(ROOT_PATH, APPLICATION, "ToolkitName"),
            shared.property::<String>(ROOT_PATH, APPLICATION, "Version"),
            shared.name(ROOT_PATH),
            shared.call::<String>(ROOT_PATH, APPLICATION, "GetApplicationBusAddress", &()),
        )?;
        let Some(name) = name else { return Ok(None) };
        // The address is the app's word, and only a socket file is safe to take on that.
        let address = address.filter(|address| address.starts_with("unix:path=") && !address.contains(';'));
        let direct = match &address {
            Some(address) => spare_link::connect(address).await.ok().map(|(link, _)| link),
            None => None,
        };
        Ok(Some(Self {
            bus_name: bus_name.to_owned(),
            pid,
            toolkit: Toolkit::identify(&name, &version.unwrap_or_default(), &app_name),
            is_file_manager: toolkit::is_file_manager(&app_name),
            direct_address: address.filter(|_| direct.is_some()),
            link: direct.unwrap_or(shared),
            objects: Mutex::default(),
            silent: Mutex::default(),
            strays: Mutex::default(),
            watched: Mutex::default(),
            has_lazy_menus: AtomicBool::default(),
            has_wide_parent: AtomicBool::default(),
            shuffled: Mutex::default(),
        }))
    }

    /// A connection that can be lost to a modal dialog, with its socket if it is a direct one.
    pub(super) async fn link_for_action(&self) -> Result<(Link, Option<OwnedFd>)> {
        match &self.direct_address {
            Some(address) => spare_link::connect(address).await.map(|(link, socket)| (link, Some(socket))),
            None => Ok((self.link.clone(), None)),
        }
    }

    pub(super) fn note_stray(&self, path: &str) {
        const KEPT: usize = 8;
        let mut strays = self.strays.lock();
        if !self.toolkit.lists_popups() && !strays.iter().any(|stray| stray == path) {
            strays.push_front(path.to_owned());
            strays.truncate(KEPT);
        }
    }

    pub(super) fn object(&self, handle: Handle) -> Result<Object> {
        self.objects.lock().get(handle).cloned().ok_or(Error::Gone)
    }
}
