//! Anthropic's Messages API.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use senn_core::ModelTokens;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::endpoint::{Endpoint, exchange};
use crate::{
    Conversation, Failure, Message, Original, Stop, Terms, Tool, ToolCall, ToolResult, Turn, Wire,
};

const VERSION: &str = "2023-06-01";

pub struct Anthropic {
    pub endpoint: Endpoint,
    pub name: String,
}

#[derive(Serialize)]
struct Request<'a> {
    #[serde(flatten)]
    settings: Value,
    messages: Vec<Said<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Said<'a> {
    Anew(Value),
    Again { role: &'static str, content: &'a [Box<RawValue>] },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        text: String,
    },
    ToolUse {
        id: String,
        name: String,
        input: Value,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct MessagesResponse {
    content: Vec<Box<RawValue>>,
    stop_reason: Option<String>,
    usage: Usage,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
}

/// At its usual effort Claude may think for longer than a question has.
pub fn brief_thinking() -> Value {
    json!({"output_config": {"effort": "low"}})
}

impl Anthropic {
    pub async fn send(&self, conversation: &Conversation, terms: Terms) -> Result<Turn, Failure> {
        let mut settings = if terms.omits_effort { json!({}) } else { brief_thinking() };
        settings["model"] = json!(self.name);
        settings["max_tokens"] = json!(terms.limit(conversation.max_tokens));
        settings["system"] = json!(conversation.system);
        if !conversation.tools.is_empty() {
            settings["tools"] = conversation.tools.iter().map(tool).collect();
        }
        let body =
            Request { settings, messages: conversation.messages.iter().map(message).collect() };
        let request = self.endpoint.post("x-api-key", "").await?;
        exchange::<MessagesResponse>(
            request.header("anthropic-version", VERSION).json(&body),
            terms,
        )
        .await
    }
}

fn tool(tool: &Tool) -> Value {
    json!({"name": tool.name, "description": tool.description, "input_schema": tool.schema})
}

fn message(message: &Message) -> Said<'_> {
    let text = |text: &str| json!({"type": "text", "text": text});
    let (role, content) = match message {
        Message::User(words) => ("user", vec![text(words)]),
        Message::Picture(jpeg, words) => {
            let data = BASE64_STANDARD.encode(jpeg);
            let source = json!({"type": "base64", "media_type": "image/jpeg", "data": data});
            ("user", vec![json!({"type": "image", "source": source}), text(words)])
        }
        Message::Results(results) => ("user", results.iter().map(result).collect()),
        Message::Model(turn) => match &turn.original.0 {
            Wire::Anthropic(content) => return Said::Again { role: "assistant", content },
            _ => ("assistant", vec![text(&turn.text)]),
        },
    };
    Said::Anew(json!({"role": role, "content": content}))
}

fn result(ToolResult { call_id, text, failed }: &ToolResult) -> Value {
    json!({"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": failed})
}

impl From<MessagesResponse> for Turn {
    fn from(reply: MessagesResponse) -> Self {
        let mut turn = Self::stopped(match reply.stop_reason.as_deref() {
            Some("end_turn" | "tool_use" | "stop_sequence") => Stop::Finished,
            Some("max_tokens" | "model_context_window_exceeded") => Stop::TooLong,
            Some("refusal") => Stop::Declined,
            // `pause_turn` comes only with tools that Anthropic runs, and Senn declares none.
            _ => Stop::Malformed,
        });
        let Usage { input_tokens, output_tokens } = reply.usage;
        turn.tokens = ModelTokens { input_tokens, output_tokens };
        let mut blocks = Vec::new();
        for mut block in reply.content {
            match serde_json::from_str(block.get()).unwrap_or(Block::Other) {
                Block::Text { text } => {
                    turn.text += &text;
                    if text.trim().is_empty() {
                        continue;
                    }
                }
                Block::ToolUse { id, name, input } => {
                    let is_object = input.is_object();
                    let call = ToolCall::new(id, &name, input);
                    if !is_object || call.name != name {
                        let ToolCall { id, name, arguments } = &call;
                        let mended =
                            json!({"type": "tool_use", "id": id, "name": name, "input": arguments});
                        block = to_raw_value(&mended).unwrap_or(block);
                    }
                    turn.calls.push(call);
                }
                Block::Other => {}
            }
            blocks.push(block);
        }
        Self { original: Original(Wire::Anthropic(blocks)), ..turn }
    }
}
