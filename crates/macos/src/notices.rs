//! The back end's own thread: it turns the system's notifications into events, and hands those to the engine.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use tactum_desktop::{APP_DEADLINE, Event, EventSink};
use tactum_scene::{Handle, Role};

use crate::MacDesktop;
use crate::elements::Places;
use crate::input::FocusGuard;
use crate::seam::{Element, Mac, Notice};
use crate::windows::Registry;

pub(crate) const DESTROYED: &str = "AXUIElementDestroyed";

/// Asked of every app that has a window.
pub(crate) const OF_WINDOWS: &[&str] = &["AXWindowCreated", "AXFocusedWindowChanged", "AXSheetCreated"];

/// Asked of each window, as not all apps pass these on to their application element.
pub(crate) const OF_EACH_WINDOW: &[&str] = &[
    DESTROYED,
    "AXTitleChanged",
    "AXWindowMoved",
    "AXWindowResized",
    "AXWindowMiniaturized",
    "AXWindowDeminiaturized",
];

/// Asked of an app once it has been read.
pub(crate) const OF_CONTENT: &[&str] = &[
    DESTROYED,
    "AXCreated",
    "AXValueChanged",
    "AXTitleChanged",
    "AXSelectedTextChanged",
    "AXFocusedUIElementChanged",
    "AXLayoutChanged",
    "AXRowCountChanged",
    "AXRowExpanded",
    "AXRowCollapsed",
    "AXExpandedChanged",
    "AXSelectedRowsChanged",
    "AXSelectedChildrenChanged",
    "AXElementBusyChanged",
    "AXLiveRegionChanged",
    "AXLoadComplete",
    "AXMenuOpened",
    "AXMenuClosed",
];

pub(crate) enum Message {
    Subscribe(EventSink),
    Notice(Notice),
    Event(Event),
    Barrier(Sender<()>),
    Close,
}

/// A send fails only after [`Outbox::close`], when nobody is listening.
#[derive(Clone)]
pub(crate) struct Outbox(Sender<Message>);

pub(crate) fn channel() -> (Outbox, Receiver<Message>) {
    let (sender, receiver) = mpsc::channel();
    (Outbox(sender), receiver)
}

impl Outbox {
    pub fn subscribe(&self, sink: EventSink) {
        self.0.send(Message::Subscribe(sink)).ok();
    }

    pub fn emit(&self, event: Event) {
        self.0.send(Message::Event(event)).ok();
    }

    /// Returns once all that was sent before has been handled.
    pub fn flush(&self) {
        let (reached, barrier) = mpsc::channel();
        self.0.send(Message::Barrier(reached)).ok();
        barrier.recv_timeout(APP_DEADLINE).ok();
    }

    pub fn close(&self) {
        self.0.send(Message::Close).ok();
    }
}

pub(crate) fn start(desktop: &MacDesktop, inbox: Receiver<Message>) {
    let outbox = desktop.outbox.clone();
    desktop.mac.listen(Arc::new(move |notice| drop(outbox.0.send(Message::Notice(notice)))));
    let translator = Translator {
        mac: desktop.mac.clone(),
        registry: desktop.registry.clone(),
        places: desktop.places.clone(),
        guard: desktop.guard.clone(),
    };
    thread::spawn(move || translator.run(inbox));
}

struct Translator {
    mac: Arc<dyn Mac>,
    registry: Arc<Registry>,
    places: Arc<Places>,
    guard: Arc<FocusGuard>,
}

impl Translator {
    fn run(self, inbox: Receiver<Message>) {
        let mut sink: EventSink = Arc::new(drop);
        for message in inbox {
            match message {
                Message::Subscribe(subscriber) => sink = subscriber,
                Message::Notice(notice) => self.translate(notice).into_iter().for_each(&*sink),
                Message::Event(event) => sink(event),
                Message::Barrier(reached) => reached.send(()).unwrap_or_default(),
                Message::Close => break,
            }
        }
    }

    fn translate(&self, notice: Notice) -> Vec<Event> {
        match notice {
            Notice::Ax { pid, element, name } => {
                let pid = self.places.host_of(pid);
                let mut events = self.content_events(pid, element, &name);
                let is_of_window = OF_EACH_WINDOW.contains(&name.as_str()) && self.registry.is_window(pid, element);
                if is_of_window || OF_WINDOWS.contains(&name.as_str()) {
                    self.registry.mark_stale(Some(pid));
                    events.push(Event::Windows);
                }
                if name == DESTROYED {
                    self.places.forget(element);
                    self.mac.ax().release(element);
                }
                events
            }
            Notice::Activated => {
                self.guard.notice_activation(&self.mac);
                vec![Event::Windows]
            }
            Notice::Workspace => {
                self.places.forget_ended(&*self.mac);
                self.registry.mark_stale(None);
                vec![Event::Windows]
            }
        }
    }

    fn content_events(&self, pid: u32, element: Element, name: &str) -> Vec<Event> {
        if !self.places.is_watched(pid) {
            return Vec::new();
        }
        let node = |element: Element| Event::Node { pid, handle: Handle(element.0) };
        let subtree = |element: Element| Event::Subtree { pid, handle: Handle(element.0) };
        let place = self.places.get(element);
        let parent = place.and_then(|place| place.parent);
        match (name, place.map(|place| place.role)) {
            // Boxes count from the window, so a move changes none. What was never read is in nobody's mirror.
            ("AXWindowMoved", _) | (DESTROYED, None) => Vec::new(),
            (_, None) | ("AXMenuOpened" | "AXMenuClosed" | "AXFocusedWindowChanged", _) => vec![Event::App { pid }],
            (DESTROYED, _) | ("AXValueChanged", Some(Role::Scrollbar)) => {
                vec![parent.map_or(Event::App { pid }, subtree)]
            }
            ("AXValueChanged", Some(Role::TabList | Role::RadioGroup)) => vec![subtree(element)],
            ("AXValueChanged" | "AXTitleChanged" | "AXSelectedTextChanged", _) => vec![node(element)],
            // Nothing is said of the element that lost the focus.
            ("AXFocusedUIElementChanged", _) => {
                self.places.focused(pid).into_iter().chain([element]).map(node).collect()
            }
            ("AXRowExpanded" | "AXRowCollapsed", _) => vec![subtree(parent.unwrap_or(element))],
            _ => vec![subtree(element)],
        }
    }
}
