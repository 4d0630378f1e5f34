//! `tactum risk`: rates labels as the gate would, knowing nothing else of them.

use std::io::BufRead;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;
use tactum_scene::text::printable;

use crate::output::say;

/// Prints a line for every line read, empty ones too, so that the two can be paired.
pub fn run(json: bool) -> Result<ExitCode> {
    for line in std::io::stdin().lock().split(b'\n') {
        let line = line?;
        let text = String::from_utf8_lossy(&line);
        let label = text.trim_start_matches('\u{feff}').trim_end_matches('\r');
        let rating = tactum_risk::rate_label(label);
        match json {
            true => say(json!({"label": label, "level": rating.level, "reasons": rating.reasons}))?,
            false => {
                say(format_args!("{}\t{}\t{}", rating.level, printable(label), printable(&rating.reasons.join("; "))))?
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}
