use bytes::Bytes;
use senn_core::agent::Step;
use senn_core::{Digest, DocumentId, limits};
use senn_search::NewSegment;
use senn_store::{DocumentRecord, Lease, Publication, Result, Store, Ticket};

use crate::{Parser, compute, markdown};

const NO_WORDS: &str = "The file has no words to search. Check that it is the right one.";

/// Takes a document to `ready` or `failed`. Returns a merge that the index now wants.
pub async fn train(
    store: &Store,
    parser: &Parser,
    lease: &Lease,
    id: DocumentId,
) -> Result<Option<Ticket>> {
    let record = store.advance(lease, id, Step::Extracting).await?;
    let merge = ingest(store, parser, lease, &record).await?;
    store.report_ingest(&record).await;
    Ok(merge)
}

async fn ingest(
    store: &Store,
    parser: &Parser,
    lease: &Lease,
    record: &DocumentRecord,
) -> Result<Option<Ticket>> {
    let fail = async |reason: &str| store.fail(lease, reason).await.map(|()| None);

    let id = record.document.id;
    let original = store.read_object(record.original()).await?;
    if !is_intact(record, &original).await? {
        return fail("The file changed while it was uploaded. Upload it again.").await;
    }
    let text =
        match markdown::from_file(parser, record.document.file_name.as_str(), original).await? {
            Ok(reading) => reading.markdown,
            Err(reason) => return fail(&reason).await,
        };

    store.advance(lease, id, Step::Indexing).await?;
    let (segment, text) = match index_text(record, text).await? {
        Ok(indexed) => indexed,
        Err(reason) => return fail(&reason).await,
    };

    match store.publish(lease, id, text.into(), segment.bytes.into()).await? {
        Publication::Ready(merge) => {
            tracing::info!(document = %id, passages = segment.passages, "the document is ready");
            Ok(merge)
        }
        Publication::IndexFull => fail(&index_full()).await,
    }
}

/// Whether `original` has the bytes that were accepted.
pub async fn is_intact(record: &DocumentRecord, original: &Bytes) -> Result<bool> {
    let file = original.clone();
    Ok(compute(move || Ok(Digest::of(&file))).await? == record.sha256)
}

/// A document's segment with its text handed back, or a reason for its sender.
pub async fn index_text(
    record: &DocumentRecord,
    text: String,
) -> Result<Result<(NewSegment, String), String>> {
    let (id, file_name) = (record.document.id, record.document.file_name.clone());
    compute(move || {
        // A placeholder of signs alone is a document too, which is found by its name.
        let only_signs = !text.trim().is_empty() && !text.contains(char::is_alphanumeric);
        let words = if only_signs { file_name.as_str() } else { &text };
        let segment = senn_search::index_document(id, file_name.as_str(), words)?;
        Ok(segment.map(|segment| (segment, text)).ok_or_else(|| NO_WORDS.into()))
    })
    .await
}

/// Why the index takes no more.
pub fn index_full() -> String {
    let most = limits::INDEX_BYTES >> 20;
    format!("The workspace's index would pass {most} MB. Delete some documents.")
}
