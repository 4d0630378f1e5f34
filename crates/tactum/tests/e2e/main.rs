//! Tests that run the real binary. They share one target, since each more would have to be linked.

mod harness;

mod cli;
mod daemon;
mod mcp;
