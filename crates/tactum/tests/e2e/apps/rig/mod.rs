//! What the tests on real apps share: an agent, apps that tell what happens to them, and a person at work.

mod agent;
mod fixture;
mod person;

pub use agent::Agent;
pub use fixture::{Fixture, Site, Toolkit};
pub use person::Person;

use crate::harness::World;

/// A new desktop that shows the window of `traps.py`. The agent leaves before its world does.
pub fn among_traps(test: impl FnOnce(&World, &Agent, &Fixture)) {
    let world = World::private();
    let agent = Agent::new(&world);
    test(&world, &agent, &Fixture::traps(&world, &agent));
}
