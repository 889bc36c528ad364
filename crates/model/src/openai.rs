//! OpenAI's chat completions, which Ollama, llama.cpp and many others speak too.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use senn_core::ModelTokens;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::endpoint::{Endpoint, exchange};
use crate::{
    Conversation, Failure, Message, Original, Stop, Terms, Tool, ToolCall, ToolResult, Turn, Wire,
};

pub struct OpenAi {
    pub endpoint: Endpoint,
    pub name: String,
}

#[derive(Deserialize)]
struct ChatCompletion {
    choices: [Choice; 1],
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    /// With whatever the server adds, such as `reasoning_content` or a call's `extra_content`.
    message: Map<String, Value>,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    prompt_tokens: u64,
    completion_tokens: u64,
    total_tokens: u64,
}

impl OpenAi {
    pub async fn send(&self, conversation: &Conversation, terms: Terms) -> Result<Turn, Failure> {
        let system = json!({"role": "system", "content": conversation.system});
        let messages = [system].into_iter().chain(conversation.messages.iter().flat_map(messages));
        let mut body = json!({"model": self.name, "messages": messages.collect::<Value>()});
        let limit = if terms.has_new_limit_name { "max_completion_tokens" } else { "max_tokens" };
        body[limit] = terms.limit(conversation.max_tokens).into();
        if !conversation.tools.is_empty() {
            body["tools"] = conversation.tools.iter().map(tool).collect();
        }
        if terms.forbids_reasoning {
            body["reasoning_effort"] = "none".into();
        }
        let request = self.endpoint.post("authorization", "Bearer ").await?;
        exchange::<ChatCompletion>(request.json(&body), terms).await
    }
}

fn tool(Tool { name, description, schema }: &Tool) -> Value {
    let function = json!({"name": name, "description": description, "parameters": schema});
    json!({"type": "function", "function": function})
}

fn messages(message: &Message) -> Vec<Value> {
    match message {
        Message::User(text) => vec![json!({"role": "user", "content": text})],
        Message::Picture(jpeg, text) => {
            let url = format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg));
            let image = json!({"type": "image_url", "image_url": {"url": url}});
            vec![json!({"role": "user", "content": [image, {"type": "text", "text": text}]})]
        }
        Message::Results(results) => results.iter().map(result).collect(),
        Message::Model(turn) => match &turn.original.0 {
            Wire::OpenAi(said) => vec![said.clone()],
            _ => vec![json!({"role": "assistant", "content": turn.text})],
        },
    }
}

fn result(result: &ToolResult) -> Value {
    json!({"role": "tool", "tool_call_id": result.call_id, "content": result.text})
}

/// Reads a call, and mends it if it is malformed.
fn call(sent: &mut Value) -> Option<ToolCall> {
    let id = sent["id"].as_str()?.into();
    let function = sent.get_mut("function")?.as_object_mut()?;
    let text = |field| function.get(field).and_then(Value::as_str).unwrap_or_default();
    let arguments: Value = serde_json::from_str(text("arguments")).unwrap_or_default();
    let is_object = arguments.is_object();
    let call = ToolCall::new(id, text("name"), arguments);
    function.insert("name".into(), call.name.clone().into());
    if !is_object {
        function.insert("arguments".into(), "{}".into());
    }
    Some(call)
}

impl From<ChatCompletion> for Turn {
    fn from(
        ChatCompletion { choices: [Choice { mut message, finish_reason }], usage }: ChatCompletion,
    ) -> Self {
        message.retain(|name, value| name != "tool_calls" || value.get(0).is_some());
        let sent = message.get_mut("tool_calls").and_then(Value::as_array_mut);
        let calls: Option<Vec<_>> = sent.into_iter().flatten().map(call).collect();
        let said = Value::from(message);
        let stop = match finish_reason.as_deref() {
            _ if said["refusal"].as_str().is_some_and(|text| !text.is_empty()) => Stop::Declined,
            Some("stop" | "tool_calls") if calls.is_some() => Stop::Finished,
            Some("length") => Stop::TooLong,
            Some("content_filter") => Stop::Declined,
            _ => Stop::Malformed,
        };
        let text = match &said["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => content.as_str().unwrap_or_default().into(),
        };
        let Usage { prompt_tokens, completion_tokens, total_tokens } = usage.unwrap_or_default();
        // Gemini counts its thoughts only in the total.
        let output_tokens = completion_tokens.max(total_tokens.saturating_sub(prompt_tokens));
        Self {
            text,
            calls: calls.unwrap_or_default(),
            original: Original(Wire::OpenAi(said)),
            stop,
            tokens: ModelTokens { input_tokens: prompt_tokens, output_tokens },
        }
    }
}
