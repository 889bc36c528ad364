//! Anthropic's Messages API.

use senn_core::ModelTokens;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::endpoint::{Endpoint, exchange};
use crate::{Conversation, Failure, Message, Reasoning, Stop, Tool, ToolCall, ToolResult, Turn};

const VERSION: &str = "2023-06-01";

pub struct Anthropic {
    pub endpoint: Endpoint,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        text: String,
    },
    Thinking {
        thinking: String,
        signature: Option<String>,
    },
    RedactedThinking {
        data: String,
    },
    ToolUse {
        id: String,
        name: String,
        input: Value,
    },
    ToolResult {
        tool_use_id: String,
        content: String,
        is_error: bool,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Reply {
    content: Vec<Block>,
    stop_reason: Option<String>,
    usage: Usage,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
}

impl Anthropic {
    pub async fn send(&self, conversation: &Conversation) -> Result<Turn, Failure> {
        let mut body = json!({
            "model": self.name,
            "max_tokens": conversation.max_tokens,
            "system": conversation.system,
            "messages": conversation.messages.iter().map(message).collect::<Value>(),
        });
        if !conversation.tools.is_empty() {
            body["tools"] = conversation.tools.iter().map(tool).collect();
        }
        let request = self.endpoint.post("x-api-key", "").await?;
        exchange::<Reply>(request.header("anthropic-version", VERSION).json(&body)).await
    }
}

fn tool(tool: &Tool) -> Value {
    json!({"name": tool.name, "description": tool.description, "input_schema": tool.schema})
}

fn message(message: &Message) -> Value {
    let (role, content) = match message {
        Message::User(text) => ("user", vec![Block::Text { text: text.clone() }]),
        Message::Results(results) => ("user", results.iter().map(result).collect()),
        Message::Model(turn) => {
            let text = turn.spoken().map(|text| Block::Text { text: text.into() });
            let blocks = turn.reasoning.iter().map(reasoning).chain(text);
            ("assistant", blocks.chain(turn.calls.iter().map(call)).collect())
        }
    };
    json!({"role": role, "content": content})
}

fn reasoning(reasoning: &Reasoning) -> Block {
    match reasoning.clone() {
        Reasoning::Signed(thinking, signature) => Block::Thinking { thinking, signature },
        Reasoning::Redacted(data) => {
            Block::RedactedThinking { data: String::from_utf8_lossy(&data).into() }
        }
    }
}

fn call(call: &ToolCall) -> Block {
    let ToolCall { id, name, arguments } = call.clone();
    Block::ToolUse { id, name, input: arguments.into() }
}

fn result(result: &ToolResult) -> Block {
    let ToolResult { call_id, text, failed } = result.clone();
    Block::ToolResult { tool_use_id: call_id, content: text, is_error: failed }
}

impl From<Reply> for Turn {
    fn from(reply: Reply) -> Self {
        let mut turn = Self::stopped(match reply.stop_reason.as_deref() {
            Some("end_turn" | "tool_use" | "stop_sequence") => Stop::Finished,
            Some("max_tokens" | "model_context_window_exceeded") => Stop::TooLong,
            Some("refusal") => Stop::Declined,
            // `pause_turn` comes only with tools that Anthropic runs, and Senn declares none.
            _ => Stop::Malformed,
        });
        let Usage { input_tokens, output_tokens } = reply.usage;
        turn.tokens = ModelTokens { input_tokens, output_tokens };
        for block in reply.content {
            match block {
                Block::Text { text } => turn.text += &text,
                Block::ToolUse { id, name, input } => {
                    turn.calls.push(ToolCall::new(id, name, input))
                }
                Block::Thinking { thinking, signature } => {
                    turn.reasoning.push(Reasoning::Signed(thinking, signature));
                }
                Block::RedactedThinking { data } => {
                    turn.reasoning.push(Reasoning::Redacted(data.into()));
                }
                Block::ToolResult { .. } | Block::Other => {}
            }
        }
        turn
    }
}
