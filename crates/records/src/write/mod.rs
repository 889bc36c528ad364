//! One record, written or deleted. Nothing here does I/O.
//!
//! A [`Write`] is what a caller says. A [`Draft`] finds the record that it is about and works the
//! change out on an excerpt, so that it costs a large collection no more than a small one.

mod draft;
mod owners_treatment;
mod patients;
mod successor;
mod values;

use std::collections::BTreeMap;

use senn_core::agent::{EXTERNAL_ID, Record as Json};
use senn_core::{Code, Collection, Problem, RecordId, TokenId, limits, messages};

pub use self::draft::{Draft, Planned};
use crate::source::{Author, Patch};

/// What one caller says of one record.
pub struct Write {
    /// None for one that may be new.
    id: Option<RecordId>,
    patch: Patch,
    writer: Author,
}

impl Write {
    /// An agent's. With `is_update`, its `fields` have the record's id.
    pub fn of_json(
        collection: Collection,
        mut fields: Json,
        is_update: bool,
        token: Option<TokenId>,
    ) -> Result<Self, Problem> {
        let name = if is_update { "id" } else { EXTERNAL_ID };
        let text = fields.remove(name).map(|given| match given {
            serde_json::Value::String(text) => Ok(text),
            _ => Err(Problem::invalid(format!("Give {name} as text."))),
        });
        let (text, patch) = (text.transpose()?, values::of_json(collection, &fields)?);
        let mut required = collection.fields().iter().filter(|field| field.required && !is_update);
        if let Some(field) = required.find(|field| patch.get(field.name).is_none()) {
            return Err(Problem::invalid(format!("Give {}, which every record has.", field.name)));
        }
        let (id, external_id) = match text {
            text if is_update => (Some(record_id(&text.unwrap_or_default())?), None),
            Some(key) => {
                (None, Some(Problem::unless_filled(name, &key, limits::KEY_CHARS)?.into()))
            }
            None => (None, None),
        };
        Ok(Self { id, patch, writer: Author { token, external_id } })
    }

    /// The owner's.
    pub fn of_texts(
        collection: Collection,
        id: Option<&str>,
        texts: &BTreeMap<String, String>,
    ) -> Result<Self, Problem> {
        let (patch, id) = (values::of_texts(collection, texts)?, id.map(record_id).transpose()?);
        Ok(Self { id, patch, writer: Author::default() })
    }
}

fn record_id(text: &str) -> Result<RecordId, Problem> {
    text.parse().map_err(|_| Problem::not_found("record"))
}

/// The refusal of an agent's write that would make a verdict milder.
pub fn milder() -> Problem {
    Problem::new(Code::BlockProtected, messages::MILDER)
}
