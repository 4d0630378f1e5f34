//! `tactum record`: saves a window's raw tree.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use tactum_daemon::Daemon;
use tactum_daemon::protocol::{Answer, Ask, Role};
use tactum_desktop::Cancel;

use crate::Options;
use crate::output::save_or_say;

#[derive(clap::Args)]
pub struct Recording {
    /// Window id, or part of its title or app. Default: the last used
    #[arg(long)]
    window: Option<String>,
    /// A new file to write. Default: stdout
    file: Option<PathBuf>,
}

pub fn run(options: &Options, Recording { window, file }: Recording) -> Result<ExitCode> {
    let ask = Ask::Record(crate::tool::caller("cli", false), window);
    match Daemon::new(options.choice()?, Role::Cli).ask(&ask, &Cancel::default())? {
        Answer::Recording(tree) => save_or_say(file.as_deref(), &tree).map(|()| ExitCode::SUCCESS),
        other => Err(other.unexpected().into()),
    }
}
