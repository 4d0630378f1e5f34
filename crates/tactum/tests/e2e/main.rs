//! Tests that run the real binary. They share one target, since each more would have to be linked.

mod harness;

#[cfg(target_os = "linux")]
mod apps;
mod cli;
mod daemon;
#[cfg(target_os = "linux")]
mod elicitation;
mod goals;
mod mac;
mod mcp;
#[cfg(target_os = "linux")]
mod official_client;
#[cfg(target_os = "linux")]
mod person;
#[cfg(target_os = "linux")]
mod sight;
