//! The steps around a file's way from the browser to the bucket.

use http::StatusCode;
use senn_core::owner::{FINISH_UPLOAD, START_UPLOAD};
use senn_core::{Code, Problem, messages};
use senn_store::DocumentRecord;
use serde_json::{Value, json};

use crate::reply::{self, PageResult};
use crate::visit::Owner;

/// The size and the hash of the file that the script is about to put.
pub fn announced(owner: &Owner) -> Value {
    let size = owner.form().text("size").parse::<u64>().ok();
    json!({"size": size, "sha256": owner.form().text("sha256")})
}

pub async fn start(owner: &Owner<'_>) -> PageResult {
    let mut file = announced(owner);
    file["file_name"] = owner.form().text("file_name").into();
    reply::json(StatusCode::OK, &json!(owner.run(&START_UPLOAD, file).await?))
}

pub async fn finish(owner: &Owner<'_>) -> PageResult {
    let upload = json!({"upload_id": owner.form().text("upload_id")});
    reply::json(StatusCode::OK, &json!(owner.buy(&FINISH_UPLOAD, upload).await?))
}

/// The version of the owner's file that answers draw on.
pub async fn current(owner: &Owner<'_>, id: &str) -> Result<DocumentRecord, Problem> {
    let missing = || Problem::not_found("document");
    let record = owner.store().document(owner.workspace.id, id.parse().map_err(|_| missing())?);
    record.await?.filter(|record| record.document.searchable).ok_or_else(missing)
}

/// Names the records as they are, for a form that must not outlast them.
pub async fn basis(owner: &Owner<'_>) -> Result<String, Problem> {
    Ok(owner.store().records_head(owner.workspace.id).await?.last_change().to_string())
}

/// Lets a file remove as much as it has said. The same bytes are neither sent nor charged again.
pub async fn confirm(owner: &Owner<'_>, id: &str) -> PageResult {
    let DocumentRecord { document, sha256, .. } = current(owner, id).await?;
    if owner.form().text("basis") != basis(owner).await? {
        return Err(Problem::new(Code::ChangedSince, messages::STALE_PREVIEW));
    }
    let file = json!({"file_name": document.file_name, "size": document.size, "sha256": sha256, "yes": true});
    owner.run(&START_UPLOAD, file).await?;
    reply::redirect(&format!("/console/documents/{id}"))
}
