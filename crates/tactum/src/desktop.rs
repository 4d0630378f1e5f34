//! `tactum desktop`: lets other programs join a desktop, and ends it.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use tactum_daemon::Daemon;
use tactum_daemon::protocol::{Answer, Ask, Role};
use tactum_desktop::Cancel;

use crate::Options;
use crate::output::say;

/// These would lead a program to the caller's own desktop, so they go unless the chosen desktop sets them.
const SESSION_VARIABLES: [&str; 6] =
    ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "SESSION_MANAGER"];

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
        Command::Env if options.json => say(Value::from(
            changes(options)?.into_iter().map(|(name, value)| (name, json!(value))).collect::<Map<_, _>>(),
        ))?,
        Command::Env => changes(options)?.into_iter().try_for_each(|(name, value)| match value {
            Some(value) => say(format_args!("export {name}='{}'", value.replace('\'', r"'\''"))),
            None => say(format_args!("unset {name}")),
        })?,
        Command::Exec { program } => {
            let mut command = std::process::Command::new(&program[0]);
            for (name, value) in changes(options)? {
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

/// The variables to set, or with `None` to remove.
fn changes(options: &Options) -> Result<Vec<(String, Option<String>)>> {
    let env = match Daemon::new(options.choice()?, Role::Cli).ask(&Ask::Env, &Cancel::default())? {
        Answer::Env(env) => env,
        other => return Err(other.unexpected().into()),
    };
    let unset = SESSION_VARIABLES.into_iter().filter(|name| env.iter().all(|(set, _)| set != name));
    let unset: Vec<_> = unset.map(|name| (name.to_owned(), None)).collect();
    let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    Ok(env
        .into_iter()
        .filter(|(name, _)| is_plain(name))
        .map(|(name, value)| (name, Some(value)))
        .chain(unset)
        .collect())
}
