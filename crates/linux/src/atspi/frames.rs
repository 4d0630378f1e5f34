//! Which accessible object is which window, and where its coordinates start.

use std::sync::Arc;
use std::time::Duration;

use atspi_common::{Role as Native, State};
use futures_util::future::{join_all, try_join_all};
use tactum_desktop::{Error, Result};
use tactum_scene::{Handle, Node, Point, Rect, Role, States};

use super::bus::Bus;
use super::link::{ACCESSIBLE, ROOT_PATH};
use super::peer::Peer;
use super::roles::{self, NativeStates};

/// How long an app that was not asked for may hold up a listing.
const BYSTANDER_DEADLINE: Duration = Duration::from_millis(250);

/// A top-level accessible object that is on show.
#[derive(Clone)]
pub(crate) struct Surface {
    pub peer: Arc<Peer>,
    pub handle: Handle,
    path: String,
    pub title: String,
    /// In the toolkit's units, with the window manager's decorations in GTK3.
    pub extents: Rect,
    pub active: bool,
    pub modal: bool,
    pub is_popup: bool,
    role: Role,
}

/// A surface that was matched to its window.
#[derive(Clone)]
pub(crate) struct Frame {
    pub peer: Arc<Peer>,
    pub handle: Handle,
    pub(super) path: String,
    role: Role,
    /// The window's top left, in the toolkit's coordinates.
    pub(super) origin: Point,
    /// The window's own box, in the toolkit's units.
    pub size: Rect,
    /// Pixels to one of the toolkit's units.
    pub scale: f64,
    /// An app's popups belong to its front window.
    pub takes_popups: bool,
    /// Of its X window. The server gives a dead client's window ids to the next.
    pub window_pid: u32,
}

impl Peer {
    async fn surfaces(self: &Arc<Self>) -> Result<Vec<Surface>> {
        let paths = self.link.children(ROOT_PATH).await?;
        Ok(try_join_all(paths.into_iter().map(|path| self.surface(path))).await?.into_iter().flatten().collect())
    }

    /// A menu that does not hang from a menu's entry.
    async fn is_loose_menu(&self, path: &str) -> Result<bool> {
        let role_of = async |path: &str| {
            Ok::<_, Error>(self.link.call(path, ACCESSIBLE, "GetRole", &()).await?.map(roles::native))
        };
        if role_of(path).await? != Some(Native::PopupMenu) {
            return Ok(false);
        }
        let Some(parent) = self.link.parent(path).await? else { return Ok(true) };
        Ok(!matches!(role_of(&parent).await?, Some(Native::MenuItem | Native::Menu | Native::MenuBar)))
    }

    async fn surface(self: &Arc<Self>, path: String) -> Result<Option<Surface>> {
        let words = self.link.call::<Vec<u32>>(&path, ACCESSIBLE, "GetState", &()).await?;
        let states = NativeStates::from_words(&words.unwrap_or_default());
        if !states.has(State::Visible) && !states.has(State::Iconified) {
            return Ok(None);
        }
        let (role, title, extents) = futures_util::try_join!(
            self.link.call(&path, ACCESSIBLE, "GetRole", &()),
            self.link.name(&path),
            self.extents(&path)
        )?;
        let native = roles::native(role.unwrap_or_default());
        let role = match native {
            Native::Alert => Role::AlertDialog,
            Native::Dialog | Native::FileChooser | Native::ColorChooser | Native::FontChooser => Role::Dialog,
            _ => Role::Window,
        };
        Ok(Some(Surface {
            peer: self.clone(),
            handle: self.objects.lock().handle_for(&path),
            is_popup: matches!(
                native,
                Native::Window | Native::Menu | Native::PopupMenu | Native::MenuBar | Native::ToolTip
            ),
            active: states.has(State::Active),
            modal: states.has(State::Modal),
            extents: extents.unwrap_or_default(),
            path,
            title,
            role,
        }))
    }
}

