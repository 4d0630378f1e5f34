//! Reads and writes keyboard layouts (XKB).
//!
//! After each write, every app and the window manager reread their keymap, which takes some of them tens of
//! milliseconds. So each change is one request, and there is none where nothing would change.

use std::borrow::Cow;

use x11rb::connection::RequestConnection;
use x11rb::protocol::xinput::{ConnectionExt as _, Device, DeviceId, DeviceType};
use x11rb::protocol::xkb::{
    ConnectionExt as _, GetMapReply, GetMapRequest, KTSetMapEntry, KeySymMap, KeyType, MapPart, SetKeyType, SetMapAux,
    SetMapFlags, SetMapRequest,
};
use x11rb::protocol::xproto::Keycode;

use crate::devices::PERSON;
use crate::fault::Outcome;
use crate::link::Link;

/// The key type that every layout has in this place: one symbol plain, one with Shift.
const TWO_LEVEL: u8 = 1;

/// A key's symbols without and with Shift, or `None` for a key that gives nothing.
pub(super) type Binding = (Keycode, Option<[u32; 2]>);

/// The parts of a layout from which the server can work out the rest.
pub(super) fn read(link: &Link, keyboard: DeviceId) -> Outcome<GetMapReply> {
    drop(link.xkb_use_extension(1, 0)?);
    let full = MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP;
    let request = GetMapRequest { device_spec: keyboard, full, ..Default::default() };
    Ok(link.send_trait_request_with_reply(request)?.reply()?)
}

/// Gives a second keyboard the person's layout. Some apps read keys by the one and some by the other.
pub(crate) fn copy_layout(link: &Link, keyboard: DeviceId) -> Outcome<()> {
    let (wanted, present) = (read(link, PERSON.keyboard)?, read(link, keyboard)?);
    if meaning(&wanted) == meaning(&present) {
        return Ok(());
    }
    let mut request =
        symbols_request(keyboard, &wanted, wanted.first_key_sym, wanted.map.syms_rtrn.clone().unwrap_or_default());
    request.flags = SetMapFlags::RESIZE_TYPES | SetMapFlags::RECOMPUTE_ACTIONS;
    (request.first_type, request.n_types) = (wanted.first_type, wanted.n_types);
    (request.first_mod_map_key, request.n_mod_map_keys) = (wanted.first_mod_map_key, wanted.n_mod_map_keys);
    request.total_mod_map_keys = wanted.total_mod_map_keys;
    let values = request.values.to_mut();
    values.types = wanted.map.types_rtrn.map(|types| types.into_iter().map(settable).collect());
    values.modmap = wanted.map.modmap_rtrn;
    Ok(link.send_trait_request_without_reply(request)?.check()?)
}

/// Changes the given keys, in rising order, on a master keyboard and on the devices that feed it. A master takes over
/// the layout of whichever of those was typed on last. The caller must have the server to itself.
pub(super) fn bind(link: &Link, master: DeviceId, keys: &[Binding]) -> Outcome<()> {
    let (Some(&(first, _)), Some(&(last, _))) = (keys.first(), keys.last()) else { return Ok(()) };
    let devices = link.xinput_xi_query_device(Device::ALL)?.reply()?.infos;
    let feeders =
        devices.iter().filter(|device| device.type_ == DeviceType::SLAVE_KEYBOARD && device.attachment == master);
    let mut requests: Vec<SetMapRequest> = Vec::new();
    for keyboard in [master].into_iter().chain(feeders.map(|device| device.deviceid)) {
        let mut layout = read(link, keyboard)?;
        let all = (layout.first_key_sym..=Keycode::MAX).zip(layout.map.syms_rtrn.take().unwrap_or_default());
        let span = all.filter(|(code, _)| (first..=last).contains(code)).map(|(code, key)| {
            keys.iter().find(|(bound, _)| *bound == code).map_or(key, |&(_, symbols)| key_giving(symbols))
        });
        let request = symbols_request(keyboard, &layout, first, span.collect());
        // The server passes a master's request on to its feeders. One with another layout needs its own after that.
        if requests.first().is_none_or(|masters| !symbols(&masters.values.syms).eq(symbols(&request.values.syms))) {
            requests.push(request);
        }
    }
    requests.into_iter().try_for_each(|request| Ok(link.send_trait_request_without_reply(request)?.check()?))
}

fn key_giving(symbols: Option<[u32; 2]>) -> KeySymMap {
    match symbols {
        Some(symbols) => KeySymMap { kt_index: [TWO_LEVEL, 0, 0, 0], group_info: 1, width: 2, syms: symbols.into() },
        None => KeySymMap::default(),
    }
}

fn symbols(keys: &Option<Vec<KeySymMap>>) -> impl Iterator<Item = &[u32]> {
    keys.iter().flatten().map(|key| &key.syms[..])
}

/// Each key's symbols, and the modifier keys with their bits.
fn meaning(layout: &GetMapReply) -> impl PartialEq {
    let modifiers: Vec<_> = layout.map.modmap_rtrn.iter().flatten().map(|key| (key.keycode, key.mods)).collect();
    (symbols(&layout.map.syms_rtrn).collect::<Vec<_>>(), modifiers)
}

fn symbols_request(
    keyboard: DeviceId,
    layout: &GetMapReply,
    first: Keycode,
    keys: Vec<KeySymMap>,
) -> SetMapRequest<'static> {
    SetMapRequest {
        device_spec: keyboard,
        flags: 0u16.into(),
        min_key_code: layout.min_key_code,
        max_key_code: layout.max_key_code,
        first_type: 0,
        n_types: 0,
        first_key_sym: first,
        n_key_syms: keys.len() as u8,
        total_syms: keys.iter().map(|key| key.syms.len() as u16).sum(),
        first_key_action: 0,
        n_key_actions: 0,
        total_actions: 0,
        first_key_behavior: 0,
        n_key_behaviors: 0,
        total_key_behaviors: 0,
        first_key_explicit: 0,
        n_key_explicit: 0,
        total_key_explicit: 0,
        first_mod_map_key: 0,
        n_mod_map_keys: 0,
        total_mod_map_keys: 0,
        first_v_mod_map_key: 0,
        n_v_mod_map_keys: 0,
        total_v_mod_map_keys: 0,
        virtual_mods: 0u16.into(),
        values: Cow::Owned(SetMapAux::new().syms(keys)),
    }
}

fn settable(kind: KeyType) -> SetKeyType {
    let entries = kind.map.iter().map(|entry| KTSetMapEntry {
        level: entry.level,
        real_mods: entry.mods_mods,
        virtual_mods: entry.mods_vmods,
    });
    // On the wire a preserved entry is a mask and its modifiers; the mask stands where the level is named.
    let preserved = kind.preserve.iter().map(|mods| KTSetMapEntry {
        level: u16::from(mods.mask) as u8,
        real_mods: mods.real_mods,
        virtual_mods: mods.vmods,
    });
    SetKeyType {
        mask: kind.mods_mask,
        real_mods: kind.mods_mods,
        virtual_mods: kind.mods_vmods,
        num_levels: kind.num_levels,
        preserve: kind.has_preserve,
        entries: entries.collect(),
        preserve_entries: preserved.collect(),
    }
}
