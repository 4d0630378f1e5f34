//! Reads all windows and popups from the server, in a few pipelined round trips.

use tactum_scene::Rect;
use x11rb::connection::RequestConnection;
use x11rb::protocol::res::{self, ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, MapState, Window, WindowClass};

use crate::fault::{Outcome, unless_gone};
use crate::link::Link;

pub(crate) const ICONIC_STATE: u32 = 3;
const ON_ALL_DESKTOPS: u32 = u32::MAX;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct XWindow {
    pub id: u32,
    /// 0 where neither the server nor the window tells.
    pub pid: u32,
    pub class: String,
    pub instance: String,
    pub title: String,
    /// What the app says that the window is for, such as `GtkFileChooserDialog`.
    pub role: String,
    /// The client window in root pixels, including any client-side shadow.
    pub bounds: Rect,
    /// It gets the person's keys.
    pub focused: bool,
    pub minimized: bool,
    /// On another workspace.
    pub elsewhere: bool,
    pub owner: Option<u32>,
    pub modal: bool,
}

/// A mapped override-redirect window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct XPopup {
    pub id: u32,
    pub pid: u32,
    pub bounds: Rect,
}

/// Both lists run front to back.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Survey {
    pub windows: Vec<XWindow>,
    pub popups: Vec<XPopup>,
}

impl Survey {
    pub fn window(&self, id: Window) -> Option<&XWindow> {
        self.windows.iter().find(|window| window.id == id)
    }

    /// The windows that are on the screen, front to back.
    pub fn order(&self) -> Vec<Window> {
        self.windows.iter().filter(|window| !window.minimized && !window.elsewhere).map(|window| window.id).collect()
    }
}

/// `before_reading` gets each window before anything is read from it, so that a watcher misses no change.
pub(crate) fn take(link: &Link, mut before_reading: impl FnMut(Window) -> Outcome<()>) -> Outcome<Survey> {
    let desktop = link.ask_property(link.root, link.atoms._NET_CURRENT_DESKTOP)?;
    let focus = link.get_input_focus()?;
    let (clients, popups) = top_levels(link)?;
    let desktop = desktop.number()?;
    let focus_line = unless_gone(link.lineage(focus.reply()?.focus))?.unwrap_or_default();

    clients.iter().try_for_each(|&id| before_reading(id))?;
    let windows: Vec<_> = clients.iter().map(|&id| ask_window(link, id, desktop)).collect::<Outcome<_>>()?;
    let popups: Vec<_> = popups.iter().map(|&id| ask_popup(link, id)).collect::<Outcome<_>>()?;
    let mut survey = Survey::default();
    for read in windows {
        survey.windows.extend(unless_gone(read())?.flatten());
    }
    for read in popups {
        // Toolkits park helper windows of one pixel, or off the screen.
        let is_shown =
            |popup: &XPopup| popup.bounds.area() > 1 && popup.bounds.right() > 0 && popup.bounds.bottom() > 0;
        survey.popups.extend(unless_gone(read())?.filter(is_shown));
    }
    for window in &mut survey.windows {
        window.focused = focus_line.contains(&window.id);
        window.owner = window.owner.filter(|owner| *owner != window.id && clients.contains(owner));
    }
    Ok(survey)
}

/// One window, which the manager may not have listed yet.
pub(crate) fn describe(link: &Link, id: Window) -> Outcome<Option<XWindow>> {
    Ok(unless_gone(ask_window(link, id, None)?())?.flatten())
}

/// Client windows and popups, each front to back.
fn top_levels(link: &Link) -> Outcome<(Vec<Window>, Vec<Window>)> {
    let listed = link.ask_property(link.root, link.atoms._NET_CLIENT_LIST_STACKING)?;
    let children = link.query_tree(link.root)?.reply()?.children;
    let asked: Vec<_> = children.iter().map(|&id| link.get_window_attributes(id)).collect::<Result<_, _>>()?;
    let (mut plain, mut popups) = (Vec::new(), Vec::new());
    for (&id, attributes) in children.iter().zip(asked).rev() {
        let Some(attributes) = unless_gone(attributes.reply().map_err(Into::into))? else { continue };
        if attributes.map_state == MapState::VIEWABLE && attributes.class == WindowClass::INPUT_OUTPUT {
            if attributes.override_redirect { &mut popups } else { &mut plain }.push(id);
        }
    }
    let listed = listed.reply()?;
    let clients = match listed.value32() {
        // A manager that has died leaves its list behind.
        Some(listed) if link.has_manager()? => listed.collect::<Vec<_>>().into_iter().rev().collect(),
        _ => plain,
    };
    // Some managers make their frames override-redirect.
    let mut unframed = Vec::new();
    let trees: Vec<_> = popups.iter().map(|&id| link.query_tree(id)).collect::<Result<_, _>>()?;
    for (id, tree) in popups.into_iter().zip(trees) {
        if tree.reply().is_ok_and(|tree| !tree.children.iter().any(|child| clients.contains(child))) {
            unframed.push(id);
        }
    }
    Ok((clients, unframed))
}

