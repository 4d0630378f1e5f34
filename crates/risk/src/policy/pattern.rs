//! The names in a policy, in which `*` stands for any run of characters.

use std::fmt;

use serde::Deserialize;
use tactum_scene::text;
use wildmatch::WildMatchPattern;

use crate::app::AppName;

/// Matches whatever the case, mnemonics or trailing `…`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Pattern {
    folded: String,
    /// `?` is an ordinary character of labels, so the wildcard for one character is one that no label holds.
    matcher: WildMatchPattern<'*', '\0'>,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        let folded = text::fold(source);
        Self { matcher: WildMatchPattern::new(&folded), folded }
    }

    pub fn matches_folded(&self, folded: &str) -> bool {
        self.matcher.matches(folded)
    }

    pub fn matches_app(&self, app: &AppName) -> bool {
        self.is_everything() || app.spellings().any(|spelling| self.matches_folded(&text::fold(spelling)))
    }

    /// Whether this matches all that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        self.matches_folded(&other.folded)
    }

    pub fn is_everything(&self) -> bool {
        self.folded.chars().all(|c| c == '*')
    }

    pub fn has_wildcard(&self) -> bool {
        self.folded.contains('*')
    }
}

impl TryFrom<String> for Pattern {
    type Error = &'static str;

    fn try_from(source: String) -> Result<Self, Self::Error> {
        let pattern = Self::new(&source);
        if pattern.folded.is_empty() { Err("a name cannot be empty; \"*\" matches everything") } else { Ok(pattern) }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&text::quote(&self.folded))
    }
}
