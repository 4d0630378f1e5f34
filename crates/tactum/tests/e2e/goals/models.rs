//! Stand-ins for the models. Each refuses a request that its provider would, and answers in its provider's format.

use serde_json::{Map, Value, json};

use super::server::{Answer, Asked};

/// The tool calls of one answer.
pub type Step = Vec<(&'static str, Value)>;

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn keys(value: &Value) -> Vec<&str> {
    value.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()
}

/// The ids of the calls in the `number`th answer.
fn ids(steps: &[Step], number: usize) -> Vec<String> {
    (0..steps.get(number).map_or(0, Vec::len)).map(|call| format!("call_{number}_{call}")).collect()
}

pub fn anthropic(steps: Vec<Step>) -> impl FnMut(&Asked) -> Answer {
    move |Asked { path, headers, body }| {
        assert_eq!(
            (&**path, &*headers["anthropic-version"], &*headers["x-api-key"]),
            ("/v1/messages", "2023-06-01", super::KEY)
        );
        assert!(body["model"].is_string() && body["max_tokens"].is_u64() && body["system"].is_string());
        assert!(list(&body["tools"]).iter().all(|tool| keys(tool) == ["name", "description", "input_schema"]));
        let messages = list(&body["messages"]);
        for (place, message) in messages.iter().enumerate() {
            assert_eq!(message["role"], ["user", "assistant"][place % 2]);
            if place % 2 == 0 && place > 0 {
                let answered = list(&message["content"]).iter().map_while(|block| block["tool_use_id"].as_str());
                assert_eq!(answered.collect::<Vec<_>>(), ids(&steps, place / 2 - 1));
            }
        }
        let number = messages.len() / 2;
        let calls = steps.get(number).into_iter().flatten().zip(ids(&steps, number));
        let calls =
            calls.map(|((name, input), id)| json!({"type": "tool_use", "id": id, "name": name, "input": input}));
        let content: Vec<_> = [json!({"type": "text", "text": "There."})].into_iter().chain(calls).collect();
        let stop = if number < steps.len() { "tool_use" } else { "end_turn" };
        Some((
            200,
            json!({"id": "msg_1", "type": "message", "role": "assistant", "content": content, "stop_reason": stop})
                .to_string(),
        ))
    }
}

pub fn openai(steps: Vec<Step>) -> impl FnMut(&Asked) -> Answer {
    move |Asked { path, body, .. }| {
        assert_eq!(path, "/v1/chat/completions");
        assert!(
            list(&body["tools"])
                .iter()
                .all(|tool| tool["type"] == "function" && tool["function"]["parameters"].is_object())
        );
        let messages = list(&body["messages"]);
        let answers: Vec<_> = (0..messages.len()).filter(|at| messages[*at]["role"] == "assistant").collect();
        for (number, place) in answers.iter().enumerate() {
            let answered = messages[place + 1..].iter().map_while(|message| message["tool_call_id"].as_str());
            assert_eq!(answered.collect::<Vec<_>>(), ids(&steps, number));
        }
        let call = |((name, arguments), id): (&(&str, Value), String)| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments.to_string()}});
        let choice = match steps.get(answers.len()) {
            Some(step) => {
                let calls: Vec<_> = step.iter().zip(ids(&steps, answers.len())).map(call).collect();
                json!({"message": {"role": "assistant", "content": null, "tool_calls": calls}, "finish_reason": "tool_calls"})
            }
            None => json!({"message": {"role": "assistant", "content": "There."}, "finish_reason": "stop"}),
        };
        Some((200, json!({"object": "chat.completion", "choices": [choice]}).to_string()))
    }
}

/// Each step's operation, and for each of its questions the words of the option to choose.
const TYPED_STEPS: [(&str, &[(&str, &str)]); 8] = [
    ("TYPE_TEXT", &[("type_text_target", "new folder"), ("type_text_value", "\"Reports\"")]),
    ("CLICK", &[("click_target", "Create the new folder")]),
    ("SELECT", &[("select_target", "q1.csv to folder → Reports")]),
    ("SELECT", &[("select_target", "q2.csv to folder → Reports")]),
    ("OPEN", &[("open_target", "Open notes.txt")]),
    ("APPEND_TEXT", &[("append_text_target", "To do"), ("type_text_value", "\"All filed.\"")]),
    ("CLICK", &[("click_target", "] Save the document\"")]),
    ("DONE", &[]),
];

/// A two-stage server: the questions of other operations come back uniform. It is `sure_of_saving` with that probability.
pub fn systemone(sure_of_saving: f64) -> impl FnMut(&Asked) -> Answer {
    let mut steps = TYPED_STEPS.into_iter().enumerate();
    move |Asked { path, body, .. }| {
        assert_eq!(path, "/v1/systemone");
        assert_eq!(keys(&body["state"])[..4], ["page", "elements", "recent_actions", "effects_so_far"]);
        assert!(list(&body["state"]["elements"]).len() <= 40);
        let operations = keys(&body["questions"]["operation"]["criteria"]);
        assert!(operations[0] == "CLICK" && !operations.is_sorted(), "{operations:?}");
        let (number, (operation, wanted)) = steps.next().unwrap();
        let sure = if number == 6 { sure_of_saving } else { 0.95 };
        let answer = |(name, question): (&String, &Value)| {
            let options = question["criteria"].as_object().unwrap();
            assert!(question["type"] == "choice" && (1..=255).contains(&options.len()));
            let chosen = wanted.iter().find(|(asked, _)| asked == name).map(|(_, words)| {
                let found = options.iter().find(|(_, option)| option.to_string().contains(words));
                found.unwrap_or_else(|| panic!("no {words} in {question:#}")).0.as_str()
            });
            let (chosen, count) = (if name == "operation" { Some(operation) } else { chosen }, options.len() as f64);
            let share = |key: &str| match chosen {
                Some(chosen) if count > 1.0 => {
                    if chosen == key {
                        sure
                    } else {
                        (1.0 - sure) / (count - 1.0)
                    }
                }
                _ => 1.0 / count,
            };
            let shares: Map<_, _> = options.keys().map(|key| (key.clone(), share(key).into())).collect();
            (
                name.clone(),
                json!({"type": "choice", "choice": chosen.or(keys(&question["criteria"]).first().copied()), "probabilities": shares}),
            )
        };
        let answers: Map<_, _> = body["questions"].as_object().unwrap().iter().map(answer).collect();
        Some((200, json!({"model": "stand-in", "answers": answers}).to_string()))
    }
}
