//! Menus that their app fills only as they open, and leaves as they then were.

use std::sync::atomic::Ordering;

use tactum_desktop::{Error, Result};
use tactum_scene::{Handle, Node, Role, States};

use super::link::{ACCESSIBLE, SELECTION};
use super::peer::Peer;
use crate::toolkit::Toolkit;

impl Peer {
    /// Whether `read`, the whole of a closed menu of a menu bar, cannot be taken for what that menu would show.
    pub fn is_unfilled_menu(&self, read: &[Node]) -> bool {
        let [menu, entries @ ..] = read else { return false };
        let bar = self.object(menu.handle).ok().and_then(|object| self.object(object.parent?).ok());
        if self.toolkit != Toolkit::Gtk3 || menu.role != Role::Menu || bar.is_none_or(|bar| bar.role != Role::MenuBar) {
            return false;
        }
        let is_lazy = self.has_lazy_menus.fetch_or(entries.is_empty(), Ordering::Relaxed) || entries.is_empty();
        is_lazy && entries.iter().all(|entry| entry.states.contains(States::HIDDEN))
    }

    /// Whether it is now open. Only a key closes it again: deselecting it would leave its bar holding the pointer.
    pub async fn open_menu(&self, menu: Handle) -> Result<bool> {
        let (path, (link, _)) = (self.object(menu)?.path, self.link_for_action().await?);
        let bar = link.parent(&path).await?.ok_or(Error::Gone)?;
        let index: i32 = link.call(&path, ACCESSIBLE, "GetIndexInParent", &()).await?.ok_or(Error::Gone)?;
        link.reply(&bar, SELECTION, "SelectChild", &index).await?;
        Ok(link.object(&bar, SELECTION, "GetSelectedChild", &0).await?.is_some())
    }
}
