//! Reads `config.toml`, and says on which line and why when it cannot.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use serde::Deserialize;
use tactum_scene::text;
use toml::Spanned;

use super::{Apps, Policy, Rule, Unattended};

const VERSION: i64 = 1;
const LARGEST_FILE: usize = 256 * 1024;
const APPROVAL_SECONDS: RangeInclusive<i64> = 1..=86_400;

/// Why a policy file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PolicyError {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

/// Read first and alone, because a newer file's keys would be refused with a less useful message.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: i64,
    read_only: bool,
    unattended: Unattended,
    approval_seconds: Option<Spanned<i64>>,
    apps: Apps,
    rules: Vec<Spanned<Rule>>,
}

impl Policy {
    /// Reads the text of `config.toml`. What it leaves out keeps its default.
    pub fn parse(source: &str) -> Result<Self, PolicyError> {
        let error = |span: Range<usize>, cause: String| PolicyError {
            line: 1 + source.bytes().take(span.start).filter(|byte| *byte == b'\n').count(),
            cause,
        };
        let from_toml = |toml: toml::de::Error| error(toml.span().unwrap_or_default(), with_near_miss(toml.message()));
        if source.len() > LARGEST_FILE {
            return Err(error(0..0, format!("the file is larger than {} KiB", LARGEST_FILE / 1024)));
        }

        let Versioned { version } = toml::from_str(source).map_err(from_toml)?;
        if let Some(version) = version.filter(|version| *version.get_ref() != VERSION) {
            let advice = if *version.get_ref() > VERSION { "update Tactum" } else { "write `version = 1`" };
            let cause = format!("the file is of version {version}, and this Tactum reads version {VERSION}; {advice}");
            return Err(error(version.span(), cause));
        }

        let file: File = toml::from_str(source).map_err(from_toml)?;
        if let Some(rule) = file.rules.iter().find(|rule| rule.get_ref().names_nothing()) {
            return Err(error(rule.span(), "a rule needs at least one of `label`, `role` and `app`".into()));
        }
        let approval_lifetime = match file.approval_seconds {
            None => Self::default().approval_lifetime,
            Some(seconds) if APPROVAL_SECONDS.contains(seconds.get_ref()) => {
                Duration::from_secs(seconds.get_ref().unsigned_abs())
            }
            Some(seconds) => {
                let (least, most) = APPROVAL_SECONDS.into_inner();
                return Err(error(seconds.span(), format!("`approval_seconds` must be from {least} to {most}")));
            }
        };
        Ok(Self {
            read_only: file.read_only,
            unattended: file.unattended,
            approval_lifetime,
            apps: file.apps,
            rules: file.rules.into_iter().map(Spanned::into_inner).collect(),
        })
    }
}

/// Serde words a wrong name as "unknown field `a`, expected one of `b`, `c`", and offers it in no other form.
fn with_near_miss(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let wrong = names.next().filter(|_| message.starts_with("unknown "));
    let cause = message.replacen("unknown field", "unknown key", 1).replacen("unknown variant", "unknown value", 1);
    match wrong.and_then(|wrong| text::nearest(wrong, names)) {
        Some(near) => text::printable(&format!("{cause}; did you mean `{near}`?")),
        None => text::printable(&cause),
    }
}
