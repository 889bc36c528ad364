use bytes::Bytes;
use senn_core::agent::Step;
use senn_core::{DocumentId, WorkspaceId, messages};
use senn_records::{Note, Retiring};
use senn_store::{DocumentRecord, JobResult, Lease, Publication, Readable, Store, Ticket};

use crate::contents::{index_full, is_intact};
use crate::feed::Feeder;
use crate::{Parser, compute, reading, until_current};

/// Takes a document to `ready` or `failed`. Returns a merge that the index now wants.
pub async fn train(
    store: &Store,
    parser: &Parser,
    lease: &Lease,
    id: DocumentId,
) -> JobResult<Option<Ticket>> {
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
) -> JobResult<Option<Ticket>> {
    let fail = async |reason: &str| Ok(store.fail(lease, reason).await.map(|()| None)?);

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
    let held = until_current(|| hold_doubts(store, lease, record, &contents.readable)).await?;
    let publish = || async {
        let (mut fed, alteration) =
            Feeder::new(store, lease, record, &contents).work_out().await?.unzip();
        fed.iter_mut().for_each(|fed| fed.report.held.extend_from_slice(&held));
        let (readable, alteration) = (&contents.readable, alteration.flatten());
        Ok(store
            .publish(lease, id, readable, segment.clone(), fed.as_ref(), alteration.as_ref())
            .await?)
    };
    match until_current(publish).await? {
        Publication::Ready(merge) => {
            tracing::info!(document = %id, passages, "the document is ready");
            Ok(merge)
        }
        Publication::IndexFull => fail(&index_full()).await,
    }
}

/// Keeps the doubts that only the version before `record` raises, and returns their names.
async fn hold_doubts(
    store: &Store,
    lease: &Lease,
    record: &DocumentRecord,
    readable: &Readable,
) -> JobResult<Vec<String>> {
    let (workspace, document) = (lease.workspace(), &record.document);
    if document.version == 1 || workspace == WorkspaceId::KNOWLEDGE_BASE {
        return Ok(Vec::new());
    }
    let live = store.live_version(workspace, &document.file_name).await?;
    let Some(live) = live.filter(|live| live.document.version < document.version) else {
        return Ok(Vec::new());
    };
    let Some(retiring) = Retiring::read(store, workspace, live, None).await? else {
        return Ok(Vec::new());
    };
    let (text, about, made_by) =
        (readable.text.clone(), readable.about.clone(), document.supplied_by);
    let successor = Note { id: document.id, text, about };
    let Some(holds) = compute(move || Ok(retiring.hold(Some(&successor), made_by))).await?? else {
        return Ok(Vec::new());
    };
    Ok(store.alter(&holds).await?.map(|change| change.held).unwrap_or_default())
}
