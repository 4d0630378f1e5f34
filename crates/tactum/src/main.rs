//! The `tactum` command: parses the command line and hands over to one command.

mod config;
mod console;
mod demo;
mod desktop;
mod doctor;
mod goal;
mod journal;
mod mcp;
mod ocr;
mod output;
mod person;
mod record;
mod risk;
mod self_test;
mod terminal;
mod tool;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tactum_daemon::DesktopChoice;
use tactum_engine::reply::Outcome;

/// Lets an AI agent use desktop apps by meaning, in the background.
#[derive(Parser)]
#[command(name = "tactum", version, arg_required_else_help = true, disable_help_subcommand = true)]
struct Cli {
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args, Clone)]
struct Options {
    /// live (the default), private, private:NAME or sim
    #[arg(long, global = true, env = "TACTUM_DESKTOP", hide_env_values = true)]
    desktop: Option<String>,
    /// Reply in JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the tools to an MCP client, on stdio
    Mcp(mcp::Scope),
    /// Have an agent pursue a goal
    Do(Box<goal::Do>),
    /// Show an outline, the gate and the journal, on a simulated Mac
    Demo,
    /// Show what works here, why the rest does not, and the fix
    Doctor {
        /// Also drive a real editor, as a self-test
        #[arg(long)]
        live: bool,
    },
    /// Answer what agents are waiting for. With --json, only list it
    Approve {
        /// Default: each that is waiting, in turn
        id: Option<String>,
        /// Ask by the system's own prompt, such as Touch ID
        #[arg(long)]
        prompt: bool,
    },
    /// Refuse a held step
    Deny { id: String },
    /// Approve a number of steps on one window in advance
    Grant(person::Grant),
    /// End all grants and approvals, and stop running work
    Revoke,
    /// Serve a local page with live steps and waiting approvals
    Console {
        /// Default: a free one
        #[arg(long)]
        port: Option<u16>,
    },
    /// Read, check or export the record of all steps
    #[command(subcommand)]
    Journal(journal::Command),
    /// Set up the reading of text from pixels
    #[command(subcommand)]
    Ocr(ocr::Command),
    /// Rate labels from stdin, one a line
    Risk,
    /// Save a window's raw accessibility tree, with values redacted, as a test fixture
    Record(record::Recording),
    /// Run programs on a private desktop, or end it
    #[command(subcommand)]
    Desktop(desktop::Command),
    #[command(hide = true)]
    Daemon,
    #[command(external_subcommand)]
    Tool(Vec<OsString>),
}

/// A mistake in the command line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Invalid(String);

impl Options {
    fn choice(&self) -> Result<DesktopChoice, Invalid> {
        let named = self.desktop.as_deref().filter(|name| !name.is_empty());
        named.map_or(Ok(DesktopChoice::Live), str::parse).map_err(Invalid)
    }
}

fn command_line() -> clap::Command {
    Cli::command().after_help(format!("Tools (see `tactum TOOL --help`):\n{}", tactum_tools::reference::summary()))
}

fn main() -> ExitCode {
    let Cli { options, command } =
        Cli::from_arg_matches(&command_line().get_matches()).unwrap_or_else(|error| error.exit());
    run(&options, command).unwrap_or_else(|error| {
        eprintln!("tactum: {error:#}");
        output::exit_code(if error.is::<Invalid>() { Outcome::Invalid } else { Outcome::Failed })
    })
}

fn run(options: &Options, command: Command) -> Result<ExitCode> {
    match command {
        Command::Mcp(scope) => mcp::serve(options.choice()?, scope, options.json),
        Command::Do(command) => goal::run(options, &command),
        Command::Demo => demo::run(),
        Command::Doctor { live } => doctor::run(options, live),
        Command::Approve { id, prompt } => person::approve(id.as_deref(), prompt, options.json),
        Command::Deny { id } => person::deny(&id),
        Command::Grant(grant) => person::grant(options, grant),
        Command::Revoke => person::revoke(options.json),
        Command::Console { port } => console::run(port),
        Command::Journal(command) => journal::run(command, options.json),
        Command::Ocr(command) => ocr::run(command),
        Command::Risk => risk::run(options.json),
        Command::Record(recording) => record::run(options, recording),
        Command::Desktop(command) => desktop::run(options, command),
        Command::Daemon => std::process::exit(tactum_daemon::serve(&options.choice()?)?),
        Command::Tool(words) => tool::run(options.clone(), words),
    }
}
