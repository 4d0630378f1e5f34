//! What can be seen to be wrong with a request before anything is looked at. A `run` is checked whole, so that a slip
//! in its last step does not leave the first ones done.

use std::fmt::Display;
use std::ops::RangeInclusive;

use tactum_scene::{Chord, Modifiers, Target};

use crate::request::{Aim, Condition, REPEAT_LIMIT, Request, STEP_LIMIT, TEXT_LIMIT, TIMEOUT_LIMIT_MS};
use crate::stop::{Result, Stop};

const SHORT_TEXT_LIMIT: usize = 8_000;

fn within<T: PartialOrd + Display>(name: &str, value: Option<T>, range: RangeInclusive<T>) -> Result<()> {
    match value {
        Some(value) if !range.contains(&value) => {
            Err(Stop::invalid(format!("`{name}` must be from {} to {}, not {value}", range.start(), range.end())))
        }
        _ => Ok(()),
    }
}

fn check_text(name: &str, text: Option<&str>, limit: usize) -> Result<()> {
    let text = text.unwrap_or_default();
    if text.len() > limit && text.chars().count() > limit {
        return Err(Stop::invalid(format!(
            "`{name}` is longer than the limit of {limit} characters; send it in parts"
        )));
    }
    match text.chars().find(|c| c.is_control() && !matches!(c, '\n' | '\r' | '\t')) {
        Some(control) => Err(Stop::invalid(format!(
            "`{name}` holds the control character U+{:04X}; use `press` for keys",
            u32::from(control)
        ))),
        None => Ok(()),
    }
}

fn check_aim(aim: &Aim, needed: bool) -> Result<()> {
    match (&aim.target, aim.x, aim.y) {
        (Some(_), None, None) | (None, Some(_), Some(_)) => Ok(()),
        (None, None, None) if !needed => Ok(()),
        (None, None, None) => Err(Stop::invalid("give `target`, or `x` and `y`")),
        (Some(_), ..) => Err(Stop::invalid("give `target` or a point, not both")),
        (None, ..) => Err(Stop::invalid("a point needs both `x` and `y`")),
    }
}

impl Request {
    pub(crate) fn check_limits(&self) -> Result<()> {
        let target = self.target().filter(|_| !crate::projection::is_synthetic(self));
        for selector in [target, self.expect()].into_iter().flatten() {
            Target::parse(selector)?;
        }
        check_text("reason", self.reason(), SHORT_TEXT_LIMIT)?;
        match self {
            Self::Observe(observe) => within("budget", observe.budget, 20..=1_000_000),
            Self::Find(find) => within("limit", find.limit, 1..=10_000),
            Self::Click(click) => {
                click
                    .modifiers
                    .iter()
                    .flatten()
                    .try_for_each(|name| Modifiers::parse(name, Modifiers::CTRL).map(drop))?;
                check_aim(&click.aim, true).and(within("count", click.count, 1..=3))
            }
            Self::Set(set) => check_text("value", Some(&set.value), TEXT_LIMIT),
            Self::Type(typing) if typing.text.is_empty() => {
                Err(Stop::invalid("`text` is empty; to clear a field, `set` it to \"\""))
            }
            Self::Type(typing) => check_text("text", Some(&typing.text), TEXT_LIMIT),
            Self::Press(press) => {
                Chord::parse(&press.keys, Modifiers::CTRL)?;
                within("repeat", press.repeat, 1..=REPEAT_LIMIT)
            }
            Self::Menu(menu) => check_text("path", Some(&menu.path), SHORT_TEXT_LIMIT),
            Self::Scroll(scroll) => check_aim(&scroll.aim, scroll.direction.is_none()).and(within(
                "amount",
                scroll.amount,
                1..=REPEAT_LIMIT,
            )),
            Self::Hover(hover) => check_aim(&hover.aim, true),
            Self::Drag(drag) => check_aim(&drag.aim, true),
            Self::Wait(wait)
                if wait.target.is_none() && (wait.state != Some(Condition::Stable) || wait.value.is_some()) =>
            {
                Err(Stop::invalid("`wait` needs a `target`, unless its state is stable"))
            }
            Self::Wait(wait) => within("timeout_ms", wait.timeout_ms, 0..=TIMEOUT_LIMIT_MS),
            Self::History(history) => check_text("text", history.text.as_deref(), SHORT_TEXT_LIMIT).and(within(
                "limit",
                history.limit,
                1..=1_000,
            )),
            Self::Window(manage) => {
                within("width", manage.width, 1..=32_000).and(within("height", manage.height, 1..=32_000))
            }
            Self::Run(run) if !(1..=STEP_LIMIT).contains(&run.steps.len()) => {
                Err(Stop::invalid(format!("a run takes from 1 to {STEP_LIMIT} steps, not {}", run.steps.len())))
            }
            Self::Run(run) => run.steps.iter().enumerate().try_for_each(|(index, step)| {
                step.check_limits()
                    .map_err(|stop| Stop::invalid(format!("step {}: {}. No step was run", index + 1, stop.message)))
            }),
            Self::List(_) | Self::Open(_) | Self::Read(_) | Self::Screenshot(_) => Ok(()),
        }
    }
}
