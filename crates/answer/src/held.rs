//! A segment in memory, whose text may still be in the store.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::Problem;
use senn_search::Segment;
use senn_store::{ObjectKey, Store};

/// After so many fetches of a few pages, the waits have cost about as much as all of them would.
const PARTIAL_FETCHES: usize = 3;
const FETCHES_AT_ONCE: usize = 32;

pub struct HeldSegment {
    pub segment: Arc<Segment>,
    key: ObjectKey,
    fetches: AtomicUsize,
}

impl HeldSegment {
    /// Fetches the segment, or only its `front`: so many bytes as come before its text.
    pub async fn fetch(store: &Store, key: ObjectKey, front: Option<u64>) -> Result<Self, Problem> {
        let bytes = store.read_range(key, front.map(|length| 0..length)).await?;
        let open = if front.is_some() { Segment::open_front } else { Segment::open };
        let segment = Arc::new(open(bytes).map_err(Problem::internal)?);
        Ok(Self { segment, key, fetches: AtomicUsize::new(0) })
    }
}

/// Fetches the text that `segments` lack: all of it, or what reads have failed on.
pub async fn fetch_text(
    store: &Store,
    segments: &[Arc<HeldSegment>],
    only_wanted: bool,
) -> Result<(), Problem> {
    let mut fetches = Vec::new();
    for held in segments {
        let mut ranges = held.segment.lacking(only_wanted);
        if !ranges.is_empty() && held.fetches.fetch_add(1, Ordering::Relaxed) >= PARTIAL_FETCHES {
            ranges = held.segment.lacking(false);
        }
        for range in ranges {
            fetches.push(async move {
                let bytes = store.read_range(held.key, Some(range.clone())).await?;
                held.segment.supply(range, bytes).map_err(Problem::internal)
            });
        }
    }
    stream::iter(fetches).buffer_unordered(FETCHES_AT_ONCE).try_collect().await
}
