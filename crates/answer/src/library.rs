//! What is kept between requests. The heads are read for every request, so nothing stale is ever
//! found; the objects that they name never change.

use senn_core::{Problem, WorkspaceId, limits};
use senn_records::FarmCache;
use senn_search::Segment;
use senn_store::{Head, ObjectCache, Store};

use crate::release::PaperCache;
use crate::shelf::Segments;

/// The indexes and records of all workspaces, of which the last used are in memory.
pub struct Library {
    pub(crate) store: Store,
    pub(crate) farms: FarmCache,
    pub(crate) papers: PaperCache,
    segments: ObjectCache<WorkspaceId, Segment>,
    /// All workspaces share it, so none may push it out.
    knowledge_base: ObjectCache<WorkspaceId, Segment>,
}

impl Library {
    /// A library with nothing in memory yet.
    pub fn new(store: Store) -> Self {
        let cache = || ObjectCache::new(store.clone(), limits::INDEX_BYTES);
        Self {
            segments: cache(),
            knowledge_base: cache(),
            farms: FarmCache::new(store.clone()),
            papers: PaperCache::default(),
            store,
        }
    }

    pub(crate) async fn own_segments(&self, head: &Head) -> Result<Segments, Problem> {
        open(&self.segments, head).await
    }

    pub(crate) async fn shared_segments(&self, head: &Head) -> Result<Segments, Problem> {
        open(&self.knowledge_base, head).await
    }
}

async fn open(cache: &ObjectCache<WorkspaceId, Segment>, head: &Head) -> Result<Segments, Problem> {
    let objects =
        head.segments.iter().map(|segment| (head.key_of(segment), segment.bytes)).collect();
    cache
        .get(head.workspace(), objects, |bytes| Segment::open(bytes).map_err(Problem::internal))
        .await
}
