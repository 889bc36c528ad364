//! The JSON Schemas of a row, which the MCP tools and the OpenAPI document share.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{Schema, SchemaGenerator};
use senn_core::{Row, limits};
use serde_json::{Map, Value, json};

/// Every rule that a schema can state.
pub fn input(row: &Row) -> Map<String, Value> {
    generate(SchemaSettings::draft2020_12().for_deserialize(), row.input, bound_widths)
}

/// The input as a model reads it: the descriptions say in words what patterns would.
pub fn tool_input(row: &Row) -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().for_deserialize();
    let mut schema = generate(settings, row.input, simplify_for_models);
    // Models' APIs refuse alternatives at the top, and some an object without properties.
    schema.remove("oneOf");
    schema.remove("description");
    schema.entry("properties").or_insert_with(|| json!({}));
    schema
}

pub fn output(row: &Row) -> Map<String, Value> {
    let mut schema =
        generate(SchemaSettings::draft2020_12().for_serialize(), row.output, keep_standard_formats);
    schema.insert("type".into(), "object".into());
    schema
}

pub fn idempotency_key() -> Value {
    json!({
        "type": "string",
        "minLength": 1,
        "maxLength": limits::KEY_CHARS,
        "description": "Any text that is unique to this request. For 24 hours, a retry with the \
                        same key and arguments gets the same reply and is not charged again.",
    })
}

/// Without references, which many clients do not follow.
fn generate(
    settings: SchemaSettings,
    describe: fn(&mut SchemaGenerator) -> Schema,
    adapt: fn(&mut Schema),
) -> Map<String, Value> {
    let mut generator =
        settings.with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = describe(&mut generator);
    RecursiveTransform(adapt).transform(&mut schema);
    if let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) {
        let fields = properties.values_mut().filter_map(Value::as_object_mut);
        for field in fields.filter(|field| field.get("default") == Some(&Value::Null)) {
            field.remove("default");
        }
    }
    std::mem::take(schema.ensure_object())
}

/// Rust's unsigned widths are no formats of OpenAPI, so they become bounds.
fn bound_widths(schema: &mut Schema) {
    let most = match schema.get("format").and_then(Value::as_str) {
        Some("uint32") => u32::MAX.into(),
        Some("uint64") => u64::MAX,
        _ => return,
    };
    schema.remove("format");
    schema.ensure_object().entry("maximum").or_insert(most.into());
}

/// Strict validators complain of formats that JSON Schema does not define.
fn keep_standard_formats(schema: &mut Schema) {
    if !matches!(schema.get("format").and_then(Value::as_str), Some("date" | "date-time")) {
        schema.remove("format");
    }
}

fn simplify_for_models(schema: &mut Schema) {
    keep_standard_formats(schema);
    schema.remove("pattern");
    // An argument that may be null may as well be left out.
    if let Some(Value::Array(types)) = schema.get("type")
        && let [kind, null] = types.as_slice()
        && null == "null"
        && schema.get("enum").is_none()
    {
        schema.insert("type".into(), kind.clone());
    }
}
