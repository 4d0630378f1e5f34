//! Tests that run the real binary. They share one target, since each more would have to be linked.

mod harness;

mod cli;
mod daemon;
#[cfg(target_os = "linux")]
mod elicitation;
mod mcp;
#[cfg(target_os = "linux")]
mod official_client;
#[cfg(target_os = "linux")]
mod person;
