//! Gives a second keyboard the person's layout. Some apps read keys by the one and some by the other.

use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{
    self, GetMapReply, KTSetMapEntry, KeyType, SetKeyType, SetMapAux, SetMapFlags, SetMapRequest,
};

use crate::devices::PERSON;
use crate::fault::Outcome;
use crate::keys::read_layout;
use crate::link::Link;

/// Changes nothing if the two agree, since every app rereads its keymap after a change.
pub(super) fn copy_to(seat: &Link) -> Outcome<()> {
    let (wanted, present) = (read_layout(seat, PERSON.keyboard)?, read_layout(seat, xkb::ID::USE_CORE_KBD.into())?);
    if keys(&wanted) == keys(&present) {
        return Ok(());
    }
    let values = SetMapAux {
        types: wanted.map.types_rtrn.map(|types| types.into_iter().map(settable).collect()),
        syms: wanted.map.syms_rtrn,
        modmap: wanted.map.modmap_rtrn,
        vmodmap: wanted.map.vmodmap_rtrn,
        ..SetMapAux::new()
    };
    let request = SetMapRequest {
        // This way the change also reaches the XTEST device, whose map the master takes over at its first key.
        device_spec: xkb::ID::USE_CORE_KBD.into(),
        flags: SetMapFlags::RESIZE_TYPES | SetMapFlags::RECOMPUTE_ACTIONS,
        min_key_code: wanted.min_key_code,
        max_key_code: wanted.max_key_code,
        first_type: wanted.first_type,
        n_types: wanted.n_types,
        first_key_sym: wanted.first_key_sym,
        n_key_syms: wanted.n_key_syms,
        total_syms: wanted.total_syms,
        first_key_action: 0,
        n_key_actions: 0,
        total_actions: 0,
        first_key_behavior: 0,
        n_key_behaviors: 0,
        total_key_behaviors: 0,
        first_key_explicit: 0,
        n_key_explicit: 0,
        total_key_explicit: 0,
        first_mod_map_key: wanted.first_mod_map_key,
        n_mod_map_keys: wanted.n_mod_map_keys,
        total_mod_map_keys: wanted.total_mod_map_keys,
        first_v_mod_map_key: wanted.first_v_mod_map_key,
        n_v_mod_map_keys: wanted.n_v_mod_map_keys,
        total_v_mod_map_keys: wanted.total_v_mod_map_keys,
        virtual_mods: 0u16.into(),
        values: std::borrow::Cow::Owned(values),
    };
    Ok(seat.send_trait_request_without_reply(request)?.check()?)
}

/// Each key's symbols, and the modifier keys with their bits.
fn keys(layout: &GetMapReply) -> impl PartialEq {
    let symbols: Vec<_> = layout.map.syms_rtrn.iter().flatten().map(|key| &key.syms).collect();
    let modifiers: Vec<_> = layout.map.modmap_rtrn.iter().flatten().map(|key| (key.keycode, key.mods)).collect();
    (symbols, modifiers)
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
