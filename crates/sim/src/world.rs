//! The whole state of the simulated Mac: processes, windows, the person, and the faults in force.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread::ThreadId;
use std::time::Instant;

use tactum_desktop::Cancel;
use tactum_macos::seam::{Element, Notice, PasteboardItem};
use tactum_scene::{Point, Rect};

use crate::apps::{App, BUNDLES, Bundle, Effect, Message};
use crate::menus::{self, Item};
use crate::tree::Tree;
use crate::widget::Pane;
use crate::{Fault, Keyboard};

/// The process that draws the Save panel.
pub const PANEL_SERVICE: u32 = 99;

pub struct Process {
    pub pid: u32,
    pub name: String,
    pub id: String,
    pub app: Box<dyn App>,
    /// Its focused window.
    pub key_window: Option<u32>,
    /// It believes that it is the active app, whichever is really in front.
    pub feels_active: bool,
    pub hidden: bool,
    /// The key of the menu bar title whose menu is open.
    pub open_menu: Option<String>,
    pub context_menu_at: Option<Point>,
    /// As Electron: asked for its tree, and primed for a click.
    pub tree_requested: bool,
    pub primed: bool,
}

#[derive(Default)]
pub struct Window {
    /// Its sheet has the next number.
    pub number: u32,
    pub pid: u32,
    pub pane: u32,
    pub frame: Rect,
    pub minimized: bool,
    pub elsewhere: bool,
    /// The key of the focused widget, and the characters selected in it.
    pub focus: Option<String>,
    pub selection: Range<usize>,
    pub scroll: HashMap<String, i32>,
    /// Each edited widget's key and former text.
    pub undo: Vec<(String, String)>,
    pub sheet_due: Option<Instant>,
}

#[derive(Default)]
pub struct Person {
    pub keyboard: Keyboard,
    pub pointer: Point,
    /// Where a mouse button went down.
    pub pressed: Option<(Element, Point)>,
    pub switched_at: Option<Instant>,
    pub answer: Option<bool>,
    /// Who watches for their input, and how many events have been posted since.
    pub watcher: Option<(Cancel, usize)>,
}

#[derive(Default)]
pub struct World {
    pub folder: PathBuf,
    pub processes: Vec<Process>,
    /// Front to back.
    pub windows: Vec<Window>,
    pub front: u32,
    pub tree: Tree,
    pub person: Person,
    pub clipboard: Vec<PasteboardItem>,
    pub clipboard_changes: i64,
    pub faults: Vec<Fault>,
    pub observed: HashSet<(Element, String)>,
    pub notices: Vec<Notice>,
    pub round_trips: HashMap<ThreadId, usize>,
    last_number: u32,
}

impl World {
    pub fn new(folder: PathBuf) -> Self {
        let mut world = Self { folder, last_number: 100, ..Self::default() };
        for bundle in BUNDLES.iter().filter(|bundle| bundle.runs_at_start).rev() {
            if let Ok(pid) = world.open(bundle, None) {
                world.refresh();
                world.activate(pid);
            }
        }
        world.refresh();
        world
    }

    pub fn process(&self, pid: u32) -> Option<&Process> {
        self.processes.iter().find(|process| process.pid == pid)
    }

    pub fn process_mut(&mut self, pid: u32) -> Option<&mut Process> {
        self.processes.iter_mut().find(|process| process.pid == pid)
    }

    /// By name or bundle id.
    pub fn pid_of(&self, app: &str) -> Option<u32> {
        self.processes.iter().find(|process| process.name == app || process.id == app).map(|process| process.pid)
    }

    pub fn app<T: App>(&mut self) -> Option<&mut T> {
        self.processes.iter_mut().find_map(|process| (&mut *process.app as &mut dyn Any).downcast_mut())
    }

    pub fn window(&self, number: u32) -> Option<&Window> {
        self.windows.iter().find(|window| window.number == number & !1)
    }

    pub fn window_mut(&mut self, number: u32) -> Option<&mut Window> {
        self.windows.iter_mut().find(|window| window.number == number & !1)
    }

    pub fn is_on_screen(&self, window: &Window) -> bool {
        !window.minimized && !window.elsewhere && self.process(window.pid).is_some_and(|process| !process.hidden)
    }

