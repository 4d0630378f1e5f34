//! The engine's face to its front ends.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tactum_consent::{Consent, Leases};
use tactum_desktop::{Cancel, Desktop, Transport};
use tactum_journal::Journal;
use tactum_scene::Ids;

use crate::call::Call;
use crate::knowledge::KnowledgeFile;
use crate::reply::Reply;
use crate::request::Request;
use crate::rules::PolicyFile;
use crate::session::Session;
use crate::stop::Stop;
use crate::watch::Feed;
use crate::windows::Register;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Holds `config.toml` and `apps.yaml`.
    pub config_dir: PathBuf,
    /// Holds the journal.
    pub state_dir: PathBuf,
    /// Holds the OCR models, where the platform has no text recognition of its own.
    pub ocr_models: PathBuf,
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
    pub leave: crate::Leave,
    /// It reads the JSON form, so what only that form carries is worth the work.
    pub json: bool,
}

impl Client {
    /// Whether some apps or windows are kept from it.
    pub(crate) fn is_confined(&self) -> bool {
        self.only_app.is_some() || self.only_window.is_some() || self.leave.is_confining()
    }
}

pub struct Engine {
    pub(crate) desktop: Arc<dyn Desktop>,
    pub(crate) settings: Settings,
    pub(crate) feed: Arc<Feed>,
    pub(crate) register: Mutex<Register>,
    pub(crate) ids: Mutex<Ids>,
    pub(crate) policy: Mutex<PolicyFile>,
    pub(crate) knowledge: Mutex<KnowledgeFile>,
    pub(crate) consent: Consent,
    pub(crate) leases: Leases,
    pub(crate) journal: Journal,
    pub(crate) eyes: crate::sight::Eyes,
    /// The processes that were seen to ignore keys sent in this way.
    pub(crate) ignored: Mutex<HashSet<(u32, Transport)>>,
    sessions: Mutex<HashMap<String, Arc<Mutex<Session>>>>,
}

impl Engine {
    /// Fails, naming the file and the line, if the policy or `apps.yaml` is broken.
    pub fn new(desktop: Arc<dyn Desktop>, settings: Settings) -> Result<Self, String> {
        let policy = PolicyFile::load(settings.config_dir.join("config.toml"))?;
        let feed = Arc::new(Feed::default());
        let listener = feed.clone();
        desktop.subscribe(Arc::new(move |event| listener.hear(event)));
        Ok(Self {
            desktop,
            feed,
            register: Mutex::default(),
            ids: Mutex::default(),
            policy: Mutex::new(policy),
            knowledge: Mutex::new(KnowledgeFile::load(&settings.config_dir)?),
            consent: Consent::new(),
            leases: Leases::new(&settings.runtime_dir),
            journal: Journal::new(&settings.state_dir),
            eyes: crate::sight::Eyes::new(&settings),
            ignored: Mutex::default(),
            sessions: Mutex::default(),
            settings,
        })
    }

    /// Whether an engine with these settings' `config_dir` would accept its policy and its `apps.yaml`.
    pub fn check_policy(config_dir: &std::path::Path) -> Result<(), String> {
        PolicyFile::load(config_dir.join("config.toml")).and(KnowledgeFile::load(config_dir)).map(drop)
    }

    pub fn desktop(&self) -> &dyn Desktop {
        &*self.desktop
    }

    pub fn consent(&self) -> &Consent {
        &self.consent
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Blocks until the reply is ready. Many threads may call at once.
    pub fn call(&self, client: &Client, request: &Request, cancel: &Cancel) -> Reply {
        let started = Instant::now();
        let _revocable = self.consent.track(cancel);
        let feed = self.feed.clone();
        cancel.on_cancel(move || feed.wake_all());
        let mut reply = match self.begin(client, cancel) {
            Ok(call) => call.answer(request),
            Err(stop) => stop.into_reply(),
        };
        reply.ms = crate::reply::milliseconds(started);
        reply
    }

    fn begin<'a>(&'a self, client: &'a Client, cancel: &'a Cancel) -> Result<Call<'a>, Stop> {
        let rules = self.policy.lock().current(&self.consent)?;
        let session = self.sessions.lock().entry(client.key.clone()).or_default().clone();
        let knowledge = self.knowledge.lock().current().map_err(|fault| {
            Stop::new(crate::reply::Outcome::Failed, format!("{fault}. Nothing runs until a person mends it"))
        })?;
        let (is_within_task, is_taking_back) = Default::default();
        Ok(Call { engine: self, client, cancel, rules, knowledge, session, is_within_task, is_taking_back })
    }

    /// The number and description of the window that a person means, for a grant.
    pub fn find_window(&self, query: &str) -> Result<(u64, String), String> {
        let (person, cancel) = (Client::default(), Cancel::default());
        let window = self.begin(&person, &cancel).and_then(|call| call.window(Some(query)));
        window.map(|window| (window.number, window.describe())).map_err(|stop| stop.message)
    }

    /// A window's raw tree, with its values redacted.
    pub fn record(&self, client: &Client, window: Option<&str>) -> Result<String, Box<Reply>> {
        let cancel = Cancel::default();
        let record = |call: Call| {
            let view = call.view(&call.window(window)?, crate::watch::Need::SHOWN)?;
            Ok(self.desktop.record(view.window.id)?)
        };
        self.begin(client, &cancel).and_then(record).map_err(|stop| Box::new(stop.into_reply()))
    }

    /// Puts back what the person had on the clipboard before this client copied over it. False if there was no need.
    pub fn give_back_clipboard(&self, client: &Client) -> Result<bool, String> {
        self.begin(client, &Cancel::default()).and_then(|call| call.give_back_clipboard()).map_err(|stop| stop.message)
    }

    /// Returns when a person revokes, which cancels `cancel`, or when that is cancelled otherwise.
    pub fn await_revocation(&self, cancel: &Cancel) {
        let _revocable = self.consent.track(cancel);
        cancel.pause(std::time::Duration::MAX);
    }

    /// Drops a departed client's ids, approvals and leases.
    pub fn forget(&self, client_key: &str) {
        self.sessions.lock().remove(client_key);
        self.consent.forget(client_key);
        self.leases.release(client_key);
    }
}
