//! Acting on an element through its accessibility interfaces.

use std::ops::Range;
use std::os::fd::OwnedFd;
use std::pin::pin;

use atspi_common::State;
use futures_util::future::{Either, select};
use serde::Serialize;
use tactum_desktop::{Act, Error, Result};
use tactum_scene::{Handle, Role};
use zbus::zvariant::{DynamicType, Fd, Value};

use super::link::{
    ACCESSIBLE, ACTION, COMPONENT, EDITABLE_TEXT, Link, PROPERTIES, ROOT_PATH, SELECTION, TABLE, TEXT, VALUE, wire,
};
use super::objects::Object;
use super::peer::Peer;
use super::roles::NativeStates;
use crate::toolkit::Toolkit;

/// What toolkits call the default action, likeliest first.
const PRESS_NAMES: &[&str] = &[
    "click",
    "press",
    "toggle",
    "jump",
    "check",
    "uncheck",
    "switch",
    "open",
    "close",
    "select",
    "activate",
    "showmenu",
    "clickancestor",
    "click ancestor",
    "dodefault",
];
const SCROLL_ANYWHERE: u32 = 6;

fn unsupported(what: &str) -> Error {
    Error::Unsupported(format!("the app offers no way to {what} through accessibility"))
}

struct Actor<'a> {
    peer: &'a Peer,
    /// For the calls that change something.
    link: Link,
    socket: Option<OwnedFd>,
    object: Object,
    path: String,
}

impl Peer {
    /// Whether the act would take the person's keyboard, unless the app has been given another.
    pub fn needs_own_seat(&self, handle: Handle, act: &Act) -> bool {
        let objects = self.objects.lock();
        let opens_menu = |handle: Handle| objects.get(handle).is_some_and(|object| object.opens_menu);
        let wrapper = objects.get(handle).and_then(|object| object.parent).filter(|_| self.toolkit == Toolkit::Gtk4);
        match act {
            Act::Press => {
                let is_button = objects.get(handle).is_some_and(|object| object.role == Role::Button);
                opens_menu(handle)
                    || wrapper.is_some_and(opens_menu)
                    || (is_button && self.toolkit.asks_only_if_active())
            }
            Act::ShowMenu => true,
            Act::Focus => !self.takes_focus_quietly(objects.get(handle).map(|object| object.role).unwrap_or_default()),
            _ => false,
        }
    }

    /// `GrabFocus` activates the window in GTK3 and in browsers. Some elements have an action that does not.
    fn takes_focus_quietly(&self, role: Role) -> bool {
        self.toolkit == Toolkit::Qt || (self.toolkit.is_browser() && role.takes_text())
    }

    pub async fn act(&self, handle: Handle, act: &Act) -> Result<()> {
        let (link, socket) = self.link_for_action().await?;
        let object = self.object(handle)?;
        let actor = Actor { peer: self, path: self.locate(&object).await?, object, link, socket };
        let path = &actor.path;
        // Nothing announces a written cell, nor those that are computed from it.
        self.silent.lock().extend(actor.object.parent.filter(|_| actor.object.is_sheet_cell()));
        match act {
            Act::Press | Act::Select(_) if actor.object.role == Role::Option && !self.toolkit.chooses_options() => {
                Err(unsupported("choose it"))
            }
            Act::Press => actor.press().await.inspect(|()| self.note_press(handle)),
            Act::Focus => actor.focus().await,
            Act::SetText(text) if self.toolkit.edits_text() => {
                actor.request(path, EDITABLE_TEXT, "SetTextContents", text).await
            }
            Act::InsertText(text) if self.toolkit.edits_text() => actor.insert(text).await,
            Act::SetText(_) | Act::InsertText(_) => Err(unsupported("edit this text")),
            Act::SelectText(range) => actor.select_text(range).await,
            Act::SetNumber(_) if actor.object.role == Role::SpinButton && !self.toolkit.tells_of_written_numbers() => {
                Err(unsupported("set this number"))
            }
            Act::SetNumber(number) => {
                actor.request(path, PROPERTIES, "Set", &(VALUE, "CurrentValue", Value::F64(*number))).await
            }
            Act::Select(selected) => actor.select(*selected).await,
            Act::Expand(_) => actor.perform(&["expand or contract", "expand", "collapse", "toggle"], "expand it").await,
            Act::ShowMenu => actor.perform(&["showcontextmenu", "menu.popup"], "open its menu").await,
            Act::ScrollIntoView if self.toolkit.is_browser() => {
                actor.request(path, COMPONENT, "ScrollTo", &SCROLL_ANYWHERE).await
            }
            Act::ScrollIntoView => Err(unsupported("scroll to it")),
        }
    }
}

