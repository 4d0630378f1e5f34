//! Reads a person's YAML file, and says where and why when it cannot.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tactum_scene::text;

const SIZE_LIMIT: u64 = 1 << 20;
const VERSION: u32 = 1;

/// A file's `version`, which may be left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Version;

impl TryFrom<serde_json::Value> for Version {
    type Error = String;

    fn try_from(version: serde_json::Value) -> Result<Self, String> {
        let other = || format!("the file is of version {version}, and this Tactum reads version {VERSION}");
        (version == VERSION || version.as_str().is_some_and(|text| text.parse() == Ok(VERSION)))
            .then_some(Self)
            .ok_or_else(other)
    }
}

/// A file that holds nothing but comments gives the default.
pub fn load<T: DeserializeOwned + Default>(path: &Path) -> Result<T, String> {
    parse(path, &read(path)?)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, String> {
    if path.metadata().is_ok_and(|file| file.len() > SIZE_LIMIT) {
        return Err(format!("{}: larger than {SIZE_LIMIT} bytes", path.display()));
    }
    std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))
}

pub(crate) fn parse<T: DeserializeOwned + Default>(path: &Path, source: &[u8]) -> Result<T, String> {
    let parsed: Result<Option<T>, _> = serde_saphyr::from_reader(source);
    parsed
        .map(Option::unwrap_or_default)
        .map_err(|error| format!("{}: {}", path.display(), text::printable(&error.without_snippet().to_string())))
}
