//! Lists the monitors and their work areas.

use tactum_desktop::Display;
use tactum_scene::Rect;
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::ConnectionExt as _;

use crate::fault::Outcome;
use crate::link::Link;

pub(crate) fn list(link: &Link) -> Outcome<Vec<Display>> {
    let desktop = link.ask_property(link.root, link.atoms._NET_CURRENT_DESKTOP)?.number()?.unwrap_or(0);
    let areas = link.ask_property(link.root, link.atoms._NET_WORKAREA)?.numbers()?;
    let free = areas.as_chunks::<4>().0.get(desktop as usize).map(|area| Rect::from(area.map(u32::cast_signed)));
    let display = |name, bounds: Rect| Display {
        name,
        bounds,
        work_area: free.and_then(|free| free.intersection(bounds)).unwrap_or(bounds),
        scale: 1.0,
        main: false,
    };

    // A server without RandR 1.5 lists no monitors: its screen is the one display.
    let listed = link.randr_get_monitors(link.root, true).ok().and_then(|asked| asked.reply().ok());
    let mut monitors = listed.map(|listed| listed.monitors).unwrap_or_default();
    monitors.sort_by_key(|monitor| !monitor.primary);
    let mut displays = Vec::new();
    for monitor in monitors {
        let name = String::from_utf8_lossy(&link.get_atom_name(monitor.name)?.reply()?.name).into_owned();
        let bounds = Rect::new(monitor.x.into(), monitor.y.into(), monitor.width.into(), monitor.height.into());
        displays.push(display(name, bounds));
    }
    if displays.is_empty() {
        displays.push(display("screen".into(), link.bounds(link.root)?));
    }
    displays[0].main = true;
    Ok(displays)
}
