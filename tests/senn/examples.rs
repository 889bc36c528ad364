//! The calls of `tests/examples.json`, which has one for every operation of the agent API. The
//! functions' tests share this file, and the official MCP clients make the same calls.
//!
//! They run in order, on a farm that has a treatment journal and a note on hoof care named [`NOTE_NAME`].
//! A reply's `field` must be filled, and equal `equals` if that is given. `$tool` stands for the
//! field of that tool's last reply.

use std::collections::HashMap;

use senn_core::{Row, agent};
use serde_json::{Map, Value};

/// The file that the examples search and ask about.
pub const NOTE_NAME: &str = "klauenpflege.md";

/// Has `call` make each example's call, and checks the reply that it gives.
pub async fn run(mut call: impl AsyncFnMut(&'static Row, Value) -> Value) {
    let examples: Vec<Value> = serde_json::from_str(include_str!("../examples.json")).unwrap();
    for name in agent::OPERATIONS.iter().map(|row| row.name) {
        let has_example = examples.iter().any(|example| example["tool"] == name);
        assert!(has_example, "Add a call of {name} to tests/examples.json.");
    }
    let mut fields = HashMap::<String, Value>::new();
    for example in examples {
        let row = agent::OPERATIONS.iter().find(|row| example["tool"] == row.name).unwrap();
        let resolve = |value: &Value| fields.get(&plain(value)).unwrap_or(value).clone();
        let arguments = example["arguments"].as_object().unwrap().iter();
        let reply =
            call(row, arguments.map(|(name, value)| (name, resolve(value))).collect()).await;

        let pointer = format!("/{}", plain(&example["field"]).replace('.', "/"));
        let field = reply.pointer(&pointer).unwrap_or(&Value::Null);
        let is_expected = example.get("equals").is_none_or(|value| resolve(value) == *field);
        assert!(!field.is_null() && is_expected, "{example} gave {reply}");
        fields.insert(format!("${}", row.name), field.clone());
    }
}

/// The path of the REST request that has these arguments, and those that are not part of it.
pub fn path_and_rest(row: &Row, arguments: &Value) -> (String, Map<String, Value>) {
    let (mut path, mut rest) = (row.path.to_owned(), arguments.as_object().unwrap().clone());
    rest.retain(|name, value| {
        let parameter = format!("{{{name}}}");
        let is_in_path = path.contains(&parameter);
        path = path.replace(&parameter, &plain(value));
        !is_in_path
    });
    (path.replace(['{', '}'], ""), rest)
}

/// A value as a path or a query string has it.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        // JSON's 3.0 is a whole number, and a query string's is not.
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap().to_string(),
        other => other.to_string(),
    }
}
