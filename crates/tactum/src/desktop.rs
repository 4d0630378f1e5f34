//! `tactum desktop`: lets other programs join a desktop, and ends it.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::json;
use tactum_daemon::protocol::{Answer, Ask, EnvChanges, Role};
use tactum_daemon::{Daemon, DesktopChoice, Folders};
use tactum_desktop::Cancel;

use crate::Options;
use crate::output::say;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the variables that put a program on the desktop, for `eval`
    Env,
    /// Run a program on the desktop
    Exec {
        #[arg(required = true, trailing_var_arg = true)]
        program: Vec<OsString>,
    },
    /// Say whether the desktop's daemon is running. Exits with 1 if not
    Status,
    /// End the daemon. A private desktop ends with it, and so do its apps
    Stop,
}

pub fn run(options: &Options, command: Command) -> Result<ExitCode> {
    let choice = options.choice()?;
    match command {
        Command::Env if options.json => say(json!(changes(&choice)?))?,
        Command::Env => changes(&choice)?.into_iter().try_for_each(|(name, value)| match value {
            Some(value) => say(format_args!("export {name}='{}'", value.replace('\'', r"'\''"))),
            None => say(format_args!("unset {name}")),
        })?,
        Command::Exec { program } => {
            let mut command = std::process::Command::new(&program[0]);
            for (name, value) in changes(&choice)? {
                match value {
                    Some(value) => command.env(name, value),
                    None => command.env_remove(name),
                };
            }
            let error = command.args(&program[1..]).exec();
            return Err(error).with_context(|| format!("cannot run {}", program[0].display()));
        }
        Command::Status => return status(&choice, options.json),
        Command::Stop => Daemon::running(&choice)?.iter().for_each(|link| link.stop()),
    }
    Ok(ExitCode::SUCCESS)
}

fn status(choice: &DesktopChoice, json: bool) -> Result<ExitCode> {
    // A daemon that ends between the two questions is not running.
    let running = Daemon::running(choice)?.and_then(|link| match link.ask(Ask::Calls, &Cancel::default()) {
        Ok(Answer::Calls(calls)) => Some((link.pid(), calls)),
        _ => None,
    });
    let (pid, calls) = running.unzip();
    match running {
        _ if json => say(json!({"desktop": choice.to_string(), "pid": pid, "calls": calls}))?,
        Some((pid, calls)) => say(format_args!("{choice}: running as pid {pid}. Calls under way: {calls}"))?,
        None => say(format_args!("{choice}: not running"))?,
    }
    Ok(if running.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn changes(choice: &DesktopChoice) -> Result<EnvChanges> {
    let mut changes = match Daemon::new(choice.clone(), Role::Cli).ask(&Ask::Env, &Cancel::default())? {
        Answer::Env(changes) => changes,
        other => return Err(other.unexpected().into()),
    };
    // A private desktop has XDG folders of its own. Tactum run there must still find this daemon, policy and journal.
    let way_back = Folders::of_user()?.variables().into_iter().chain([("TACTUM_DESKTOP", choice.to_string())]);
    changes.extend(way_back.map(|(name, value)| (name.into(), Some(value))));
    changes.retain(|name, _| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
    Ok(changes)
}
