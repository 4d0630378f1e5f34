//! The [`Desktop`] of a Mac, real or simulated, and the state that its parts share.

use std::sync::Arc;

use parking_lot::Mutex;
use tactum_desktop::{Cancel, Check, Desktop, Error, Result, Scripting, WindowId};
use tactum_scene::Modifiers;

use crate::ax::Remote;
use crate::elements::Places;
use crate::input::FocusGuard;
use crate::notices::Outbox;
use crate::seam::{Element, Mac};
use crate::windows::Registry;
use crate::{elements, health, notices};

pub struct MacDesktop {
    pub(crate) mac: Arc<dyn Mac>,
    pub(crate) registry: Arc<Registry>,
    pub(crate) places: Arc<Places>,
    pub(crate) guard: Arc<FocusGuard>,
    pub(crate) outbox: Outbox,
    /// There is one keyboard focus to borrow and one clipboard.
    pub(crate) input_turn: Mutex<()>,
    /// Captures that overlap can fail for no reason.
    pub(crate) capture_turn: Mutex<()>,
}

impl MacDesktop {
    pub fn new(mac: Arc<dyn Mac>) -> Self {
        let (outbox, inbox) = notices::channel();
        let desktop = Self {
            registry: Arc::new(Registry::new(mac.clone(), outbox.clone())),
            places: Arc::default(),
            guard: Arc::default(),
            outbox,
            input_turn: Mutex::default(),
            capture_turn: Mutex::default(),
            mac,
        };
        notices::start(&desktop, inbox);
        desktop
    }

    pub(crate) fn remote(&self, element: Element) -> Remote<'_> {
        Remote::new(&*self.mac, element)
    }

    pub(crate) fn application(&self, pid: u32) -> Remote<'_> {
        Remote::application(&*self.mac, pid)
    }
}

impl Drop for MacDesktop {
    fn drop(&mut self) {
        self.outbox.close();
    }
}

impl Desktop for MacDesktop {
    fn clipboard(&self) -> Result<tactum_desktop::Clipboard> {
        self.mac.items().ok_or_else(|| Error::Failed("the clipboard cannot be read".into()))
    }

    fn set_clipboard(&self, content: &tactum_desktop::Clipboard) -> Result<()> {
        let failed = || Error::Failed("the clipboard cannot be written".into());
        self.mac.replace_items(content).then_some(()).ok_or_else(failed)
    }
    fn primary_modifier(&self) -> Modifiers {
        Modifiers::CMD
    }

    fn is_attended(&self) -> bool {
        self.mac.is_attended()
    }

    fn checks(&self) -> Vec<Check> {
        health::checks(&*self.mac)
    }

    fn ask_person(&self, question: &str, cancel: &Cancel) -> Result<bool> {
        // The prompt reads "… is trying to", then this. It raises an exception if given nothing.
        let reason = format!("get your approval: {question}");
        self.mac.authenticate(&reason, cancel).map_err(|cause| Error::Unavailable {
            cause: format!("the approval prompt could not be shown: {cause}"),
            fix: "Answer with `tactum approve` in a terminal".into(),
        })
    }

    fn scripting(&self) -> Option<&dyn Scripting> {
        Some(self)
    }

    fn record(&self, window: WindowId) -> Result<String> {
        elements::record(self, &self.registry.target(window)?)
    }
}
