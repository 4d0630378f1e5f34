//! Delivery, by the least intrusive route that works. Holding [`Hands`] means that the gate has been passed.

use std::time::{Duration, Instant};

use tactum_desktop::{Act, Error, Habits, Input, Transport, WindowId, WindowOp};
use tactum_scene::{Handle, Node};

use super::Stake;
use super::gate::Permit;
use crate::call::Call;
use crate::reply::{Outcome, Route};
use crate::sight::{Repaint, blind_spots, is_of_pixels};
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

/// How long an app gets to show that it took an input, beyond its toolkit's known lag.
pub(super) const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) struct Hands<'a> {
    pub call: &'a Call<'a>,
    /// As it was when the step was planned.
    pub view: &'a View,
    pub habits: Habits,
    pub(super) delivered_at: Instant,
    /// What the effect is measured from, if getting ready changed the window, as scrolling to the target does.
    pub baseline: Option<View>,
    pub(super) repaint: Option<Repaint>,
    permit: Permit,
    stake: &'a Stake,
    route: Option<Route>,
    has_foreground: bool,
}

impl<'a> Hands<'a> {
    pub(super) fn new(call: &'a Call, permit: Permit, stake: &'a Stake, view: &'a View) -> Self {
        let habits = call.desktop().habits(view.window.id);
        if view.has_pixels() {
            view.window.watched.sighted.lock().keep_in_use();
        }
        Self {
            call,
            view,
            habits,
            delivered_at: Instant::now(),
            baseline: None,
            repaint: None,
            permit,
            stake,
            route: None,
            has_foreground: false,
        }
    }

    /// The most intrusive route that was taken.
    pub(super) fn finish(self, stop: Option<&Stop>) -> Option<Route> {
        if stop.is_some_and(|stop| stop.outcome == Outcome::NeedsForeground) {
            self.call.carry_over(self.permit, self.stake);
        }
        self.route
    }

    /// The inner error says why nothing was delivered, in which case another route may be tried.
    fn attempt(
        &mut self,
        route: Route,
        deliver: impl FnOnce() -> tactum_desktop::Result<()>,
    ) -> Result<std::result::Result<(), String>> {
        self.call.check_cancelled()?;
        let started = Instant::now();
        match deliver() {
            Err(Error::Unsupported(why)) => Ok(Err(why)),
            Err(error @ (Error::Gone | Error::Unresponsive)) => Err(error.into()),
            delivered => {
                self.route = self.route.max(Some(route));
                self.delivered_at = if route == Route::Accessibility { started } else { Instant::now() };
                Ok(Ok(delivered?))
            }
        }
    }

    /// False if the element does not offer it.
    pub fn try_act(&mut self, handle: Handle, act: Act) -> Result<bool> {
        if is_of_pixels(handle) {
            return Ok(false);
        }
        let (desktop, window) = (self.call.desktop(), self.view.window.id);
        Ok(self.attempt(Route::Accessibility, || desktop.act(window, handle, &act))?.is_ok())
    }

    pub fn manage(&mut self, window: WindowId, op: WindowOp) -> Result<()> {
        let desktop = self.call.desktop();
        Ok(self.attempt(Route::System, || desktop.manage(window, op))?.map_err(Error::Unsupported)?)
    }

    /// Those that this app has been seen to ignore come after the other background ones.
    fn ladder(&self, input: &Input) -> Result<Vec<Transport>> {
        let window = &self.view.window;
        let mut ladder = self.call.desktop().transports(window.id, input)?;
        let ignored = self.call.engine.ignored.lock();
        ladder.sort_by_key(|transport| {
            (
                *transport == Transport::Foreground,
                input.is_keyboard() && ignored.contains(&(window.app.pid, *transport)),
            )
        });
        Ok(ladder)
    }

    pub fn can_send_in_background(&self, input: &Input) -> bool {
        self.ladder(input).is_ok_and(|ladder| ladder.iter().any(|transport| *transport != Transport::Foreground))
    }

    pub fn send(&mut self, input: &Input) -> Result<()> {
        self.prepare_to_see(input)?;
        self.send_by(self.ladder(input)?, input).map(drop)
    }

