//! Keeps a record within its size limit.

use serde_json::Value;
use tactum_scene::text::shorten;

use crate::record::Body;

const BODY_BYTES: usize = 63 * 1024;
/// Well within what JSON readers accept, ours included.
const DEPTH: usize = 32;

#[derive(Clone, Copy)]
struct Allowance {
    characters: usize,
    items: usize,
    depth: usize,
}

/// From mild to severe. The last fits any record, since it leaves nothing nested but the target.
const ALLOWANCES: [Allowance; 4] = [
    Allowance { characters: 16_384, items: 256, depth: DEPTH },
    Allowance { characters: 2048, items: 64, depth: DEPTH },
    Allowance { characters: 256, items: 32, depth: 4 },
    Allowance { characters: 128, items: 8, depth: 1 },
];

/// `body` as a JSON object, with `clipped` set if anything had to go.
pub fn encode(body: &Body) -> serde_json::Result<Vec<u8>> {
    let whole = serde_json::to_vec(body)?;
    let too_deep =
        matches!(body, Body::Intent(intent) | Body::Action { intent, .. } if depth(&intent.arguments) > DEPTH);
    if whole.len() <= BODY_BYTES && !too_deep {
        return Ok(whole);
    }
    let mut fields = serde_json::to_value(body)?;
    fields["clipped"] = true.into();
    let mut encoded = whole;
    for allowance in ALLOWANCES {
        fields.as_object_mut().into_iter().flatten().for_each(|(_, field)| clip(field, allowance));
        encoded = serde_json::to_vec(&fields)?;
        if encoded.len() <= BODY_BYTES {
            break;
        }
    }
    Ok(encoded)
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn clip(value: &mut Value, allowance: Allowance) {
    let inner = Allowance { depth: allowance.depth.saturating_sub(1), ..allowance };
    match value {
        Value::String(text) => *text = shorten(text, allowance.characters),
        Value::Array(_) | Value::Object(_) if allowance.depth == 0 => *value = "…".into(),
        Value::Array(items) => {
            items.truncate(allowance.items);
            items.iter_mut().for_each(|item| clip(item, inner));
        }
        Value::Object(fields) => {
            let kept = std::mem::take(fields).into_iter().take(allowance.items);
            fields.extend(kept.map(|(name, field)| (shorten(&name, allowance.characters), field)));
            fields.values_mut().for_each(|field| clip(field, inner));
        }
        _ => {}
    }
}
