//! The tools that only look.

mod choices;
mod find;
mod history;
mod list;
pub(crate) mod observe;
mod read;
mod table;
mod wait;
