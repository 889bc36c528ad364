//! Reading collections from the store, and the cache that makes a [`Farm`] of them.

use std::sync::Arc;

use futures_util::future::try_join_all;
use futures_util::try_join;
use senn_core::{Collection, Problem, WorkspaceId};
use senn_store::{ObjectCache, RecordsHead, Store, StoreError};

pub use crate::encoding::{decode, decode_layers, encode, recode};
use crate::import::needs;
use crate::layers::Layers;
use crate::write::Draft;
use crate::{Farm, Table};

const CACHE_BYTES: u64 = 256 << 20;
/// A table, with what its queries build, takes about this many times its stored size in memory.
const SWELLING: u64 = 8;

/// The records of all workspaces, of which the last used are in memory.
pub struct FarmCache {
    store: Store,
    tables: ObjectCache<(WorkspaceId, Collection), Table>,
    /// Always the same ones, so that links into them are resolved only once.
    empty: [Arc<Table>; Collection::ALL.len()],
}

impl FarmCache {
    /// A cache with nothing in memory yet.
    pub fn new(store: Store) -> Self {
        let tables = ObjectCache::new(store.clone(), CACHE_BYTES);
        let empty = Collection::ALL.map(|collection| Arc::new(Table::empty(collection)));
        Self { store, tables, empty }
    }

    /// The `wanted` collections as they are now. Warm, that is one call to the store.
    pub async fn load(
        &self,
        workspace: WorkspaceId,
        wanted: impl Fn(Collection) -> bool,
    ) -> Result<Farm, Problem> {
        self.open(&self.store.records_head(workspace).await?, wanted).await
    }

    /// The `wanted` collections of a head that has just been read.
    pub async fn open(
        &self,
        head: &RecordsHead,
        wanted: impl Fn(Collection) -> bool,
    ) -> Result<Farm, Problem> {
        let mut tables = Vec::new();
        for collection in Collection::ALL {
            if wanted(collection) {
                tables.push(self.table(head, collection));
            }
        }
        Ok(try_join_all(tables).await?.into_iter().collect())
    }

    /// What it takes to change one record of `collection`, as it is now.
    pub async fn draft(
        &self,
        workspace: WorkspaceId,
        collection: Collection,
    ) -> Result<Draft, Problem> {
        let head = self.store.records_head(workspace).await?;
        let is_herd = collection == Collection::Animals;
        let is_linked = |other| needs(collection, other) && (other != collection || is_herd);
        let (linked, own) = try_join!(self.open(&head, is_linked), self.layers(&head, collection))?;
        let work = match is_herd {
            true => Some(self.layers(&head, Collection::WorkItems).await?),
            false => None,
        };
        let (now, ids) = (self.store.now(), self.store.ids().clone());
        Ok(Draft { head, collection, own, work, linked, now, ids })
    }

    async fn table(
        &self,
        head: &RecordsHead,
        collection: Collection,
    ) -> Result<Arc<Table>, Problem> {
        Ok(self.layers(head, collection).await?.whole())
    }

    async fn layers(&self, head: &RecordsHead, collection: Collection) -> Result<Layers, Problem> {
        let objects = head.objects(collection);
        let base_bytes = objects.first().map(|(_, bytes)| *bytes);
        // An amendment comes to hold the whole.
        let sizes = objects.into_iter().scan(0, |sum, (key, bytes)| {
            *sum += bytes * SWELLING;
            Some((key, *sum))
        });
        let group = (head.workspace(), collection);
        let mut tables =
            self.tables.get(group, sizes.collect(), |b| Ok(decode(&b)?)).await?.into_iter();
        let base = tables.next().unwrap_or_else(|| self.empty[collection as usize].clone());
        Ok(Layers { base, amendment: tables.next(), base_bytes })
    }
}

/// One collection, past the cache: for those who are about to replace it, or read it once.
pub async fn read_table(
    store: &Store,
    head: &RecordsHead,
    collection: Collection,
) -> Result<Table, StoreError> {
    let reads = head.objects(collection).into_iter().map(|(key, _)| store.read_object(key));
    decode_layers(collection, &try_join_all(reads).await?)
}

/// The `wanted` collections, in the same way.
pub async fn read_farm(
    store: &Store,
    head: &RecordsHead,
    wanted: impl Fn(Collection) -> bool,
) -> Result<Farm, StoreError> {
    let mut reads = Vec::new();
    for collection in Collection::ALL {
        reads.extend(wanted(collection).then(|| read_table(store, head, collection)));
    }
    Ok(try_join_all(reads).await?.into_iter().map(Arc::new).collect())
}
