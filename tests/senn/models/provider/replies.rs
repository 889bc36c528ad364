use axum::response::{IntoResponse, Response};
use http::StatusCode;
use serde_json::{Value, json};

use super::Protocol;

/// What every turn costs.
pub const INPUT_TOKENS: u64 = 700;
pub const OUTPUT_TOKENS: u64 = 30;
pub const SIGNATURE: &str = "signed-thought";
/// With a lower limit, the model is cut off while it thinks.
pub const THOUGHT_TOKENS: u64 = 2_000;

/// What the server does with one request.
#[derive(Clone)]
pub enum Step {
    /// Writes this text, and stops for this reason or else the usual one.
    Say(String, Option<&'static str>),
    /// Thinks, and calls these tools. Arguments that are a string stand for broken JSON.
    Call(Vec<(&'static str, Value)>),
    /// Fails with this status and message.
    Fail(u16, &'static str),
    /// Throttles, and asks for this many seconds of patience.
    Throttle(u64),
    /// Answers 200 with a page that is no reply.
    Garble,
    /// Redirects to this URL.
    Redirect(String),
    /// Never answers.
    Hang,
}

pub fn say(text: &str) -> Step {
    Step::Say(text.into(), None)
}

pub fn call(tool: &'static str, arguments: Value) -> Step {
    Step::Call(vec![(tool, arguments)])
}

pub fn write(protocol: Protocol, step: Step, request: usize) -> Response {
    let (text, calls, stop) = match step {
        Step::Say(text, stop) => (text, Vec::new(), stop),
        // Models do put blank text before a call, which they would refuse to be sent.
        Step::Call(calls) => ("\n".into(), calls, None),
        Step::Fail(status, message) => return failure(protocol, status, message, 0),
        Step::Throttle(seconds) => return failure(protocol, 429, "Slow down.", seconds),
        Step::Redirect(url) => {
            return (StatusCode::TEMPORARY_REDIRECT, [("location", url)]).into_response();
        }
        Step::Garble | Step::Hang => return "<html>".into_response(),
    };
    let calls = (0..).zip(calls).map(|(at, (name, input))| {
        let id = format!("call_{request}_{at}");
        match protocol {
            Protocol::Bedrock => json!({"toolUse": {"toolUseId": id, "name": name, "input": input}}),
            Protocol::Anthropic => json!({"type": "tool_use", "id": id, "name": name, "input": input}),
            Protocol::OpenAi => {
                let arguments = input.as_str().map_or(input.to_string(), String::from);
                json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments},
                    "extra_content": {"google": {"thought_signature": SIGNATURE}}})
            }
        }
    });
    let calls: Vec<_> = calls.collect();
    let stop = |done, calling| stop.unwrap_or(if calls.is_empty() { done } else { calling });
    let body = match protocol {
        Protocol::Bedrock => {
            let thought = json!({"reasoningText": {"text": "Hm.", "signature": SIGNATURE}});
            let content =
                blocks(json!({"reasoningContent": thought}), json!({"text": text}), &calls);
            json!({
                "output": {"message": {"role": "assistant", "content": content}},
                "stopReason": stop("end_turn", "tool_use"),
                "usage": {"inputTokens": INPUT_TOKENS, "outputTokens": OUTPUT_TOKENS, "totalTokens": 730},
                "metrics": {"latencyMs": 1},
            })
        }
        Protocol::Anthropic => {
            let thought = json!({"type": "thinking", "thinking": "Hm.", "signature": SIGNATURE});
            let content =
                blocks(thought, json!({"type": "text", "text": text, "citations": null}), &calls);
            json!({
                "id": "msg_1", "type": "message", "role": "assistant", "content": content,
                "stop_reason": stop("end_turn", "tool_use"), "stop_sequence": null,
                "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
            })
        }
        Protocol::OpenAi => {
            let mut message = json!({"role": "assistant", "content": text, "refusal": null});
            if !calls.is_empty() {
                message = json!({"role": "assistant", "content": null, "tool_calls": calls});
            }
            message["reasoning_content"] = json!(SIGNATURE);
            json!({
                "object": "chat.completion",
                "choices": [{"index": 0, "message": message, "finish_reason": stop("stop", "tool_calls")}],
                "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
            })
        }
    };
    ([("content-type", "application/json")], body.to_string()).into_response()
}

/// The model thinks first, and again before each call.
fn blocks(thought: Value, text: Value, calls: &[Value]) -> Vec<Value> {
    let calls = calls.iter().flat_map(|call| [thought.clone(), call.clone()]);
    [thought.clone(), text].into_iter().chain(calls).collect()
}

fn failure(protocol: Protocol, status: u16, message: &str, seconds: u64) -> Response {
    let body = match protocol {
        Protocol::Bedrock => json!({"message": message}),
        _ => json!({"type": "error", "error": {"type": "some_error", "message": message}}),
    };
    let exception = match status {
        400 => "ValidationException",
        403 => "AccessDeniedException",
        424 => "ModelErrorException",
        429 => "ThrottlingException",
        503 => "ServiceUnavailableException",
        _ => "InternalServerException",
    };
    let headers = [("x-amzn-errortype", exception.into()), ("retry-after", seconds.to_string())];
    (StatusCode::from_u16(status).unwrap(), headers, body.to_string()).into_response()
}
