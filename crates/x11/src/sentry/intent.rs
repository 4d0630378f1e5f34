//! Tells a change of focus or order that the person asked for from one that an app made by itself.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tactum_scene::Point;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt as _, Keycode, Window};

use crate::fault::Outcome;
use crate::link::Link;
use crate::manage::FROM_PAGER;
use crate::process::descends;
use crate::stacking::PUT_BACK;
use crate::survey::XWindow;

/// How long after a click or a chord a change counts as its effect.
const MOMENT: Duration = Duration::from_millis(700);
/// Rows of the modifier map.
const CONTROL: usize = 2;
const ALT: usize = 3;
const SUPER: usize = 6;
const LAST_REAL_BUTTON: u32 = 3;

pub(super) struct Intent {
    modifier_keys: Vec<Vec<Keycode>>,
    /// Windows that were clicked, or named by a taskbar.
    chosen: HashMap<Window, Instant>,
    /// The last use of Alt or Super, which switch windows.
    switched: Option<Instant>,
    /// The last click or chord, which may open a window of the app in use.
    commanded: Option<Instant>,
    /// The person has used Super or clicked outside their window, as when starting an app.
    may_have_launched: bool,
    pointer: Point,
}

impl Intent {
    pub fn new(link: &Link) -> Outcome<Self> {
        let map = link.get_modifier_mapping()?.reply()?;
        Ok(Self {
            modifier_keys: map
                .keycodes
                .chunks(usize::from(map.keycodes_per_modifier()).max(1))
                .map(Vec::from)
                .collect(),
            chosen: HashMap::new(),
            switched: None,
            commanded: None,
            may_have_launched: false,
            pointer: link.pointer_position()?,
        })
    }

    /// New work begins: what the person did before explains nothing that follows.
    pub fn forget(&mut self, link: &Link) -> Outcome<()> {
        (self.may_have_launched, self.pointer) = (false, link.pointer_position()?);
        Ok(())
    }

    /// The person has turned to `window`, so an earlier choice of another no longer stands.
    pub fn moved_on(&mut self, window: Window) {
        if let Some(&then) = self.chosen.get(&window) {
            self.chosen.retain(|_, at| *at >= then);
        }
    }

    pub fn note(&mut self, link: &Link, event: &Event, home: Window) -> Outcome<()> {
        let now = Instant::now();
        self.chosen.retain(|_, at| at.elapsed() < MOMENT);
        match event {
            Event::XinputRawKeyPress(key) | Event::XinputRawKeyRelease(key) => {
                let is =
                    |row: usize| self.modifier_keys.get(row).is_some_and(|keys| keys.contains(&(key.detail as u8)));
                self.may_have_launched |= is(SUPER);
                self.switched = (is(ALT) || is(SUPER)).then_some(now).or(self.switched);
                self.commanded = (is(ALT) || is(CONTROL)).then_some(now).or(self.commanded);
            }
            Event::XinputRawButtonPress(button) if button.detail <= LAST_REAL_BUTTON => {
                let clicked = under_pointer(link)?;
                self.may_have_launched |= !clicked.contains(&home);
                self.commanded = Some(now);
                self.chosen.extend(clicked.into_iter().map(|window| (window, now)));
            }
            Event::ClientMessage(message) => {
                let [source, .., tag] = message.data.as_data32();
                let moves = [link.atoms._NET_ACTIVE_WINDOW, link.atoms._NET_RESTACK_WINDOW].contains(&message.type_);
                if moves && source == FROM_PAGER && tag != PUT_BACK {
                    self.chosen.insert(message.window, now);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether the person turned to a window that was there.
    pub fn chose(&self, link: &Link, window: &XWindow) -> Outcome<bool> {
        // A click on a window gives the focus to its modal dialog.
        let is_chosen =
            [Some(window.id), window.owner].iter().flatten().any(|id| is_recent(self.chosen.get(id).copied()));
        // Some managers give the focus to the window that the pointer enters.
        let is_entered =
            || Outcome::Ok(link.pointer_position()? != self.pointer && under_pointer(link)?.contains(&window.id));
        Ok(is_chosen || is_recent(self.switched) || is_entered()?)
    }

    /// Whether the person, working in `home`, opened a new window.
    pub fn opened(&self, window: &XWindow, home: &XWindow) -> bool {
        if is_recent(self.chosen.get(&window.id).copied()) {
            true
        } else if window.pid == home.pid {
            is_recent(self.commanded)
        } else {
            !descends(window.pid, std::process::id()) && (self.may_have_launched || descends(window.pid, home.pid))
        }
    }
}

fn is_recent(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| moment.elapsed() < MOMENT)
}

/// The windows under the person's pointer, and the one inside a frame that it is on.
fn under_pointer(link: &Link) -> Outcome<Vec<Window>> {
    let mut windows = link.windows_at(link.root, link.pointer_position()?)?;
    if let Some(&frame) = windows.first() {
        windows.extend(link.windows_at(frame, link.bounds(frame)?.center())?);
    }
    Ok(windows)
}
