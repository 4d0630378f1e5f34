//! `tactum journal`: reads the record straight from its folder, with no daemon.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;
use tactum_daemon::Folders;
use tactum_journal::Journal;

use crate::output::{save_or_say, say};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the latest steps, oldest first
    Show {
        #[arg(long, default_value_t = 50)]
        limit: usize,
        /// Only this agent's
        #[arg(long)]
        agent: Option<String>,
    },
    /// Check the hash chain. Exits with 1 if it is broken
    Verify,
    /// Write every step as a JSON list
    Export(Destination),
    /// Write every step as one HTML page
    Report(Destination),
}

#[derive(clap::Args)]
pub struct Destination {
    /// A new file to write. Default: stdout
    file: Option<PathBuf>,
}

pub fn run(command: Command, json: bool) -> Result<ExitCode> {
    let journal = Journal::new(Folders::of_user()?.state);
    match command {
        Command::Show { limit, agent } => match journal.last(limit, agent.as_deref())? {
            steps if json => say(json!(steps))?,
            steps if steps.is_empty() => say("The journal holds no such steps.")?,
            steps => steps.iter().try_for_each(say)?,
        },
        Command::Verify => {
            let verification = journal.verify()?;
            say(if json { json!(verification).to_string() } else { verification.to_string() })?;
            return Ok(if verification.is_intact() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
        }
        Command::Export(Destination { file }) => {
            save_or_say(file.as_deref(), &serde_json::to_string_pretty(&journal.all()?)?)?
        }
        Command::Report(Destination { file }) => save_or_say(file.as_deref(), &journal.report()?)?,
    }
    Ok(ExitCode::SUCCESS)
}
