//! Lists and single records, laid out from their collection's declaration.

use std::collections::BTreeSet;

use askama::Template;
use senn_core::Collection;
use senn_core::agent::RecordOperations;
use senn_core::collections::{Field, Kind};
use senn_core::owner::DELETE_RECORD;
use serde_json::{Value, json};

use super::animal::Life;
use super::collection::{Cell, Shown, operations, plain, shown};
use super::saved::{self, Saved};
use super::{changes, releases};
use crate::form;
use crate::reply::{self, PageResult};
use crate::visit::Owner;

/// Beside the title.
const COLUMNS: usize = 5;

#[derive(Template)]
#[template(path = "records.html")]
struct Records<'a> {
    owner: &'a Owner<'a>,
    collection: Collection,
    headings: Vec<&'static str>,
    rows: Vec<Shown>,
    next: Option<String>,
}

#[derive(Template)]
#[template(path = "record.html")]
struct OneRecord<'a> {
    owner: &'a Owner<'a>,
    collection: Collection,
    record: Shown,
    /// The page that cites it.
    back: Option<&'a str>,
    /// The files that it comes from.
    files: String,
    life: Option<Life>,
    saved: Option<Saved>,
}

pub async fn list(owner: &Owner<'_>, collection: &str) -> PageResult {
    let (RecordOperations { collection, list, .. }, form) = (operations(collection)?, owner.form());
    let words = form.get("q").map(str::trim).filter(|words| !words.is_empty());
    let page = owner.run(list, json!({"q": words, "cursor": form.get("cursor")})).await?;
    let (collection, columns) = (*collection, columns(*collection));
    let rest = |cursor: String| {
        form::link(
            &format!("/console/records/{collection}"),
            &[("q", form.text("q")), ("cursor", &cursor)],
        )
    };
    reply::page(&Records {
        owner,
        collection,
        headings: columns.iter().map(|field| senn_answer::label(field)).collect(),
        rows: page.items.iter().map(|record| shown(collection, record, &columns)).collect(),
        next: page.next_cursor.map(rest),
    })
}

pub async fn delete(owner: &Owner<'_>, collection: &str, id: &str) -> PageResult {
    let deleted = owner.run(&DELETE_RECORD, json!({"collection": collection, "id": id})).await?;
    reply::redirect(&changes::path(deleted.change.id))
}

pub async fn show(owner: &Owner<'_>, collection: &str, id: &str) -> PageResult {
    show_from(owner, collection, id, None).await
}

pub async fn show_from(
    owner: &Owner<'_>,
    collection: &str,
    id: &str,
    back: Option<&str>,
) -> PageResult {
    let RecordOperations { collection, get, .. } = operations(collection)?;
    let (collection, found) = (*collection, owner.run(get, json!({"id": id})).await?);
    let mut record = shown(collection, &found, &Vec::from_iter(collection.fields()));
    let extra = found.get("extra").and_then(Value::as_object).into_iter().flatten();
    record.cells.extend(extra.map(|(label, text)| Cell {
        label: label.clone(),
        text: plain(text),
        link: None,
    }));
    record.cells.retain(|cell| !cell.text.is_empty());
    let sources = found.get("sources").and_then(Value::as_array).into_iter().flatten();
    let files: BTreeSet<_> = sources.filter_map(|source| source["file_name"].as_str()).collect();
    let life = match collection {
        Collection::Animals => Some(Life::of(owner, id, &found).await?),
        _ => None,
    };
    reply::page(&OneRecord {
        owner,
        collection,
        record,
        back,
        files: Vec::from_iter(files).join(", "),
        life,
        saved: saved::read(owner).await?,
    })
}

/// The fields that say most of a record, in their declared order.
fn columns(collection: Collection) -> Vec<&'static Field> {
    let declared = collection.declaration();
    let is_telling = |name| declared.title.contains(&name) || declared.summary.contains(&name);
    let is_title = |field: &&Field| declared.title.first() == Some(&field.name);
    let mut fields: Vec<_> = declared.fields.iter().filter(|field| !is_title(field)).collect();
    let is_vital = |field: &Field| field.name == "status" || field.kind == Kind::Decimal;
    fields.sort_by_key(|field| (!is_vital(field), !is_telling(field.name)));
    fields.truncate(COLUMNS);
    fields.sort_by_key(|field| collection.position(field.name));
    fields
}
