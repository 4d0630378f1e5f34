//! A tool's command line: words become the same raw arguments that an MCP client would send.
//!
//! Only `--` and a letter begins a flag, so `-5` and `- item` are values, and a misspelt flag is never typed into an app.

use std::io::Read;

use serde_json::{Map, Value};

use crate::check::{REQUEST_LIMIT, echo, parameter_named};
use crate::parameter::{Kind, Parameter};
use crate::table::Tool;

/// A tool's words, with the options that every command takes set apart.
#[derive(Debug, PartialEq)]
pub struct Invocation {
    pub json: bool,
    pub help: bool,
    pub desktop: Option<String>,
    /// Not yet checked: pass them to [`crate::request`].
    pub arguments: Result<Map<String, Value>, String>,
}

/// Reads all the words even after a fault, since a later `--json` decides how the fault is told.
pub fn parse(tool: &Tool, words: &[String], stdin: &mut dyn Read) -> Invocation {
    let mut reader = Reader { tool, parameters: tool.parameters(), arguments: Map::new(), fault: None, stdin };
    let (mut json, mut help, mut desktop, mut loose) = (false, false, None, Vec::new());
    let mut words = words.iter().map(String::as_str).peekable();
    while let Some(word) = words.next() {
        match (word, as_flag(word)) {
            ("--", _) => loose.extend(words.by_ref()),
            ("--json", _) => json = true,
            ("--help" | "-h", _) => help = true,
            (_, Some(("desktop", value))) => desktop = Some(value.or_else(|| words.next()).unwrap_or_default().into()),
            (_, Some((name, value))) => {
                let Some(parameter) = reader.parameter(&name.replace('-', "_")) else { continue };
                let value = value.or_else(|| match parameter.kind {
                    Kind::Switch => words.next_if(|next| matches!(*next, "true" | "false")).or(Some("true")),
                    _ => words.next(),
                });
                match value {
                    Some(value) => reader.give(&parameter, value),
                    None => reader.fail(format!("--{name} needs a value: {}", parameter.kind.phrase())),
                }
            }
            (_, None) => loose.push(word),
        }
    }
    reader.give_by_position(&loose);
    Invocation { json, help, desktop, arguments: reader.fault.map_or(Ok(reader.arguments), Err) }
}

fn as_flag(word: &str) -> Option<(&str, Option<&str>)> {
    let flag = word.strip_prefix("--").filter(|flag| flag.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    Some(flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value))))
}

struct Reader<'a> {
    tool: &'a Tool,
    parameters: Vec<Parameter>,
    arguments: Map<String, Value>,
    fault: Option<String>,
    stdin: &'a mut dyn Read,
}

impl Reader<'_> {
    fn fail(&mut self, fault: String) {
        self.fault.get_or_insert(fault);
    }

    fn parameter(&mut self, name: &str) -> Option<Parameter> {
        parameter_named(self.tool, &self.parameters, name).cloned().map_err(|fault| self.fail(fault)).ok()
    }

    fn give_by_position(&mut self, words: &[&str]) {
        for word in words {
            match self.tool.positional.iter().find(|name| !self.arguments.contains_key(**name)) {
                Some(name) => self.parameter(name).into_iter().for_each(|parameter| self.give(&parameter, word)),
                None => self.fail(format!(
                    "{} is one word too many. Quote a value that has spaces, and give other arguments as flags: {}",
                    echo(word),
                    crate::reference::usage(self.tool),
                )),
            }
        }
    }

    fn give(&mut self, parameter: &Parameter, word: &str) {
        let value = match &parameter.kind {
            Kind::List { item, .. } if **item == Kind::Step => match self.steps(word) {
                Ok(Value::Object(whole_call)) if whole_call.contains_key(&parameter.name) => {
                    return self.arguments.extend(whole_call);
                }
                Ok(steps) => steps,
                Err(fault) => return self.fail(fault),
            },
            kind => value_of(kind, word),
        };
        match (self.arguments.get_mut(&parameter.name), value) {
            (None, value) => _ = self.arguments.insert(parameter.name.clone(), value),
            (Some(Value::Array(earlier)), Value::Array(more)) => earlier.extend(more),
            (Some(_), _) => self.fail(format!("`{}` is given twice. Give it once", parameter.name)),
        }
    }

    fn steps(&mut self, word: &str) -> Result<Value, String> {
        let mut piped = Vec::new();
        let json = if word == "-" {
            let read = self.stdin.take(REQUEST_LIMIT as u64 + 1).read_to_end(&mut piped);
            if read.map_err(|error| format!("cannot read the steps from stdin: {error}"))? > REQUEST_LIMIT {
                return Err(format!("the steps take more than the limit of {REQUEST_LIMIT} bytes. Split the run"));
            }
            &piped
        } else {
            word.as_bytes()
        };
        serde_json::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json))
            .map_err(|error| format!("the steps are not JSON: {error}. Give a list such as [{{\"tool\":\"observe\"}}]"))
    }
}

/// A word that does not fit its kind stays a string, for the checks to name.
fn value_of(kind: &Kind, word: &str) -> Value {
    match kind {
        Kind::Text | Kind::Choice(_) => word.into(),
        Kind::List { item, .. } => match serde_json::from_str(word) {
            Ok(list @ Value::Array(_)) => list,
            _ if **item == Kind::Text => vec![word].into(),
            _ => word.split(',').map(|part| value_of(item, part)).collect(),
        },
        _ => serde_json::from_str(word).ok().filter(|value: &Value| !value.is_null()).unwrap_or_else(|| word.into()),
    }
}
