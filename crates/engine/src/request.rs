//! What a client can ask. Field comments are shown to models and in `--help`, so each word of them costs tokens.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most steps in one `run`.
pub const STEP_LIMIT: usize = 200;
/// The most characters in a `text` or `value`.
pub const TEXT_LIMIT: usize = 1_000_000;
/// The longest `timeout_ms`.
pub const TIMEOUT_LIMIT_MS: u64 = 600_000;
/// The most `repeat`s of a key, and the most wheel steps.
pub const REPEAT_LIMIT: u32 = 1_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "tool", rename_all = "lowercase")]
pub enum Request {
    List(List),
    Open(Open),
    Observe(Observe),
    Find(Find),
    Read(Read),
    Click(Click),
    Set(Set),
    Type(Type),
    Press(Press),
    Menu(Menu),
    Scroll(Scroll),
    Hover(Hover),
    Drag(Drag),
    Wait(Wait),
    Run(Run),
    Window(Manage),
    Screenshot(Screenshot),
    History(History),
}

macro_rules! arguments {
    ($($item:item)*) => { $(#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)] $item)* };
}

macro_rules! choices {
    ($($name:ident { $first:ident $(, $other:ident)* })*) => { $(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "lowercase")]
        pub enum $name { #[default] $first $(, $other)* }
    )* };
}

choices! {
    Listing { Windows, Apps, Installed, Displays, Tabs }
    Mode { Tree, Marks, Pixels }
    Format { Text, Table, Choices, Ocr, Shapes, Zones, Cards, Chart }
    MouseButton { Left, Right, Middle }
    Direction { Down, Up, Left, Right, In, Out }
    Condition { Present, Gone, Enabled, Stable }
    WindowAction { Raise, Move, Resize, Minimize, Restore, Arrange, Close, Quit }
    Layout { Grid, Columns, Rows, Cascade }
    ImageFormat { Png, Jpeg }
    HistoryAction { Show, Note, Undo }
}

arguments! {
    /// What every action takes.
    pub struct Common {
        /// Window id, or part of its title or app. Default: the last used
        pub window: Option<String>,
        /// Selector that must be present afterwards
        pub expect: Option<String>,
        /// Refuse if the controls changed since this epoch
        pub epoch: Option<u64>,
        /// Why, for the journal and the approver
        pub reason: Option<String>,
    }

    /// An element or a point.
    pub struct Aim {
        /// Id or selector
        pub target: Option<String>,
        /// Points from the window's left
        pub x: Option<f64>,
        /// Points from the window's top
        pub y: Option<f64>,
        /// Id of the image that x and y were read off
        pub image: Option<String>,
    }

    pub struct List {
        pub what: Option<Listing>,
        /// Keep those whose name or title contains this
        pub query: Option<String>,
        /// The browser window, for tabs
        pub window: Option<String>,
    }

    pub struct Open {
        /// App name, id or path
        pub app: Option<String>,
        /// File or folder
        pub path: Option<PathBuf>,
        pub url: Option<String>,
        /// Arguments for the app
        pub args: Option<Vec<String>>,
        /// Browser window to load the url in
        pub window: Option<String>,
        /// Selector that must be present afterwards
        pub expect: Option<String>,
        /// Why, for the journal and the approver
        pub reason: Option<String>,
    }

    pub struct Observe {
        /// Window id, or part of its title or app. Default: the last used
        pub window: Option<String>,
        /// Id or selector of the part to show
        pub within: Option<String>,
        /// marks adds a labelled image; pixels is the image alone
        pub mode: Option<Mode>,
        /// Only what changed since your last look
        pub changes: Option<bool>,
        /// Read everything anew from the app
        pub fresh: Option<bool>,
        /// Most tokens to return. Default 3000
        pub budget: Option<usize>,
        /// Continue a cut outline
        pub cursor: Option<String>,
    }

    pub struct Find {
        /// Id or selector
        pub target: String,
        /// Window id, or part of its title or app. Default: the last used
        pub window: Option<String>,
        /// Most matches to return. Default 20
        pub limit: Option<usize>,
    }

    pub struct Read {
        /// Id or selector. Default: the whole window
        pub target: Option<String>,
        /// Window id, or part of its title or app. Default: the last used
        pub window: Option<String>,
        /// [x, y, w, h] in the window
        pub region: Option<[i32; 4]>,
        #[serde(rename = "as")]
        pub format: Option<Format>,
        /// Characters to skip, to continue a cut text
        pub offset: Option<usize>,
    }

    pub struct Click {
        #[serde(flatten)]
        pub aim: Aim,
        pub button: Option<MouseButton>,
        /// 2 for a double click
        pub count: Option<u8>,
        /// Keys to hold, such as ctrl or shift
        pub modifiers: Option<Vec<String>>,
        #[serde(flatten)]
        pub common: Common,
    }

    pub struct Set {
        /// Id or selector
        pub target: String,
        /// Text, number, ISO date, true or false, an option's label, or a file's path
        pub value: String,
        #[serde(flatten)]
        pub common: Common,
    }

    pub struct Type {
        pub text: String,
        /// Id or selector. Default: the focused field
        pub target: Option<String>,
        #[serde(flatten)]
        pub common: Common,
    }

    pub struct Press {
        /// A chord such as return or ctrl+shift+s; mod is cmd or ctrl
        pub keys: String,
        /// Id or selector to focus first
        pub target: Option<String>,
        pub repeat: Option<u32>,
        #[serde(flatten)]
        pub common: Common,
    }

    pub struct Menu {
        /// Such as File > Save As. Empty lists the menu bar
        #[serde(default)]
        pub path: String,
        #[serde(flatten)]
        pub common: Common,
    }

    pub struct Scroll {
        #[serde(flatten)]
        pub aim: Aim,
        /// in and out zoom. Without it, the target is scrolled into view
        pub direction: Option<Direction>,
        /// Wheel steps
        pub amount: Option<u32>,
        #[serde(flatten)]
        pub common: Common,
    }

    pub struct Hover {
        #[serde(flatten)]
        pub aim: Aim,
        #[serde(flatten)]
        pub common: Common,
    }

    pub struct Drag {
        #[serde(flatten)]
        pub aim: Aim,
        /// Id, selector, or a point as "x,y"
        pub to: String,
        #[serde(flatten)]
        pub common: Common,
    }

    pub struct Wait {
        /// Id or selector. Default for stable: the whole window
        pub target: Option<String>,
        /// Window id, or part of its title or app. Default: the last used
        pub window: Option<String>,
        pub state: Option<Condition>,
        /// The value that the target must hold
        pub value: Option<String>,
        /// Default 5000; 0 checks once
        pub timeout_ms: Option<u64>,
    }

    pub struct Run {
        /// Each is {"tool": name, ...that tool's arguments}
        #[schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>")]
        pub steps: Vec<Request>,
        #[serde(flatten)]
        pub common: Common,
    }

    pub struct Manage {
        pub action: WindowAction,
        /// For move: global points
        pub x: Option<i32>,
        pub y: Option<i32>,
        /// For resize
        pub width: Option<i32>,
        pub height: Option<i32>,
        /// Display number, for move and arrange
        pub display: Option<usize>,
        /// For arrange
        pub layout: Option<Layout>,
        /// For arrange. Default: all that are shown
        pub windows: Option<Vec<String>>,
        #[serde(flatten)]
        pub common: Common,
    }

    pub struct Screenshot {
        /// Window id, or part of its title or app. Default: the last used
        pub window: Option<String>,
        /// Display number, or all
        pub display: Option<String>,
        /// [x, y, w, h] in the window or display
        pub region: Option<[i32; 4]>,
        /// Label the elements
        pub marks: Option<bool>,
        /// Pixels to a point
        pub scale: Option<f64>,
        pub format: Option<ImageFormat>,
        /// JPEG quality, 1 to 100
        pub quality: Option<u8>,
        /// Write to this new file instead of returning the image
        pub save: Option<PathBuf>,
    }

    pub struct History {
        pub action: Option<HistoryAction>,
        /// The note
        pub text: Option<String>,
        /// Most steps to show. Default 20
        pub limit: Option<usize>,
    }
}

impl Request {
    pub fn tool_name(&self) -> String {
        self.arguments().0
    }

    /// The tool's name, and the arguments that were given.
    pub(crate) fn arguments(&self) -> (String, serde_json::Map<String, serde_json::Value>) {
        let Ok(serde_json::Value::Object(mut arguments)) = serde_json::to_value(self) else {
            return Default::default();
        };
        arguments.retain(|_, value| !value.is_null());
        (arguments.shift_remove("tool").and_then(|name| name.as_str().map(Into::into)).unwrap_or_default(), arguments)
    }

    /// `None` for the tools that act on no window.
    pub(crate) fn common(&self) -> Option<&Common> {
        match self {
            Self::Click(Click { common, .. })
            | Self::Set(Set { common, .. })
            | Self::Type(Type { common, .. })
            | Self::Press(Press { common, .. })
            | Self::Menu(Menu { common, .. })
            | Self::Scroll(Scroll { common, .. })
            | Self::Hover(Hover { common, .. })
            | Self::Drag(Drag { common, .. })
            | Self::Run(Run { common, .. })
            | Self::Window(Manage { common, .. }) => Some(common),
            _ => None,
        }
    }

    pub(crate) fn target(&self) -> Option<&str> {
        match self {
            Self::Click(Click { aim, .. })
            | Self::Scroll(Scroll { aim, .. })
            | Self::Hover(Hover { aim, .. })
            | Self::Drag(Drag { aim, .. }) => aim.target.as_deref(),
            Self::Type(Type { target, .. })
            | Self::Press(Press { target, .. })
            | Self::Read(Read { target, .. })
            | Self::Wait(Wait { target, .. }) => target.as_deref(),
            Self::Set(Set { target, .. }) | Self::Find(Find { target, .. }) => Some(target),
            Self::Observe(observe) => observe.within.as_deref(),
            _ => None,
        }
    }

    pub(crate) fn expect(&self) -> Option<&str> {
        match self {
            Self::Open(open) => open.expect.as_deref(),
            _ => self.common()?.expect.as_deref(),
        }
    }

    pub(crate) fn reason(&self) -> Option<&str> {
        match self {
            Self::Open(open) => open.reason.as_deref(),
            _ => self.common()?.reason.as_deref(),
        }
    }
}
