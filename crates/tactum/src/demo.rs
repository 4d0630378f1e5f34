//! `tactum demo`: the engine itself, on the simulated Mac, in a folder that is gone afterwards.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tactum_desktop::Cancel;
use tactum_engine::reply::Outcome;
use tactum_engine::{Client, Engine, Settings};
use tactum_sim::Sim;

use crate::output::say;

const NOTE: &str = "Call the café about Friday";

pub fn run() -> Result<ExitCode> {
    let folder = tempfile::Builder::new().prefix("tactum-demo-").tempdir()?;
    let subfolder = |name: &str| {
        let path = folder.path().join(name);
        std::fs::create_dir(&path).map(|()| path)
    };
    let sim = Sim::start(&subfolder("Documents")?);
    let settings = Settings {
        config_dir: subfolder("config")?,
        state_dir: subfolder("state")?,
        runtime_dir: subfolder("run")?,
        ocr_models: subfolder("ocr")?,
        desktop_name: "sim".into(),
    };
    let engine = Engine::new(sim.desktop(), settings).map_err(anyhow::Error::msg)?;
    let has_note = || sim.notes().iter().any(|note| note == NOTE);

    say("Tactum on a simulated Mac. Nothing here touches your own desktop.")?;
    say("\n1. The agent sees a window as an outline, with an id for each control.")?;
    call(&engine, "observe", json!({"window": "Notes"}), Outcome::Done)?;

    say("\n2. It makes a note in one call, in the background, and is told what changed.")?;
    let steps = json!([
        {"tool": "click", "target": "New Note"},
        {"tool": "type", "target": "field_note", "text": NOTE},
    ]);
    call(&engine, "run", json!({"steps": steps}), Outcome::Done)?;
    ensure!(has_note(), "Notes does not hold the new note");

    say("\n3. It tries to delete the note. That is held until a person says yes.")?;
    call(&engine, "click", json!({"target": "Delete", "reason": "tidying up"}), Outcome::NeedsApproval)?;
    ensure!(has_note(), "the note was deleted without approval");
    say("\nThe note is still there.\n\n4. The journal holds each step, in a hash chain.\n")?;
    engine.journal().all()?.iter().try_for_each(|step| say(indented(&step.to_string())))?;
    say(indented(&engine.journal().verify()?.to_string()))?;

    say("\nNext: `tactum doctor` checks your own desktop, and `tactum mcp` serves it to an agent.")?;
    Ok(ExitCode::SUCCESS)
}

/// Prints a call and its reply, as a model would send and get them.
fn call(engine: &Engine, tool: &str, arguments: Value, expected: Outcome) -> Result<()> {
    say(format_args!("\n   > {tool} {arguments}"))?;
    let client = Client { key: "demo".into(), agent: "demo".into(), ..Client::default() };
    let reply = engine.call(&client, &crate::tool::request(tool, arguments)?, &Cancel::default());
    say(indented(&reply.outline))?;
    ensure!(reply.outcome == expected, "{tool} should have been {}", expected.name());
    Ok(())
}

fn indented(text: &str) -> String {
    format!("   {}", text.replace('\n', "\n   "))
}
