//! What all pages on records share: a collection's operations, and a record as text and links.

use senn_core::agent::{RECORDS, Record, RecordOperations};
use senn_core::collections::{Field, Kind};
use senn_core::{Collection, Problem};
use serde_json::Value;

use crate::{german, reply};

pub struct Shown {
    pub path: String,
    pub title: String,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub label: String,
    pub text: String,
    pub link: Option<String>,
}

pub fn operations(collection: &str) -> Result<&'static RecordOperations, Problem> {
    RECORDS.iter().find(|it| it.collection.name() == collection).ok_or_else(reply::unknown_page)
}

pub fn shown(collection: Collection, record: &Record, fields: &[&Field]) -> Shown {
    let value = |name: &str| record.get(name).unwrap_or(&Value::Null);
    let title = collection.declaration().title.iter().find_map(|name| value(name).as_str());
    Shown {
        path: format!("/console/records/{collection}/{}", plain(value("id"))),
        title: title.unwrap_or("Ohne Namen").into(),
        cells: fields.iter().map(|field| cell(field, value(field.name))).collect(),
    }
}

fn cell(field: &Field, value: &Value) -> Cell {
    let text = german::value(field, &plain(value.get("text").unwrap_or(value)));
    let link = value["id"].as_str().map(|id| match field.kind {
        Kind::Link(target) => format!("/console/records/{target}/{id}"),
        _ => format!("/console/documents/{id}"),
    });
    Cell { label: senn_answer::label(field).into(), text, link }
}

pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// An animal's name and ear tag, which as a link's text can mean no other.
pub fn called(animal: &Record) -> String {
    let parts = ["name", "ear_tag"].into_iter().filter_map(|name| animal.get(name)?.as_str());
    parts.collect::<Vec<_>>().join(" ")
}
