//! A result as JSON text, which is never taken apart further than its first level.

use std::collections::BTreeMap;

use bytes::Bytes;
use senn_core::Problem;
use senn_core::gateway::ListKind;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::payload::to_json;
use crate::rest::response::problem_body;

type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// What a tool has answered.
pub struct ToolResult {
    /// MCP's result object.
    pub json: String,
    /// Whether it says that the tool failed.
    pub is_error: bool,
    /// Whether it was stored under an idempotency key.
    pub replayed: bool,
    /// Why it is an error, if that is one of Senn's own problems.
    pub problem: Option<Problem>,
}

#[derive(Serialize, Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    jsonrpc: &'a RawValue,
    id: &'a RawValue,
    result: Fields<'a>,
}

impl ToolResult {
    /// A result object that another server has made.
    pub fn whole(json: String) -> Self {
        let fields = serde_json::from_str::<Fields>(&json).unwrap_or_default();
        let is_error = fields.get("isError").is_some_and(|flag| flag.get() == "true");
        Self::new(json, is_error)
    }

    /// A success that is these blocks of content.
    pub fn of_blocks(content: Vec<Value>) -> Self {
        Self::new(json!({"content": content, "isError": false}).to_string(), false)
    }

    /// A success that is text, and structured content too if that text is a JSON object.
    pub fn success(text: &str) -> Self {
        let content = json!([{"type": "text", "text": text}]);
        let structured = match serde_json::from_str::<&RawValue>(text) {
            Ok(json) if is_object(json) => format!(r#","structuredContent":{json}"#),
            _ => String::new(),
        };
        Self::new(format!(r#"{{"content":{content}{structured},"isError":false}}"#), false)
    }

    /// An error. It has no structured content: clients would hold that against a success's schema.
    pub fn error(text: &str) -> Self {
        let result = json!({"content": [{"type": "text", "text": text}], "isError": true});
        Self::new(result.to_string(), true)
    }

    /// An error whose text is what REST would answer.
    pub fn of_problem(problem: Problem, request_id: &str) -> Self {
        let result = Self::error(&problem_body(&problem, request_id));
        Self { problem: Some(problem), ..result }
    }

    fn new(json: String, is_error: bool) -> Self {
        Self { json, is_error, replayed: false, problem: None }
    }

    pub(super) fn listing(kind: ListKind, entries: &[Box<RawValue>]) -> Result<Self, Problem> {
        Ok(Self::new(format!(r#"{{"{}":{}}}"#, kind.field(), to_json(&entries)?), false))
    }

    /// The JSON-RPC response `frame` with this as its result, in the frame's revision of MCP.
    pub(super) fn laid_into(&self, frame: &[u8]) -> Result<Bytes, Problem> {
        let mut message: Message = serde_json::from_slice(frame).map_err(Problem::internal)?;
        let mut fields: Fields = serde_json::from_str(&self.json).map_err(Problem::internal)?;
        // What an upstream lets anyone cache is behind a token here.
        fields.retain(|name, _| !matches!(name.as_str(), "resultType" | "cacheScope" | "ttlMs"));
        // Before 2026-07-28, which brought `resultType`, structured content had to be an object.
        let is_older = !message.result.contains_key("resultType");
        let mut as_text = None;
        if let Some(value) = fields.get("structuredContent").filter(|it| is_older && !is_object(it))
        {
            let block = json!([{"type": "text", "text": value.get()}]);
            let has_content = fields.get("content").is_some_and(|it| it.get().contains('{'));
            as_text = to_raw_value(&block).ok().filter(|_| !has_content && value.get() != "null");
            fields.remove("structuredContent");
        }
        fields.extend(as_text.as_deref().map(|content| ("content".into(), content)));
        let meta = match (fields.get("_meta"), message.result.get("_meta")) {
            (Some(theirs), Some(ours)) => Some(merge(theirs, ours).map_err(Problem::internal)?),
            _ => None,
        };
        message.result.extend(fields);
        message.result.extend(meta.as_deref().map(|meta| ("_meta".into(), meta)));
        Ok(to_json(&message)?.into())
    }
}

fn is_object(json: &RawValue) -> bool {
    json.get().starts_with('{')
}

fn merge(theirs: &RawValue, ours: &RawValue) -> serde_json::Result<Box<RawValue>> {
    let mut merged: BTreeMap<String, Value> =
        serde_json::from_str(theirs.get()).unwrap_or_default();
    merged.extend(serde_json::from_str::<BTreeMap<_, _>>(ours.get())?);
    to_raw_value(&merged)
}
