//! A mirror of each window that has been read, kept current by its app's events.

mod drift;
mod feed;
mod mirror;

use std::sync::Arc;

pub(crate) use drift::{Drift, Standing};
pub(crate) use feed::Feed;
use mirror::Mirror;
use parking_lot::Mutex;
use tactum_desktop::Reach;
use tactum_scene::{Handle, Scene};

use crate::call::Call;
use crate::sight::{Sighted, blind_spots, is_of_pixels};
use crate::stop::Result;
use crate::windows::Win;

/// What is kept for one open window.
#[derive(Default)]
pub(crate) struct Watched {
    mirror: Mutex<Mirror>,
    pub drift: Mutex<Drift>,
    pub sighted: Mutex<Sighted>,
    /// Held for the length of a step, so that not even one client's calls interleave.
    pub turn: Mutex<()>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    /// Events, and the mirror's maximum age.
    Events,
    /// Read anew, unless that would be slow.
    IfDear,
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub reach: Reach,
    pub trust: Trust,
    /// This subtree is wanted fresh and whole, such as a menu bar or a dropdown.
    pub whole_of: Option<Handle>,
}

impl Need {
    pub const SHOWN: Self = Self { reach: Reach::Shown, trust: Trust::Events, whole_of: None };
    pub const WHOLE: Self = Self { reach: Reach::Whole, ..Self::SHOWN };
    pub const FRESH: Self = Self { trust: Trust::Nothing, ..Self::SHOWN };

    pub fn doubting(self, doubt: bool) -> Self {
        Self { trust: if doubt { self.trust.max(Trust::IfDear) } else { self.trust }, ..self }
    }
}

/// A window and its scene at one moment.
#[derive(Clone)]
pub(crate) struct View {
    pub window: Win,
    pub scene: Arc<Scene>,
    pub epoch: u64,
}

impl View {
    pub fn handle(&self, index: usize) -> Handle {
        self.scene[index].node.handle
    }

    pub fn has_pixels(&self) -> bool {
        self.scene.indices().any(|at| is_of_pixels(self.handle(at)))
    }
}

impl Call<'_> {
    pub fn view(&self, window: &Win, need: Need) -> Result<View> {
        self.check_window(window)?;
        let (scene, epoch) = window.watched.mirror.lock().refresh(self.engine, window, need)?;
        self.check_scene(window, &scene)?;
        let mut view = View { window: window.clone(), scene, epoch };
        if window.watched.sighted.lock().is_in_use() {
            view = self.seeing(&view);
        }
        window.watched.drift.lock().note(&view.scene);
        self.void_outdated_approvals(&view);
        Ok(view)
    }

    /// The view with what can be read from its blind spots, or why they cannot be read. `None` if there is nothing to add.
    pub fn try_seeing(&self, view: &View) -> Result<Option<View>> {
        if view.has_pixels() || blind_spots(&view.scene).is_empty() {
            return Ok(None);
        }
        Ok(Some(View { scene: self.with_pixels(&view.window, view.scene.clone())?, ..view.clone() }))
    }

    pub fn seeing(&self, view: &View) -> View {
        self.try_seeing(view).ok().flatten().unwrap_or_else(|| view.clone())
    }

    /// The same window, with all that lies beneath one element read anew, and where that element now is.
    pub fn deepen(&self, view: &View, index: usize) -> Result<(View, usize)> {
        if is_of_pixels(view.handle(index)) {
            return Ok((view.clone(), index));
        }
        let deeper = self.view(&view.window, Need { whole_of: Some(view.handle(index)), ..Need::SHOWN })?;
        let index = deeper.scene.index_of(view.handle(index)).ok_or(tactum_desktop::Error::Gone)?;
        Ok((deeper, index))
    }
}
