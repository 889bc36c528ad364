//! What a write to a collection takes and gives.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::record::{allow_null, record_schema, value_schema};
use super::{Record, Release};
use crate::collections::Kind;
use crate::{ChangeId, Collection, limits};

/// The argument that is a token's own key for a record.
pub const EXTERNAL_ID: &str = "external_id";

/// A record as a write has left it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Written {
    /// What the write did.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The record.
    #[serde(flatten)]
    pub record: Record,
}

/// What a write did.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    /// False if the record was there already.
    pub created: bool,
    /// The change, which the owner can undo. Null if all was so already.
    pub change_id: Option<ChangeId>,
    /// For a treatment, the fields that its journal entry still lacks.
    pub missing: Vec<String>,
    /// What is worth checking, such as a link that leads nowhere.
    pub warnings: Vec<String>,
    /// For a treatment, what the journal now withholds of its animals. It never says that anything
    /// is free, as only get_releases also knows the notes.
    pub releases: Vec<Release>,
    /// The names of the blocks that the owner's write would have ended, and left standing.
    pub held: Vec<String>,
}

pub(super) fn create_schema(collection: Collection) -> Schema {
    let mut properties = fields(collection);
    let key = json!({
        "type": "string",
        "maxLength": limits::KEY_CHARS,
        "pattern": crate::patterns::filled(),
        "description": "Your own key for it. Sending that again updates this record.",
    });
    properties.insert(EXTERNAL_ID.into(), key);
    let required = collection.fields().iter().filter(|it| it.required).map(|it| it.name);
    object(properties, required.collect())
}

/// Its fields are those of the other tool, which a model would else read twice.
pub(super) fn update_schema(collection: Collection) -> Schema {
    let id = json!({"type": "string", "description": "The record's id."});
    let mut properties = Map::from_iter([("id".into(), id)]);
    properties.extend(fields(collection).into_iter().map(|(name, mut schema)| {
        schema.as_object_mut().map(|keywords| keywords.remove("description"));
        (name, schema)
    }));
    object(properties, vec!["id"])
}

pub(super) fn written_schema(generator: &mut SchemaGenerator, collection: Collection) -> Schema {
    let mut schema = record_schema(generator, collection).to_value();
    let outcome = Outcome::json_schema(generator).to_value();
    for (name, property) in outcome["properties"].as_object().into_iter().flatten() {
        schema["properties"][name] = property.clone();
    }
    Schema::try_from(schema).unwrap_or_default()
}

fn object(properties: Map<String, Value>, required: Vec<&str>) -> Schema {
    json_schema!({"type": "object", "additionalProperties": false, "required": required, "properties": properties})
}

fn fields(collection: Collection) -> Map<String, Value> {
    let mut properties = Map::new();
    for field in collection.fields() {
        let mut schema = value_schema(field);
        match field.kind {
            Kind::Text | Kind::EarTag | Kind::Link(_) | Kind::Document => {
                schema["maxLength"] = limits::WRITTEN_CHARS.into();
            }
            Kind::Integer | Kind::Decimal => {
                let (least, most) = field.written_bounds();
                (schema["minimum"], schema["maximum"]) = (least.into(), most.into());
            }
            _ => {}
        }
        match field.required {
            true if field.kind == Kind::Text => {
                schema["pattern"] = crate::patterns::filled().into()
            }
            true => {}
            false => allow_null(&mut schema),
        }
        schema["description"] = field.description.into();
        properties.insert(field.name.into(), schema);
    }
    let extra = json!({
        "type": "object",
        "maxProperties": limits::WRITTEN_EXTRAS,
        "propertyNames": {"maxLength": limits::NAME_CHARS, "pattern": crate::patterns::filled()},
        "additionalProperties": {"type": ["string", "null"], "maxLength": limits::WRITTEN_CHARS},
        "description": "Text that has no field, by German headings such as Bemerkung.",
    });
    properties.insert("extra".into(), extra);
    properties
}
