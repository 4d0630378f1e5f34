//! The findings that `tactum doctor` prints.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Fine,
    Degraded,
    Broken,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub health: Health,
    pub detail: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

impl Check {
    pub fn fine(name: &str, detail: impl Into<String>) -> Self {
        Self { name: name.into(), health: Health::Fine, detail: detail.into(), fix: None }
    }

    pub fn faulty(name: &str, health: Health, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { name: name.into(), health, detail: detail.into(), fix: Some(fix.into()) }
    }
}
