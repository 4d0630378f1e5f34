//! Windows and displays. Boxes here are in global points, from the main display's top left.

use tactum_scene::Rect;

use crate::{App, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WindowId(pub u64);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub id: WindowId,
    pub app: App,
    pub title: String,
    /// Element boxes and input points count from this box's top left.
    pub bounds: Rect,
    /// It gets the person's keys.
    pub focused: bool,
    pub minimized: bool,
    /// On another Space or workspace.
    pub elsewhere: bool,
    /// The window that this dialog belongs to.
    pub owner: Option<WindowId>,
    /// It keeps input from its owner, or from all of its app's windows if it has no owner.
    pub modal: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Display {
    pub name: String,
    pub bounds: Rect,
    /// Without panels, the Dock and the menu bar.
    pub work_area: Rect,
    /// Pixels to a point.
    pub scale: f64,
    pub main: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowOp {
    /// To the front of the order. The keyboard focus stays where it is, if the platform allows that.
    Raise,
    /// Gives it the keyboard focus, as when handing that back to the person's window.
    Activate,
    /// So that its `bounds` become these.
    Place(Rect),
    Minimize,
    Restore,
    /// Asks politely, as its close button does.
    Close,
    /// Asks its whole app, politely.
    Quit,
}

pub trait Windows {
    /// Front to back. Open menus and tooltips are no windows: they appear in their window's tree.
    ///
    /// Every tool call starts with this, so it must take well under a millisecond or two and never wait on an app
    /// that it has seen before.
    fn windows(&self) -> Result<Vec<Window>>;

    fn displays(&self) -> Result<Vec<Display>>;

    /// Sends the request. The caller sees in [`Windows::windows`] whether it was followed.
    fn manage(&self, window: WindowId, op: WindowOp) -> Result<()>;
}
