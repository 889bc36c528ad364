use bytes::Bytes;
use senn_core::DocumentId;
use senn_core::agent::Step;
use senn_core::messages;
use senn_store::{DocumentRecord, Lease, Publication, Result, Store, Ticket};

use crate::contents::{index_full, is_intact};
use crate::feed::Feeder;
use crate::{Parser, reading, until_current};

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
    let Some(original) = store.read_object_if_any(record.original()).await? else {
        return fail(messages::ORIGINAL_LOST).await;
    };
    if !is_intact(record, &original).await? {
        return fail(messages::CHANGED_IN_UPLOAD).await;
    }
    let contents = match reading::contents(store, parser, lease, record, original).await? {
        Ok(contents) => contents,
        Err(reason) => return fail(&reason).await,
    };

    store.advance(lease, id, Step::Indexing).await?;
    let (segment, passages) = match contents.index(record).await? {
        Ok(segment) => (Bytes::from(segment.bytes), segment.passages),
        Err(reason) => return fail(&reason).await,
    };
    let publish = || async {
        let (fed, alteration) =
            Feeder::new(store, lease, record, &contents).work_out().await?.unzip();
        store
            .publish(
                lease,
                id,
                &contents.readable,
                segment.clone(),
                fed.as_ref(),
                alteration.flatten().as_ref(),
            )
            .await
    };
    match until_current(publish).await? {
        Publication::Ready(merge) => {
            tracing::info!(document = %id, passages, "the document is ready");
            Ok(merge)
        }
        Publication::IndexFull => fail(&index_full()).await,
    }
}
