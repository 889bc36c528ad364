//! What is kept between requests. The heads are read for every request, so nothing stale is ever
//! found; the objects that they name never change.

use std::sync::Arc;

use senn_core::{Problem, WorkspaceId, limits};
use senn_records::FarmCache;
use senn_search::Segment;
use senn_store::{Head, ObjectCache, ObjectKey, Store};

use crate::held::HeldSegment;
use crate::release::PaperCache;
use crate::shelf::Segments;

/// While S3 takes to start a reply it could send 2 MB, so a smaller index is best fetched at once.
const WHOLE_INDEX_BYTES: u64 = 6 << 20;
const WHOLE_SEGMENT_BYTES: u64 = 512 << 10;

/// The indexes and records of all workspaces, of which the last used are in memory.
pub struct Library {
    pub(crate) store: Store,
    pub(crate) farms: FarmCache,
    pub(crate) papers: PaperCache,
    segments: ObjectCache<WorkspaceId, HeldSegment>,
    /// All workspaces share it, so none may push it out.
    knowledge_base: ObjectCache<WorkspaceId, Segment>,
}

impl Library {
    /// A library with nothing in memory yet.
    pub fn new(store: Store) -> Self {
        Self {
            segments: ObjectCache::new(store.clone(), limits::INDEX_BYTES),
            knowledge_base: ObjectCache::new(store.clone(), limits::INDEX_BYTES),
            farms: FarmCache::new(store.clone()),
            papers: PaperCache::default(),
            store,
        }
    }

    /// A large index comes without its text, which a desk fetches as it is read.
    pub(crate) async fn own_segments(&self, head: &Head) -> Result<Vec<Arc<HeldSegment>>, Problem> {
        let is_large = head.segments.iter().map(|it| it.bytes).sum::<u64>() > WHOLE_INDEX_BYTES;
        let front = |key| {
            let segment = head.segments.iter().find(|it| head.key_of(it) == key)?;
            segment.front.filter(|_| is_large && segment.bytes > WHOLE_SEGMENT_BYTES)
        };
        let fetch = |key| HeldSegment::fetch(&self.store, key, front(key));
        self.segments.get_with(head.workspace(), objects(head), fetch).await
    }

    pub(crate) async fn shared_segments(&self, head: &Head) -> Result<Segments, Problem> {
        let open = |bytes| Segment::open(bytes).map_err(Problem::internal);
        self.knowledge_base.get(head.workspace(), objects(head), open).await
    }
}

fn objects(head: &Head) -> Vec<(ObjectKey, u64)> {
    head.segments.iter().map(|segment| (head.key_of(segment), segment.bytes)).collect()
}
