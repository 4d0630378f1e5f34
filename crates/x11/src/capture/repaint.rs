//! Gives a window pixels of its own (Composite), and waits until the app has drawn what was covered (Damage).

use std::time::{Duration, Instant};

use tactum_desktop::Cancel;
use tactum_scene::Rect;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::damage::{ConnectionExt as _, ReportLevel};
use x11rb::protocol::xproto::{ConnectionExt as _, EventMask, Window};
use x11rb::wrapper::ConnectionExt as _;

use crate::fault::Outcome;
use crate::link::{Link, to_rect};
use crate::target::Target;

/// How long an app that has read its events may take to start drawing.
const FIRST_STROKE: Duration = Duration::from_millis(700);
/// An app that leaves the background to the server never draws all of it. It is done after this much quiet.
const QUIET: Duration = Duration::from_millis(60);

/// Returns the covered parts of the window if the app drew nothing in them, and else no parts.
pub(super) fn redirect(link: &Link, window: Window) -> Outcome<Vec<Rect>> {
    let exposed = expose(link, window)?;
    if exposed.is_empty() {
        return Ok(exposed);
    }
    let pinging = link.another()?;
    Target::new(&pinging, window, &Cancel::default())?.ready()?;
    let (mut missing, start) = (exposed.clone(), Instant::now());
    let mut deadline = start + FIRST_STROKE;
    while !missing.is_empty()
        && let Some(event) = link.event_before(deadline)?
    {
        let Event::DamageNotify(damage) = event else { continue };
        let drawn = to_rect(&damage.area);
        if missing.iter().any(|part| part.intersection(drawn).is_some()) {
            missing = missing.into_iter().flat_map(|part| part.without(drawn)).collect();
            deadline = (Instant::now() + QUIET).min(start + 2 * FIRST_STROKE);
        }
    }
    Ok(if missing == exposed { exposed } else { Vec::new() })
}

/// Redirects the window, and returns the parts that the server then asks the app to draw. There are none if the window
/// was in full view, or was redirected already.
fn expose(link: &Link, window: Window) -> Outcome<Vec<Rect>> {
    drop(link.composite_query_version(0, 4)?);
    drop(link.damage_query_version(1, 1)?);
    // No app can draw meanwhile, so all the damage that follows is the app's answer.
    let _alone = link.alone()?;
    let mut unvisited = vec![window];
    while let Some(next) = unvisited.pop() {
        link.listen(next, EventMask::EXPOSURE)?;
        unvisited.extend(link.query_tree(next)?.reply()?.children);
    }
    link.composite_redirect_window(window, Redirect::AUTOMATIC)?;
    link.damage_create(link.generate_id()?, window, ReportLevel::RAW_RECTANGLES)?;
    link.sync()?;
    let mut exposed = Vec::new();
    while let Some(event) = link.poll_for_event()? {
        if let Event::Expose(part) = event {
            let at = link.translate_coordinates(part.window, window, part.x as i16, part.y as i16)?.reply()?;
            exposed.push(Rect::new(at.dst_x.into(), at.dst_y.into(), part.width.into(), part.height.into()));
        }
    }
    Ok(exposed)
}
