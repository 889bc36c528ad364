//! The last resort for a reply that is too large for a model. Lists and texts have paged by now.

use std::collections::BTreeSet;

use senn_core::limits::TOOL_RESULT_BYTES;
use serde_json::{Map, Value, json};

use super::ToolResult;

/// Room for JSON-RPC around the result.
const MOST_BYTES: usize = TOOL_RESULT_BYTES - 1_000;
/// A shorter text may be an id or a cursor.
const WHOLE_TEXT_BYTES: usize = 1_000;

/// The result for a JSON object. If it had to be cut, it starts with `cut`, which says where.
pub fn fitted(body: &str) -> ToolResult {
    let mut result = ToolResult::success(body);
    if result.json.len() <= MOST_BYTES {
        return result;
    }
    let mut fields: Map<String, Value> = serde_json::from_str(body).unwrap_or_default();
    let mut shortened = BTreeSet::new();
    while result.json.len() > MOST_BYTES
        && let Some((name, value)) = fields.iter_mut().max_by_key(|(_, value)| size(value))
        && shorten(value)
    {
        shortened.insert(name.clone());
        result = ToolResult::success(&with_notice(&fields, &shortened));
    }
    result
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

/// Takes some of its end away, or of its largest part's. Says whether there was any to take.
fn shorten(value: &mut Value) -> bool {
    match value {
        Value::Array(items) if items.len() > 1 => items.truncate(items.len() * 9 / 10),
        Value::Array(items) => return items.first_mut().is_some_and(shorten),
        Value::Object(fields) => {
            if !fields.values_mut().max_by_key(|value| size(value)).is_some_and(shorten) {
                // An object with very many fields, as `extra` can be, is shortened by dropping its
                // last one.
                let last = fields.keys().rfind(|name| *name != "id").cloned();
                return last.and_then(|name| fields.remove(&name)).is_some();
            }
        }
        Value::String(text) if text.len() > WHOLE_TEXT_BYTES => {
            text.truncate(text.floor_char_boundary(text.len() * 4 / 5));
            text.push('…');
        }
        _ => return false,
    }
    true
}

/// The notice comes first, and then the small fields, which say how to go on.
fn with_notice(fields: &Map<String, Value>, shortened: &BTreeSet<String>) -> String {
    let names = shortened.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
    let notice = json!(format!(
        "This is not all: {names} had to be shortened to fit {} kB. Ask for less, or use REST.",
        TOOL_RESULT_BYTES / 1000
    ));
    let mut members: Vec<_> =
        fields.iter().map(|(name, it)| format!("{}:{it}", json!(name))).collect();
    members.sort_by_key(String::len);
    format!(r#"{{"cut":{notice},{}}}"#, members.join(","))
}
