//! The rows of the six collections, whose schemas follow from their declarations.

use http::Method;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::writes::{Written, create_schema, update_schema, written_schema};
use crate::collections::{Field, Kind};
use crate::{Access, Collection, ListQuery, Operation, Page, RecordId, Time, filters};

/// A record: its collection's fields, with `id`, `updated_at`, `extra` and `sources`.
pub type Record = Map<String, Value>;

/// Which record to read.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadRecord {
    /// The record's id, from a list, a link or an answer's sources.
    pub id: String,
}

/// The operations of a collection.
pub struct RecordOperations {
    /// The collection.
    pub collection: Collection,
    /// Lists it.
    pub list: Operation<ListQuery, Page<Record>>,
    /// Reads one record.
    pub get: Operation<ReadRecord, Record>,
    /// Adds one.
    pub create: Operation<Record, Written>,
    /// Changes one.
    pub update: Operation<Record, Written>,
}

impl RecordOperations {
    /// A row's schemas are plain functions, so the collection comes as its place in `ALL`.
    pub(super) const fn new<const PLACE: usize>(
        paths: [&'static str; 2],
        description: &'static str,
        how_to_add: &'static str,
    ) -> Self {
        let collection = Collection::ALL[PLACE];
        let (declared, access) = (collection.declaration(), Access::Agent(collection.scope()));
        let list = Operation::new(declared.list_tool, Method::GET, paths[0], access)
            .described(description)
            .taking(|generator| list_schema(generator, Collection::ALL[PLACE]))
            .giving(|generator| page_schema(generator, Collection::ALL[PLACE]));
        let get = Operation::new(declared.get_tool, Method::GET, paths[1], access)
            .described("Reads one record by its id. A field that is null is unknown, never zero.")
            .giving(|generator| record_schema(generator, Collection::ALL[PLACE]));
        let access = Access::AgentWithAll(&declared.writing_scopes);
        let create = Operation::new(declared.create_tool, Method::POST, paths[0], access)
            .writing()
            .described(how_to_add)
            .taking(|_| create_schema(Collection::ALL[PLACE]))
            .giving(|generator| written_schema(generator, Collection::ALL[PLACE]));
        let update = Operation::new(declared.update_tool, Method::PATCH, paths[1], access)
            .writing()
            .described(
                "Changes the given fields of one record, and null clears one. What would shorten \
                 or hide a block on milk or meat is refused: only the owner can do that.",
            )
            .taking(|_| update_schema(Collection::ALL[PLACE]))
            .giving(|generator| written_schema(generator, Collection::ALL[PLACE]));
        Self { collection, list, get, create, update }
    }
}

fn list_schema(generator: &mut SchemaGenerator, collection: Collection) -> Schema {
    let filter = |field: &'static Field| {
        let mut schema = value_schema(field);
        if matches!(field.kind, Kind::Text | Kind::EarTag | Kind::Link(_) | Kind::Document) {
            schema["pattern"] = crate::patterns::filled().into();
        }
        schema["description"] = match field.kind {
            Kind::Link(_) => format!("{} Give its id or its text.", field.description).into(),
            _ => field.description.into(),
        };
        (field.name, schema, matches!(field.kind, Kind::Decimal | Kind::Integer | Kind::Date))
    };
    let list = filters::list_schema(generator, collection.fields().iter().map(filter));
    filters::shaped(list, &record_schema(generator, collection), &sortable_fields(collection))
}

/// The fields that a collection's list can be sorted by.
pub fn sortable_fields(collection: Collection) -> Vec<&'static str> {
    collection.fields().iter().map(|field| field.name).chain(["updated_at"]).collect()
}

fn page_schema(generator: &mut SchemaGenerator, collection: Collection) -> Schema {
    let record = record_schema(generator, collection);
    filters::shaped_page(generator, record)
}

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