    pub fn suffers(&self, pid: u32, fault: fn(&'static str) -> Fault) -> bool {
        let bundle = self.process(pid).and_then(|process| BUNDLES.iter().find(|bundle| bundle.id == process.id));
        bundle.is_some_and(|bundle| self.faults.contains(&fault(bundle.name)))
    }

    pub fn write_clipboard(&mut self, items: Vec<PasteboardItem>) {
        self.clipboard = items;
        self.clipboard_changes += 1;
    }

    fn start_process(&mut self, name: &str, id: &str, app: Box<dyn App>) -> u32 {
        self.last_number += 2;
        let pid = self.last_number + 400;
        self.processes.push(Process {
            pid,
            name: name.into(),
            id: id.into(),
            app,
            key_window: None,
            feels_active: false,
            hidden: false,
            open_menu: None,
            context_menu_at: None,
            tree_requested: false,
            primed: false,
        });
        self.notices.push(Notice::Workspace);
        pid
    }

    pub fn install(&mut self, name: &str, app: Box<dyn App>) {
        match self.processes.iter_mut().find(|process| process.name == name) {
            Some(process) => process.app = app,
            None => _ = self.start_process(name, name, app),
        }
    }

    pub fn open(&mut self, bundle: &Bundle, path: Option<&Path>) -> Result<u32, String> {
        let pid = self
            .pid_of(bundle.id)
            .unwrap_or_else(|| self.start_process(bundle.name, bundle.id, (bundle.start)(&self.folder)));
        self.process_mut(pid).map_or(Ok(()), |process| process.app.open(path))?;
        self.after_action(pid);
        Ok(pid)
    }

    pub fn after_action(&mut self, pid: u32) {
        if self.suffers(pid, Fault::StealsFocus) {
            self.refresh();
            self.activate(pid);
        }
    }

    pub fn end_process(&mut self, pid: u32) {
        self.processes.retain(|process| process.pid != pid);
        self.windows.retain(|window| window.pid != pid);
        self.notices.push(Notice::Workspace);
        if let Some(next) = self.windows.first().filter(|_| self.front == pid) {
            self.activate(next.pid);
        }
    }

    pub fn activate(&mut self, pid: u32) {
        if self.front != pid {
            self.notices.push(Notice::Activated);
        }
        self.front = pid;
        for process in &mut self.processes {
            process.feels_active = process.pid == pid;
            process.hidden &= process.pid != pid;
        }
        if let Some(key) = self.process(pid).and_then(|process| process.key_window) {
            self.raise(key);
        }
    }

    pub fn raise(&mut self, number: u32) {
        self.windows.sort_by_key(|window| window.number != number);
    }

    pub fn make_key(&mut self, number: u32) {
        let Some((pid, number)) = self.window(number).map(|window| (window.pid, window.number)) else { return };
        if let Some(process) = self.process_mut(pid) {
            process.key_window = Some(number);
        }
    }

    pub fn menus_of(&self, process: &Process) -> Vec<(String, Vec<Item>)> {
        let pane = process.key_window.and_then(|number| self.window(number)).map(|window| window.pane);
        menus::of_app(&process.name, process.app.file_menu(pane), process.app.can_quit())
    }

    /// `window` is `None` for a message to the app as a whole.
    pub fn tell(&mut self, pid: u32, window: Option<u32>, message: Message<'_>) {
        let pane = window.and_then(|number| self.window(number)).map(|window| window.pane);
        match self.process_mut(pid).and_then(|process| process.app.handle(pane, message)) {
            Some(Effect::Focus { key, selection }) => {
                if let Some(window) = window.and_then(|number| self.window_mut(number)) {
                    (window.focus, window.selection) = (Some(key), selection);
                }
            }
            Some(Effect::OpenFile(path)) => _ = Bundle::that_opens(&path).map(|bundle| self.open(bundle, Some(&path))),
            Some(Effect::Quit) => self.end_process(pid),
            None => {}
        }
    }

    /// Gives each pane a window, takes away those of closed panes, and keeps one of them key.
    pub fn match_windows(&mut self, pid: u32, panes: &[Pane]) {
        self.windows.retain(|window| window.pid != pid || panes.iter().any(|pane| pane.id == window.pane));
        for pane in panes {
            if self.windows.iter().any(|window| window.pid == pid && window.pane == pane.id) {
                continue;
            }
            self.last_number += 2;
            let step = self.windows.len() as i32 % 8;
            let frame = Rect::new(40 + step * 90, 60 + step * 40, pane.size.0, pane.size.1);
            // A background app's new window opens just behind the person's.
            let depth = usize::from(self.front != pid).min(self.windows.len());
            self.windows
                .insert(depth, Window { number: self.last_number, pid, pane: pane.id, frame, ..Window::default() });
            self.make_key(self.last_number);
        }
        let mut own = self.windows.iter().filter(|window| window.pid == pid && !window.minimized && !window.elsewhere);
        let key = self.process(pid).and_then(|process| process.key_window);
        let key = own.clone().find(|window| Some(window.number) == key).or_else(|| own.next()).map(|w| w.number);
        if let Some(process) = self.process_mut(pid) {
            process.key_window = key;
        }
    }
}
