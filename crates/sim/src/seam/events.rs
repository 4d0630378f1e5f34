//! Where posted events land, and the person's own keyboard and pointer.

use std::time::Duration;

use tactum_desktop::Cancel;
use tactum_macos::key_at;
use tactum_macos::seam::{Activity, Destination, EventRecord, Events, Layout, MousePhase, RawEvent};
use tactum_scene::{Chord, Key, Modifiers, NamedKey, Point};

use super::SimMac;
use crate::Fault;
use crate::world::World;

impl World {
    /// `None` where the event is lost, or changes nothing.
    fn receive(&mut self, event: RawEvent, destination: Destination) -> Option<()> {
        let surface = match destination {
            Destination::SkyLight { surface, .. } | Destination::Process(surface) => Some(surface),
            Destination::Hid => None,
        };
        let pid = match surface {
            Some(surface) => self.window(surface.number)?.pid,
            None => self.front,
        };
        let is_wary = surface.is_some() && self.suffers(pid, Fault::Electron);
        let hit = |world: &World, at| {
            let element = world.element_at(surface.map(|_| pid), surface.map(|surface| surface.number), at)?;
            surface.is_none_or(|surface| surface.pid == world.tree.live[&element].server).then_some(element)
        };
        match event {
            _ if self.suffers(pid, Fault::Hung) => return None,
            RawEvent::Key { code, down: true, modifiers, text } => {
                let is_authenticated = matches!(destination, Destination::SkyLight { authenticated: true, .. });
                let is_shortcut = modifiers.contains(Modifiers::CMD);
                let key_window = self.process(pid)?.key_window.and_then(|number| self.window(number));
                let server =
                    key_window.and_then(|window| self.tree.sheet_of(window)).map_or(pid, |(_, sheet)| sheet.server);
                let is_ignored = if is_shortcut { is_authenticated } else { is_wary && !is_authenticated };
                let (chord, typed) = self.interpret(code, modifiers, text).filter(|_| !is_ignored)?;
                surface.is_none_or(|surface| surface.pid == server).then(|| self.key_down(pid, chord, typed))?;
            }
            RawEvent::Mouse { phase: MousePhase::Down, at, .. } => {
                self.person.pressed = hit(self, at).map(|element| (element, at));
                let live = self.tree.live.get(&self.person.pressed?.0).filter(|_| surface.is_none())?;
                let (pid, number) = (live.pid, live.number);
                self.make_key(number);
                self.activate(pid);
            }
            RawEvent::Mouse { phase: MousePhase::Up, at, button, clicks, .. } => {
                let was_primed = std::mem::replace(&mut self.process_mut(pid)?.primed, true);
                let (pressed, from) = self.person.pressed.take().filter(|_| was_primed || !is_wary)?;
                if from == at {
                    self.click(pressed, at, button, clicks)
                } else {
                    self.drag(pressed, hit(self, at)?)
                };
            }
            RawEvent::Wheel { at, up, .. } => self.turn_wheel(hit(self, at)?, up)?,
            RawEvent::Key { .. } | RawEvent::Mouse { .. } => return None,
        }
        self.after_action(pid);
        Some(())
    }

    /// The chord that a key makes on the person's layout, and the character that it types.
    fn interpret(&self, code: u16, modifiers: Modifiers, text: Option<char>) -> Option<(Chord, Option<char>)> {
        let layout = self.person.keyboard.layout();
        let types = !modifiers.intersects(Modifiers::CMD | Modifiers::CTRL);
        if let Some(key) = key_at(code) {
            return Some((Chord { modifiers, key }, (key == Key::Named(NamedKey::Space)).then_some(' ')));
        }
        let key = layout.keys.iter().find(|key| key.code == code).filter(|_| !(layout.composing && types))?;
        let typed = text.or(if modifiers.contains(Modifiers::SHIFT) { key.shifted } else { key.plain });
        Some((Chord { modifiers, key: Key::Char(key.with_command?) }, typed.filter(|_| types)))
    }

    fn note_hid_event(&mut self, event: RawEvent) {
        if let RawEvent::Mouse { at, .. } = event {
            self.person.pointer = at;
        }
        if let Some((touched, posted)) = &mut self.person.watcher {
            *posted += 1;
            if self.faults.contains(&Fault::PersonInterrupts { after_events: *posted }) {
                touched.cancel();
            }
        }
    }
}

impl Events for SimMac {
    fn missing_skylight_symbols(&self) -> Vec<&'static str> {
        let missing = |fault: &Fault| match fault {
            Fault::MissingSymbol(symbol) if !symbol.starts_with("_AX") => Some(*symbol),
            _ => None,
        };
        self.world().faults.iter().filter_map(missing).collect()
    }

    fn post(&self, event: RawEvent, destination: Destination) -> bool {
        if matches!(destination, Destination::SkyLight { .. }) && !self.missing_skylight_symbols().is_empty() {
            return false;
        }
        let mut world = self.world();
        if destination == Destination::Hid {
            world.note_hid_event(event);
        }
        if world.receive(event, destination).is_some() {
            self.publish(&mut world);
        }
        true
    }

    fn post_record(&self, window: u32, record: &EventRecord) -> bool {
        let named = u32::from_le_bytes([record[0x3C], record[0x3D], record[0x3E], record[0x3F]]);
        let receive = |world: &mut World| {
            let pid = world.window(window).filter(|_| record[0x04] == 0xF8)?.pid;
            match (record[0x08], record[0x8A]) {
                (0x0D, change @ (0x01 | 0x02)) => world.process_mut(pid)?.feels_active = change == 0x01,
                (0x01, 0) => {}
                (0x02, 0) => world.make_key(named),
                _ => return None,
            }
            Some(())
        };
        self.missing_skylight_symbols().is_empty() && self.change(receive).is_some()
    }

    fn layout(&self) -> Layout {
        self.world().person.keyboard.layout()
    }

    fn pointer(&self) -> Point {
        self.world().person.pointer
    }

    fn warp_pointer(&self, to: Point) {
        self.world().person.pointer = to;
    }

    fn time_since(&self, _activity: Activity) -> Duration {
        self.world().person.switched_at.map_or(Duration::MAX, |moment| moment.elapsed())
    }

    fn is_input_secure(&self) -> bool {
        self.world().faults.contains(&Fault::SecureInput)
    }

    fn watch_person(&self, touched: Cancel) -> Option<Box<dyn Send>> {
        self.world().person.watcher = Some((touched, 0));
        Some(Box::new(()))
    }
}
