//! Listing and reading documents.

use senn_core::agent::{Document, DocumentContent, GET_DOCUMENT, LIST_DOCUMENTS, ReadDocument};
use senn_core::{Code, ListQuery, Page, Problem, WorkspaceId};
use senn_store::DocumentRecord;

use crate::list::Listing;
use crate::{Api, Call};

const DOCUMENTS: Listing<Document> = Listing {
    fields: Document::FILTERS,
    name: |document| document.file_name.as_str(),
    position: |document| document.id.to_string(),
};

/// Mounts `list_documents` and `get_document`.
pub fn mount(api: &mut Api) {
    api.mount(&LIST_DOCUMENTS, list);
    api.mount(&GET_DOCUMENT, get);
}

/// A page of the caller's documents.
pub async fn list(call: Call, query: ListQuery) -> Result<Page<Document>, Problem> {
    let workspace = call.workspace();
    let name = query.filters.get("file_name").and_then(|name| name.as_str()).map(str::to_owned);
    let fetch = |after: Option<&str>, count| match &name {
        Some(name) => call.store.documents_named(workspace, name.trim(), after),
        None => call.store.documents(workspace, after, count),
    };
    DOCUMENTS.page(&call, query, fetch).await
}

async fn get(call: Call, input: ReadDocument) -> Result<DocumentContent, Problem> {
    // A source may name a document of the knowledge base.
    let record = match find(&call, call.workspace(), &input.id).await {
        Err(problem) if problem.code == Code::NotFound => {
            find(&call, WorkspaceId::KNOWLEDGE_BASE, &input.id).await?
        }
        own => own?,
    };
    let Some(bytes) = record.text_bytes() else {
        return Ok(DocumentContent { document: record.document, content: None, next_offset: None });
    };
    let offset = input.offset.unwrap_or(0);
    let content = call.store.read_text(&record, offset).await?.ok_or_else(|| {
        Problem::invalid("No character starts at this offset. Pass the last reply's next_offset.")
    })?;
    let next_offset = Some(offset + content.len() as u64).filter(|next| *next < bytes);
    Ok(DocumentContent { document: record.document, content: Some(content), next_offset })
}

pub(super) async fn find(
    call: &Call,
    workspace: WorkspaceId,
    id: &str,
) -> Result<DocumentRecord, Problem> {
    let missing = || Problem::not_found("document");
    let id = id.parse().map_err(|_| missing())?;
    call.store.document(workspace, id).await?.ok_or_else(missing)
}