    /// Input to a blind spot can only be verified by what is repainted there.
    fn prepare_to_see(&mut self, input: &Input) -> Result<()> {
        let scene = &self.view.scene;
        let spots = blind_spots(scene);
        let point = match *input {
            Input::Click { at, .. } | Input::Hover { at } | Input::Scroll { at, .. } | Input::Drag { from: at, .. } => {
                Some(at)
            }
            Input::Text(_) | Input::Keys { .. } => None,
        };
        let lands_there = |spot: &usize| {
            point.map_or_else(
                || scene.focused().is_none_or(|focus| scene.subtree(*spot).contains(&focus)),
                |at| scene[*spot].visible.is_some_and(|spot| spot.contains(at)),
            )
        };
        if matches!(input, Input::Scroll { modifiers, .. } if modifiers.is_empty()) {
            self.repaint = self.call.watch_for_scrolling(self.view);
            return Ok(());
        }
        if !spots.iter().any(lands_there) {
            return Ok(());
        }
        let mut target = None;
        if let Input::Click { at, .. } = *input {
            // The pointer's mere arrival highlights one thing and unhighlights another.
            let arrival = Input::Hover { at };
            self.send_by(self.ladder(&arrival)?, &arrival)?;
            self.view.window.watched.sighted.lock().note_click(at);
            target = scene
                .at_point(at)
                .first()
                .filter(|hit| is_of_pixels(scene[**hit].node.handle))
                .and_then(|hit| scene[*hit].visible);
        }
        self.repaint = self.call.watch_for_repaint(self.view, target);
        Ok(())
    }

    fn send_by(&mut self, ladder: Vec<Transport>, input: &Input) -> Result<Transport> {
        let (call, window) = (self.call, self.view.window.id);
        let mut refusal = "no route can take that input to this window".to_owned();
        for transport in ladder {
            let route = if transport == Transport::Foreground { Route::Foreground } else { Route::Background };
            if route == Route::Foreground && !self.has_foreground {
                call.ask_for_foreground(self.stake)?;
                self.has_foreground = true;
            }
            match self.attempt(route, || call.desktop().send(window, transport, input, call.cancel))? {
                Ok(()) => return Ok(transport),
                Err(why) => refusal = why,
            }
        }
        Err(Error::Unsupported(refusal).into())
    }

    /// Sends keys whose arrival `has_arrived` can see. Only if they are seen not to have is another background route tried.
    pub fn send_watching(&mut self, input: &Input, handle: Handle, has_arrived: impl Fn(&Node) -> bool) -> Result<()> {
        let ladder = self.ladder(input)?;
        let first = self.send_by(ladder.clone(), input)?;
        let others: Vec<_> = ladder
            .into_iter()
            .skip_while(|transport| *transport != first)
            .skip(1)
            .filter(|transport| *transport != Transport::Foreground)
            .collect();
        if others.is_empty() || self.await_node_for(PATIENCE * 4, handle, &has_arrived)? {
            return Ok(());
        }
        if self.send_by(others, input).is_ok() && self.await_node(handle, &has_arrived)? {
            self.call.engine.ignored.lock().insert((self.view.window.app.pid, first));
        }
        Ok(())
    }

    pub fn node(&self, handle: Handle) -> Result<Node> {
        if is_of_pixels(handle) {
            let now = self.call.view(&self.view.window, Need::SHOWN)?;
            return Ok(Node::clone(&now.scene[now.scene.index_of(handle).ok_or(Error::Gone)?].node));
        }
        Ok(self.call.desktop().read_nodes(self.view.window.id, &[handle])?.pop().flatten().ok_or(Error::Gone)?)
    }

    /// Whether the element comes to pass `test` in good time.
    pub fn await_node(&self, handle: Handle, test: impl Fn(&Node) -> bool) -> Result<bool> {
        self.await_node_for(PATIENCE, handle, test)
    }

    fn await_node_for(&self, patience: Duration, handle: Handle, test: impl Fn(&Node) -> bool) -> Result<bool> {
        Ok(self
            .call
            .keep_trying(patience + self.habits.event_lag, |_| Ok(test(&self.node(handle)?).then_some(())))?
            .is_some())
    }

    /// The first view of the window in which `pick` finds something.
    pub fn await_view<T>(&self, pick: impl Fn(&View) -> Option<T>) -> Result<Option<(View, T)>> {
        self.call.keep_trying(PATIENCE * 2 + self.habits.press_lag + self.habits.event_lag, |doubt| {
            let view = self.call.view(&self.view.window, Need::SHOWN.doubting(doubt))?;
            Ok(pick(&view).map(|picked| (view, picked)))
        })
    }
}