impl Bus {
    /// One process may hold several connections, each with windows of its own.
    pub async fn surfaces_of(&self, pid: u32) -> Result<Vec<Surface>> {
        let names = self.names_of(pid).await?;
        let mut found = join_all(names.iter().map(|name| self.surfaces_at(name, pid))).await;
        // A connection that merely listens may never answer.
        if found.iter().any(Result::is_ok) {
            found.retain(Result::is_ok);
        }
        Ok(found.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// Of every registered app, by its bus name; `None` for one that did not answer in time.
    pub async fn all_surfaces(&self) -> Result<Vec<(String, Option<Vec<Surface>>)>> {
        let of_app = |name: String| async move {
            let asking = async { self.surfaces_at(&name, self.pid_of(&name).await?).await };
            let surfaces = tokio::time::timeout(BYSTANDER_DEADLINE, asking).await.ok().map(Result::unwrap_or_default);
            (name, surfaces)
        };
        Ok(join_all(self.registered_names().await?.into_iter().map(of_app)).await)
    }

    async fn surfaces_at(&self, bus_name: &str, pid: u32) -> Result<Vec<Surface>> {
        match self.peer(bus_name, pid).await? {
            Some(peer) => peer.surfaces().await,
            None => Ok(Vec::new()),
        }
    }
}

impl Surface {
    /// Decorations and shadows blur the ratio, but less than the smallest real scale does.
    fn scale_to(&self, pixels: Rect) -> f64 {
        let ratio = f64::from(pixels.w) / f64::from(self.extents.w.max(1));
        match self.peer.toolkit.knows_the_screen() {
            true if ratio > 1.15 && !self.extents.is_empty() => (ratio * 4.0).round() / 4.0,
            false if !self.extents.is_empty() => ratio.floor().max(1.0),
            _ => 1.0,
        }
    }

    /// A new window may be on screen before its frame is on the bus, and must not be given another's meanwhile.
    pub fn could_be(&self, title: &str, pixels: Rect) -> bool {
        const DECORATIONS: u32 = 150;
        let (other_title, apart) = self.distance_to(title, pixels);
        !other_title || apart <= DECORATIONS
    }

    /// How unlike an X window it is. Lower is likelier.
    pub fn distance_to(&self, title: &str, pixels: Rect) -> (bool, u32) {
        let (own, other) = (self.extents, scaled_down(pixels, self.scale_to(pixels)));
        let apart = if self.peer.toolkit.knows_the_screen() {
            own.x.abs_diff(other.x).saturating_add(own.y.abs_diff(other.y))
        } else {
            0
        };
        (self.title != title, apart.saturating_add(own.w.abs_diff(other.w)).saturating_add(own.h.abs_diff(other.h)))
    }

    /// `pixels` is its X window's box. Without one, as under Wayland, the surface is its own measure.
    pub fn frame(&self, pixels: Option<Rect>) -> Frame {
        let scale = pixels.map_or(1.0, |pixels| self.scale_to(pixels));
        let mut frame = Frame {
            peer: self.peer.clone(),
            handle: self.handle,
            path: self.path.clone(),
            role: self.role,
            origin: Point::default(),
            size: Rect::default(),
            scale,
            takes_popups: true,
            window_pid: 0,
        };
        frame.move_to(pixels.unwrap_or(self.extents));
        if !self.peer.toolkit.knows_the_screen() {
            // GTK4 counts from inside its shadow, which is as wide on one side as on the other.
            frame.origin = Point { x: (self.extents.w - frame.size.w) / 2, y: (self.extents.h - frame.size.h) / 2 };
        }
        frame
    }
}

fn scaled_down(pixels: Rect, scale: f64) -> Rect {
    Rect::from(<[i32; 4]>::from(pixels).map(|side| (f64::from(side) / scale).round() as i32))
}

impl Frame {
    pub fn move_to(&mut self, pixels: Rect) {
        let units = scaled_down(pixels, self.scale);
        self.size = Rect { x: 0, y: 0, ..units };
        if self.peer.toolkit.knows_the_screen() {
            self.origin = Point { x: units.x, y: units.y };
        }
    }

    /// GTK4 gives a dialog the role of any other window.
    pub fn mark_as_owned(&mut self) {
        if self.role == Role::Window {
            self.role = Role::Dialog;
        }
    }

    pub(super) fn dress_root(&self, root: &mut Node) {
        (root.role, root.bounds) = (self.role, Some(self.size));
        root.states -= States::HIDDEN | States::OFFSCREEN | States::FOCUSED;
    }

    /// Context menus and tooltips are top-level objects of the app, though no windows to a person.
    pub(super) async fn popups(&self) -> Result<Vec<String>> {
        if !self.takes_popups || !self.peer.toolkit.knows_the_screen() {
            return Ok(Vec::new());
        }
        let mut others = self.peer.link.children(ROOT_PATH).await?;
        let strays = self.peer.strays.lock().clone();
        for stray in strays {
            if !others.contains(&stray) && self.peer.is_loose_menu(&stray).await? {
                others.push(stray);
            }
        }
        let others = others.into_iter().filter(|path| *path != self.path);
        let surfaces = try_join_all(others.map(|path| self.peer.surface(path))).await?;
        Ok(surfaces.into_iter().flatten().filter(|surface| surface.is_popup).map(|surface| surface.path).collect())
    }
}
