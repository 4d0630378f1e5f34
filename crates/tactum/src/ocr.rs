//! `tactum ocr install`: puts the models for reading text from pixels in place.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::output::say;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Download the models (31 MB), or copy them from a folder, checking their hashes
    Install {
        /// A folder that holds both model files
        #[arg(long)]
        from: Option<PathBuf>,
    },
}

#[cfg(target_os = "linux")]
pub fn run(Command::Install { from }: Command) -> Result<ExitCode> {
    let folder = tactum_daemon::Folders::of_user()?.ocr_models;
    let bar = indicatif::ProgressBar::no_length();
    bar.set_style(indicatif::ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")?);
    tactum_vision::ocr::install(from.as_deref(), &folder, &mut |progress| {
        bar.set_message(progress.file);
        bar.set_length(progress.total);
        bar.set_position(progress.done);
    })?;
    bar.finish_and_clear();
    say(format!("The OCR models are in {}, and their hashes are right.", folder.display()))?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(not(target_os = "linux"))]
pub fn run(_: Command) -> Result<ExitCode> {
    say("Nothing to install: on a Mac, text is read by the system's own Vision framework.")?;
    Ok(ExitCode::SUCCESS)
}
