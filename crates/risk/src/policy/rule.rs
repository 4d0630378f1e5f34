//! A person's rule that sets the level of the steps that it matches.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use tactum_scene::{Element, Role, text};

use super::pattern::Pattern;
use crate::app::AppName;
use crate::rating::{Level, Rating};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    pub level: Level,
    app: Option<Pattern>,
    label: Option<Pattern>,
    #[serde(default, deserialize_with = "role_by_name")]
    role: Option<Role>,
    reason: Option<String>,
}

impl Rule {
    pub fn names_nothing(&self) -> bool {
        self.app.is_none() && self.label.is_none() && self.role.is_none()
    }

    pub fn matches(&self, app: &AppName, element: Option<&Element>) -> bool {
        self.role.is_none_or(|role| element.is_some_and(|element| element.role.is_a(role)))
            && self.label.as_ref().is_none_or(|label| element.is_some_and(|e| label.matches_folded(e.folded_label())))
            && self.app.as_ref().is_none_or(|pattern| pattern.matches_app(app))
    }

    /// Whether this matches every step that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        let covers = |own: &Option<Pattern>, other: &Option<Pattern>| {
            own.as_ref().is_none_or(|own| other.as_ref().is_some_and(|other| own.covers(other)))
        };
        covers(&self.app, &other.app)
            && covers(&self.label, &other.label)
            && (self.role.is_none() || self.role == other.role)
    }

    pub fn rating(&self) -> Rating {
        let reason = match &self.reason {
            Some(reason) => format!("the policy: {}", text::printable(reason)),
            None => format!("the policy rates {self} as {}", self.level),
        };
        Rating { level: self.level, reasons: vec![reason] }
    }
}

/// What the rule matches, as the object of a sentence.
impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let anything = if self.label.is_some() { "element" } else { "step" };
        write!(formatter, "every {}", self.role.map_or(anything, Role::name))?;
        if let Some(label) = &self.label {
            write!(formatter, " labelled {label}")?;
        }
        self.app.as_ref().map_or(Ok(()), |app| write!(formatter, " in {app}"))
    }
}

fn role_by_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Role>, D::Error> {
    let name = String::deserialize(deserializer)?;
    Role::from_name(&name.to_lowercase()).map(Some).ok_or_else(|| {
        let near = text::nearest(&name, Role::ALL.iter().map(|role| role.name())).unwrap_or("button");
        D::Error::custom(format!("{} is not a role; did you mean \"{near}\"?", text::quote(&name)))
    })
}
