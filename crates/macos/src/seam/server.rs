//! What the window server knows without asking any app.

use tactum_desktop::Display;
use tactum_scene::Rect;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerWindow {
    pub number: u32,
    pub pid: u32,
    /// 0 for ordinary windows. Panels, the Dock and menus lie higher.
    pub layer: i32,
    pub bounds: Rect,
    /// Empty without Screen Recording.
    pub title: String,
}

pub trait WindowServer {
    /// Front to back, without those that are wholly transparent.
    fn windows_on_screen(&self) -> Vec<ServerWindow>;

    /// Slower, and in no order. It includes windows that apps keep but do not show.
    fn all_windows(&self) -> Vec<ServerWindow>;

    /// False too if the system cannot tell.
    fn is_on_another_space(&self, window: u32) -> bool;

    fn displays(&self) -> Vec<Display>;

    /// The app that gets the person's keys.
    fn front_pid(&self) -> Option<u32>;
}
