//! Corrects which collection an uploaded table feeds, and which column is which field. That is an
//! import of the stored original, with a map.

use std::collections::BTreeMap;

use askama::Template;
use senn_core::agent::{Document, Supplier};
use senn_core::collections::Choice;
use senn_core::owner::{FedTable, GET_IMPORT, NewImport, START_IMPORT};
use senn_core::{Collection, Problem, messages};
use senn_store::DocumentRecord;
use serde_json::json;

use super::{tables, uploads};
use crate::german;
use crate::reply::{self, PageResult};
use crate::visit::Owner;

/// The files that an import reads.
const SHEETS: [&str; 6] = ["csv", "tsv", "xlsx", "xlsm", "xls", "ods"];
/// Followed by a heading, it names that column's field in the form.
const COLUMN: &str = "column:";

#[derive(Template)]
#[template(path = "mapping.html")]
struct Mapping<'a> {
    owner: &'a Owner<'a>,
    document: Document,
    table: FedTable,
    collection: Option<Collection>,
    columns: Vec<Column>,
}

struct Column {
    heading: String,
    samples: String,
    /// What it is called as it is mapped now.
    now: String,
}

impl Mapping<'_> {
    /// What all rows can be said to be.
    fn kinds(&self) -> &'static [Choice] {
        self.collection.and_then(|it| it.field("kind")).map_or(&[], |field| field.choices())
    }

    fn is_chosen(&self, other: &Collection) -> bool {
        self.collection == Some(*other)
    }
}

pub fn is_offered(document: &Document) -> bool {
    let name = document.file_name.as_str().to_lowercase();
    let is_own = matches!(document.supplied_by, Supplier::Owner | Supplier::Inbox);
    is_own && document.searchable && name.rsplit('.').next().is_some_and(|it| SHEETS.contains(&it))
}

/// A document's table, counted from 1.
async fn find(
    owner: &Owner<'_>,
    id: &str,
    number: &str,
) -> Result<(DocumentRecord, FedTable), Problem> {
    let record = uploads::current(owner, id).await?;
    let report = record.supply.report.as_ref().filter(|_| is_offered(&record.document));
    let table = report.and_then(|it| it.tables.get(number.parse::<usize>().ok()?.checked_sub(1)?));
    let table = table.cloned().ok_or_else(|| Problem::not_found("table"))?;
    Ok((record, table))
}

pub async fn show(owner: &Owner<'_>, id: &str, number: &str) -> PageResult {
    let (DocumentRecord { document, .. }, table) = find(owner, id, number).await?;
    let collection = owner.form().text("collection").parse().ok().or(table.feeds);
    let described = tables::all(owner, None).await?.into_iter().find(|it| {
        it.document_id == Some(document.id) && it.sheet == table.sheet && it.rows == table.rows
    });
    let described = described.ok_or_else(|| Problem::not_found("table"))?;
    let columns = tables::own_columns(&described).into_iter().map(|column| {
        let mapped = table.columns.iter().find(|it| it.heading == column.name);
        let now = mapped.zip(collection.filter(|_| collection == table.feeds));
        let samples: Vec<_> =
            column.values.iter().take(3).map(|it| tables::cell(column, it)).collect();
        Column {
            heading: column.name.clone(),
            samples: samples.join(" · "),
            now: now.map_or("Selbst erkennen".into(), |(it, of)| {
                format!("Wie bisher: {}", german::field(of, &it.field))
            }),
        }
    });
    reply::page(&Mapping { owner, columns: columns.collect(), document, table, collection })
}

pub async fn preview(owner: &Owner<'_>, id: &str, number: &str) -> PageResult {
    let ((record, table), form) = (find(owner, id, number).await?, owner.form());
    let mut map: BTreeMap<_, _> = form.after(COLUMN).collect();
    map.extend(form.get("kind").map(|kind| ("kind", kind)));
    if map.is_empty() {
        return Err(Problem::invalid(messages::EMPTY_MAP));
    }
    let import = json!({
        "upload_id": owner.store().upload_again(&record).await?,
        "collection": form.text("collection"),
        "dry_run": true,
        "sheet": table.sheet,
        "file_name": record.document.file_name,
        "map": map,
    });
    reply::redirect(&format!(
        "/console/imports/{}?document={id}",
        owner.run(&START_IMPORT, import).await?.id
    ))
}

/// Does what a preview has shown, unless the records have changed since.
pub async fn apply(owner: &Owner<'_>, id: &str) -> PageResult {
    let record = uploads::current(owner, id).await?;
    let preview = owner.run(&GET_IMPORT, json!({"id": owner.form().text("preview")})).await?;
    let report = owner.store().import_report(owner.workspace.id, preview.id).await?;
    let is_of_file =
        preview.request.file_name.as_deref() == Some(record.document.file_name.as_str());
    let report = report.filter(|_| is_of_file).ok_or_else(|| Problem::not_found("preview"))?;
    let import = NewImport {
        upload_id: owner.store().upload_again(&record).await?,
        dry_run: false,
        yes: report.needs_confirmation.is_some(),
        basis: report.basis,
        ..preview.request
    };
    reply::redirect(&format!(
        "/console/imports/{}?document={id}",
        owner.run(&START_IMPORT, json!(import)).await?.id
    ))
}
