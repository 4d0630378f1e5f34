//! What a tool-calling model is told of its job and its tools.

use serde_json::{Value, json};
use tactum_scene::text::quote;
use tactum_tools::{INSTRUCTIONS, TOOLS};

use crate::Goal;

pub const ASK: &str = "ask_person";
pub const GIVE_UP: &str = "give_up";

const JOB: &str = "\
You reach a person's goal on their desktop, and do nothing beyond it. When it is reached, and any document is saved, \
answer with a sentence on what was done and call no tool. Windows that you opened are closed for you.";

const PROJECTIONS: &str = "\
Prefer the synthetic controls, which do in one step what takes many. In a file manager: set syn:newfolder:create to a \
name; set syn:move:FILE to a folder; set syn:rename:FILE to a name; click syn:openfile:FILE (a folder, or ..). In an \
editor: click syn:save; set syn:saveas:do to a name; click syn:newdoc. `find` with the target syn: lists them all.";

pub fn system(goal: &Goal) -> String {
    let leave = &goal.leave;
    let mut parts = vec![JOB.to_owned(), INSTRUCTIONS.to_owned()];
    parts.extend((!leave.no_projections).then(|| PROJECTIONS.to_owned()));
    if !leave.apps.is_empty() {
        parts.push(format!("You may use only these apps: {}.", leave.apps.join(", ")));
    }
    let folder = leave.folder.as_ref().map(|folder| quote(&folder.to_string_lossy()));
    parts.extend(
        folder.map(|folder| format!("You may reach only the files in {folder}. Relative paths count from there.")),
    );
    parts.join("\n")
}

/// Each has `name`, `description` and `inputSchema`.
pub fn tools(goal: &Goal) -> Vec<Value> {
    let own = |name: &str, description: &str, argument: &str| {
        let schema = json!({"type": "object", "properties": {argument: {"type": "string"}}, "required": [argument]});
        json!({"name": name, "description": description, "inputSchema": schema})
    };
    let ask =
        goal.may_ask.then(|| own(ASK, "Ask the person what the goal leaves open. It approves nothing.", "question"));
    let give_up = own(GIVE_UP, "Stop, because the goal cannot be reached.", "reason");
    TOOLS.iter().map(|tool| tool.mcp_entry()).chain(ask).chain([give_up]).collect()
}
