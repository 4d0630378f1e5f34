//! The `tactum` command: parses the command line and hands over to one command.

mod config;
mod desktop;
mod mcp;
mod output;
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
        Command::Desktop(command) => desktop::run(options, command),
        Command::Daemon => std::process::exit(tactum_daemon::serve(&options.choice()?)?),
        Command::Tool(words) => tool::run(options.clone(), words),
    }
}
