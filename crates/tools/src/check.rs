//! Turns a tool's name and raw arguments into a request, or says what is wrong with them.

use serde_json::{Map, Value};
use tactum_engine::request::{Request, STEP_LIMIT};
use tactum_scene::text::{nearest, printable, quote, shorten};

use crate::parameter::{Kind, Parameter};
use crate::table::{TOOLS, Tool};

/// The most bytes in one call's arguments, as JSON.
pub const REQUEST_LIMIT: usize = 16 << 20;

/// How much of a wrong name or value an error repeats.
const ECHO_LIMIT: usize = 60;

/// The error is the message of an `invalid` reply.
pub fn request(tool: &str, arguments: Map<String, Value>) -> Result<Request, String> {
    let tool = tool_named(tool)?;
    let size = serde_json::to_vec(&arguments).map_or(0, |json| json.len());
    if size > REQUEST_LIMIT {
        return Err(format!("the arguments take {size} bytes, and the limit is {REQUEST_LIMIT}. Split the call"));
    }
    serde_json::from_value(checked_call(tool, arguments)?).map_err(|error| printable(&error.to_string()))
}

fn tool_named(name: &str) -> Result<&'static Tool, String> {
    Tool::named(name).ok_or_else(|| {
        let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
        format!("there is no tool {}.{} The tools are {}", echo(name), near_miss(name, &names), names.join(", "))
    })
}

fn checked_call(tool: &Tool, arguments: Map<String, Value>) -> Result<Value, String> {
    let parameters = tool.parameters();
    let mut call = Map::from_iter([("tool".to_owned(), tool.name.into())]);
    for (name, value) in arguments {
        let parameter = parameter_named(tool, &parameters, &name)?;
        if !value.is_null() {
            let value = checked_value(&format!("`{name}` of {}", tool.name), &parameter.kind, value)?;
            call.insert(name, value);
        }
    }
    match parameters.iter().find(|each| each.required && !call.contains_key(&each.name)) {
        Some(absent) => {
            Err(format!("`{}` is missing: {} needs it, as {}", absent.name, tool.name, absent.kind.phrase()))
        }
        None => Ok(call.into()),
    }
}

pub(crate) fn parameter_named<'a>(tool: &Tool, all: &'a [Parameter], name: &str) -> Result<&'a Parameter, String> {
    all.iter().find(|each| each.name == name).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|each| each.name.as_str()).collect();
        format!(
            "{} has no argument {}.{} It takes {}",
            tool.name,
            echo(name),
            near_miss(name, &names),
            names.join(", ")
        )
    })
}

fn checked_value(subject: &str, kind: &Kind, value: Value) -> Result<Value, String> {
    match (kind, value) {
        (Kind::Text, value @ Value::String(_))
        | (Kind::Switch, value @ Value::Bool(_))
        | (Kind::Number, value @ Value::Number(_)) => Ok(value),
        (Kind::Text, value @ (Value::Number(_) | Value::Bool(_))) => Ok(value.to_string().into()),
        (Kind::Integer(range), Value::Number(number)) if number.as_f64().is_some_and(|real| real.fract() == 0.0) => {
            let whole = number.as_i128().or(number.as_f64().map(|real| real as i128));
            let fitting = whole.filter(|whole| range.contains(whole)).and_then(serde_json::Number::from_i128);
            let refusal = || format!("{subject} must be from {} to {}, not {number}", range.start(), range.end());
            fitting.map(Value::Number).ok_or_else(refusal)
        }
        (Kind::Choice(choices), Value::String(word)) => {
            let choices: Vec<_> = choices.iter().map(String::as_str).collect();
            let chosen = choices.iter().find(|choice| choice.eq_ignore_ascii_case(&word));
            let refusal =
                || format!("{subject} must be {}, not {}.{}", kind.phrase(), echo(&word), near_miss(&word, &choices));
            chosen.map(|choice| Value::from(*choice)).ok_or_else(refusal)
        }
        (Kind::List { item, .. }, Value::Array(steps)) if **item == Kind::Step => checked_steps(steps),
        (Kind::List { item, length }, Value::Array(items)) if length.is_none_or(|length| length == items.len()) => {
            let subject = format!("each item in {subject}");
            items.into_iter().map(|value| checked_value(&subject, item, value)).collect()
        }
        (_, value) => Err(wrong_type(subject, kind, &value)),
    }
}

fn checked_steps(steps: Vec<Value>) -> Result<Value, String> {
    if steps.len() > STEP_LIMIT {
        return Err(format!("the run has {} steps, and the limit is {STEP_LIMIT}. Split it", steps.len()));
    }
    let numbered = |(step, number)| checked_step(step).map_err(|fault| format!("step {number}: {fault}"));
    steps.into_iter().zip(1..).map(numbered).collect()
}

fn checked_step(step: Value) -> Result<Value, String> {
    let Value::Object(mut arguments) = step else { return Err(wrong_type("a step", &Kind::Step, &step)) };
    match arguments.shift_remove("tool") {
        Some(Value::String(name)) if name == "run" => Err("a run cannot hold a run. List its steps in this one".into()),
        Some(Value::String(name)) => checked_call(tool_named(&name)?, arguments),
        None | Some(Value::Null) => Err(format!("`tool` is missing: a step is {}", Kind::Step.phrase())),
        Some(other) => Err(wrong_type("`tool`", &Kind::Text, &other)),
    }
}

fn wrong_type(subject: &str, kind: &Kind, value: &Value) -> String {
    let given = match value {
        Value::String(text) => format!("the string {}", echo(text)),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(_) => "an object".into(),
        plain => plain.to_string(),
    };
    format!("{subject} must be {}, not {given}", kind.phrase())
}

pub(crate) fn echo(text: &str) -> String {
    quote(&shorten(text, ECHO_LIMIT))
}

fn near_miss(word: &str, options: &[&str]) -> String {
    let near = nearest(&shorten(word, ECHO_LIMIT), options.iter().copied());
    near.map(|near| format!(" Did you mean {near}?")).unwrap_or_default()
}
