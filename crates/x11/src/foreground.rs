//! Input on the person's own keyboard and pointer, borrowed while they are idle and then given back.

use std::cell::Cell;
use std::time::{Duration, Instant};

use tactum_desktop::{APP_DEADLINE, Input, WindowOp};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::screensaver::ConnectionExt as _;
use x11rb::protocol::xinput::XIEventMask;
use x11rb::protocol::xproto::{ConnectionExt as _, EventMask, Window};
use x11rb::wrapper::ConnectionExt as _;

use crate::devices::PERSON;
use crate::fault::{Outcome, unless_gone, unsupported};
use crate::focus::Focus;
use crate::link::Link;
use crate::target::Target;
use crate::watch::Watch;
use crate::xtest::{Hands, press_past_manager};
use crate::{gesture, keys, manage, stacking};

/// A pause in the person's input that is longer than those within their typing.
const IDLE: Duration = Duration::from_millis(600);
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// The server counts idle time in whole milliseconds, and its answer takes a moment to come.
const CLOCK_SLACK: Duration = Duration::from_millis(3);
const BUTTON_BITS: u16 = 0x1f00;

#[derive(Default)]
pub(crate) struct Foreground {
    /// When our own undisturbed input last ended. The server's idle time cannot tell it from the person's.
    own_input: Option<Instant>,
}

impl Foreground {
    pub fn await_idle(&self, target: &Target) -> Outcome<()> {
        let (link, deadline) = (target.link, Instant::now() + LONGEST_WAIT);
        loop {
            let since_ours = self.own_input.map(|then| then.elapsed());
            let idle =
                Duration::from_millis(link.screensaver_query_info(link.root)?.reply()?.ms_since_user_input.into());
            let holds_key = link.query_keymap()?.reply()?.keys != [0; 32];
            let holds_button = u16::from(link.query_pointer(link.root)?.reply()?.mask) & BUTTON_BITS != 0;
            if !holds_key
                && !holds_button
                && (idle >= IDLE || since_ours.is_some_and(|ours| ours <= idle + CLOCK_SLACK))
            {
                return Ok(());
            }
            if Instant::now() > deadline {
                return Err(target.interrupted("the person kept using the keyboard or pointer"));
            }
            if !target.cancel.pause(IDLE.saturating_sub(idle).max(IDLE / 10)) {
                return Err(target.interrupted("it was cancelled"));
            }
        }
    }

    pub fn send(&mut self, target: &Target, watch: &Watch, input: &Input) -> Outcome<()> {
        // A link of its own, since waiting for the app discards the events of the target's.
        let link = &target.link.another()?;
        link.use_devices()?;
        let raw_keys = XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE;
        link.listen_to_person(
            raw_keys | XIEventMask::RAW_BUTTON_PRESS | XIEventMask::RAW_BUTTON_RELEASE | XIEventMask::RAW_MOTION,
        )?;
        link.listen(link.root, EventMask::PROPERTY_CHANGE)?;
        let before = watch.current()?;
        let (home, pointer) = (Focus::read(link)?, link.pointer_position()?);
        let loan = Loan { link, target, hands: Hands::new(link)?, heard: Cell::new(0) };

        let outcome = loan.activate(target.window).and_then(|active| {
            if active { loan.deliver(input) } else { unsupported("the window manager would not activate the window") }
        });

        loan.hands.let_go()?;
        if !input.is_keyboard() {
            loan.hands.move_to(pointer)?;
        }
        link.sync()?;
        self.own_input = loan.check_untouched().is_ok().then(Instant::now);
        if before.window(target.window).is_some_and(|window| window.minimized) {
            unless_gone(manage::request(link, target.window, WindowOp::Minimize))?;
        }
        let focus = Focus::read(link)?.map(|focus| focus.window);
        let person_moved_on =
            self.own_input.is_none() && focus.is_some_and(|window| link.app_of(window) != target.app());
        let home = home.map(|home| home.window).filter(|&home| home != target.window);
        if !person_moved_on {
            if let Some(home) = home {
                unless_gone(loan.activate(home))?;
            }
            stacking::put_back(link, watch, &before, home)?;
        }
        outcome
    }
}

struct Loan<'a> {
    link: &'a Link,
    target: &'a Target<'a>,
    hands: Hands<'a>,
    /// Raw events on the person's devices. Any beyond those that we made are theirs.
    heard: Cell<usize>,
}

impl Loan<'_> {
    fn deliver(&self, input: &Input) -> Outcome<()> {
        let (link, target, hands) = (self.link, self.target, &self.hands);
        target.ready()?;
        if input.is_keyboard() {
            return keys::type_input(target, None, input, |held, strokes| {
                let _alone = link.alone()?;
                self.check_may_go_on()?;
                hands.strike(held, strokes)
            });
        }
        // The manager raises a window just after it has given it the focus.
        let center = link.bounds(target.window)?.center();
        self.await_state(APP_DEADLINE / 5, || Ok(link.windows_at(link.root, center)?.contains(&target.window)))?;
        let mut has_pressed = false;
        gesture::perform(target, input, |held, beat| {
            let _alone = link.alone()?;
            self.check_may_go_on()?;
            if !beat.roams {
                gesture::require_uncovered(link, gesture::aim(link, target, beat.at)?, beat.at)?;
            }
            hands.holding(held, || {
                hands.move_to(beat.at)?;
                if beat.press.is_some() {
                    press_past_manager(link, PERSON.pointer, target, has_pressed, || hands.press(beat.press))?;
                    has_pressed = true;
                }
                hands.release(beat.release)
            })
        })
    }

    fn check_may_go_on(&self) -> Outcome<()> {
        self.link.bounds(self.target.window)?;
        if !self.has_focus(self.target.window)? {
            return Err(self.target.interrupted("the window lost the focus"));
        }
        self.check_untouched()
    }

    fn check_untouched(&self) -> Outcome<()> {
        while let Some(event) = self.link.poll_for_event()? {
            self.hear(&event);
        }
        if self.heard.get() > self.hands.events() {
            return Err(self.target.interrupted("the person used the keyboard or pointer"));
        }
        Ok(())
    }

    fn hear(&self, event: &Event) {
        let is_key = matches!(event, Event::XinputRawKeyPress(_) | Event::XinputRawKeyRelease(_));
        let is_button = matches!(event, Event::XinputRawButtonPress(_) | Event::XinputRawButtonRelease(_));
        self.heard
            .set(self.heard.get() + usize::from(is_key || is_button || matches!(event, Event::XinputRawMotion(_))));
    }

    fn has_focus(&self, window: Window) -> Outcome<bool> {
        Ok(Focus::read(self.link)?.is_some_and(|focus| focus.window == window))
    }

    fn activate(&self, window: Window) -> Outcome<bool> {
        self.link.listen(window, EventMask::FOCUS_CHANGE)?;
        manage::request(self.link, window, WindowOp::Activate)?;
        self.await_state(APP_DEADLINE, || self.has_focus(window))
    }

    fn await_state(&self, patience: Duration, reached: impl Fn() -> Outcome<bool>) -> Outcome<bool> {
        let deadline = Instant::now() + patience;
        while !reached()? {
            let Some(event) = self.link.event_before(deadline)? else { return Ok(false) };
            self.hear(&event);
        }
        Ok(true)
    }
}
