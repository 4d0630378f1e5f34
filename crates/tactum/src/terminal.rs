//! Asks a person at a real terminal.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, ensure};
use rustix::termios::{QueueSelector, tcflush};
use tactum_consent::TITLE_MARK;

/// While it lives, the terminal's title marks its window as one that Tactum will neither read nor drive.
pub struct Terminal(());

impl Terminal {
    pub fn open() -> Result<Self> {
        ensure!(
            io::stdin().is_terminal() && io::stdout().is_terminal(),
            "a yes must be typed by a person at a terminal: a piped answer does not count"
        );
        // The first sequence saves the title that dropping restores.
        write(&format!("\x1b[22;0t\x1b]0;{TITLE_MARK}\x07"))?;
        Ok(Self(()))
    }

    /// `None` for anything but a plain yes or no.
    pub fn ask(&self, question: &str) -> Result<Option<bool>> {
        // What was typed before the question was shown is no answer to it.
        tcflush(io::stdin(), QueueSelector::IFlush)?;
        write(&format!("{question} [y/N] "))?;
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        Ok(match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => Some(true),
            "n" | "no" => Some(false),
            _ => None,
        })
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = write("\x1b[23;0t");
    }
}

fn write(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
}
