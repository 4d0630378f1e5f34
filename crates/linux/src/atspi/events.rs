//! AT-SPI's signals, turned into news of which part of a tree to read again.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use parking_lot::Mutex;
use tactum_desktop::{APP_DEADLINE, Error, Event, Result};
use tactum_scene::{Handle, Role};
use tokio::sync::oneshot;
use zbus::message::Type;
use zbus::zvariant::{Structure, Value};
use zbus::{Message, MessageStream};

use super::bus::Bus;
use super::link::{ACCESSIBLE, ROOT_PATH};
use super::objects::Object;
use super::peer::Peer;

/// An app that nobody has read for this long is no longer listened to, so that its animations cost no CPU.
const WATCH_TIME: Duration = Duration::from_secs(20);

/// Who waits for which reply, and learns whether the app was still there to give it.
pub(super) type Barriers = Mutex<HashMap<NonZeroU32, oneshot::Sender<bool>>>;

pub(super) fn listen(bus: &Arc<Bus>) {
    let (mut messages, weak) = (MessageStream::from(&bus.events), Arc::downgrade(bus));
    tokio::spawn(async move {
        while let Some(Ok(message)) = messages.next().await
            && let Some(bus) = weak.upgrade()
        {
            bus.hear(&message);
        }
        if let Some(bus) = weak.upgrade() {
            let pids: Vec<_> = bus.peers.lock().values().map(|peer| peer.pid).collect();
            pids.into_iter().for_each(|pid| bus.emit(Event::App { pid }));
        }
    });
}

impl Bus {
    /// An app's reply travels behind the signals that it sent before, so once it is heard, they all have been.
    pub async fn flush_events(&self, peer: &Peer) -> Result<()> {
        self.watch(peer).await?;
        let call = Message::method_call(ROOT_PATH, "GetRole")
            .and_then(|call| call.destination(peer.bus_name.as_str())?.interface(ACCESSIBLE)?.build(&()))
            .map_err(|error| Error::Failed(error.to_string()))?;
        let serial = call.primary_header().serial_num();
        let (tell, heard) = oneshot::channel();
        self.barriers.lock().insert(serial, tell);
        let round_trip = async { self.events.send(&call).await.is_ok() && heard.await == Ok(true) };
        let answered = tokio::time::timeout(APP_DEADLINE, round_trip).await;
        self.barriers.lock().remove(&serial);
        answered.map_err(|_| Error::Unresponsive)?.then_some(()).ok_or(Error::Gone)
    }

    pub fn doubt_silent_containers(&self, peer: &Peer) {
        let silent = std::mem::take(&mut *peer.silent.lock());
        silent.into_iter().for_each(|handle| self.emit(Event::Subtree { pid: peer.pid, handle }));
    }

    fn hear(self: &Arc<Self>, message: &Message) {
        let header = message.header();
        if let Some(waiter) = header.reply_serial().and_then(|serial| self.barriers.lock().remove(&serial)) {
            _ = waiter.send(message.message_type() == Type::MethodReturn);
        }
        let (Some(sender), Some(path), Some(member)) = (header.sender(), header.path(), header.member()) else {
            return;
        };
        if member == "NameOwnerChanged" {
            return self.hear_of_owner(message);
        }
        let of_window = header.interface().is_some_and(|interface| interface.ends_with("Event.Window"));
        if of_window {
            self.emit(Event::Windows);
        }
        let Some(peer) = self.peers.lock().get(sender.as_str()).cloned() else { return };
        peer.note_signal_about_rows(path, member);
        if peer.watched.lock().take_if(|last_read| last_read.elapsed() > WATCH_TIME).is_some() {
            self.emit(Event::App { pid: peer.pid });
            peer.note_unwatched();
            return self.stop_watching(peer);
        }
        let news = if of_window { Some(Event::App { pid: peer.pid }) } else { interpret(&peer, path, member, message) };
        news.into_iter().for_each(|event| self.emit(event));
    }

    fn hear_of_owner(self: &Arc<Self>, message: &Message) {
        let Ok((name, _, owner)) = message.body().deserialize::<(String, String, String)>() else { return };
        if let Some(peer) = owner.is_empty().then(|| self.depart(&name)).flatten() {
            self.emit(Event::App { pid: peer.pid });
            self.stop_watching(peer);
        }
        self.emit(Event::Windows);
    }

    fn stop_watching(self: &Arc<Self>, peer: Arc<Peer>) {
        let bus = self.clone();
        tokio::spawn(async move { bus.unwatch(&peer).await });
    }
}

enum Scope {
    Itself,
    Beneath,
    Around,
}

fn interpret(peer: &Peer, path: &str, member: &str, message: &Message) -> Option<Event> {
    let pid = peer.pid;
    let body = message.body();
    // Other bodies are never looked at: they may hold what was typed into a password field.
    let fields =
        matches!(member, "StateChanged" | "RemoveAccessible").then(|| body.deserialize::<Structure>().ok()).flatten();
    let detail = fields.as_ref().and_then(|fields| fields.fields().first());
    let scope = match (member, detail) {
        ("RemoveAccessible", Some(Value::Structure(reference))) => {
            let Value::ObjectPath(dead) = reference.fields().get(1)? else { return None };
            let mut objects = peer.objects.lock();
            let handle = objects.find(dead)?;
            let parent = objects.get(handle)?.parent;
            objects.forget(handle);
            return parent.map(|handle| Event::Subtree { pid, handle });
        }
        ("StateChanged", Some(Value::Str(state))) => match state.as_str() {
            "showing" | "visible" | "defunct" => Scope::Around,
            "expanded" | "collapsed" | "busy" | "sensitive" => Scope::Beneath,
            _ => Scope::Itself,
        },
        ("AddAccessible" | "Announcement" | "Focus", _) => return None,
        (
            "PropertyChange"
            | "TextChanged"
            | "TextCaretMoved"
            | "TextSelectionChanged"
            | "TextAttributesChanged"
            | "AttributesChanged"
            | "BoundsChanged",
            _,
        ) => Scope::Itself,
        _ => Scope::Beneath,
    };
    let objects = peer.objects.lock();
    let Some((handle, object)) = objects.find(path).and_then(|handle| Some((handle, objects.get(handle)?))) else {
        // An unknown object that comes into view is a popup, or lies beneath something that was not read.
        if matches!(scope, Scope::Around) {
            peer.note_stray(path);
        }
        return (path == ROOT_PATH || matches!(scope, Scope::Around)).then_some(Event::App { pid });
    };
    let around = |handle: Handle| objects.get(handle)?.parent;
    let changed = match scope {
        _ if object.setting.in_dropdown => objects.holder(handle, |role| role == Role::Combobox),
        _ if object.setting.in_grid => {
            objects.holder(handle, |role| matches!(role, Role::Table | Role::Tree | Role::List))
        }
        _ if object.merged => around(handle),
        Scope::Around => around(handle),
        // A scroll bar's value is the only sign that what it scrolls has moved.
        Scope::Itself if object.role == Role::Scrollbar => around(handle),
        Scope::Itself if !is_read_with_children(object) => return Some(Event::Node { pid, handle }),
        Scope::Itself | Scope::Beneath => Some(handle),
    };
    Some(changed.map_or(Event::App { pid }, |handle| Event::Subtree { pid, handle }))
}

fn is_read_with_children(object: &Object) -> bool {
    object.role == Role::Combobox || (object.setting.in_page && !object.role.is_control())
}
