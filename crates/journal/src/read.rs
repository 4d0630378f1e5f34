//! Turns records back into steps.

use std::collections::HashMap;
use std::io;
use std::ops::ControlFlow;

use memchr::memmem::Finder;

use crate::backwards;
use crate::folder::Segment;
use crate::record::{Body, Record};
use crate::step::{Ending, Event, INTERRUPTED, Step};

/// The last `count` steps, oldest first.
pub fn last(segments: &[Segment], count: usize, agent: Option<&str>) -> io::Result<Vec<Step>> {
    // Most lines of other agents can be passed over without being parsed.
    let field = agent.map(serde_json::to_string).transpose()?.map(|name| format!("\"agent\":{name}"));
    let finder = field.as_ref().map(Finder::new);
    let mut merger = Merger::default();
    let mut steps = Vec::new();
    backwards::each_line(segments, |line| {
        if steps.len() == count {
            return ControlFlow::Break(());
        }
        if finder.as_ref().is_none_or(|finder| finder.find(line).is_some()) {
            let step = parse(line).and_then(|record| merger.take(record));
            steps.extend(step.filter(|step| agent.is_none() || step.agent() == agent));
        }
        ControlFlow::Continue(())
    })?;
    steps.reverse();
    Ok(steps)
}

/// The steps that ended after the record whose hash is `seen`, oldest first.
pub fn ended_since(segments: &[Segment], seen: &str) -> io::Result<Vec<Step>> {
    let mut merger = Merger::default();
    let mut steps = Vec::new();
    let mut is_new = true;
    backwards::each_line(segments, |line| {
        if let Some(record) = parse(line) {
            is_new &= record.hash != seen;
            let is_wanted = match record.body {
                Body::Intent(_) => merger.endings.contains_key(&record.hash),
                _ => is_new,
            };
            if is_wanted {
                steps.extend(merger.take(record));
            }
        }
        if is_new || !merger.endings.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    steps.reverse();
    Ok(steps)
}

/// Damaged lines are passed over here. Finding them is the job of `verify`.
fn parse(line: &[u8]) -> Option<Record> {
    serde_json::from_slice(line).ok()
}

/// Takes records newest first, and keeps each ending until its intent comes.
#[derive(Default)]
struct Merger {
    /// By the hash of the intent, with whether the ending was clipped.
    endings: HashMap<String, (Ending, bool)>,
}

impl Merger {
    fn take(&mut self, record: Record) -> Option<Step> {
        let Record { seq, time, body, mut clipped, hash } = record;
        let event = match body {
            Body::Ending { of, ending, .. } => {
                self.endings.insert(of, (ending.into_owned(), clipped));
                return None;
            }
            Body::Intent(intent) => {
                let (ending, ending_clipped) = self.endings.remove(&hash).unwrap_or_else(|| (interrupted(), false));
                clipped |= ending_clipped;
                Event::Action { intent: Box::new(intent.into_owned()), ending }
            }
            Body::Action { intent, ending } => {
                Event::Action { intent: Box::new(intent.into_owned()), ending: ending.into_owned() }
            }
            Body::Note { agent, text } => Event::Note { agent, text },
            Body::Decision(decision) => Event::Decision(decision.into_owned()),
        };
        Some(Step { seq, time, event, clipped })
    }
}

fn interrupted() -> Ending {
    let message = "No ending is on record: the step is still running, or Tactum stopped during it";
    Ending { outcome: INTERRUPTED.into(), message: Some(message.into()), ..Ending::default() }
}
