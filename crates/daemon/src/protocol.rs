//! What a client and a daemon say to each other: one JSON value a line.
//!
//! A [`Hello`] gets a [`Welcome`]. After that each [`Ask`] gets one [`Answer`] with its number, in any order.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tactum_consent::{Grant, Pending, Resolution, Revoked};
use tactum_desktop::Check;
use tactum_engine::Leave;
use tactum_engine::reply::{ApprovalView, Outcome, Reply};
use tactum_engine::request::Request;

/// Above the largest request and the largest image.
const LINE_LIMIT: u64 = 16 * tactum_tools::REQUEST_LIMIT as u64;

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Its form must stay readable by every version, so that an old daemon can make way for a new one.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub version: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// An agent for as long as the connection lasts.
    Mcp,
    /// One call of an agent that will be back.
    Cli,
    /// One of the person's commands.
    Visitor,
    /// Only watches, and does not keep the daemon from leaving.
    Lookout,
}

impl Role {
    pub(crate) fn is_agent(self) -> bool {
        matches!(self, Self::Mcp | Self::Cli)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Welcome {
    Ready {
        pid: u32,
        desktop: String,
    },
    /// The daemon is on its way out. Start another.
    Leaving,
    Refused(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToDaemon {
    Ask(u64, Ask),
    Cancel(u64),
}

/// Who calls, and how they want the reply.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Caller {
    pub agent: String,
    pub only_app: Option<String>,
    pub only_window: Option<String>,
    pub working_dir: PathBuf,
    pub leave: Leave,
    pub json: bool,
    /// The JSON form also carries the other, as `outline`.
    pub with_outline: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Ask {
    Call(Caller, Box<Request>),
    Person(PersonAsk),
    /// The raw tree of a window, or of the last one used.
    Record(Caller, Option<String>),
    /// Answered with whether there was anything to give back.
    GiveBackClipboard(Caller),
    /// Answered once a person revokes, for an agent that must stop even between its calls.
    AwaitRevocation,
    /// How many are under way.
    Calls,
    Checks,
    Env,
    Stop,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum PersonAsk {
    Pending,
    Grants,
    Picture {
        id: String,
    },
    /// Answered once approvals or grants have changed since the last answer, and the first time at once.
    AwaitChange,
    /// Fails as a yes from this process would, so that nobody is asked in vain.
    MaySayYes,
    Decide {
        id: String,
        yes: bool,
        surface: Surface,
    },
    /// Decides by the desktop's own prompt.
    Prompt {
        id: String,
    },
    AwaitDecision {
        id: String,
    },
    FindWindow(String),
    Grant {
        window: u64,
        label: String,
        steps: u32,
        minutes: u32,
    },
    Revoke(Surface),
}

/// Where the person answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Surface {
    Terminal,
    Console,
    /// An MCP elicitation.
    Form,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    Pending(Vec<Pending>),
    Grants(Vec<Grant>),
    /// A PNG in base64.
    Picture(Option<String>),
    Decided(bool),
    GaveBack(bool),
    /// `None` if the wait was cancelled.
    Resolved(Option<Resolution>),
    Window(u64, String),
    Revoked(Revoked),
    Recording(String),
    Reply(Rendered),
    Calls(usize),
    Checks(Vec<Check>),
    Env(EnvChanges),
    Done,
}

/// The variables to set, or with `None` to remove.
pub type EnvChanges = BTreeMap<String, Option<String>>;

/// An ask's number, and its answer or why there is none.
pub(crate) type ToClient = (u64, Result<Answer, String>);

/// A reply in the form that its caller asked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rendered {
    pub outcome: Outcome,
    pub approval: Option<ApprovalView>,
    /// The outline, or one JSON object.
    pub text: String,
    pub images: Vec<Picture>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    pub mime_type: String,
    pub base64: String,
}

impl Rendered {
    pub fn new(reply: Reply, json: bool) -> Self {
        let images = reply.images.iter();
        Self {
            images: images
                .map(|image| Picture {
                    mime_type: image.mime_type.into(),
                    base64: BASE64_STANDARD.encode(&image.bytes),
                })
                .collect(),
            text: if json { serde_json::to_string(&reply).expect("a reply is plain data") } else { reply.outline },
            outcome: reply.outcome,
            approval: reply.approval,
        }
    }

    /// The JSON form, which also carries the other as `outline`.
    pub fn with_outline(mut reply: Reply) -> Self {
        reply.details.insert("outline".into(), std::mem::take(&mut reply.outline).into());
        Self::new(reply, true)
    }

    pub fn refusal(outcome: Outcome, message: impl ToString, json: bool) -> Self {
        Self::new(Reply::refusal(outcome, message.to_string()), json)
    }
}

pub(crate) fn send(mut stream: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)
}

/// A line without its end was cut short, and counts as never sent.
pub(crate) fn receive<Message: DeserializeOwned>(stream: &mut impl BufRead) -> io::Result<Message> {
    let mut line = Vec::new();
    stream.take(LINE_LIMIT).read_until(b'\n', &mut line)?;
    match line.last() {
        Some(b'\n') => Ok(serde_json::from_slice(&line)?),
        _ => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}
