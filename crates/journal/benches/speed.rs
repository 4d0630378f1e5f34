//! Times appends, and reads of a full journal.

use std::time::Instant;

use tactum_journal::{Ending, Intent, Journal, Result};

fn median<T>(name: &str, runs: usize, work: impl Fn() -> Result<T>) -> Result<()> {
    let timed = |_| {
        let start = Instant::now();
        work().map(|_| start.elapsed())
    };
    let mut times = (0..runs).map(timed).collect::<Result<Vec<_>>>()?;
    times.sort();
    println!("{name}: {:.1?}", times[runs / 2]);
    Ok(())
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let state = tempfile::tempdir()?;
    let journal = Journal::new(&state);
    let arguments = serde_json::json!({ "text": "word ".repeat(40) });
    let intent = Intent { agent: "clerk".into(), tool: "type".into(), arguments, ..Intent::default() };
    median("append", 120_000, || journal.record(&intent, &Ending::default()))?;
    median("durable append", 100, || journal.begin(&intent, true))?;
    median("last 20 steps", 100, || journal.last(20, None))?;
    median("last 20 steps of an agent that has none", 5, || journal.last(20, Some("other")))?;
    Ok(median("verify", 3, || journal.verify())?)
}
