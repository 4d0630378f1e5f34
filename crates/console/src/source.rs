//! Where the console gets what it shows, and where it sends what the person decides.

use tactum_consent::{Grant, Pending, Revoked};
use tactum_desktop::Cancel;
use tactum_journal::Step;

/// An error's text is shown to the person.
pub type SourceResult<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Every method may block, and is called outside any async task.
pub trait Source: Send + Sync {
    /// Oldest first.
    fn pending(&self) -> SourceResult<Vec<Pending>>;

    /// A PNG of the target of a pending approval.
    fn picture(&self, id: &str) -> SourceResult<Option<Vec<u8>>>;

    fn grants(&self) -> SourceResult<Vec<Grant>>;

    /// The last `count` steps, oldest first.
    fn recent_steps(&self, count: usize) -> SourceResult<Vec<Step>>;

    fn decide(&self, id: &str, yes: bool) -> SourceResult<()>;

    fn revoke(&self) -> SourceResult<Revoked>;

    /// Blocks until any of the above may have changed since this last returned, or until `cancel`.
    ///
    /// One thread calls it, over and over, with the same `cancel`. A change between two calls must not be lost.
    fn wait_for_change(&self, cancel: &Cancel);
}
