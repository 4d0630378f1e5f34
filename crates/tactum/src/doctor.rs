//! `tactum doctor`: what works here, why the rest does not, and the fix.

use std::process::ExitCode;

use anyhow::Result;
use rustix::fs::Access;
use serde_json::json;
use tactum_daemon::protocol::{Answer, Ask, Role};
use tactum_daemon::{Daemon, Folders};
use tactum_desktop::{Cancel, Check, Health};
use tactum_journal::Journal;
use tactum_scene::text::printable;

use crate::output::say;
use crate::{Options, config, self_test};

pub fn run(options: &Options, with_self_test: bool) -> Result<ExitCode> {
    let choice = options.choice()?;
    let daemon = Daemon::new(choice.clone(), if with_self_test { Role::Mcp } else { Role::Visitor });
    let mut checks = match Folders::of_user() {
        Ok(folders) => {
            [config_check(&folders), journal_check(&folders)].into_iter().chain(desktop_checks(&daemon)).collect()
        }
        Err(error) => vec![broken("folders", error, "Do as it says, and run `tactum doctor` again")],
    };
    let mut steps = Vec::new();
    if with_self_test && worst(&checks) != Health::Broken {
        let (check, tried) = self_test::run(&daemon, &choice)?;
        checks.push(check);
        steps = tried;
    }
    let health = worst(&checks);
    if options.json {
        say(json!({"desktop": choice.to_string(), "health": health, "checks": checks, "self_test": steps}))?;
    } else {
        checks.iter().try_for_each(print)?;
        if !steps.is_empty() {
            say(format_args!("\n{}", self_test::table(&steps)))?;
        }
    }
    Ok(ExitCode::from(label_and_code(health).1))
}

fn worst(checks: &[Check]) -> Health {
    checks.iter().map(|check| check.health).max().unwrap_or(Health::Fine)
}

fn label_and_code(health: Health) -> (&'static str, u8) {
    match health {
        Health::Fine => ("fine", 0),
        Health::Degraded => ("degraded", 1),
        Health::Broken => ("broken", 2),
    }
}

fn print(check: &Check) -> std::io::Result<()> {
    say(format_args!("{:<9} {}: {}", label_and_code(check.health).0, check.name, printable(&check.detail)))?;
    check.fix.iter().try_for_each(|fix| say(format_args!("{:<9} Fix: {}", "", printable(fix))))
}

fn broken(name: &str, cause: impl std::fmt::Display, fix: &str) -> Check {
    Check::faulty(name, Health::Broken, format!("{cause:#}"), fix)
}

fn config_check(folders: &Folders) -> Check {
    match config::check(folders) {
        Ok(Some(path)) => Check::fine("config", path.display().to_string()),
        Ok(None) => {
            Check::fine("config", format!("the defaults, since {} has no config.toml", folders.config.display()))
        }
        Err(error) => broken("config", error, "Mend the file, or move it away to get the defaults"),
    }
}

fn journal_check(folders: &Folders) -> Check {
    let journal = Journal::new(&folders.state);
    let degraded = |detail: String, fix: &str| Check::faulty("journal", Health::Degraded, detail, fix);
    let nearest = journal.path().ancestors().find(|folder| folder.exists()).unwrap_or(journal.path());
    if !nearest.is_dir() || rustix::fs::access(nearest, Access::WRITE_OK).is_err() {
        let detail = format!("{} is no folder that you can write to, so costly steps will not run", nearest.display());
        return degraded(detail, "Make it a writable folder");
    }
    match journal.verify() {
        Ok(chain) if chain.is_intact() => {
            Check::fine("journal", format!("{} records in {}", chain.records, journal.path().display()))
        }
        Ok(chain) => {
            degraded(chain.to_string(), "Keep the folder as evidence, and move it away to start a new journal")
        }
        Err(error) => degraded(error.to_string(), "Make the folder yours and readable"),
    }
}

fn desktop_checks(daemon: &Daemon) -> Vec<Check> {
    let error = match daemon.ask(&Ask::Checks, &Cancel::default()) {
        Ok(Answer::Checks(checks)) => return checks,
        Ok(other) => other.unexpected(),
        Err(error) => error,
    };
    vec![broken("desktop", error, "Mend that, and run `tactum doctor` again")]
}
