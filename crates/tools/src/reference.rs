//! The table in words: `--help` and the reference page.

use tactum_engine::request::{REPEAT_LIMIT, STEP_LIMIT, TEXT_LIMIT, TIMEOUT_LIMIT_MS};

use crate::check::REQUEST_LIMIT;
use crate::parameter::Parameter;
use crate::table::{Effect, TOOLS, Tool};

pub(crate) fn usage(tool: &Tool) -> String {
    let parameters = tool.parameters();
    let slot = |name: &&str| match parameters.iter().any(|each| each.name == *name && each.required) {
        true => format!(" {}", name.to_uppercase()),
        false => format!(" [{}]", name.to_uppercase()),
    };
    format!("tactum {}{} [FLAGS]", tool.name, tool.positional.iter().map(slot).collect::<String>())
}

/// One line for each tool.
pub fn summary() -> String {
    let line =
        |tool: &Tool| format!("  {:<12}{}\n", tool.name, tool.description.split(['.', ';']).next().unwrap_or_default());
    TOOLS.iter().map(line).collect()
}

pub fn help(tool: &Tool) -> String {
    let line = |parameter: &Parameter| {
        let about = format!("{} ({})", parameter.description, parameter.kind.phrase());
        format!("  --{:<12}{}\n", parameter.name.replace('_', "-"), about.trim_start())
    };
    format!(
        "{}\n\nUsage: {}\n\nFlags:\n{}  --json        Reply as one JSON object\n  --desktop     live, private, private:NAME or sim",
        tool.description,
        usage(tool),
        tool.parameters().iter().map(line).collect::<String>(),
    )
}

/// The text of `docs/tools.md`.
pub fn page() -> String {
    let sections: String = TOOLS.iter().map(section).collect();
    format!(
        "{}
| What | At most |
|---|---|
| One call's arguments, as JSON | {} MiB |
| Characters in `text` or `value` | {TEXT_LIMIT} |
| Steps in a `run` | {STEP_LIMIT} |
| `timeout_ms` | {TIMEOUT_LIMIT_MS} |
| `repeat`, `amount` | {REPEAT_LIMIT} |
{sections}",
        include_str!("preface.md"),
        REQUEST_LIMIT >> 20,
    )
}

fn section(tool: &Tool) -> String {
    let row = |parameter: &Parameter| {
        let required = if parameter.required { " (required)" } else { "" };
        format!("| `{}`{required} | {} | {} |\n", parameter.name, parameter.kind.phrase(), parameter.description)
    };
    let effect = match tool.effect {
        Effect::Reads => "read-only",
        Effect::Adds => "not destructive",
        Effect::Acts => "may be destructive",
    };
    format!(
        "\n## {}\n\n{}\n\n`{}` ({effect})\n\n| Argument | Type | Meaning |\n|---|---|---|\n{}",
        tool.name,
        tool.description,
        usage(tool),
        tool.parameters().iter().map(row).collect::<String>(),
    )
}
