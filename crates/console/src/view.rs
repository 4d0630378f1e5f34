//! The page's HTML: an empty frame, and the lists that fill it.
//!
//! The script keeps an item for as long as its `data-key` is in the list, so a key names all that cannot change.

use maud::{DOCTYPE, Markup, html};
use tactum_consent::{Grant, Kind, Pending, TITLE_MARK};
use tactum_journal::report;
use tactum_scene::text::printable;

use crate::source::{Source, SourceResult};

const STEPS_SHOWN: usize = 100;

pub fn frame() -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                // A translated page would lose the mark in its title, and reword the action being approved.
                meta name="google" content="notranslate";
                title translate="no" { (TITLE_MARK) }
                link rel="icon" href="/icon.svg";
                link rel="stylesheet" href="/timeline.css";
                link rel="stylesheet" href="/console.css";
                script type="module" src="/console.js" {}
            }
            body translate="no" {
                header {
                    h1 { "Tactum" }
                    span #link .badge.plain { "Connecting" }
                    button #stop type="button" { "Stop everything" }
                }
                main {
                    noscript { p.banner.bad { "The console needs JavaScript. “tactum approve” works without it." } }
                    p #trouble .banner.bad role="alert" {}
                    div #live hidden {
                        h2 { "Waiting for you" }
                        ul #pending aria-live="polite" {}
                        p.empty { "Nothing needs your approval." }
                        section { h2 { "Granted" } ul #grants {} }
                        h2 { "Latest steps" }
                        ol #steps .timeline {}
                        p.empty { "No steps yet." }
                    }
                }
                p #notice role="status" {}
            }
        }
    };
    page.into_string()
}

/// One list that cannot be read does not keep the others from the person.
pub fn state(source: &dyn Source, revision: u64) -> String {
    let mut troubles = Vec::new();
    let pending = or_note(source.pending(), &mut troubles);
    let grants = or_note(source.grants(), &mut troubles);
    let steps = or_note(source.recent_steps(STEPS_SHOWN), &mut troubles);
    troubles.dedup();
    let lists = html! {
        p #revision { (revision) }
        p #trouble { (troubles.join("\n")) }
        ul #pending { @for approval in &pending { (card(approval)) } }
        ul #grants { @for grant in &grants { (grant_row(grant)) } }
        ol #steps {
            @for step in steps.iter().rev() {
                li data-key={ (step.time) " " (step.seq) " " (step.status()) } { (report::row(step)) }
            }
        }
    };
    lists.into_string()
}

fn or_note<T>(list: SourceResult<Vec<T>>, troubles: &mut Vec<String>) -> Vec<T> {
    list.inspect_err(|error| troubles.push(printable(&error.to_string()))).unwrap_or_default()
}

fn card(approval: &Pending) -> Markup {
    let Pending { id, agent, summary, details, reasons, .. } = approval;
    let wish = match approval.kind {
        Kind::Action => "asks to act",
        Kind::Foreground => "asks to use your keyboard and pointer",
        Kind::PolicyChange => "asks to loosen the policy",
    };
    let heading = format!("summary-{id}");
    html! {
        li.card data-key=(id) data-has-picture[approval.has_picture] {
            div.question {
                p.quiet { bdi.actor { (printable(agent)) } " " (wish) " · " code { (id) } }
                h3 id=(heading) { (printable(summary)) }
                ul.reasons aria-label="Why it is held" { @for reason in reasons { li.held { (printable(reason)) } } }
                ul.details aria-label="Details" { @for detail in details { li { (printable(detail)) } } }
                div.answers {
                    button.approve type="button" value="approve" aria-describedby=(heading) { "Approve" }
                    button type="button" value="deny" aria-describedby=(heading) { "Deny" }
                    (countdown(approval.remaining_ms))
                    span.verdict {}
                }
            }
            img alt="The target, as it looked when the agent asked" hidden;
        }
    }
}

fn grant_row(grant: &Grant) -> Markup {
    let words = format!("Steps left: {} · Given by {}", grant.steps_left, printable(&grant.approver));
    html! {
        li data-key={ (grant.window) " " (grant.label) " " (words) } {
            bdi.actor { (printable(&grant.label)) } span.quiet { (words) } (countdown(grant.remaining_ms))
        }
    }
}

fn countdown(remaining_ms: u64) -> Markup {
    html! { span.quiet role="timer" aria-live="off" data-remaining=(remaining_ms) {} }
}
