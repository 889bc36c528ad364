//! Listing and reading the six record collections.

use std::sync::Arc;

use futures_util::future::try_join_all;
use senn_api::list::{Cursors, PageFiller, Place, Shape};
use senn_api::{Api, Call, Scribe};
use senn_core::agent::{RECORDS, ReadRecord, Record, sortable_fields};
use senn_core::collections::Kind;
use senn_core::{Collection, FileName, ListQuery, Page, Problem, Scope};
use senn_records::{Farm, Query};
use serde_json::{Value, json};

/// Mounts a list and a read for each collection.
pub fn mount(api: &mut Api) {
    for operations in &RECORDS {
        let reads = RecordReads { collection: operations.collection, scribe: api.scribe() };
        let lister = reads.clone();
        api.mount(&operations.list, move |call, query| lister.clone().list(call, query));
        api.mount(&operations.get, move |call, input| reads.clone().get(call, input));
    }
}

#[derive(Clone)]
struct RecordReads {
    collection: Collection,
    scribe: Arc<Scribe>,
}

impl RecordReads {
    async fn list(self, call: Call, mut arguments: ListQuery) -> Result<Page<Record>, Problem> {
        let (mut page, cursors) = (PageFiller::new(&call), Cursors::new(&call, &arguments));
        let sortable = sortable_fields(self.collection);
        let shape = Shape::take(&mut arguments, &sortable, &["id", "extra", "sources"])?;
        let after = arguments.cursor.as_deref().map(|cursor| cursors.read(cursor)).transpose()?;
        let after_id = after.as_deref().and_then(|id| id.parse().ok());
        let (limit, query) =
            (arguments.page_items()?, Query::from_arguments(self.collection, &arguments)?);
        let farm = self.farm(&call).await?;

        let (found, mut has_more): (Vec<_>, _) = match shape.sort() {
            None => {
                let mut found = query.run(&farm, after_id)?;
                let placed = found.by_ref().take(limit).map(|it| (it.id.to_string(), it)).collect();
                (placed, found.next().is_some())
            }
            Some(sort) => {
                let all = query.run(&farm, None)?;
                let all = all.map(|it| (Place::new(&sort_value(it, sort.field), it.id), it));
                let all = sort.arrange(all.collect(), after.as_deref());
                let first = all.iter().take(limit).map(|(place, it)| (place.position(), *it));
                (first.collect(), all.len() > limit)
            }
        };
        let mut last = None;
        for (position, record) in found {
            if !page.add(shape.show(farm.to_json(record)))? {
                has_more = true;
                break;
            }
            last = Some(position);
        }
        link_documents(&call, self.collection, &mut page.items).await?;
        let next_cursor = last.filter(|_| has_more).map(|last| cursors.write(&last));
        Ok(Page { items: page.items, next_cursor })
    }

    async fn get(self, call: Call, input: ReadRecord) -> Result<Record, Problem> {
        let missing = || Problem::not_found("record");
        let id = input.id.parse().map_err(|_| missing())?;
        let farm = self.farm(&call).await?;
        let mut record = farm.to_json(farm.require(self.collection)?.get(id).ok_or_else(missing)?);
        link_documents(&call, self.collection, std::slice::from_mut(&mut record)).await?;
        Ok(record)
    }

    /// The collection, and those that it links to if the caller may read them.
    async fn farm(&self, call: &Call) -> Result<Farm, Problem> {
        let is_linked =
            |other| self.collection.fields().iter().any(|field| field.kind == Kind::Link(other));
        let wanted = |other: Collection| {
            (other == self.collection || is_linked(other)) && call.has_scope(other.scope())
        };
        self.scribe.farms().load(call.workspace(), wanted).await
    }
}

/// Gives each link to a file the id of that file's current version.
pub async fn link_documents(
    call: &Call,
    collection: Collection,
    records: &mut [Record],
) -> Result<(), Problem> {
    if !call.has_scope(Scope::DocumentsRead) {
        return Ok(());
    }
    let is_document =
        |name: &str| collection.field(name).is_some_and(|field| field.kind == Kind::Document);
    let mut lookups = Vec::new();
    for (name, link) in records.iter_mut().flatten() {
        if link.is_object() && is_document(name) {
            lookups.push(link_document(call, link));
        }
    }
    try_join_all(lookups).await.map(drop)
}

/// A link is sorted by its text.
fn sort_value(record: &senn_records::Record, field: &str) -> Value {
    match field {
        "updated_at" => json!(record.updated_at),
        _ => record.get(field).map(senn_records::Value::to_json).unwrap_or_default(),
    }
}

async fn link_document(call: &Call, link: &mut Value) -> Result<(), Problem> {
    if let Ok(file_name) = FileName::new(link["text"].as_str().unwrap_or_default()) {
        link["id"] = json!(call.store.current_version(call.workspace(), &file_name).await?);
    }
    Ok(())
}
