//! The local page on which a person watches steps and answers approvals.
//!
//! The server writes all of the HTML, so screen text is escaped in one place. The script in `page/` puts it in place.

mod guard;
mod routes;
mod server;
mod source;
mod view;

pub use server::{Console, Error, serve};
pub use source::{Source, SourceResult};
