//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::{Dialect, Endpoint, Round, Said, Server, ToolCall};
use crate::{PlannerError, Seen};

const API_VERSION: &str = "2023-06-01";
const MOST_TOKENS: u32 = 8_192;

pub struct Anthropic;

fn result_block((id, seen): &(String, Seen)) -> Value {
    let images = seen.images.iter().map(|image| {
        json!({"type": "image", "source": {"type": "base64", "media_type": image.mime_type, "data": image.base64}})
    });
    let content: Vec<_> = [json!({"type": "text", "text": seen.outline})].into_iter().chain(images).collect();
    json!({"type": "tool_result", "tool_use_id": id, "content": content, "is_error": !seen.outcome.went_through()})
}

impl Dialect for Anthropic {
    fn endpoint(server: &Server) -> Result<Endpoint, PlannerError> {
        Ok(Endpoint::new(server, "/messages", |key| ("x-api-key", key.into()))?
            .with_header("anthropic-version", API_VERSION))
    }

    fn request(model: &str, system: &str, tools: Vec<Value>, rounds: &[Round]) -> Value {
        let tool = |tool: Value| json!({"name": tool["name"], "description": tool["description"], "input_schema": tool["inputSchema"]});
        let mut messages = Vec::new();
        for round in rounds {
            let news = (!round.news.is_empty()).then(|| json!({"type": "text", "text": round.news}));
            let mut content: Vec<_> = round.results.iter().map(result_block).chain(news).collect();
            if let Some(latest) = content.last_mut().filter(|_| round.answer.is_none()) {
                latest["cache_control"] = json!({"type": "ephemeral"});
            }
            messages.push(json!({"role": "user", "content": content}));
            messages.extend(round.answer.clone());
        }
        let tools: Vec<_> = tools.into_iter().map(tool).collect();
        json!({"model": model, "max_tokens": MOST_TOKENS, "system": system, "tools": tools, "messages": messages})
    }

    fn read(reply: Value) -> Result<Said, String> {
        let blocks = reply["content"].as_array().ok_or("has no `content`; is it a Messages API?")?;
        let call = |block: &Value| {
            let (id, name) =
                block["id"].as_str().zip(block["name"].as_str()).ok_or("has a `tool_use` with no id or name")?;
            let arguments = block["input"].as_object().cloned().ok_or("its input is not an object".into());
            Ok::<_, String>(ToolCall { id: id.into(), name: name.into(), arguments })
        };
        let calls: Vec<_> =
            blocks.iter().filter(|block| block["type"] == "tool_use").map(call).collect::<Result<_, _>>()?;
        if calls.is_empty() && reply["stop_reason"] == "tool_use" {
            return Err("stops for a tool and names none".into());
        }
        Ok(Said {
            message: json!({"role": "assistant", "content": blocks}),
            text: blocks.iter().filter_map(|block| block["text"].as_str()).collect(),
            calls,
            is_cut: matches!(reply["stop_reason"].as_str(), Some("max_tokens" | "model_context_window_exceeded")),
            is_refusal: reply["stop_reason"] == "refusal",
        })
    }
}
