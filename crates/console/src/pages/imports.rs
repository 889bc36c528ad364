//! An import, after its preview. A dry run uses its upload up, so the script sends the file twice.

use std::collections::BTreeMap;

use askama::Template;
use http::StatusCode;
use senn_core::agent::JobStatus;
use senn_core::owner::{GET_IMPORT, Import, Report, START_IMPORT, UPLOAD_IMPORT};
use senn_core::{Collection, DocumentId};
use serde_json::json;

use super::{changes, collection, uploads};
use crate::german;
use crate::reply::{self, PageResult};
use crate::visit::Owner;

/// Of each of a report's lists.
const LISTED: usize = 50;

#[derive(Template)]
#[template(path = "import_form.html")]
struct Choosing<'a> {
    owner: &'a Owner<'a>,
    collection: Collection,
}

#[derive(Template)]
#[template(path = "import.html")]
struct Outcome<'a> {
    owner: &'a Owner<'a>,
    import: Import,
    report: Report,
    /// The uploaded file whose mapping it corrects.
    document: Option<DocumentId>,
}

pub async fn choose(owner: &Owner<'_>, collection: &str) -> PageResult {
    let page = Choosing { owner, collection: collection::operations(collection)?.collection };
    reply::page_that_uploads(&page, &owner.store().bucket_origin().await?)
}

pub async fn upload(owner: &Owner<'_>) -> PageResult {
    reply::json(StatusCode::OK, &json!(owner.run(&UPLOAD_IMPORT, uploads::announced(owner)).await?))
}

pub async fn start(owner: &Owner<'_>) -> PageResult {
    let form = owner.form();
    let pairs = form
        .text("map")
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.rsplit_once('=').unwrap_or((line, "")));
    let collection: Collection = form.text("collection").parse()?;
    // A field may be named as the pages call it.
    let named = |word: &str| {
        let field =
            collection.fields().iter().find(|field| field.label().eq_ignore_ascii_case(word));
        field.map_or(word.to_owned(), |field| field.name.into())
    };
    let import = json!({
        "upload_id": form.text("upload_id"),
        "collection": collection,
        "basis": form.get("confirmed").and(form.get("basis")),
        "dry_run": form.get("confirmed").is_none(),
        "complete": form.get("complete").is_some(),
        "sheet": form.get("sheet"),
        "file_name": form.get("file_name"),
        "map": pairs.map(|(heading, field)| (heading.trim(), named(field.trim()))).collect::<BTreeMap<_, _>>(),
        // The form has this field only after a preview has warned of the records that would be
        // removed.
        "yes": form.get("confirmed") == Some("drastic"),
    });
    reply::json(StatusCode::OK, &json!({"id": owner.run(&START_IMPORT, import).await?.id}))
}

pub async fn show(owner: &Owner<'_>, id: &str) -> PageResult {
    let import = owner.run(&GET_IMPORT, json!({"id": id})).await?;
    let report = owner.store().import_report(owner.workspace.id, import.id).await?;
    let document = owner.form().text("document").parse().ok();
    reply::page(&Outcome { owner, import, report: report.unwrap_or_default(), document })
}
