//! The window server, capture and text recognition.

use tactum_desktop::{Display, Image};
use tactum_macos::seam::{Bitmap, Capture, Observation, ServerWindow, WindowServer};
use tactum_scene::Rect;

use super::SimMac;
use crate::Permission;
use crate::menus::MENU_BAR_HEIGHT;
use crate::pixels::{self, Canvas, SCALE};
use crate::world::{Window, World};

impl SimMac {
    fn server_windows(&self, is_wanted: impl Fn(&World, &Window) -> bool) -> Vec<ServerWindow> {
        let shows_titles = self.may_capture();
        let mut world = self.world();
        // Every request starts by listing windows, so this is when Finder notices what others did to its folder.
        if world.processes.iter_mut().fold(false, |changed, process| changed | process.app.poll()) {
            self.publish(&mut world);
        }
        let windows = world.windows.iter().filter(|window| is_wanted(&world, window));
        let surfaces =
            windows.flat_map(|window| world.tree.sheet_of(window).into_iter().chain(world.tree.root_of(window)));
        let listed = surfaces.map(|(_, live)| ServerWindow {
            number: live.number,
            pid: live.server,
            layer: 0,
            bounds: live.frame.unwrap_or_default(),
            title: if shows_titles { live.text("AXTitle").into() } else { String::new() },
        });
        listed.collect()
    }
}

fn paint<'a>(world: &World, area: Rect, back_to_front: impl Iterator<Item = &'a Window>) -> Bitmap {
    let mut canvas = Canvas::new(area);
    for window in back_to_front {
        world.tree.root_of(window).and_then(|(root, _)| canvas.draw(&world.tree, root, window.frame));
    }
    canvas.into_bitmap()
}

impl WindowServer for SimMac {
    fn windows_on_screen(&self) -> Vec<ServerWindow> {
        self.server_windows(World::is_on_screen)
    }

    fn all_windows(&self) -> Vec<ServerWindow> {
        self.server_windows(|_, _| true)
    }

    fn is_on_another_space(&self, window: u32) -> bool {
        self.world().window(window).is_some_and(|window| window.elsewhere)
    }

    fn displays(&self) -> Vec<Display> {
        let display = |name: &str, bounds: Rect| Display {
            name: name.into(),
            bounds,
            work_area: Rect { y: bounds.y + MENU_BAR_HEIGHT, h: bounds.h - MENU_BAR_HEIGHT, ..bounds },
            scale: SCALE.into(),
            main: bounds.x == 0,
        };
        vec![
            display("Built-in Display", Rect::new(0, 0, 1440, 900)),
            display("Side Display", Rect::new(-1280, -100, 1280, 800)),
        ]
    }

    fn front_pid(&self) -> Option<u32> {
        Some(self.world().front)
    }
}

impl Capture for SimMac {
    fn may_capture(&self) -> bool {
        self.is_granted(Permission::ScreenRecording)
    }

    fn capture_window(&self, window: u32, _bounds: Rect) -> Result<Bitmap, String> {
        let world = self.world();
        let window = world.window(window).ok_or("no such window")?;
        Ok(paint(&world, window.frame, [window].into_iter()))
    }

    fn capture_area(&self, area: Rect) -> Result<Bitmap, String> {
        let world = self.world();
        Ok(paint(&world, area, world.windows.iter().rev().filter(|window| world.is_on_screen(window))))
    }

    fn recognize(&self, image: &Image, _accurate: bool) -> Result<Vec<Observation>, String> {
        Ok(pixels::recognize(image))
    }
}
