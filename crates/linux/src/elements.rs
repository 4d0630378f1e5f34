//! The `Elements` primitives: finds a window's accessible frame, then hands over to the bus.

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use tactum_desktop::{
    Act, Cancel, Elements, Error, EventSink, Habits, Input, Inputs, Reach, Result, Transport, WindowId, Windows,
};
use tactum_scene::{Chord, Handle, Key, Modifiers, NamedKey, Node, Point, Role, Scene};
use tactum_x11::XWindow;

use crate::LinuxDesktop;
use crate::atspi::{Frame, Reader, SHUFFLED};
use crate::blind::NO_TREE;
use crate::desktop::x_id;
use crate::toolkit::Toolkit;

const RELOAD_PATIENCE: Duration = Duration::from_millis(2_500);

impl LinuxDesktop {
    pub(crate) fn toolkit_of(&self, window: WindowId) -> Toolkit {
        self.frames.lock().get(&window).map_or(Toolkit::Other, |frame| frame.peer.toolkit)
    }

    /// `None` for a window whose app exports no tree.
    fn frame_of(&self, id: WindowId) -> Result<Option<Frame>> {
        self.bus()?;
        let (windows, known) = (self.x_windows()?, self.frames.lock().get(&id).cloned());
        let Some(window) = windows.iter().find(|window| u64::from(window.id) == id.0) else {
            return known.filter(|_| u32::try_from(id.0).is_err()).map(Some).ok_or(Error::Gone);
        };
        let known = known.filter(|frame| frame.window_pid == window.pid);
        let Some(mut frame) = known.map_or_else(|| self.match_frame(window), |frame| Ok(Some(frame)))? else {
            return Ok(None);
        };
        frame.move_to(window.bounds);
        frame.window_pid = window.pid;
        if window.owner.is_some() {
            frame.mark_as_owned();
        }
        frame.takes_popups =
            windows.iter().find(|other| other.pid == window.pid).is_some_and(|front| front.id == window.id);
        self.frames.lock().insert(id, frame.clone());
        Ok(Some(frame))
    }

    fn match_frame(&self, window: &XWindow) -> Result<Option<Frame>> {
        let (bus, pid, title) = (self.bus()?, window.pid, window.title.clone());
        // A sandboxed app reaches the bus through a proxy, under the proxy's pid.
        let pid_misleads = pid == 0 || Path::new(&format!("/proc/{pid}/root/.flatpak-info")).exists();
        let surfaces = self.run(async move {
            if !pid_misleads {
                return bus.surfaces_of(pid).await;
            }
            let all = bus.all_surfaces().await?.into_iter().flat_map(|(_, surfaces)| surfaces.unwrap_or_default());
            Ok(all.filter(|surface| surface.title == title).collect())
        })?;
        if surfaces.iter().any(|surface| surface.peer.toolkit.is_browser()) {
            // A browser stops updating a page that it believes to be covered.
            _ = self.with_x11(|x11| x11.keep_drawn(window.id));
        }
        let taken: Vec<_> = self.frames.lock().values().map(|frame| frame.handle).collect();
        let free = surfaces
            .iter()
            .filter(|surface| !taken.contains(&surface.handle) && surface.could_be(&window.title, window.bounds));
        Ok(free
            .min_by_key(|surface| surface.distance_to(&window.title, window.bounds))
            .map(|surface| surface.frame(Some(window.bounds))))
    }

    fn reader(&self, window: WindowId, reach: Reach) -> Result<Reader> {
        Ok(Reader::new(self.frame_of(window)?.ok_or_else(|| Error::Unsupported(NO_TREE.into()))?, reach))
    }

    /// Runs `work` while the app takes the window for the active one, and a second seat for its keyboard and pointer.
    fn as_if_active<T>(&self, window: WindowId, work: impl FnOnce() -> Result<T>) -> Result<T> {
        // A Wayland compositor gives an app no focus that the person did not.
        let Ok(id) = x_id(window, "focus") else { return work() };
        let (mut work, mut result) = (Some(work), Err(Error::Gone));
        self.with_x11(|x11| {
            x11.with_window_focus(id, &mut || result = work.take().map_or(Err(Error::Gone), |work| work()))
        })?;
        result
    }

    /// Has a file manager list its folder again, which changes nothing.
    fn reload_listing(&self, id: WindowId) -> bool {
        let windows = self.windows().unwrap_or_default();
        let Some(window) = windows.iter().find(|window| window.id == id && window.owner.is_none()) else {
            return false;
        };
        let is_blocked = windows.iter().any(|other| other.modal && other.app.pid == window.app.pid);
        !is_blocked && self.press_quietly(id, Chord { modifiers: Modifiers::CTRL, key: Key::Char('r') }).is_ok()
    }

    fn press_quietly(&self, window: WindowId, chord: Chord) -> Result<()> {
        self.send(window, Transport::SecondSeat, &Input::Keys { chord, repeat: 1 }, &Cancel::default())
    }
}

