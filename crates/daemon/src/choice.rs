//! Which desktop a command is about.

use std::fmt;
use std::str::FromStr;

use tactum_scene::text::{quote, shorten};

const NAME_LIMIT: usize = 64;

/// Desktops of Tactum's own carry a name, empty by default, so that several can run side by side.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum DesktopChoice {
    #[default]
    Live,
    Private(String),
    Sim(String),
}

impl FromStr for DesktopChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, name) = text.split_once(':').unwrap_or((text, ""));
        if name.len() > NAME_LIMIT || !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
            return Err(format!(
                "a desktop's name takes up to {NAME_LIMIT} bytes of letters, digits, `-`, `_` and `.`"
            ));
        }
        match kind {
            "live" if name.is_empty() => Ok(Self::Live),
            "private" => Ok(Self::Private(name.into())),
            "sim" => Ok(Self::Sim(name.into())),
            _ => Err(format!(
                "there is no desktop {}. Choose live, private, private:NAME, sim or sim:NAME",
                quote(&shorten(text, NAME_LIMIT))
            )),
        }
    }
}

impl fmt::Display for DesktopChoice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (kind, name) = match self {
            Self::Live => ("live", ""),
            Self::Private(name) => ("private", name.as_str()),
            Self::Sim(name) => ("sim", name.as_str()),
        };
        write!(out, "{kind}{}{name}", if name.is_empty() { "" } else { ":" })
    }
}
