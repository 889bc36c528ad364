use std::collections::HashSet;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::DocumentId;
use senn_search::{Merged, NewSegment, Segment};
use senn_store::{JobResult, Lease, MergeResult, MergedSegment, Store, Ticket};

use crate::compute;

const FETCHES_AT_ONCE: usize = 32;

/// Makes the merge that the index wants now. Returns the next, if it then wants another.
pub async fn merge(store: &Store, lease: &Lease) -> JobResult<Option<Ticket>> {
    let head = store.head(lease.workspace()).await?;
    let (sources, retired) = (head.merge_plan(), head.retired());
    let keys: Vec<_> = sources.iter().map(|source| head.key_of(source)).collect();
    let fetches = stream::iter(keys).map(|key| store.read_object(key));
    let objects: Vec<Bytes> = fetches.buffered(FETCHES_AT_ONCE).try_collect().await?;

    let merged = merge_objects(objects, retired).await?;
    tracing::info!(segments = sources.len(), dropped = merged.dropped.len(), "segments are merged");
    let segment = merged.segment.map(to_store);
    let (dropped, cleared) = (merged.dropped, head.cleared_by(&sources));
    Ok(store.publish_merge(lease, MergeResult { sources, segment, dropped, cleared }).await?)
}

pub fn to_store(segment: NewSegment) -> MergedSegment {
    MergedSegment { bytes: segment.bytes.into(), front: segment.front }
}

/// One segment of several, without the `retired` documents.
pub async fn merge_objects(objects: Vec<Bytes>, retired: HashSet<DocumentId>) -> JobResult<Merged> {
    compute(move || {
        let segments = objects.into_iter().map(|bytes| Segment::open(bytes).map(Arc::new));
        senn_search::merge(&segments.collect::<Result<Vec<_>, _>>()?, &retired)
    })
    .await
}
