//! Short random names that a person can read and type. They are not secrets.

use std::hash::{BuildHasher, RandomState};

/// No vowels, so no words, and nothing that looks like another character.
const ALPHABET: &[u8] = b"23456789bcdfghjkmnpqrstvwxz";

/// At most 13 characters.
pub fn random(length: u32) -> String {
    // Each `RandomState` has keys of its own, seeded by the operating system.
    let bits = RandomState::new().hash_one(());
    let base = ALPHABET.len() as u64;
    (0..length).map(|place| char::from(ALPHABET[(bits / base.pow(place) % base) as usize])).collect()
}
