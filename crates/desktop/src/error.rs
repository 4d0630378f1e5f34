//! How a primitive fails. The variants say whether anything reached the app, which decides what may be tried next.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Nothing was delivered.
    #[error("the element, its window or its app is gone")]
    Gone,
    /// Nothing was delivered.
    #[error("the app does not answer")]
    Unresponsive,
    /// Nothing was delivered, and another route may be tried.
    #[error("{0}")]
    Unsupported(String),
    /// It was sent and may have acted. Trying again, by any route, could act twice.
    #[error("the app did not confirm the action")]
    OutcomeUnknown,
    /// Input stopped part way, after `sent` characters, key presses or clicks.
    #[error("input stopped after {sent} keys or clicks: {cause}")]
    Interrupted { sent: usize, cause: String },
    /// Something that the desktop needs is missing, such as a display, a bus or a permission.
    #[error("{cause}. {fix}")]
    Unavailable { cause: String, fix: String },
    #[error("{0}")]
    Failed(String),
}
