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
        Command::Status => {
            let pid = Daemon::running(&choice)?.map(|link| link.pid());
            match pid {
                _ if options.json => say(json!({"desktop": choice.to_string(), "pid": pid}))?,
                Some(pid) => say(format_args!("{choice}: running, pid {pid}"))?,
                None => say(format_args!("{choice}: not running"))?,
            }
            return Ok(if pid.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
        }
        Command::Stop => Daemon::running(&choice)?.iter().for_each(|link| link.stop()),
    }
    Ok(ExitCode::SUCCESS)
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
