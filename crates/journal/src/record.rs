//! One line of the journal: its fields, and the hash that seals it.

use std::borrow::Cow;
use std::io;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::step::{Decision, Ending, Intent};

pub const VERSION: u32 = 1;
const SEAL_OPEN: &[u8] = b",\"hash\":\"";
const SEAL_CLOSE: &[u8] = b"\"}";
const HASH_DIGITS: usize = 64;

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Body<'a> {
    Intent(Cow<'a, Intent>),
    Ending {
        /// The hash of the intent.
        of: String,
        agent: String,
        #[serde(flatten)]
        ending: Cow<'a, Ending>,
    },
    Action {
        #[serde(flatten)]
        intent: Cow<'a, Intent>,
        #[serde(flatten)]
        ending: Cow<'a, Ending>,
    },
    Note {
        agent: String,
        text: String,
    },
    Decision(Cow<'a, Decision>),
}

/// The fields that place a record in the chain.
#[derive(Serialize, Deserialize)]
pub struct Envelope {
    pub v: u32,
    pub seq: u64,
    pub time: Timestamp,
    pub prev: String,
    /// Set when rotation drops a file: the number of the oldest record that is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub oldest: Option<u64>,
    /// Set when the line before this one was found half written.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub after_tear: bool,
}

/// A record as it is read back.
#[derive(Deserialize)]
pub struct Record {
    pub seq: u64,
    pub time: Timestamp,
    #[serde(flatten)]
    pub body: Body<'static>,
    #[serde(default)]
    pub clipped: bool,
    pub hash: String,
}

/// A place in the chain. The default is the place before the first record.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub seq: u64,
    pub hash: String,
}

/// Adds to `out` one line with the fields of `envelope`, those of the JSON object `body`, and the hash of both.
pub fn seal(envelope: &Envelope, body: &[u8], out: &mut Vec<u8>) -> io::Result<Link> {
    let start = out.len();
    serde_json::to_writer(&mut *out, envelope)?;
    out.pop();
    out.push(b',');
    out.extend(&body[1..body.len() - 1]);
    let hash = digest(&out[start..]);
    out.extend([SEAL_OPEN, hash.as_bytes(), SEAL_CLOSE, b"\n"].concat());
    Ok(Link { seq: envelope.seq, hash })
}

/// The envelope and place of a line, if it is a record that matches its own hash.
pub fn unseal(line: &[u8]) -> Option<(Envelope, Link)> {
    let (rest, claimed) = line.strip_suffix(SEAL_CLOSE)?.split_last_chunk::<HASH_DIGITS>()?;
    let hash = digest(rest.strip_suffix(SEAL_OPEN)?);
    let envelope: Envelope = serde_json::from_slice(line).ok()?;
    let seq = envelope.seq;
    (hash.as_bytes() == claimed).then_some((envelope, Link { seq, hash }))
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
