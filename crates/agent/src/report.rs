//! How a pursuit ended, and what it left behind.

use std::fmt;

use serde::Serialize;
use tactum_scene::text::printable;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The planner says that the goal is reached. Only `changes` was seen.
    Done,
    GaveUp,
    /// It could not go on without a step that was refused, or that waits for a person's yes.
    HeldBack,
    Looping,
    OutOfSteps,
    OutOfTime,
    Cancelled,
    /// The planner could not be reached or understood.
    PlannerFailed,
    #[default]
    Failed,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub outcome: Ending,
    /// The planner's last words, or why it was stopped.
    pub message: String,
    pub steps: usize,
    pub changes: Vec<String>,
    /// The steps that were denied or held.
    pub refused: Vec<String>,
    /// How many steps took the foreground.
    pub foreground: usize,
    /// The titles of the windows that it opened.
    pub closed: Vec<String>,
    pub left_open: Vec<String>,
    pub clipboard_restored: bool,
    /// Why the clipboard could not be given back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clipboard_fault: Option<String>,
    pub ms: f64,
    pub planner_ms: f64,
    /// The median of Tactum's own share of a step: looking, acting and settling.
    pub own_ms_median: f64,
}

impl Ending {
    fn words(self) -> &'static str {
        match self {
            Self::Done => "Done",
            Self::GaveUp => "Gave up",
            Self::HeldBack => "Held back",
            Self::Looping => "Stopped in a loop",
            Self::OutOfSteps => "Out of steps",
            Self::OutOfTime => "Out of time",
            Self::Cancelled => "Cancelled",
            Self::PlannerFailed => "The planner failed",
            Self::Failed => "Failed",
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message: Vec<_> = self.message.trim().lines().map(printable).collect();
        writeln!(out, "{}: {}", self.outcome.words(), message.join("\n  "))?;
        if self.changes.is_empty() {
            writeln!(out, "Changed: nothing")?;
        }
        let lists = [
            ("Changed", &self.changes),
            ("Refused", &self.refused),
            ("Closed", &self.closed),
            ("Left open", &self.left_open),
        ];
        for (heading, lines) in lists.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            writeln!(out, "{heading}:")?;
            lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
        if self.clipboard_restored {
            writeln!(out, "The clipboard is as you left it.")?;
        }
        if let Some(fault) = &self.clipboard_fault {
            writeln!(out, "The clipboard could not be restored: {fault}")?;
        }
        write!(
            out,
            "Steps: {} in {:.1} s, of which the planner took {:.1} s. Took the foreground {} times.",
            self.steps,
            self.ms / 1000.0,
            self.planner_ms / 1000.0,
            self.foreground
        )
    }
}
