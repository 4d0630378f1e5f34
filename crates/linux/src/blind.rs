//! Windows whose app exports no tree.

use std::time::{Duration, Instant};

use tactum_desktop::{Cancel, Error, Input, Result, Transport, WindowId};
use tactum_scene::{Chord, Handle, Key, Modifiers, NamedKey, Node, Rect, Role, States};

use crate::{LinuxDesktop, toolkit};

pub(crate) const NO_TREE: &str = "This app exports no accessibility tree. Qt, Chromium, Electron and Firefox apps do when started by \
                       `open`; otherwise read it by its pixels";

/// Handles of the stand-in elements of a window with no tree lie above all real ones.
const BLIND_MARK: u64 = 1 << 63;
const CLOSING_PATIENCE: Duration = Duration::from_secs(2);

impl LinuxDesktop {
    /// A window with no tree is one canvas, and a field if it is known to be a file chooser.
    pub(crate) fn blind_tree(&self, id: WindowId) -> Result<Vec<Node>> {
        let window = self.x_windows()?.into_iter().find(|window| u64::from(window.id) == id.0).ok_or(Error::Gone)?;
        let bounds = Some(Rect { x: 0, y: 0, ..window.bounds });
        let node = |number: u64, role, name: &str| Node::new(Handle(BLIND_MARK | (id.0 << 2) | number), role, name);
        let mut root = Node { bounds, help: NO_TREE.into(), ..node(0, Role::Window, &window.title) };
        let mut parts = vec![Node { bounds, ..node(1, Role::Canvas, "") }];
        if toolkit::takes_a_typed_path(&window.role) {
            root.role = Role::Dialog;
            parts.push(Node { states: States::FOCUSED, ..node(2, Role::Textbox, "File path") });
        }
        root.children = parts.iter().map(|part| part.handle).collect();
        Ok([vec![root], parts].concat())
    }

    /// Chromium makes Cancel the default of a chooser that opens a file, so a Return that is meant to confirm the path
    /// goes to the Open button first. False if `input` is still to be sent, as to a chooser that saves.
    pub(crate) fn confirm_blind_chooser(
        &self,
        id: u32,
        transport: Transport,
        input: &Input,
        cancel: &Cancel,
    ) -> Result<bool> {
        let is_open = || {
            Ok::<_, Error>(
                self.x_windows()?.iter().any(|window| window.id == id && toolkit::takes_a_typed_path(&window.role)),
            )
        };
        let is_return = matches!(input, Input::Keys { chord, .. } if *chord == Chord::plain(NamedKey::Return));
        if !is_return || self.frames.lock().contains_key(&WindowId(id.into())) || !is_open()? {
            return Ok(false);
        }
        let open = Input::Keys { chord: Chord { modifiers: Modifiers::ALT, key: Key::Char('o') }, repeat: 1 };
        self.with_x11(|x11| x11.send(id, transport, &open, cancel))?;
        let deadline = Instant::now() + CLOSING_PATIENCE;
        while is_open()? && Instant::now() < deadline && !cancel.is_cancelled() {
            cancel.pause(Duration::from_millis(10));
        }
        Ok(!is_open()?)
    }
}
