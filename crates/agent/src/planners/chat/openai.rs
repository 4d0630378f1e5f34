//! OpenAI's Chat Completions API, which Ollama, llama.cpp and MLX servers also speak.

use serde_json::{Value, json};
use tactum_daemon::protocol::Picture;

use super::{Dialect, Endpoint, Round, Said, Server, ToolCall};
use crate::PlannerError;
use crate::planners::http::bearer;

pub struct OpenAi;

/// A tool's message cannot hold an image, so it follows in the user's.
fn user_message(round: &Round) -> Option<Value> {
    let image = |image: &Picture| json!({"type": "image_url", "image_url": {"url": format!("data:{};base64,{}", image.mime_type, image.base64)}});
    let images: Vec<_> = round.results.iter().flat_map(|(_, seen)| &seen.images).map(image).collect();
    let news = Some(&round.news).filter(|news| !news.is_empty());
    let content = match images.is_empty() {
        true => json!(news?),
        false => news.map(|news| json!({"type": "text", "text": news})).into_iter().chain(images).collect(),
    };
    Some(json!({"role": "user", "content": content}))
}

/// Local servers may leave out the id, or give the arguments as an object.
fn call_of((number, call): (usize, &mut Value)) -> Result<ToolCall, String> {
    let name = call["function"]["name"].as_str().ok_or("has a tool call with no name")?.to_owned();
    let id = call["id"].as_str().filter(|id| !id.is_empty()).map_or_else(|| format!("call_{number}"), Into::into);
    let arguments = match &call["function"]["arguments"] {
        Value::Object(arguments) => Ok(arguments.clone()),
        Value::String(text) if !text.trim().is_empty() => {
            serde_json::from_str(text).map_err(|error| format!("its arguments are not a JSON object: {error}"))
        }
        _ => Ok(serde_json::Map::new()),
    };
    // Some servers refuse a conversation that holds the broken arguments which they sent themselves.
    call["function"]["arguments"] = Value::from(arguments.clone().unwrap_or_default()).to_string().into();
    (call["id"], call["type"]) = (id.as_str().into(), "function".into());
    Ok(ToolCall { id, name, arguments })
}

impl Dialect for OpenAi {
    fn endpoint(server: &Server) -> Result<Endpoint, PlannerError> {
        Endpoint::new(server, "/chat/completions", bearer)
    }

    fn request(model: &str, system: &str, tools: Vec<Value>, rounds: &[Round]) -> Value {
        let tool = |tool: Value| {
            let function =
                json!({"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]});
            json!({"type": "function", "function": function})
        };
        let mut messages = vec![json!({"role": "system", "content": system})];
        for round in rounds {
            let results = round
                .results
                .iter()
                .map(|(id, seen)| json!({"role": "tool", "tool_call_id": id, "content": seen.outline}));
            messages.extend(results.chain(user_message(round)).chain(round.answer.clone()));
        }
        json!({"model": model, "messages": messages, "tools": tools.into_iter().map(tool).collect::<Vec<_>>()})
    }

    fn read(reply: Value) -> Result<Said, String> {
        let choice = &reply["choices"][0];
        let said = Some(&choice["message"]).filter(|message| message.is_object());
        let said = said.ok_or("has no `choices[0].message`; is it a Chat Completions API?")?;
        let mut raw_calls = said["tool_calls"].as_array().cloned().unwrap_or_default();
        let calls: Vec<_> = raw_calls.iter_mut().enumerate().map(call_of).collect::<Result<_, _>>()?;
        let is_refusal = said["refusal"].is_string() || choice["finish_reason"] == "content_filter";
        let text = said["content"].as_str().or(said["refusal"].as_str()).unwrap_or_default();
        let is_cut = choice["finish_reason"] == "length";
        if calls.is_empty() && text.trim().is_empty() && !is_refusal && !is_cut {
            return Err("has neither words nor a tool call".into());
        }
        let message = json!({"role": "assistant", "content": text, "tool_calls": raw_calls});
        Ok(Said { message, text: text.into(), calls, is_cut, is_refusal })
    }
}
