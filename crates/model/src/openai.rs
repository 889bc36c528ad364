//! OpenAI's chat completions, which Ollama, llama.cpp and many others speak too.

use senn_core::ModelTokens;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::endpoint::{Endpoint, exchange};
use crate::{Conversation, Failure, Message, Stop, Tool, ToolCall, ToolResult, Turn};

/// OpenAI's limit also counts what a model reasons before it writes.
const REASONING_TOKENS: u32 = 8_000;

pub struct OpenAi {
    pub endpoint: Endpoint,
    pub name: String,
}

#[derive(Deserialize)]
struct Reply {
    choices: [Choice; 1],
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    message: Said,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Said {
    content: Option<String>,
    refusal: Option<String>,
    tool_calls: Option<Vec<Call>>,
}

#[derive(Deserialize)]
struct Call {
    id: String,
    function: Function,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    /// JSON as the model wrote it, so perhaps none.
    arguments: String,
}

#[derive(Default, Deserialize)]
struct Usage {
    prompt_tokens: u64,
    completion_tokens: u64,
}

impl OpenAi {
    pub async fn send(&self, conversation: &Conversation) -> Result<Turn, Failure> {
        let system = json!({"role": "system", "content": conversation.system});
        let messages = [system].into_iter().chain(conversation.messages.iter().flat_map(messages));
        let mut body = json!({"model": self.name, "messages": messages.collect::<Value>()});
        // OpenAI's newer models refuse the old name, and Ollama ignores the new one.
        let is_openai = self.endpoint.url.domain().is_some_and(|it| it.ends_with(".openai.com"));
        if is_openai {
            body["max_completion_tokens"] = (conversation.max_tokens + REASONING_TOKENS).into();
        } else {
            body["max_tokens"] = conversation.max_tokens.into();
        }
        if !conversation.tools.is_empty() {
            body["tools"] = conversation.tools.iter().map(tool).collect();
        }
        exchange::<Reply>(self.endpoint.post("authorization", "Bearer ").await?.json(&body)).await
    }
}

fn tool(Tool { name, description, schema }: &Tool) -> Value {
    let function = json!({"name": name, "description": description, "parameters": schema});
    json!({"type": "function", "function": function})
}

fn messages(message: &Message) -> Vec<Value> {
    match message {
        Message::User(text) => vec![json!({"role": "user", "content": text})],
        Message::Results(results) => results.iter().map(result).collect(),
        Message::Model(turn) => {
            let mut said = json!({"role": "assistant", "content": turn.spoken()});
            if !turn.calls.is_empty() {
                said["tool_calls"] = turn.calls.iter().map(call).collect();
            }
            vec![said]
        }
    }
}

fn call(ToolCall { id, name, arguments }: &ToolCall) -> Value {
    let function = json!({"name": name, "arguments": json!(arguments).to_string()});
    json!({"id": id, "type": "function", "function": function})
}

fn result(result: &ToolResult) -> Value {
    json!({"role": "tool", "tool_call_id": result.call_id, "content": result.text})
}

impl From<Reply> for Turn {
    fn from(Reply { choices: [Choice { message, finish_reason }], usage }: Reply) -> Self {
        let stop = match finish_reason.as_deref() {
            _ if message.refusal.is_some_and(|refusal| !refusal.is_empty()) => Stop::Declined,
            Some("stop" | "tool_calls") => Stop::Finished,
            Some("length") => Stop::TooLong,
            Some("content_filter") => Stop::Declined,
            _ => Stop::Malformed,
        };
        let calls = message.tool_calls.into_iter().flatten().map(|Call { id, function }| {
            let arguments = serde_json::from_str(&function.arguments).unwrap_or_default();
            ToolCall::new(id, function.name, arguments)
        });
        let Usage { prompt_tokens, completion_tokens } = usage.unwrap_or_default();
        Self {
            text: message.content.unwrap_or_default(),
            calls: calls.collect(),
            reasoning: Vec::new(),
            stop,
            tokens: ModelTokens { input_tokens: prompt_tokens, output_tokens: completion_tokens },
        }
    }
}
