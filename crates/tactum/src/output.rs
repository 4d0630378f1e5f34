//! What every command does with its result: print it, and turn it into an exit code.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use tactum_engine::reply::Outcome;

/// Prints a line. A reader that has seen enough, such as `head`, is no error.
pub fn say(line: impl Display) -> io::Result<()> {
    match writeln!(io::stdout().lock(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub fn exit_code(outcome: Outcome) -> ExitCode {
    ExitCode::from(match outcome {
        Outcome::Done | Outcome::Unverified => 0,
        Outcome::Invalid => 2,
        Outcome::NeedsApproval | Outcome::NeedsForeground | Outcome::Denied => 3,
        _ => 1,
    })
}
