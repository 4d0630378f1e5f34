//! The person at the terminal: progress goes to stderr, and answers come from stdin.

use std::io::{self, Write};
use std::sync::mpsc;

use tactum_agent::{Person, Progress};
use tactum_desktop::Cancel;
use tactum_scene::text::{printable, quote, shorten};

pub struct Watcher;

/// A terminal that has gone must not end the work halfway.
fn show(text: std::fmt::Arguments) {
    _ = io::stderr().write_fmt(text);
}

impl Person for Watcher {
    fn watch(&mut self, progress: Progress) {
        match progress {
            Progress::Began { step, action } => show(format_args!("{step}. {action}\n")),
            Progress::Ended(seen) => show(format_args!("   {}\n", printable(&shorten(seen.first_line(), 300)))),
            Progress::Held(approval) => show(format_args!(
                "   held: {}\n   Waiting: run `tactum approve {id}` or `tactum deny {id}` in another terminal\n",
                printable(&approval.summary),
                id = approval.id
            )),
        }
    }

    fn answer(&mut self, question: &str, cancel: &Cancel) -> Option<String> {
        show(format_args!("   The planner asks: {}\n   > ", quote(question)));
        let (sender, answer) = mpsc::channel();
        let interrupter = sender.clone();
        cancel.on_cancel(move || _ = interrupter.send(None));
        std::thread::spawn(move || sender.send(io::stdin().lines().next().and_then(Result::ok)));
        answer.recv().ok().flatten().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty())
    }
}
