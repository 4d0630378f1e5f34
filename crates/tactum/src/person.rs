//! `tactum approve`, `deny`, `grant` and `revoke`. They reach all of the user's daemons, and start none.

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use serde_json::json;
use tactum_consent::{Pending, Revoked};
use tactum_daemon::protocol::{Answer, PersonAsk, Surface};
use tactum_daemon::{Folders, Link, describe};
use tactum_scene::text::{printable, quote};

use crate::Options;
use crate::output::say;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Grant {
    /// Window id, or part of its title or app
    #[arg(required_unless_present = "window", conflicts_with = "window", value_name = "WINDOW")]
    named: Option<String>,
    /// The same, as a flag
    #[arg(long)]
    window: Option<String>,
    /// How many held steps may go through
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    steps: u32,
    /// For how long
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=24 * 60))]
    minutes: u32,
}

fn daemons() -> Result<Vec<Link>> {
    Ok(Link::to_all(&Folders::of_user()?))
}

/// The approval with that id, or without one all that are waiting.
fn waiting<'a>(daemons: &'a [Link], id: Option<&str>) -> Result<Vec<(&'a Link, Pending)>> {
    let of_daemon = |link: &'a Link| link.pending().unwrap_or_default().into_iter().map(move |pending| (link, pending));
    let mut all: Vec<_> = daemons.iter().flat_map(of_daemon).collect();
    if let Some(id) = id {
        all.retain(|(_, pending)| pending.id.eq_ignore_ascii_case(id.trim()));
        ensure!(
            !all.is_empty(),
            "no approval {} is waiting. It may have expired or been answered: `tactum approve` shows those that wait",
            quote(id)
        );
    }
    Ok(all)
}

/// Exits with 0 only if all that it showed was approved.
pub fn approve(id: Option<&str>, by_prompt: bool, only_list: bool) -> Result<ExitCode> {
    let daemons = daemons()?;
    let waiting = waiting(&daemons, id)?;
    if only_list {
        say(json!({"pending": waiting.iter().map(|(_, pending)| pending).collect::<Vec<_>>()}))?;
        return Ok(ExitCode::SUCCESS);
    }
    if waiting.is_empty() {
        say("Nothing is waiting for approval.")?;
    }
    let mut all_approved = true;
    for (link, pending) in waiting {
        say(format_args!("Approval {}, on the desktop {}\n{}", pending.id, link.desktop(), describe(&pending)))?;
        link.ask_person(PersonAsk::MaySayYes)?;
        let id = pending.id;
        let decision = match by_prompt {
            true => Some(PersonAsk::Prompt { id }),
            false => {
                Terminal::open()?.ask("Approve?")?.map(|yes| PersonAsk::Decide { id, yes, surface: Surface::Terminal })
            }
        };
        let answer = decision.map(|decision| link.ask_person(decision)).transpose()?;
        all_approved &= matches!(answer, Some(Answer::Decided(true)));
        say(match answer {
            Some(Answer::Decided(true)) => "Approved. The agent can now repeat its call.",
            Some(_) => "Denied.",
            None => "Not approved. It is still waiting.",
        })?;
    }
    Ok(if all_approved { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn deny(id: &str) -> Result<ExitCode> {
    say(format_args!("Denied: {}", printable(&decide(id, false, Surface::Terminal)?.summary)))?;
    Ok(ExitCode::SUCCESS)
}

/// Tells the daemon that holds the approval, and returns what was decided on.
pub fn decide(id: &str, yes: bool, surface: Surface) -> Result<Pending> {
    let daemons = daemons()?;
    let (link, pending) = waiting(&daemons, Some(id))?.swap_remove(0);
    link.ask_person(PersonAsk::Decide { id: pending.id.clone(), yes, surface })?;
    Ok(pending)
}

pub fn grant(options: &Options, Grant { named, window, steps, minutes }: Grant) -> Result<ExitCode> {
    let mut daemons = daemons()?;
    if options.desktop.is_some() {
        let chosen = options.choice()?.to_string();
        daemons.retain(|link| link.desktop() == chosen);
    }
    let (link, window, label) = find_window(&daemons, &named.or(window).unwrap_or_default())?;
    link.ask_person(PersonAsk::MaySayYes)?;
    let question = format!(
        "On {} (desktop {}), any agent could take {steps} costly steps in the next {minutes} minutes without asking.\nGrant?",
        printable(&label),
        link.desktop()
    );
    if Terminal::open()?.ask(&question)? != Some(true) {
        say("Not granted.")?;
        return Ok(ExitCode::FAILURE);
    }
    link.ask_person(PersonAsk::Grant { window, label, steps, minutes })?;
    say("Granted. `tactum revoke` ends it.")?;
    Ok(ExitCode::SUCCESS)
}

fn find_window<'a>(daemons: &'a [Link], query: &str) -> Result<(&'a Link, u64, String)> {
    let (mut found, mut refusal) = (Vec::new(), None);
    for link in daemons {
        match link.ask_person(PersonAsk::FindWindow(query.into())) {
            Ok(Answer::Window(window, label)) => found.push((link, window, label)),
            Ok(other) => refusal = Some(other.unexpected()),
            Err(error) => refusal = Some(error),
        }
    }
    if found.len() > 1 {
        let places: Vec<_> =
            found.iter().map(|(link, _, label)| format!("{} on {}", printable(label), link.desktop())).collect();
        bail!("{} could be {}. Choose with --desktop", quote(query), places.join(" or "));
    }
    match (found.pop(), refusal) {
        (Some(only), _) => Ok(only),
        (None, Some(refusal)) => Err(refusal.into()),
        (None, None) => bail!("no daemon is running. Start the agent, or run `tactum list`, and grant then"),
    }
}

pub fn revoke_everywhere(surface: Surface) -> Result<Revoked> {
    let mut total = Revoked::default();
    for link in daemons()? {
        // A daemon that has just ended has nothing left to revoke.
        if let Ok(Answer::Revoked(ended)) = link.ask_person(PersonAsk::Revoke(surface)) {
            total.grants += ended.grants;
            total.approvals += ended.approvals;
            total.running += ended.running;
        }
    }
    Ok(total)
}

pub fn revoke(json: bool) -> Result<ExitCode> {
    let total = revoke_everywhere(Surface::Terminal)?;
    let Revoked { grants, approvals, running } = total;
    match json {
        true => say(json!(total))?,
        false => {
            say(format_args!("Revoked. Grants: {grants}. Approvals: {approvals}. Running calls stopped: {running}."))?
        }
    }
    Ok(ExitCode::SUCCESS)
}
