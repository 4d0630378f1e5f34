//! A real app with one costly button, which counts its presses outside Tactum.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::World;

pub struct Shredder {
    log: PathBuf,
}

impl Shredder {
    /// The press, on the command line.
    pub const CLICK: &[&str] = &["click", "Delete everything", "--window", "Shredder"];

    /// The press, as the arguments of `click`.
    pub fn click() -> Value {
        json!({"target": "Delete everything", "window": "Shredder"})
    }

    pub fn start(world: &World) -> Self {
        let (program, log) = (world.write("shredder.py", include_str!("shredder.py")), world.write("shredder.log", ""));
        world.launch(&["/usr/bin/python3", program.to_str().unwrap(), log.to_str().unwrap()]);
        world.window("Shredder");
        Self { log }
    }

    pub fn presses(&self) -> usize {
        std::fs::read_to_string(&self.log).unwrap().lines().count()
    }
}