impl Actor<'_> {
    fn reads(&self) -> &Link {
        &self.peer.link
    }

    /// Qt does not reply to a call whose handler opened a modal dialog, but answers the next one from inside that
    /// dialog's loop. Either answer shows that the request was taken.
    async fn request(
        &self,
        path: &str,
        interface: &str,
        member: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Result<()> {
        let call = pin!(self.link.reply(path, interface, member, body));
        let next = pin!(async {
            if self.peer.toolkit != Toolkit::Qt {
                std::future::pending::<()>().await;
            }
            self.link.reply(ROOT_PATH, ACCESSIBLE, "GetRole", &()).await
        });
        match select(call, next).await {
            Either::Left((Ok(None), _)) => Err(unsupported("do that")),
            // GTK3 refuses a disabled widget so. Others say false of things that worked, so only the effect can tell.
            Either::Left((Ok(Some(reply)), _)) if interface != ACTION && reply.body().deserialize() == Ok(false) => {
                Err(unsupported("do that"))
            }
            Either::Left((Ok(_), _)) | Either::Right((Ok(_), _)) => Ok(()),
            // An app that is asked to quit does so before it replies.
            Either::Left((Err(_), _)) | Either::Right((Err(_), _)) => Err(Error::OutcomeUnknown),
        }
    }

    async fn perform(&self, wanted: &[&str], what: &str) -> Result<()> {
        let path = self.path.as_str();
        let offered = self.reads().action_names(path).await?;
        let index = wanted
            .iter()
            .find_map(|wanted| offered.iter().position(|name| name == wanted))
            .ok_or_else(|| unsupported(what))?;
        match &self.socket {
            Some(socket) => self.request(path, ACTION, "DoAction", &(wire(index), Fd::from(socket))).await,
            None => self.request(path, ACTION, "DoAction", &wire(index)).await,
        }
    }

    async fn press(&self) -> Result<()> {
        match self.object.role {
            // A GTK field's default action confirms its dialog.
            role if role.takes_text() => Err(unsupported("click a field")),
            role if role.is_menu_item() && !self.peer.toolkit.closes_menus() && self.is_in_open_menu().await? => {
                Err(unsupported("choose from an open menu"))
            }
            // The first cell of a row may be a checkbox, which is not what a press on the row means.
            Role::Row | Role::Cell if self.object.setting.in_grid => self.perform(&["activate"], "open it").await,
            _ => self.perform(PRESS_NAMES, "press it").await,
        }
    }

    async fn is_in_open_menu(&self) -> Result<bool> {
        let Some(menu) = self.reads().parent(&self.path).await? else { return Ok(false) };
        let words = self.reads().call::<Vec<u32>>(&menu, ACCESSIBLE, "GetState", &()).await?;
        Ok(NativeStates::from_words(&words.unwrap_or_default()).has(State::Showing) && self.hangs_from_a_menu())
    }

    /// Rather than from a menu bar, which is always on show.
    fn hangs_from_a_menu(&self) -> bool {
        self.object.parent.and_then(|parent| self.peer.object(parent).ok()).is_some_and(|menu| menu.role == Role::Menu)
    }

    async fn focus(&self) -> Result<()> {
        // Chromium takes the default action on a part of a date, and leaves the focus where it was.
        let in_date = |parent| self.peer.objects.lock().holder(parent, |role| role == Role::DateField).is_some();
        if self.peer.toolkit.is_browser() && self.object.parent.is_some_and(in_date) {
            return Err(unsupported("focus it"));
        }
        if self.peer.takes_focus_quietly(self.object.role) {
            return self.perform(&["setfocus", "activate", "click", "dodefault"], "focus it").await;
        }
        self.request(self.path.as_str(), COMPONENT, "GrabFocus", &()).await
    }

    async fn insert(&self, text: &str) -> Result<()> {
        let path = self.path.as_str();
        let (length, selection) =
            futures_util::try_join!(self.reads().text_length(path), self.reads().selection(path))?;
        let length = length.ok_or_else(|| unsupported("edit this text"))?;
        let (start, end) = selection.unwrap_or((length, length));
        if start < end {
            self.request(path, EDITABLE_TEXT, "DeleteText", &(wire(start), wire(end))).await?;
        }
        let insertion = (wire(start), text, wire(self.peer.toolkit.insertion_length(text)));
        match self.request(path, EDITABLE_TEXT, "InsertText", &insertion).await {
            // The selection is already gone, so another route must not start over.
            Err(_) if start < end => return Err(Error::OutcomeUnknown),
            inserted => inserted?,
        }
        // Entries leave the caret before what was inserted, and the next insertion would land there.
        if let Ok(Some(longer)) = self.reads().text_length(path).await {
            _ = self.request(path, TEXT, "SetCaretOffset", &wire((longer + end).saturating_sub(length))).await;
        }
        Ok(())
    }

    async fn select_text(&self, range: &Range<usize>) -> Result<()> {
        let path = self.path.as_str();
        let length = self.reads().text_length(path).await?.ok_or_else(|| unsupported("select text"))?;
        let text = if self.peer.toolkit.counts_utf16() {
            Some(self.peer.toolkit.mend_text(self.reads().text_between(path, 0, length).await?))
        } else {
            None
        };
        let offset = |at: usize| {
            wire(text.as_ref().map_or(at.min(length), |text| text.chars().take(at).map(char::len_utf16).sum()))
        };
        let (start, end) = (offset(range.start), offset(range.end));
        if start == end {
            self.request(path, TEXT, "SetCaretOffset", &start).await
        } else if self.peer.toolkit != Toolkit::Gtk3 || self.reads().selection(path).await?.is_some_and(|(a, b)| a < b)
        {
            self.request(path, TEXT, "SetSelection", &(0, start, end)).await
        } else {
            self.request(path, TEXT, "AddSelection", &(start, end)).await
        }
    }

    async fn select(&self, selected: bool) -> Result<()> {
        let (path, toolkit) = (self.path.as_str(), self.peer.toolkit);
        if selected && (toolkit.is_browser() || (toolkit == Toolkit::Qt && self.object.role == Role::Tab)) {
            return self.press().await;
        }
        let mut container = self.reads().parent(path).await?.ok_or(Error::Gone)?;
        if self.object.setting.in_grid && self.object.role.is_row() {
            let (row, _) = self.reads().position(&container, path).await?.ok_or(Error::Gone)?;
            if selected && !self.object.setting.in_dropdown {
                _ = self.request(&container, SELECTION, "ClearSelection", &()).await;
            }
            return self
                .request(&container, TABLE, if selected { "AddRowSelection" } else { "RemoveRowSelection" }, &wire(row))
                .await;
        }
        let index: i32 = self.reads().call(path, ACCESSIBLE, "GetIndexInParent", &()).await?.ok_or(Error::Gone)?;
        if self.object.setting.in_dropdown {
            // The dropdown holds the choice; its list only highlights one.
            container = self.reads().parent(&container).await?.ok_or(Error::Gone)?;
        } else if selected && self.object.role != Role::Tab {
            _ = self.request(&container, SELECTION, "ClearSelection", &()).await;
        }
        self.request(&container, SELECTION, if selected { "SelectChild" } else { "DeselectChild" }, &index).await
    }
}
