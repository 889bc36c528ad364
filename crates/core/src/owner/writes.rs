//! The owner's writes to single records. Values are text, as a command line and a form have them.

use std::collections::BTreeMap;

use http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Access::Owner;
use crate::agent::Written;
use crate::{Collection, Operation};

/// A record to add.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRecord {
    /// Its collection.
    pub collection: Collection,
    /// Its values, by the name of their field or by `extra.HEADING`.
    pub values: BTreeMap<String, String>,
}

/// A record to change.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordUpdate {
    /// Its collection.
    pub collection: Collection,
    /// Its id.
    pub id: String,
    /// The values that change, by the name of their field or by `extra.HEADING`. An empty one clears it.
    pub values: BTreeMap<String, String>,
}

pub static ADD_RECORD: Operation<NewRecord, Written> =
    Operation::new("add_record", Method::POST, "/owner/records/{collection}", Owner)
        .writing()
        .described("Adds one record, unless an equal one is there. It is free.");

pub static UPDATE_RECORD: Operation<RecordUpdate, Written> =
    Operation::new("update_record", Method::PATCH, "/owner/records/{collection}/{id}", Owner)
        .writing()
        .described("Changes or clears some values of one record. No block ends by it.");
