//! What the agents' and the owner's operations on documents share.

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use senn_core::agent::{Accepted, Document};
use senn_core::{Code, DocumentId, ListQuery, Page, Problem, WorkspaceId};
use senn_store::{Backoff, DocumentRecord, Original, Queue};
use serde_json::{Value, json};

use crate::list::{Listing, Selection};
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

/// The documents that `query` may keep, by id. Without a `count`, any of them may be needed.
pub fn fetch(
    call: &Call,
    query: &ListQuery,
    after: Option<&str>,
    count: Option<i32>,
) -> BoxStream<'static, senn_store::Result<Document>> {
    let (store, workspace) = (call.store.clone(), call.workspace());
    if let Some(name) = query.filters.get("file_name").and_then(|name| name.as_str()) {
        return store.documents_named(workspace, name.trim(), after);
    }
    if count.is_some() {
        return store.documents(workspace, after, count);
    }
    // The listing itself refuses such a query.
    let Ok(selection) = Selection::new(Document::FILTERS, query) else {
        return stream::empty().boxed();
    };
    let after = after.and_then(|after| after.parse::<DocumentId>().ok());
    let keeps = move |it: &Document| {
        Some(it.id) > after && selection.keeps(it.file_name.as_str(), |name| field(it, name))
    };
    let select = async move {
        store.catalogue(workspace).await.map(|all| stream::iter(all.select(keeps).map(Ok)))
    };
    stream::once(select).try_flatten().boxed()
}

/// One field of a document as JSON. Serialising all of each would take most of a list's time.
pub fn field(document: &Document, name: &str) -> Value {
    match name {
        "id" => json!(document.id),
        "file_name" => json!(document.file_name),
        "version" => json!(document.version),
        "replaces" => json!(document.replaces),
        "processing_step" => json!(document.processing_step),
        "error" => json!(document.error),
        "searchable" => json!(document.searchable),
        "supplied_by" => json!(document.supplied_by),
        "size" => json!(document.size),
        "title" => json!(document.about.title),
        "date" => json!(document.about.date),
        "recognised" => json!(document.about.recognised),
        "created_at" => json!(document.created_at),
        "updated_at" => json!(document.updated_at),
        _ => json!(document)[name].clone(),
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
