//! Projections, bounds and the loop, on the simulated Mac with an embedded engine.

mod bench;
mod bounds;
mod knowledge;
mod projections;
mod pursuit;
