//! A step in words, safe for a terminal, a page or a model.

use std::fmt;

use jiff::tz::TimeZone;
use serde_json::Value;
use tactum_scene::text::{printable, quote, shorten};

use crate::step::{Ending, Event, Intent, Step, Verdict};

/// How much of any one text fits in a step's line.
const BRIEF: usize = 160;

/// How a step went, for choosing its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Held,
    Bad,
    Plain,
}

impl Step {
    /// The date and time in the local zone.
    pub fn local_time(&self) -> String {
        self.time.to_zoned(TimeZone::system()).strftime("%F %T").to_string()
    }

    /// The agent that acted, or the person who decided.
    pub fn actor(&self) -> String {
        brief(match &self.event {
            Event::Action { intent, .. } => &intent.agent,
            Event::Note { agent, .. } => agent,
            Event::Decision(decision) => &decision.by,
        })
    }

    /// The outcome or verdict, in one word.
    pub fn status(&self) -> String {
        brief(match &self.event {
            Event::Action { ending, .. } => &ending.outcome,
            Event::Note { .. } => "note",
            Event::Decision(decision) => match decision.verdict {
                Verdict::Approved => "approved",
                Verdict::Denied => "denied",
                Verdict::Granted => "granted",
                Verdict::Revoked => "revoked",
            },
        })
    }

    pub(crate) fn tone(&self) -> Tone {
        match self.status().as_str() {
            "done" | "approved" | "granted" => Tone::Good,
            "needs_approval" | "needs_foreground" => Tone::Held,
            "note" | "unverified" => Tone::Plain,
            _ => Tone::Bad,
        }
    }

    /// What was done, said or decided on.
    pub fn headline(&self) -> String {
        match &self.event {
            Event::Action { intent, .. } => {
                let target = intent.target.as_ref().map(|target| brief(&target.description));
                let app = intent.app.as_deref().map(|app| format!("in {}", brief(app)));
                let arguments = other_arguments(intent).map(|arguments| brief(&arguments));
                [Some(brief(&intent.tool)), target, arguments, app].into_iter().flatten().collect::<Vec<_>>().join(" ")
            }
            Event::Note { text, .. } => quote(&shorten(text, BRIEF)),
            Event::Decision(decision) => brief(&decision.summary),
        }
    }

    /// All that the headline leaves out, as names and values.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let mut facts = match &self.event {
            Event::Action { intent, ending } => action_facts(intent, ending),
            Event::Note { text, .. } => vec![("Note", Some(text.clone()))],
            Event::Decision(decision) => {
                vec![("About", Some(decision.summary.clone())), ("Asked by", decision.agent.clone())]
            }
        };
        facts.push(("Clipped", self.clipped.then(|| "Some text was too long to keep".into())));
        facts.into_iter().filter_map(|(name, value)| Some((name, printable(&value?)))).collect()
    }
}

/// One line, which can move no terminal's cursor.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}: {}", self.local_time(), self.actor(), self.status(), self.headline())?;
        let Event::Action { intent, ending } = &self.event else { return Ok(()) };
        let remarks = [
            ("risk", intent.risk.as_deref().filter(|risk| *risk != "low")),
            ("approver", intent.approver.as_deref()),
            ("route", ending.route.as_deref()),
        ];
        for (name, value) in remarks {
            value.map_or(Ok(()), |value| write!(f, " {name}={}", brief(value)))?;
        }
        for (name, text) in [("reason", &intent.reason), ("message", &ending.message)] {
            text.as_ref().map_or(Ok(()), |text| write!(f, " {name}={}", quote(&shorten(text, BRIEF))))?;
        }
        Ok(())
    }
}

fn brief(text: &str) -> String {
    printable(&shorten(text, BRIEF))
}

/// The arguments that the rest of the line does not show already.
fn other_arguments(intent: &Intent) -> Option<String> {
    let is_shown = |name: &str| match name {
        "target" => intent.target.is_some(),
        "window" => intent.app.is_some(),
        "reason" => intent.reason.is_some(),
        _ => false,
    };
    let others = intent.arguments.as_object()?.iter().filter(|(name, value)| !is_shown(name) && !value.is_null());
    let words: Vec<_> = others.map(|(name, value)| format!("{name}={value}")).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

fn action_facts(intent: &Intent, ending: &Ending) -> Vec<(&'static str, Option<String>)> {
    let mut facts = vec![
        ("Reason", intent.reason.clone()),
        ("Message", ending.message.clone()),
        ("Desktop", Some(intent.desktop.clone())),
        ("Window", intent.window.clone()),
        ("Target", intent.target.as_ref().map(|target| format!("{} ({})", target.description, target.id))),
        ("Selector", intent.selector.clone()),
        ("Arguments", Some(&intent.arguments).filter(|arguments| !arguments.is_null()).map(Value::to_string)),
        ("Risk", intent.risk.clone()),
    ];
    facts.extend(intent.risk_reasons.iter().map(|reason| ("Because", Some(reason.clone()))));
    facts.extend([("Approved by", intent.approver.clone()), ("Route", ending.route.clone())]);
    facts.extend(ending.changes.iter().map(|change| ("Change", Some(change.clone()))));
    facts.push(("Took", (ending.ms > 0).then(|| format!("{} ms", ending.ms))));
    facts
}
