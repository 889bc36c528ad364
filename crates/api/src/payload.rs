//! What goes into a handler and what comes out, as JSON, whether by REST, by MCP or in process.

use senn_core::Problem;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A parser's message quotes the value that it refused, which could be megabytes.
const QUOTED_CHARS: usize = 400;

/// What a caller sent, however it came.
pub(crate) struct Arguments {
    pub input: Value,
    pub idempotency_key: Option<String>,
}

/// A success, as the JSON text that goes out.
pub(crate) struct Success {
    pub body: String,
    pub replayed: bool,
}

pub(crate) fn read_input<Input: DeserializeOwned>(input: &Value) -> Result<Input, Problem> {
    serde_path_to_error::deserialize(input).map_err(|error| {
        let cause: String = error.to_string().chars().take(QUOTED_CHARS).collect();
        Problem::invalid(format!("Correct the arguments: {cause}."))
    })
}

/// A reply, or a part of one, as it is sent.
pub fn to_json(output: &impl Serialize) -> Result<String, Problem> {
    serde_json::to_string(output).map_err(Problem::internal)
}
