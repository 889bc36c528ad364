//! A collection as the bytes of a stored object.

use bytes::Bytes;
use senn_core::{Collection, limits, messages};
use senn_store::StoreError;

use crate::Table;

/// The first line of every object. Raise its number, and migrate in [`decode`], when a shape changes.
const FORMAT: &[u8] = b"senn records 2\n";
/// It has the same shape, without what later formats add.
const FORMAT_1: &[u8] = b"senn records 1\n";

/// Within these limits a function can hold a collection, and its export can be imported.
pub(crate) fn encode_within_limits(table: &Table) -> Result<Bytes, String> {
    let over = |what: String| Err(messages::collection_full(table.collection(), what));
    if table.records().len() > limits::RECORDS {
        return over(messages::record_count(limits::RECORDS));
    }
    if table.extra_keys().len() > limits::EXTRA_COLUMNS {
        return over(messages::extra_count(limits::EXTRA_COLUMNS));
    }
    let bytes = encode(table).map_err(|error| error.to_string())?;
    if bytes.len() > limits::COLLECTION_BYTES {
        return over(messages::megabytes(limits::COLLECTION_BYTES >> 20));
    }
    Ok(bytes)
}

/// A table as its stored object.
pub fn encode(table: &Table) -> Result<Bytes, StoreError> {
    let mut bytes = FORMAT.to_vec();
    serde_json::to_writer(&mut bytes, table).map_err(|_| unusable("cannot be encoded"))?;
    Ok(bytes.into())
}

/// A backup's `collection` as it is stored now, or why no import could have made it.
pub fn recode(collection: Collection, layers: &[Bytes]) -> Result<Bytes, &'static str> {
    let table =
        decode_layers(collection, layers).map_err(|_| "is damaged, or from a newer Senn")?;
    if !table.is_sound() {
        return Err("has an id twice, or too long a record");
    }
    encode_within_limits(&table).map_err(|_| "is too large")
}

/// The collection that a base and its amendment hold, or whichever of them is left.
pub fn decode_layers(collection: Collection, layers: &[Bytes]) -> Result<Table, StoreError> {
    layers.iter().try_fold(Table::empty(collection), |below, bytes| match decode(bytes)? {
        layer if layer.collection() != collection => Err(unusable("is another one")),
        layer if below.records().is_empty() && layer.removed.is_empty() => Ok(layer),
        layer => Ok(below.amended(&layer)),
    })
}

/// The table that an object holds.
pub fn decode(bytes: &[u8]) -> Result<Table, StoreError> {
    let json = bytes
        .strip_prefix(FORMAT)
        .or(bytes.strip_prefix(FORMAT_1))
        .ok_or_else(|| unusable("was written by a newer Senn"))?;
    // The decoder's own message is left out, as it may quote a user's text.
    serde_json::from_slice(json).map_err(|_| unusable("is damaged"))
}

fn unusable(why: &str) -> StoreError {
    StoreError::Broken(format!("a collection {why}"))
}
