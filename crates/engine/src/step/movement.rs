//! Seeing that a view has scrolled, and has come to rest.

use std::time::Duration;

use tactum_scene::{Role, Scene};

use super::{Hands, Sight};
use crate::call::Call;
use crate::stop::Result;
use crate::watch::Need;

/// A browser reports new positions this many times later than it reports other changes.
const LAGS_PER_MOVE: u32 = 4;
/// How many times a view that glides is waited for.
const GLIDES: usize = 3;

fn has_moved(before: &Scene, after: &Scene) -> bool {
    after.indices().filter(|at| after[*at].is_shown()).any(|at| match before.index_of(after[at].node.handle) {
        Some(old) if after[at].role == Role::Scrollbar => before[old].value != after[at].value,
        Some(old) => before[old].node.bounds.map(|b| (b.x, b.y)) != after[at].node.bounds.map(|b| (b.x, b.y)),
        None => after[at].role.is_row() || after[at].role.is_control(),
    })
}

impl Call<'_> {
    pub(super) fn await_movement(&self, hands: &Hands, patience: Duration) -> Result<Sight> {
        let (planned, lag) = (hands.baseline.as_ref().unwrap_or(hands.view), hands.habits.event_lag * LAGS_PER_MOVE);
        let sight = self.await_sight(patience + lag, |doubt| {
            let view = self.view(&planned.window, Need::SHOWN.doubting(doubt))?;
            if has_moved(&planned.scene, &view.scene) {
                return Ok(Sight::Seen);
            }
            Ok(match hands.repaint.as_ref().map_or(Some(false), |repaint| self.has_scrolled(&view, repaint)) {
                Some(true) => Sight::Seen,
                Some(false) => Sight::NotSeen("nothing moved; it may already be at the end".into()),
                None => Sight::Altered("nothing was seen to move".into()),
            })
        })?;
        // A pointer must not be aimed by positions from half way through.
        let mut last = self.view(&planned.window, Need::SHOWN)?.scene;
        for _ in (0..GLIDES).take_while(|_| matches!(sight, Sight::Seen) && self.cancel.pause(lag)) {
            let now = self.view(&planned.window, Need::FRESH)?.scene;
            if !has_moved(&last, &now) {
                break;
            }
            last = now;
        }
        Ok(sight)
    }
}