impl Elements for LinuxDesktop {
    fn subscribe(&self, sink: EventSink) {
        _ = self.sink.set(sink);
    }

    fn flush_events(&self, window: WindowId) -> Result<()> {
        let Some(frame) = self.frame_of(window)? else { return Ok(()) };
        let bus = self.bus()?;
        self.run(async move {
            bus.flush_events(&frame.peer).await?;
            bus.doubt_silent_containers(&frame.peer);
            Ok(())
        })
    }

    fn habits(&self, window: WindowId) -> Habits {
        match self.frames.lock().get(&window) {
            Some(frame) => frame.peer.toolkit.habits(),
            // Its tree may be about to appear, with nothing to announce it.
            None => Habits { max_age: Duration::ZERO, ..Habits::default() },
        }
    }

    fn read(&self, window: WindowId, root: Option<Handle>, reach: Reach) -> Result<Vec<Node>> {
        let Some(frame) = self.frame_of(window)? else { return self.blind_tree(window) };
        let read_tree = || {
            let (bus, frame) = (self.bus()?, frame.clone());
            self.run(async move {
                bus.watch(&frame.peer).await?;
                Reader::new(frame, reach).read(root).await
            })
        };
        let mut read = read_tree();
        if let Some(menu) = root.filter(|_| {
            reach == Reach::Whole
                && x_id(window, "keys").is_ok()
                && read.as_ref().is_ok_and(|nodes| frame.peer.is_unfilled_menu(nodes))
        }) {
            let peer = frame.peer.clone();
            if self.as_if_active(window, || self.run(async move { peer.open_menu(menu).await }))? {
                self.press_quietly(window, Chord::plain(NamedKey::Escape))?;
            }
            read = read_tree();
        }
        let is_shuffled = |read: &Result<Vec<Node>>| {
            read.iter().flatten().any(|node| node.role == Role::Canvas && node.help == SHUFFLED)
        };
        if is_shuffled(&read) && frame.peer.is_file_manager {
            frame.peer.set_reloading(true);
            // The rows come back one by one, and nothing marks the last.
            let deadline = Instant::now() + RELOAD_PATIENCE * u32::from(self.reload_listing(window));
            while is_shuffled(&read) && Instant::now() < deadline {
                read = self.flush_events(window).and_then(|()| read_tree());
            }
            frame.peer.set_reloading(false);
        }
        if root.is_none() && read == Err(Error::Gone) {
            // The window may live on with a new frame.
            self.frames.lock().remove(&window);
        }
        read
    }

    fn read_nodes(&self, window: WindowId, handles: &[Handle]) -> Result<Vec<Option<Node>>> {
        let Some(frame) = self.frame_of(window)? else {
            let nodes = self.blind_tree(window)?;
            let alone = |node: &Node| Node { children: Vec::new(), ..node.clone() };
            return Ok(handles
                .iter()
                .map(|handle| nodes.iter().find(|node| node.handle == *handle).map(alone))
                .collect());
        };
        let handles = handles.to_vec();
        self.run(async move { Reader::new(frame, Reach::Whole).read_nodes(&handles).await })
    }

    fn read_cells(
        &self,
        window: WindowId,
        table: Handle,
        rows: Range<usize>,
        columns: Range<usize>,
    ) -> Result<Vec<Vec<Node>>> {
        let reader = self.reader(window, Reach::Whole)?;
        self.run(async move { reader.read_cells(table, rows, columns).await })
    }

    fn read_text(&self, window: WindowId, handle: Handle) -> Result<String> {
        let reader = self.reader(window, Reach::Whole)?;
        self.run(async move { reader.read_text(handle).await })
    }

    fn hit_test(&self, window: WindowId, point: Point) -> Result<Option<Handle>> {
        let Some(frame) = self.frame_of(window)? else { return Ok(None) };
        self.run(async move { Reader::new(frame, Reach::Shown).hit_test(point).await })
    }

    fn act(&self, window: WindowId, handle: Handle, act: &Act) -> Result<()> {
        let (peer, act) = (self.reader(window, Reach::Shown)?.peer, act.clone());
        let needs_own_seat = peer.needs_own_seat(handle, &act);
        let work = || self.run(async move { peer.act(handle, &act).await });
        if needs_own_seat { self.as_if_active(window, work) } else { work() }
    }

    fn unflagged_focus(&self, window: WindowId) -> Result<Option<Handle>> {
        if self.toolkit_of(window) == Toolkit::Other || x_id(window, "focus").is_err() {
            return Ok(None);
        }
        let nodes = self.as_if_active(window, || self.read(window, None, Reach::Shown));
        let focused = Scene::from_nodes(
            nodes.or_else(|error| if matches!(error, Error::Unsupported(_)) { Ok(Vec::new()) } else { Err(error) })?,
        );
        Ok(focused.focused().map(|index| focused[index].node.handle))
    }
}
