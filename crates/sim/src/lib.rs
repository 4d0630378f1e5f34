//! A simulated Mac, plugged in beneath the seam of the macOS back end so that the real logic runs on any system.
//!
//! It has a Finder over a real folder, a TextEdit that saves real files, a Notes and a Calculator. It follows what is
//! known of macOS, and proves nothing about what is not.

mod announce;
mod apps;
mod fault;
mod interact;
mod keyboard;
mod menus;
mod pixels;
mod seam;
mod tree;
mod typing;
mod widget;
mod world;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use apps::OpenDocument;
use apps::{Calculator, Finder, Notes, Recorded, TextEdit};
pub use fault::{Fault, Permission};
pub use keyboard::Keyboard;
use seam::SimMac;
use tactum_desktop::recording::{self, Malformed};
use tactum_desktop::{Desktop, WindowId};
use tactum_macos::MacDesktop;
pub use tactum_macos::seam::PasteboardItem;
use tactum_scene::Point;
use world::World;

/// Apps are named as a person would name them: `Finder`, `Notes`, `TextEdit`, `Calculator`.
pub struct Sim {
    mac: Arc<SimMac>,
    desktop: Arc<MacDesktop>,
}

impl Sim {
    /// Notes is running, and the person is in Finder, which shows `folder`. New documents are saved there too.
    pub fn start(folder: &Path) -> Self {
        let mac = SimMac::new(World::new(folder.canonicalize().unwrap_or_else(|_| folder.into())));
        Self { desktop: Arc::new(MacDesktop::new(mac.clone())), mac }
    }

    /// It keeps working after the `Sim` is dropped.
    pub fn desktop(&self) -> Arc<dyn Desktop> {
        self.desktop.clone()
    }

    /// Shows a recorded tree as an app. Loading another under the same name changes that app's windows in place.
    pub fn load_recording(&self, app: &str, text: &str) -> Result<(), Malformed> {
        let recorded = Box::new(Recorded::new(&recording::parse(text)?));
        self.mac.change(|world| world.install(app, recorded));
        Ok(())
    }

    pub fn inject(&self, fault: Fault) {
        self.mac.change(|world| world.faults.push(fault));
    }

    pub fn heal(&self, fault: &Fault) {
        self.mac.change(|world| world.faults.retain(|active| active != fault));
    }

    /// Every element inside the app's windows dies, and one just like it takes its place.
    pub fn rebuild_elements(&self, app: &str) {
        self.mac.change(|world| world.pid_of(app).map(|pid| world.tree.retire_content(pid)));
    }

    pub fn crash(&self, app: &str) {
        self.mac.change(|world| world.pid_of(app).map(|pid| world.end_process(pid)));
    }

    pub fn move_to_another_space(&self, window: WindowId) {
        self.mac.change(|world| world.window_mut(window.0 as u32).map(|window| window.elsewhere = true));
    }

    /// The person clicks on a window of that app.
    pub fn switch_to(&self, app: &str) {
        self.mac.change(|world| {
            world.person.switched_at = Some(std::time::Instant::now());
            world.pid_of(app).map(|pid| world.activate(pid))
        });
    }

    pub fn set_keyboard(&self, keyboard: Keyboard) {
        self.mac.world().person.keyboard = keyboard;
    }

    pub fn set_clipboard(&self, items: Vec<PasteboardItem>) {
        self.mac.world().write_clipboard(items);
    }

    /// What the person will say to the approval prompt. With `None`, as at the start, it cannot be shown.
    pub fn answer_prompts(&self, answer: Option<bool>) {
        self.mac.world().person.answer = answer;
    }

    pub fn is_running(&self, app: &str) -> bool {
        self.mac.world().pid_of(app).is_some()
    }

    /// The text of each note, in the order of the list.
    pub fn notes(&self) -> Vec<String> {
        self.mac.world().app::<Notes>().map(|notes| notes.texts()).unwrap_or_default()
    }

    pub fn documents(&self) -> Vec<OpenDocument> {
        self.mac.world().app::<TextEdit>().map(|editor| editor.documents()).unwrap_or_default()
    }

    pub fn calculator_display(&self) -> Option<String> {
        self.mac.world().app::<Calculator>().map(|calculator| calculator.display())
    }

    /// The folder of each Finder window.
    pub fn finder_folders(&self) -> Vec<PathBuf> {
        self.mac.world().app::<Finder>().map(|finder| finder.folders().map(|(_, at)| at).collect()).unwrap_or_default()
    }

    pub fn trash_folder(&self) -> PathBuf {
        apps::trash_in(&self.mac.world().folder)
    }

    pub fn front_app(&self) -> Option<String> {
        let world = self.mac.world();
        world.process(world.front).map(|process| process.name.clone())
    }

    /// The app that the person's next key would reach. `None` while their focus is lent out.
    pub fn app_with_keyboard(&self) -> Option<String> {
        let has_keyboard = {
            let world = self.mac.world();
            world.process(world.front).is_some_and(|process| process.feels_active)
        };
        self.front_app().filter(|_| has_keyboard)
    }

    /// Front to back.
    pub fn window_order(&self) -> Vec<WindowId> {
        self.mac.world().windows.iter().map(|window| WindowId(window.number.into())).collect()
    }

    pub fn pointer(&self) -> Point {
        self.mac.world().person.pointer
    }

    pub fn clipboard(&self) -> Vec<PasteboardItem> {
        self.mac.world().clipboard.clone()
    }

    /// How many AX messages the calling thread has sent, without those that register for notifications.
    pub fn round_trips(&self) -> usize {
        self.mac.world().round_trips.get(&std::thread::current().id()).copied().unwrap_or_default()
    }
}
