//! The engine's face to its front ends.

use std::path::PathBuf;
use std::sync::Arc;

use tactum_desktop::{Cancel, Desktop};

use crate::reply::{Outcome, Reply};
use crate::request::Request;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Holds `config.toml`.
    pub config_dir: PathBuf,
    /// Holds the journal.
    pub state_dir: PathBuf,
    /// Shared by all of this user's daemons. Holds the window leases.
    pub runtime_dir: PathBuf,
    /// Tells this desktop's windows from another's, in leases and the journal.
    pub desktop_name: String,
}

/// One MCP connection, or all CLI calls with the same agent name.
#[derive(Clone, Debug, Default)]
pub struct Client {
    /// Calls with the same key share ids, the last window, and a lease.
    pub key: String,
    /// Names the agent in the journal and to the person.
    pub agent: String,
    /// The calling process and its ancestors. Their windows host the agent and are out of bounds.
    pub lineage: Vec<u32>,
    /// The only app that this client may see: a name or id, or a pid in digits.
    pub only_app: Option<String>,
    /// The only window that this client may see, with its dialogs.
    pub only_window: Option<String>,
    /// Relative paths count from here.
    pub working_dir: PathBuf,
}

pub struct Engine {
    desktop: Arc<dyn Desktop>,
}

impl Engine {
    /// Fails, naming the file and the line, if the policy is broken.
    pub fn new(desktop: Arc<dyn Desktop>, _settings: Settings) -> Result<Self, String> {
        Ok(Self { desktop })
    }

    pub fn desktop(&self) -> &dyn Desktop {
        &*self.desktop
    }

    /// Blocks until the reply is ready. Many threads may call at once.
    pub fn call(&self, _client: &Client, _request: &Request, _cancel: &Cancel) -> Reply {
        Reply::refusal(Outcome::Failed, "the engine has no tools yet")
    }

    /// Drops a departed client's ids, approvals and leases.
    pub fn forget(&self, _client_key: &str) {}
}
