//! One record as the API gives it, and its JSON Schema.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use crate::collections::{Field, Kind};
use crate::{Collection, RecordId, Time};

/// A record: its collection's fields, with `id`, `updated_at`, `extra` and `sources`.
pub type Record = Map<String, Value>;

pub(super) fn record_schema(generator: &mut SchemaGenerator, collection: Collection) -> Schema {
    let mut properties = Map::new();
    properties.insert("id".into(), RecordId::json_schema(generator).into());
    for field in collection.fields() {
        let mut schema = match field.kind {
            Kind::Link(_) | Kind::Document => link_schema(),
            _ => value_schema(field),
        };
        if !field.required {
            allow_null(&mut schema);
        }
        schema["description"] = field.description.into();
        properties.insert(field.name.into(), schema);
    }
    let extra = json!({
        "type": "object",
        "additionalProperties": {"type": "string"},
        "description": "The imported columns that are no field.",
    });
    properties.insert("extra".into(), extra);
    let source = json!({"file_name": {"type": "string"}, "sheet": {"type": ["string", "null"]}, "row": {"type": ["integer", "null"]}});
    let sources = json!({
        "type": "array",
        "items": {"type": "object", "properties": source},
        "description": "The uploaded rows that it comes from.",
    });
    properties.insert("sources".into(), sources);
    properties.insert("updated_at".into(), Time::json_schema(generator).into());
    let (required, description) =
        (Vec::from_iter(properties.keys()), collection.declaration().description);
    json_schema!({"type": "object", "description": description, "required": required, "properties": properties})
}

pub(super) fn allow_null(schema: &mut Value) {
    schema["type"] = json!([schema["type"], "null"]);
    if let Some(Value::Array(words)) = schema.get_mut("enum") {
        words.push(Value::Null);
    }
}

pub(super) fn value_schema(field: &Field) -> Value {
    match field.kind {
        Kind::Text | Kind::EarTag | Kind::Link(_) | Kind::Document => json!({"type": "string"}),
        Kind::Choice(choices) => {
            json!({"type": "string", "enum": Vec::from_iter(choices.iter().map(|choice| choice.name))})
        }
        Kind::Decimal => json!({"type": "number"}),
        Kind::Integer => json!({"type": "integer", "format": "int64"}),
        Kind::Date => json!({"type": "string", "format": "date"}),
        Kind::Boolean => json!({"type": "boolean"}),
    }
}

fn link_schema() -> Value {
    let id = "Null if the text names no single one, or the token may not read it.";
    json!({
        "type": "object",
        "required": ["text", "id"],
        "properties": {"text": {"type": "string"}, "id": {"type": ["string", "null"], "description": id}},
    })
}