/// The result is `None` for docks, desktops and splash screens.
fn ask_window(link: &Link, id: Window, desktop: Option<u32>) -> Outcome<impl FnOnce() -> Outcome<Option<XWindow>>> {
    let atoms = &link.atoms;
    let ask = |name: u32| link.ask_property(id, name);
    let (kinds, states, icccm_state) =
        (ask(atoms._NET_WM_WINDOW_TYPE)?, ask(atoms._NET_WM_STATE)?, ask(atoms.WM_STATE)?);
    let (title, old_title) = (ask(atoms._NET_WM_NAME)?, ask(AtomEnum::WM_NAME.into())?);
    let (class, owner) = (ask(AtomEnum::WM_CLASS.into())?, ask(AtomEnum::WM_TRANSIENT_FOR.into())?);
    let role = ask(atoms.WM_WINDOW_ROLE)?;
    let (its_desktop, bounds, pid) = (ask(atoms._NET_WM_DESKTOP)?, link.ask_bounds(id)?, ask_pid(link, id)?);
    Ok(move || {
        let furniture =
            [atoms._NET_WM_WINDOW_TYPE_DOCK, atoms._NET_WM_WINDOW_TYPE_DESKTOP, atoms._NET_WM_WINDOW_TYPE_SPLASH];
        if kinds.numbers()?.iter().any(|kind| furniture.contains(kind)) {
            return Ok(None);
        }
        let (states, title, class) = (states.numbers()?, title.text()?, class.text()?);
        let mut names = class.split('\0').map(String::from);
        let elsewhere =
            its_desktop.number()?.zip(desktop).is_some_and(|(its, shown)| its != shown && its != ON_ALL_DESKTOPS);
        // Managers also call a window iconic while its workspace is not shown.
        let iconic = !elsewhere && icccm_state.number()? == Some(ICONIC_STATE);
        Ok(Some(XWindow {
            id,
            pid: pid()?,
            instance: names.next().unwrap_or_default(),
            class: names.next().unwrap_or_default(),
            title: if title.is_empty() { old_title.text()? } else { title },
            role: role.text()?,
            bounds: bounds()?,
            focused: false,
            minimized: iconic || states.contains(&atoms._NET_WM_STATE_HIDDEN),
            elsewhere,
            owner: owner.number()?,
            modal: states.contains(&atoms._NET_WM_STATE_MODAL),
        }))
    })
}

fn ask_popup(link: &Link, id: Window) -> Outcome<impl FnOnce() -> Outcome<XPopup>> {
    let (pid, bounds) = (ask_pid(link, id)?, link.ask_bounds(id)?);
    Ok(move || Ok(XPopup { id, pid: pid()?, bounds: bounds()? }))
}

/// The server's word comes first: a sandboxed app states a pid of its own namespace, and some state none.
pub(crate) fn ask_pid(link: &Link, id: Window) -> Outcome<impl FnOnce() -> Outcome<u32>> {
    let stated = link.ask_property(id, link.atoms._NET_WM_PID)?;
    let spec = [ClientIdSpec { client: id, mask: ClientIdMask::LOCAL_CLIENT_PID }];
    let known =
        link.extension_information(res::X11_EXTENSION_NAME)?.map(|_| link.res_query_client_ids(&spec)).transpose()?;
    Ok(move || {
        let known = known.and_then(|asked| asked.reply().ok()?.ids.first()?.value.first().copied());
        Ok(known.filter(|&pid| pid != 0).or(stated.number()?).unwrap_or(0))
    })
}
