//! Windows as X11 lists them, and under Wayland as their apps do.

use std::collections::HashSet;

use tactum_desktop::{App, Display, Error, Result, Window, WindowId, WindowOp, Windows};
use tactum_x11::XWindow;

use crate::LinuxDesktop;
use crate::atspi::Surface;
use crate::desktop::x_id;

/// Set in the id of a window that only its app knows of, above the 32 bits of an X id.
const WAYLAND_MARK: u64 = 1 << 62;

fn wayland_id(surface: &Surface) -> WindowId {
    WindowId(WAYLAND_MARK | surface.handle.0)
}

/// The program's own name, which for a script is not its interpreter's.
fn app_of(pid: u32, class: &str) -> App {
    let file_name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let executable = std::fs::read_link(format!("/proc/{pid}/exe")).unwrap_or_default();
    let mut id = file_name(executable.to_string_lossy().trim_end_matches(" (deleted)"));
    if ["python", "perl", "ruby", "gjs", "wish"].iter().any(|interpreter| id.starts_with(interpreter)) {
        let command = std::fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default();
        let script = command
            .split('\0')
            .skip(1)
            .find(|arg| !arg.starts_with('-'))
            .filter(|arg| !arg.is_empty() && !arg.contains(['\n', ';']));
        id = script.map_or(id, file_name);
    }
    App {
        pid,
        name: if class.is_empty() { id.clone() } else { class.to_owned() },
        id: if id.is_empty() { class.to_lowercase() } else { id },
    }
}

impl LinuxDesktop {
    pub(crate) fn x_windows(&self) -> Result<Vec<XWindow>> {
        match self.with_x11(|x11| x11.windows()) {
            Err(_) if self.is_wayland() => Ok(Vec::new()),
            windows => windows,
        }
    }

    fn wayland_windows(&self, shown_by_x: &HashSet<u32>) -> Result<Vec<Window>> {
        let bus = self.bus()?;
        let answers = self.run(async move { bus.all_surfaces().await })?;
        let mut known = self.surfaces.lock();
        let mut earlier = std::mem::take(&mut *known);
        let mut windows = Vec::new();
        for (app, answer) in answers {
            let surfaces = answer.or_else(|| earlier.remove(&app)).unwrap_or_default();
            for surface in
                surfaces.iter().rev().filter(|surface| !surface.is_popup && !shown_by_x.contains(&surface.peer.pid))
            {
                self.frames.lock().insert(wayland_id(surface), surface.frame(None));
                windows.push(Window {
                    id: wayland_id(surface),
                    app: app_of(surface.peer.pid, ""),
                    title: surface.title.clone(),
                    bounds: surface.extents,
                    focused: surface.active,
                    modal: surface.modal,
                    ..Window::default()
                });
            }
            known.insert(app, surfaces);
        }
        windows.sort_by_key(|window| (!window.focused, std::cmp::Reverse(window.id)));
        Ok(windows)
    }

    /// X11 has no request to quit. Closing each window lets the app ask about unsaved work.
    fn quit(&self, id: u32) -> Result<()> {
        let windows = self.x_windows()?;
        let pid = windows.iter().find(|window| window.id == id).ok_or(Error::Gone)?.pid;
        let mut of_app = windows
            .iter()
            .filter(|window| window.id == id || (pid != 0 && window.pid == pid && window.owner.is_none()));
        of_app.try_for_each(|window| self.with_x11(|x11| x11.manage(window.id, WindowOp::Close)))
    }
}

impl Windows for LinuxDesktop {
    fn windows(&self) -> Result<Vec<Window>> {
        let of_x = |window: XWindow| Window {
            id: WindowId(window.id.into()),
            app: app_of(window.pid, &window.class),
            title: window.title,
            bounds: window.bounds,
            focused: window.focused,
            minimized: window.minimized,
            elsewhere: window.elsewhere,
            owner: window.owner.map(|owner| WindowId(owner.into())),
            modal: window.modal,
        };
        let mut windows: Vec<_> = self.x_windows()?.into_iter().map(of_x).collect();
        if self.is_wayland() {
            windows.extend(self.wayland_windows(&windows.iter().map(|window| window.app.pid).collect())?);
        }
        self.frames.lock().retain(|id, _| windows.iter().any(|window| window.id == *id));
        Ok(windows)
    }

    fn displays(&self) -> Result<Vec<Display>> {
        self.with_x11(|x11| x11.displays())
    }

    fn manage(&self, window: WindowId, op: WindowOp) -> Result<()> {
        let id = x_id(window, "window management")?;
        if op == WindowOp::Quit { self.quit(id) } else { self.with_x11(|x11| x11.manage(id, op)) }
    }
}
