//! The journal as one HTML page, with no script and nothing fetched.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::step::Step;
use crate::verify::Verification;
use crate::wording::Tone;

/// The colours and the look of a list of steps, for every page that shows one.
pub const STYLE: &str = include_str!("timeline.css");

pub(crate) fn page(steps: &[Step], chain: &Verification, picture_of: impl Fn(u64) -> Option<Vec<u8>>) -> String {
    let count = |tone| steps.iter().filter(|step| step.tone() == tone).count();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Tactum journal" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                main {
                    h1 { "Tactum journal" }
                    p.banner.(if chain.is_intact() { "good" } else { "bad" }) { (chain) }
                    p.quiet {
                        "Steps: " (steps.len()) " · Held: " (count(Tone::Held))
                        " · Refused or failed: " (count(Tone::Bad))
                    }
                    ol.timeline { @for step in steps { li {
                        (row(step))
                        @if let Some(png) = (step.tone() == Tone::Held).then(|| picture_of(step.seq)).flatten() {
                            img.target alt="The step's target, marked in its window"
                                src={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) };
                        }
                    } } }
                }
            }
        }
    };
    page.into_string()
}

/// One step as the content of an item in a `timeline` list.
pub fn row(step: &Step) -> Markup {
    let tone = match step.tone() {
        Tone::Good => "good",
        Tone::Held => "held",
        Tone::Bad => "bad",
        Tone::Plain => "plain",
    };
    html! {
        details {
            summary {
                time datetime=(step.time.strftime("%FT%TZ")) { (step.local_time()) }
                span.badge.(tone) { (step.status().replace('_', " ")) }
                span.what { bdi.actor { (step.actor()) } " " bdi { (step.headline()) } }
            }
            dl { @for (name, value) in step.facts() { dt { (name) } dd { (value) } } }
        }
    }
}
