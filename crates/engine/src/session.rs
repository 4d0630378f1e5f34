//! What the engine remembers of one client.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use tactum_scene::Scene;

use crate::act::run::Paused;
use crate::look::observe::Cursor;
use crate::step::gate::Carried;

#[derive(Default)]
pub(crate) struct Session {
    /// An id counts only for a client that was shown it.
    pub shown: HashSet<String>,
    /// The window last used, then the windows that it belongs to, for when it closes.
    pub trail: Vec<u64>,
    pub known_windows: HashSet<u64>,
    /// The processes whose new windows this client is told of.
    pub apps: HashSet<u32>,
    pub last_look: HashMap<u64, Arc<Scene>>,
    pub cursors: VecDeque<Cursor>,
    pub cursors_made: usize,
    pub images: crate::sight::ShownImages,
    pub paused_run: Option<Paused>,
    pub carried: Option<Carried>,
    pub projections: crate::projection::Memory,
    pub clipboard: Option<crate::oversight::Loan>,
}
