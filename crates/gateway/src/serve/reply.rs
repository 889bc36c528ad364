//! Turns what an upstream has answered into a tool's result.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use http::{Response, header};
use senn_api::mcp::ToolResult;
use senn_core::gateway::Outcome;
use senn_core::{RunId, limits, text};
use senn_upstream::Failure;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::route::Callable;
use crate::secrets::Scrubber;
use crate::shorten;

const ERROR_CHARS: usize = 4_000;

pub enum CallOutcome {
    /// An MCP server's result.
    Mcp(Box<RawValue>),
    Http(Response<Bytes>),
    /// The JSON that a function or a state machine has returned.
    Output(Bytes),
    Running(RunId),
    /// Nothing was sent, for this reason.
    Refused(String),
    Failed(String),
}

/// `run_tool` is what the caller knows the tool that polls a handle as.
pub fn to_result(
    reply: Result<CallOutcome, Failure>,
    callable: &Callable,
    scrubber: &Scrubber,
    run_tool: impl Fn() -> String,
) -> (ToolResult, Outcome) {
    // Scrubbed before it is cut, or half a secret could stay.
    let error = |text: &str| ToolResult::error(&shorten(&scrubber.error(text), ERROR_CHARS));
    let made = match reply {
        Err(Failure { message, timed_out: true, .. }) => {
            return (error(&message), Outcome::Timeout);
        }
        Err(Failure { message, .. }) | Ok(CallOutcome::Failed(message)) => Err(message),
        Ok(CallOutcome::Refused(message)) => return (error(&message), Outcome::Refused),
        Ok(CallOutcome::Running(handle)) => {
            let next =
                format!("Call {} with this handle. Do not start the process again.", run_tool());
            let running = json!({"status": "running", "handle": handle, "next": next});
            return (ToolResult::success(&running.to_string()), Outcome::Running);
        }
        Ok(CallOutcome::Mcp(result)) => Ok(ToolResult::whole(Box::<str>::from(result).into())),
        Ok(CallOutcome::Output(json)) => of_text(&String::from_utf8_lossy(&json), callable),
        Ok(CallOutcome::Http(response)) => of_response(&response, callable),
    };
    match made {
        Ok(result) if result.json.len() <= limits::RESULT_BYTES => {
            let outcome = if result.is_error { Outcome::Error } else { Outcome::Ok };
            let json = scrubber.json(result.json, result.is_error);
            (ToolResult { json, ..result }, outcome)
        }
        Ok(_) => {
            let most = limits::RESULT_BYTES >> 20;
            let text =
                format!("The call was made, but its result is over {most} MB. Ask for less.");
            (error(&text), Outcome::Error)
        }
        Err(message) => (error(&message), Outcome::Error),
    }
}

fn of_text(text: &str, callable: &Callable) -> Result<ToolResult, String> {
    if let Some(checker) = &callable.result {
        let value = serde_json::from_str(text).map_err(|_| "it is not JSON".to_owned());
        value.and_then(|value| checker.check(&value)).map_err(|faults| {
            format!("The call was made, but its result does not fit the tool's output schema ({faults}): {text}")
        })?;
    }
    let result = ToolResult::success(text);
    if result.json.len() > limits::RESULT_BYTES && callable.result.is_none() {
        // There may be room for it once, where there is none for twice.
        return Ok(ToolResult::of_blocks(vec![json!({"type": "text", "text": text})]));
    }
    Ok(result)
}

fn of_response(response: &Response<Bytes>, callable: &Callable) -> Result<ToolResult, String> {
    let (status, body) = (response.status(), response.body());
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    let media_type = header(header::CONTENT_TYPE).and_then(|value| value.split(';').next());
    let media_type = media_type.unwrap_or("application/octet-stream").trim().to_lowercase();
    let kind = media_type.split('/').next().unwrap_or_default();
    let text = match str::from_utf8(body) {
        Ok(text) => Some(text.trim_start_matches('\u{feff}').into()),
        Err(_) => (kind == "text" || !status.is_success()).then(|| text::decode(body)),
    };
    if !status.is_success() {
        return Err(format!("The upstream answered {status}. {}", text.unwrap_or_default())
            .trim()
            .into());
    }

    let data = || BASE64_STANDARD.encode(body);
    let result = match text {
        _ if callable.result.is_some() => of_text(&text.unwrap_or_default(), callable)?,
        _ if body.is_empty() => ToolResult::success(&format!("The upstream answered {status}.")),
        Some(text) => of_text(&text, callable)?,
        None if matches!(kind, "image" | "audio") => ToolResult::of_blocks(vec![
            json!({"type": kind, "mimeType": media_type, "data": data()}),
        ]),
        None => {
            let resource = json!({"uri": "senn:response", "mimeType": media_type, "blob": data()});
            ToolResult::of_blocks(vec![json!({"type": "resource", "resource": resource})])
        }
    };
    // Many APIs name the next page, or what they have created, only in a header.
    let pointers = [header::LINK, header::LOCATION].into_iter();
    let pointers: Vec<_> =
        pointers.filter_map(|name| Some(format!("{name}: {}", header(name.clone())?))).collect();
    Ok(if pointers.is_empty() { result } else { with_text(result, &pointers.join("\n")) })
}

fn with_text(result: ToolResult, text: &str) -> ToolResult {
    let Ok(mut whole) = serde_json::from_str::<Value>(&result.json) else { return result };
    if let Some(content) = whole["content"].as_array_mut() {
        content.push(json!({"type": "text", "text": text}));
    }
    ToolResult { json: whole.to_string(), ..result }
}
