//! The operations of DeskMind's agent profile, in its order, each with its questions.

use serde::Deserialize;

pub(super) const VALUE: &str = "type_text_value";
pub(super) const SPAN: &str = "replace_from";

macro_rules! operations {
    ($($operation:ident $name:literal $questions:expr, $description:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
        pub(super) enum Operation { $(#[serde(rename = $name)] $operation),* }

        impl Operation {
            pub const ALL: &[Self] = &[$(Self::$operation),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$operation => $name,)* }
            }

            /// Its own target comes first.
            pub fn questions(self) -> &'static [&'static str] {
                match self { $(Self::$operation => &$questions,)* }
            }

            pub fn description(self) -> &'static str {
                match self { $(Self::$operation => $description,)* }
            }
        }
    };
}

operations! {
    Click "CLICK" ["click_target"], "Click a button, menu, row or other control.";
    Open "OPEN" ["open_target"], "Open a file, or go into a folder.";
    Rename "RENAME" ["rename_target", VALUE], "Give a file or folder a new name.";
    TypeText "TYPE_TEXT" ["type_text_target", VALUE], "Make a field hold a text, in place of what it holds.";
    AppendText "APPEND_TEXT" ["append_text_target", VALUE], "Add a text at the end of a field or document.";
    ReplaceText "REPLACE_TEXT" ["replace_text_target", SPAN, VALUE], "Replace one piece of a text, and keep the rest.";
    Scroll "SCROLL" ["scroll_target"], "Scroll down, to see more.";
    Select "SELECT" ["select_target"], "Choose an option of a dropdown, such as the folder to move a file to.";
    FocusApp "FOCUS_APP" ["focus_app_target"], "Go on in another app.";
    Key "KEY" ["key_target"], "Press a key or a shortcut.";
    Done "DONE" [], "The whole goal is reached.";
    Blocked "BLOCKED" [], "The goal cannot be reached.";
    TypeFocused "TYPE_FOCUSED" [VALUE], "Type at the caret.";
    Ask "ASK" [], "Ask the person, because the goal leaves something open.";
    FocusWindow "FOCUS_WINDOW" ["focus_window_target"], "Go on in another window.";
    Answer "ANSWER" ["answer_value"], "End by giving the answer that the goal asks for.";
}
