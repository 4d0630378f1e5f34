//! The process that owns a desktop's engine, its socket, and the client for it.

mod address;
mod attendance;
mod backend;
mod choice;
mod client;
mod folders;
mod hosts;
mod launch;
mod link;
mod lookout;
mod process;
pub mod protocol;
mod server;
mod session;

pub use choice::DesktopChoice;
pub use client::Daemon;
pub use folders::Folders;
pub use link::Link;
pub use lookout::Lookout;
pub use server::serve;
pub use session::describe;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request never left, so it is safe to send it to another daemon.
    #[error("Tactum's daemon has ended. Try again to start a new one")]
    NotSent,
    #[error(
        "Tactum's daemon ended during this call, which may or may not have acted. \
         The next call starts a new daemon with new ids: look before you repeat anything"
    )]
    Lost,
    #[error("{0}")]
    Failed(String),
}

pub type Result<T> = std::result::Result<T, Error>;

/// For `map_err`: says what could not be done, and why.
fn cannot<Cause: std::fmt::Display>(what: impl std::fmt::Display) -> impl FnOnce(Cause) -> Error {
    move |cause| Error::Failed(format!("cannot {what}: {cause}"))
}
