//! One step of rebuilding an index. It reads originals, and never a segment of the old index.

use std::collections::HashSet;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::try_join_all;
use senn_core::agent::Document;
use senn_core::limits;
use senn_store::{DocumentRecord, JobResult, Lease, Rebuilt, Store, Ticket};

use crate::contents::{Contents, index_full, is_intact};
use crate::merge::{merge_objects, to_store};
use crate::{Parser, reading};

/// No document is begun later than this into a step, so the slowest still has its time.
const STARTING_TIME: Duration = Duration::from_secs(15);
/// A step takes originals, and makes segments, up to this size. A larger file is a step of its own.
const STEP_BYTES: u64 = 32 << 20;

/// Indexes the next documents. Returns the next step, or a merge that the new index wants.
pub async fn reindex(store: &Store, parser: &Parser, lease: &Lease) -> JobResult<Option<Ticket>> {
    let fail = async |reason: &str| Ok(store.fail(lease, reason).await.map(|()| None)?);

    let last_start = store.now() + STARTING_TIME;
    let step = store.reindex_step(lease).await?;
    let (mut seen, mut bytes, mut documents, mut segments) = (0, 0, Vec::new(), Vec::new());
    for record in &step.documents {
        bytes += record.document.size;
        if seen > 0 && (store.now() > last_start || bytes > STEP_BYTES) {
            break;
        }
        seen += 1;
        let id = record.document.id;
        match rebuild(store, parser, lease, record).await? {
            Ok(_) if !record.document.searchable => {}
            Ok(segment) => {
                bytes += segment.len() as u64;
                documents.push(id);
                segments.push(segment);
            }
            Err(reason) => {
                // One that was deleted or replaced meanwhile is no longer wanted.
                let now = store.document(lease.workspace(), id).await?;
                if now.is_some_and(|now| now.document.searchable) {
                    let name = record.document.file_name.as_str();
                    let advice =
                        "Run `senn repair`, or delete that document and repeat the reindex.";
                    return fail(&format!("{name} ({id}): {reason} {advice}")).await;
                }
            }
        }
    }

    if !segments.is_empty() {
        let unfilled = step.unfilled.iter().map(|key| store.read_object(*key));
        segments = [try_join_all(unfilled).await?, segments].concat();
    }
    let merged = merge_objects(segments, HashSet::new()).await?;
    let segment = merged.segment.map(to_store);
    if step.bytes + segment.as_ref().map_or(0, |it| it.bytes.len()) as u64 > limits::INDEX_BYTES {
        return fail(&index_full()).await;
    }
    tracing::info!(documents = documents.len(), "a step of the reindex is done");
    Ok(store.finish_reindex_step(lease, &step, Rebuilt { seen, documents, segment }).await?)
}

/// A document's segment, or why it has none. Its text becomes what is read of it now.
async fn rebuild(
    store: &Store,
    parser: &Parser,
    lease: &Lease,
    record: &DocumentRecord,
) -> JobResult<Result<Bytes, String>> {
    let text = match record.text_key() {
        Some(key) => store.read_object_if_any(key).await?.unwrap_or_default(),
        None => Bytes::new(),
    };
    let contents = if record.has_no_original && !text.is_empty() {
        Ok(Contents::of(record, reading::as_before(record, &text)).await?)
    } else {
        let Some(original) = store.read_object_if_any(record.original()).await? else {
            return Ok(Err("Its original is missing from the bucket.".into()));
        };
        if !is_intact(record, &original).await? {
            return Ok(Err("Its original in the bucket is damaged.".into()));
        }
        reading::contents(store, parser, lease, record, original).await?
    };
    let Document { id, about, warnings, .. } = record.document.clone();
    let contents = match contents {
        Ok(contents) => contents,
        Err(reason) => return Ok(Err(reason)),
    };
    let (segment, readable) = (contents.index(record).await?, &contents.readable);
    if segment.is_ok()
        && (&readable.text, &readable.about, &readable.warnings) != (&text, &about, &warnings)
    {
        store.revise(lease, id, readable).await?;
    }
    Ok(segment.map(|segment| segment.bytes.into()))
}
