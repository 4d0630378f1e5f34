//! The CLIPBOARD selection: asking its owner for each format, and standing in as its owner.

use std::time::Instant;

use tactum_desktop::{APP_DEADLINE, Clipboard, Error};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, EventMask, GetPropertyReply, PropMode, Property, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, SelectionRequestEvent, Window,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use crate::fault::Outcome;
use crate::link::Link;

/// The most bytes of one format. It fits in one request, so it can be served without increments.
const FORMAT_LIMIT: usize = 8 << 20;

x11rb::atom_manager! {
    Names: NamesCookie { CLIPBOARD, INCR, TARGETS, _TACTUM_CLIPBOARD, }
}

/// Other targets are commands or pointers into their owner, and an image is offered in every format there is.
fn is_content(target: &str) -> bool {
    matches!(target, "UTF8_STRING" | "STRING" | "image/png") || (target.contains('/') && !target.starts_with("image/"))
}

struct Reader {
    link: Link,
    names: Names,
    window: Window,
}

impl Reader {
    fn await_event<T>(&self, pick: impl Fn(Event) -> Option<T>) -> Outcome<T> {
        let deadline = Instant::now() + APP_DEADLINE;
        loop {
            if let Some(picked) = pick(self.link.event_before(deadline)?.ok_or(Error::Unresponsive)?) {
                return Ok(picked);
            }
        }
    }

    fn take_property(&self) -> Outcome<GetPropertyReply> {
        let units = (FORMAT_LIMIT / 4 + 1) as u32;
        Ok(self.link.get_property(true, self.window, self.names._TACTUM_CLIPBOARD, AtomEnum::ANY, 0, units)?.reply()?)
    }

    /// `None` if there is no owner, or it declines.
    fn convert(&self, target: Atom) -> Outcome<Option<Vec<u8>>> {
        self.link.convert_selection(
            self.window,
            self.names.CLIPBOARD,
            target,
            self.names._TACTUM_CLIPBOARD,
            CURRENT_TIME,
        )?;
        let answer = |event| if let Event::SelectionNotify(answer) = event { Some(answer.property) } else { None };
        if self.await_event(answer)? == NONE {
            return Ok(None);
        }
        let first = self.take_property()?;
        let (mut has_more, mut bytes) =
            if first.type_ == self.names.INCR { (true, Vec::new()) } else { (false, first.value) };
        while has_more && bytes.len() <= FORMAT_LIMIT {
            let is_new = |event| matches!(event, Event::PropertyNotify(change) if change.state == Property::NEW_VALUE);
            self.await_event(|event| is_new(event).then_some(()))?;
            let piece = self.take_property()?.value;
            has_more = !piece.is_empty();
            bytes.extend(piece);
        }
        if bytes.len() > FORMAT_LIMIT {
            return Err(Error::Failed(format!("the clipboard holds more than {FORMAT_LIMIT} bytes")).into());
        }
        Ok(Some(bytes))
    }
}

pub(crate) fn read(link: Link) -> Outcome<Clipboard> {
    let (names, window) = (Names::new(&*link)?.reply()?, link.hidden_window()?);
    let reader = Reader { link, names, window };
    let mut formats = Vec::new();
    for target in
        reader.convert(names.TARGETS)?.unwrap_or_default().as_chunks().0.iter().map(|atom| Atom::from_ne_bytes(*atom))
    {
        let name = String::from_utf8_lossy(&reader.link.get_atom_name(target)?.reply()?.name).into_owned();
        if is_content(&name) {
            formats.extend(reader.convert(target)?.map(|bytes| (name, bytes)));
        }
    }
    Ok(if formats.is_empty() { Vec::new() } else { vec![formats] })
}

/// X11 keeps no copy, so a thread serves the content until another client takes the selection.
pub(crate) fn write(link: Link, content: &Clipboard) -> Outcome<()> {
    let names = Names::new(&*link)?.reply()?;
    let with_atom = |(name, bytes): &(String, Vec<u8>)| {
        Ok((link.intern_atom(false, name.as_bytes())?.reply()?.atom, bytes.clone()))
    };
    let formats: Vec<_> = content.iter().flatten().map(with_atom).collect::<Outcome<_>>()?;
    let owner = if formats.is_empty() { NONE } else { link.hidden_window()? };
    link.set_selection_owner(owner, names.CLIPBOARD, CURRENT_TIME)?.check()?;
    if owner != NONE {
        std::thread::Builder::new().name("clipboard".into()).spawn(move || {
            while let Ok(event) = link.wait_for_event() {
                match event {
                    // A client that has gone since it asked is no reason to stop.
                    Event::SelectionRequest(request) => _ = serve(&link, names, &formats, request),
                    Event::SelectionClear(_) => break,
                    _ => {}
                }
            }
        })?;
    }
    Ok(())
}

fn serve(link: &Link, names: Names, formats: &[(Atom, Vec<u8>)], request: SelectionRequestEvent) -> Outcome<()> {
    let SelectionRequestEvent { time, requestor, selection, target, property, .. } = request;
    let mut property = if property == NONE { target } else { property };
    if target == names.TARGETS {
        let targets: Vec<_> = formats.iter().map(|(atom, _)| *atom).chain([target]).collect();
        link.change_property32(PropMode::REPLACE, requestor, property, AtomEnum::ATOM, &targets)?;
    } else if let Some((_, bytes)) = formats.iter().find(|(atom, _)| *atom == target) {
        link.change_property8(PropMode::REPLACE, requestor, property, target, bytes)?;
    } else {
        property = NONE;
    }
    let answer = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time,
        requestor,
        selection,
        target,
        property,
    };
    link.send_event(false, requestor, EventMask::NO_EVENT, answer)?;
    Ok(link.flush()?)
}
