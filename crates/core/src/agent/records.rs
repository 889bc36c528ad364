//! The rows of the six collections, whose schemas follow from their declarations.

use http::Method;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use super::record::{Record, record_schema, value_schema};
use super::writes::{Written, create_schema, update_schema, written_schema};
use crate::collections::{Field, Kind};
use crate::{Access, Collection, ListQuery, Operation, Page, filters};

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
