//! A level of risk and the reasons for it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What an action could cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Looking, moving about and ordinary editing.
    #[default]
    Low,
    /// Changes or closes something, at little cost. Not held.
    Medium,
    /// Held until a person says yes.
    High,
}

/// A level, with a short phrase for each thing that led to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rating {
    pub level: Level,
    pub reasons: Vec<String>,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Rating {
    pub fn low() -> Self {
        Self::default()
    }

    pub fn medium(reason: impl Into<String>) -> Self {
        Self { level: Level::Medium, reasons: vec![reason.into()] }
    }

    pub fn high(reason: impl Into<String>) -> Self {
        Self { level: Level::High, reasons: vec![reason.into()] }
    }

    pub fn is_high(&self) -> bool {
        self.level == Level::High
    }

    /// The higher of two ratings. Equals pool their reasons.
    #[must_use]
    pub fn max(mut self, other: Self) -> Self {
        if other.level > self.level {
            return other;
        }
        if other.level == self.level {
            for reason in other.reasons {
                if !self.reasons.contains(&reason) {
                    self.reasons.push(reason);
                }
            }
        }
        self
    }

    /// Says where the reasons were found: `its icon: destroys data ("trash")`.
    #[must_use]
    pub(crate) fn found_in(mut self, source: &str) -> Self {
        for reason in &mut self.reasons {
            *reason = format!("{source}: {reason}");
        }
        self
    }
}
