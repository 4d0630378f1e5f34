//! A person who keeps typing in a window that covers the screen, and must notice nothing.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use super::Fixture;
use crate::harness::{Finished, World, eventually};

const WORDS: &str = "the quick brown fox ";

pub struct Person<'a> {
    world: &'a World,
    desk: Fixture,
}

impl<'a> Person<'a> {
    pub fn sit_down(world: &'a World) -> Self {
        let person = Self { world, desk: Fixture::start(world, &[], "desk.py", &[]) };
        let desk = person.ask(&["xdotool", "search", "--sync", "--onlyvisible", "--name", "^Desk$"]);
        person.ask(&["xdotool", "windowactivate", "--sync", desk.trim(), "mousemove", "1500", "900"]);
        person
    }

    fn ask(&self, program: &[&str]) -> String {
        let finished = Finished::of(&mut self.world.on_desktop(program));
        assert_eq!(finished.code, 0, "{program:?} gave {finished:?}");
        finished.stdout
    }

    /// The focus, the front window, the pointer and the clipboard.
    fn surroundings(&self) -> [String; 4] {
        let order = self.ask(&["xprop", "-root", "_NET_CLIENT_LIST_STACKING"]);
        [
            self.ask(&["xdotool", "getwindowfocus"]),
            order.rsplit(' ').next().unwrap().to_owned(),
            self.ask(&["xdotool", "getmouselocation"]).split(" screen").next().unwrap().to_owned(),
            self.ask(&["xclip", "-out", "-selection", "clipboard"]),
        ]
    }

    /// Types for as long as `work` takes, then checks that every key arrived and that all is as it was.
    pub fn types_during(&self, work: impl FnOnce()) {
        let (before, mut typed, is_over) = (self.surroundings(), self.desk.told(), AtomicBool::new(false));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    self.ask(&["xdotool", "type", "--delay", "80", WORDS]);
                    typed += WORDS;
                }
            });
            let worked = catch_unwind(AssertUnwindSafe(work));
            is_over.store(true, Ordering::Relaxed);
            worked.unwrap_or_else(|panic| resume_unwind(panic));
        });
        assert_eq!(self.surroundings(), before, "the focus, front window, pointer and clipboard");
        self.ask(&["xdotool", "type", "."]);
        let arrived = eventually("the last key arrives", || Some(self.desk.told()).filter(|told| told.ends_with('.')));
        assert_eq!(arrived, typed + ".", "the person's keys");
    }
}
