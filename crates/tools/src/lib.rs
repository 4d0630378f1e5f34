//! The one table of tools, and what is derived from it: MCP schemas, argument checks, flags and the reference page.

mod check;
pub mod flags;
mod parameter;
pub mod reference;
mod table;

pub use check::{REQUEST_LIMIT, request};
pub use parameter::{Kind, Parameter};
pub use table::{Effect, INSTRUCTIONS, TOOLS, Tool};
