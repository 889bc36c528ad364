//! What the agents' and the owner's operations on documents share.

use futures_util::stream::BoxStream;
use senn_core::agent::{Accepted, Document};
use senn_core::{Code, ListQuery, Page, Problem, WorkspaceId};
use senn_store::{Backoff, DocumentRecord, Original, Queue};

use crate::list::Listing;
use crate::{Bill, Call, Receipt};

/// How documents are filtered and paged.
pub const DOCUMENTS: Listing<Document> = Listing {
    fields: Document::FILTERS,
    name: |document| document.file_name.as_str(),
    position: |document| document.id.to_string(),
};

/// A page of the caller's documents.
pub async fn list(call: Call, query: ListQuery) -> Result<Page<Document>, Problem> {
    DOCUMENTS.page(&call, query.clone(), |after, count| fetch(&call, &query, after, count)).await
}

/// The documents that `query` may keep, by id.
pub fn fetch(
    call: &Call,
    query: &ListQuery,
    after: Option<&str>,
    count: Option<i32>,
) -> BoxStream<'static, senn_store::Result<Document>> {
    match query.filters.get("file_name").and_then(|name| name.as_str()) {
        Some(name) => call.store.documents_named(call.workspace(), name.trim(), after),
        None => call.store.documents(call.workspace(), after, count),
    }
}

/// A document of `workspace`.
pub async fn find(
    call: &Call,
    workspace: WorkspaceId,
    id: &str,
) -> Result<DocumentRecord, Problem> {
    let missing = || Problem::not_found("document");
    let id = id.parse().map_err(|_| missing())?;
    call.store.document(workspace, id).await?.ok_or_else(missing)
}

/// Makes a stored file its name's next version, charges for it and queues its ingest. `original` is
/// asked again whenever another request has come between.
pub async fn accept<Find: Future<Output = Result<Original, Problem>>>(
    call: &Call,
    bill: &Bill<Accepted>,
    original: impl Fn() -> Find,
) -> Result<Receipt, Problem> {
    let mut backoff = Backoff::default();
    loop {
        let Some(plan) = call.store.plan_acceptance(&original().await?, bill.charge()).await?
        else {
            let detail = "The owner or the inbox supplied this file, so an agent cannot replace it. Use another file_name.";
            return Err(Problem::new(Code::FileProtected, detail));
        };
        if let Some(receipt) = bill.pay(&plan.reply, plan.effects).await? {
            call.store.announce(Queue::Training, plan.ticket).await;
            return Ok(receipt);
        }
        backoff.pause().await;
    }
}
