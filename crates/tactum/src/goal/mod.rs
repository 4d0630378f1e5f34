//! `tactum do`: an agent pursues a goal, within the leave that the command line gives it.

mod planner;
mod watcher;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tactum_agent::{Ending, Goal, Remote, pursue};
use tactum_daemon::protocol::Role;
use tactum_daemon::{Daemon, Folders};
use tactum_desktop::Cancel;
use tactum_engine::Leave;
use tactum_scene::text::{printable, quote};

use crate::output::say;
use crate::terminal::Terminal;
use crate::{Invalid, Options};

const GOAL_LIMIT: usize = 20_000;
const HELD_BACK: u8 = 3;
const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub struct Do {
    /// What to do, in plain words
    goal: String,
    #[command(flatten)]
    planner: planner::Choice,
    /// The only apps that it may use, by name or id
    #[arg(long, value_delimiter = ',', num_args = 1.., value_name = "APP")]
    apps: Vec<String>,
    /// The only folder that it may reach. It starts there, in the file manager
    #[arg(long = "in", value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Start without asking. This approves no costly step
    #[arg(long, short)]
    yes: bool,
    /// Let it ask you questions, and wait for your approval of costly steps
    #[arg(long)]
    ask: bool,
    /// Let it take the foreground where an app needs that
    #[arg(long)]
    foreground_ok: bool,
    /// Offer no synthetic controls
    #[arg(long)]
    no_projections: bool,
    #[arg(long, default_value_t = Goal::USUAL_STEPS, value_name = "N")]
    max_steps: usize,
    #[arg(long, default_value_t = Goal::USUAL_SECONDS, value_name = "N")]
    max_seconds: u64,
}

impl Do {
    fn goal(&self) -> Result<Goal, Invalid> {
        if self.goal.trim().is_empty() || self.goal.chars().count() > GOAL_LIMIT {
            return Err(Invalid(format!("the goal must have from 1 to {GOAL_LIMIT} characters")));
        }
        let real = |folder: &PathBuf| {
            let real = folder.canonicalize().ok().filter(|real| real.is_dir() && real.to_str().is_some());
            real.ok_or_else(|| {
                Invalid(format!("--in needs a folder, and {} is none", quote(&folder.to_string_lossy())))
            })
        };
        let leave = Leave {
            apps: self.apps.iter().map(|app| app.trim().to_owned()).collect(),
            folder: self.folder.as_ref().map(real).transpose()?,
            foreground: self.foreground_ok,
            no_projections: self.no_projections,
            borrows_clipboard: true,
        };
        Ok(Goal {
            most_steps: self.max_steps,
            longest: Duration::from_secs(self.max_seconds),
            may_ask: self.ask,
            awaits_approval: self.ask || (!self.yes && std::io::stdin().is_terminal()),
            ..Goal::new(self.goal.trim(), leave)
        })
    }
}

fn question(goal: &Goal, planner: &str) -> String {
    let Leave { apps, folder, foreground, .. } = &goal.leave;
    let apps = match (apps.join(", "), folder) {
        (named, Some(_)) if named.is_empty() => "file managers and editors".into(),
        (named, None) if named.is_empty() => "any that your policy allows".into(),
        (named, Some(_)) => format!("{named}, and the file manager"),
        (named, None) => named,
    };
    let lines = [
        format!("Goal: {}", goal.words),
        format!("Planner, which is sent what these apps show: {planner}"),
        format!("Apps: {apps}"),
        format!(
            "Files: {}",
            folder.as_ref().map_or("any that the apps can reach".into(), |folder| folder.to_string_lossy())
        ),
        format!("Foreground: {}", if *foreground { "without asking" } else { "only with your yes" }),
        format!(
            "At most {} steps and {} seconds. A costly step needs your yes.",
            goal.most_steps,
            goal.longest.as_secs()
        ),
        "Start?".into(),
    ];
    lines.map(|line| printable(&line)).join("\n")
}

/// The first signal lets the pursuit tidy up. A second does not wait for that.
fn cancel_on_signal() -> Result<Cancel> {
    let (mut signals, cancel) = (Signals::new([SIGINT, SIGTERM, SIGHUP])?, Cancel::default());
    let signalled = cancel.clone();
    std::thread::spawn(move || {
        for _ in signals.forever() {
            if signalled.is_cancelled() {
                std::process::exit(INTERRUPTED.into());
            }
            signalled.cancel();
        }
    });
    Ok(cancel)
}

pub fn run(options: &Options, command: &Do) -> Result<ExitCode> {
    let (goal, choice) = (command.goal()?, options.choice()?);
    let (mut planner, described) = command.planner.build()?;
    crate::config::check(&Folders::of_user()?)?;
    if !command.yes {
        let terminal = Terminal::open().context("not started: confirm at a terminal, or pass --yes")?;
        if terminal.ask(&question(&goal, &described))? != Some(true) {
            say("Not started.")?;
            return Ok(HELD_BACK.into());
        }
    }
    // As one more call from the shell, it shares its history with `tactum history undo`.
    let hands = Remote { daemon: Daemon::new(choice, Role::Cli), caller: crate::tool::caller("cli", true) };
    let report = pursue(&goal, &mut *planner, &hands, &mut watcher::Watcher, &cancel_on_signal()?);
    if options.json { say(serde_json::to_string(&report)?) } else { say(&report) }?;
    Ok(match report.outcome {
        Ending::Done => ExitCode::SUCCESS,
        Ending::HeldBack => HELD_BACK.into(),
        Ending::Cancelled => INTERRUPTED.into(),
        _ => ExitCode::FAILURE,
    })
}
