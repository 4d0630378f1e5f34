//! A window's accessibility tree: reading it, hearing of changes to it, and acting through it.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use tactum_scene::{Handle, Node, Point};

use crate::{Result, WindowId};

/// The most nodes that one read returns. What lies beyond is counted in `Node::unread`.
pub const TREE_LIMIT: usize = 100_000;
/// The most characters that [`Elements::read_text`] returns.
pub const TEXT_LIMIT: usize = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// What is on show. Closed menus and scrolled-away rows are only counted, in `Node::unread`.
    Shown,
    /// Hidden and off-screen elements too, flagged so in their states. They need no box.
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Its own name, value or states changed.
    Node { pid: u32, handle: Handle },
    /// Something beneath it came, went, moved or scrolled.
    Subtree { pid: u32, handle: Handle },
    /// Something changed in this app, and the back end cannot say where.
    App { pid: u32 },
    /// A window came, went, moved, was retitled or took the focus.
    Windows,
}

/// Called on the back end's own thread. It returns quickly and calls nothing of the back end's.
pub type EventSink = Arc<dyn Fn(Event) + Send + Sync>;

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// The default action: click, toggle, follow, choose a menu item.
    Press,
    /// Gives it its window's keyboard focus, without activating that window.
    Focus,
    /// Replaces all of its text, and never submits.
    SetText(String),
    /// At the caret, in place of any selection.
    InsertText(String),
    /// Characters; an empty range places the caret.
    SelectText(Range<usize>),
    SetNumber(f64),
    /// Makes this row, tab or option the selected one of its container.
    Select(bool),
    Expand(bool),
    /// Opens its context menu.
    ShowMenu,
    ScrollIntoView,
}

/// What the engine must allow for in a window's toolkit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Habits {
    /// Routes that an app was seen to ignore are remembered by process; this names the toolkit in reports.
    pub toolkit: &'static str,
    /// How long after [`Act::Press`] on a button the app acts. Presses in between may be lost.
    pub press_lag: Duration,
    /// How long events may trail the change that they announce.
    pub event_lag: Duration,
    /// How long a mirror may be trusted without a new read.
    pub max_age: Duration,
    /// A written value is read back even if the app never took it, so reading back proves nothing.
    pub echoes_writes: bool,
    /// So much goes unannounced that a step must end with a new read.
    pub drops_events: bool,
    /// Its scroll bars count in points, rather than in lines or fractions.
    pub scrolls_in_points: bool,
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            toolkit: "unknown",
            press_lag: Duration::ZERO,
            event_lag: Duration::from_millis(10),
            max_age: Duration::from_secs(2),
            echoes_writes: false,
            drops_events: false,
            scrolls_in_points: false,
        }
    }
}

pub trait Elements {
    /// Called once, before any read. Events need only flow for apps that have been read, and for windows.
    fn subscribe(&self, sink: EventSink);

    /// Returns once every event that the app has already sent is with the sink. It costs one round trip, and so also
    /// tells a frozen app from a quiet one.
    fn flush_events(&self, window: WindowId) -> Result<()>;

    fn habits(&self, window: WindowId) -> Habits;

    /// The subtree at `root`, or the whole window, fresh from the app: that node first, the others in any order.
    ///
    /// A window's tree includes its sheets, its open menus and popups, and its menu bar, wherever the platform keeps
    /// those. A secret field's text is never fetched. A page that is not there yet is `States::BUSY`.
    fn read(&self, window: WindowId, root: Option<Handle>, reach: Reach) -> Result<Vec<Node>>;

    /// These nodes alone, fresh from the app, with `children` and `unread` left empty. `None` for one that is dead or
    /// no longer in any window.
    fn read_nodes(&self, window: WindowId, handles: &[Handle]) -> Result<Vec<Option<Node>>>;

    /// A page of a table with a `Node::grid`, row by row, for tables too large to enumerate. Cells have no children.
    fn read_cells(
        &self,
        window: WindowId,
        table: Handle,
        rows: Range<usize>,
        columns: Range<usize>,
    ) -> Result<Vec<Vec<Node>>>;

    /// All of an element's text.
    fn read_text(&self, window: WindowId, handle: Handle) -> Result<String>;

    /// The innermost element at a point of the window, by the app's own account, whatever covers the window.
    fn hit_test(&self, window: WindowId, point: Point) -> Result<Option<Handle>>;

    /// Which element would get the window's keys, for toolkits that flag none while their window is inactive.
    fn unflagged_focus(&self, _window: WindowId) -> Result<Option<Handle>> {
        Ok(None)
    }

    /// Success means only that the app took the request. `Error::Unsupported` if this element cannot take it without
    /// side effects, such as activating its window.
    fn act(&self, window: WindowId, handle: Handle, act: &Act) -> Result<()>;
}
