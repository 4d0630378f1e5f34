//! What every command does with its result: print it, and turn it into an exit code.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use tactum_engine::reply::Outcome;

/// Prints a line. A reader that has seen enough, such as `head`, is no error.
pub fn say(line: impl Display) -> io::Result<()> {
    match writeln!(io::stdout().lock(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Writes to an owner-only file, or without one to stdout.
pub fn save_or_say(file: Option<&Path>, text: &str) -> anyhow::Result<()> {
    let Some(path) = file else { return Ok(say(text)?) };
    let opened = File::options().write(true).create_new(true).mode(0o600).open(path);
    let written = opened.and_then(|mut file| writeln!(file, "{text}"));
    written.with_context(|| format!("cannot write the new file {}", path.display()))
}

pub fn exit_code(outcome: Outcome) -> ExitCode {
    ExitCode::from(match outcome {
        Outcome::Done | Outcome::Unverified => 0,
        Outcome::Invalid => 2,
        Outcome::NeedsApproval | Outcome::NeedsForeground | Outcome::Denied => 3,
        _ => 1,
    })
}
