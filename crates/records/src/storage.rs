//! Collections as stored objects, and the cache that makes a [`Farm`] of them.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::try_join_all;
use futures_util::try_join;
use senn_core::agent::Supplier;
use senn_core::owner::Action;
use senn_core::{Collection, Problem, WorkspaceId, limits, messages};
use senn_store::{Alteration, ObjectCache, RecordsHead, Store, StoreError};

use crate::import::needs;
use crate::layers::Layers;
use crate::write::Draft;
use crate::{Edited, Farm, Table};

/// The first line of every object. Raise its number, and migrate in [`decode`], when a shape changes.
const FORMAT: &[u8] = b"senn records 2\n";
/// It has the same shape, without what later formats add.
const FORMAT_1: &[u8] = b"senn records 1\n";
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

impl Edited {
    /// The write that stores it, if it was worked out from `read`.
    pub fn into_alteration(
        self,
        read: RecordsHead,
        made_by: Supplier,
        action: Action,
        subject: &str,
    ) -> Result<Alteration, Problem> {
        let Self { farm, objects, difference, held, .. } = self;
        let change = match difference.is_empty() {
            true => None,
            false => {
                Some((difference.describe(made_by, action, subject, &held), difference.encode()?))
            }
        };
        let rests_on = Collection::ALL.into_iter().filter(|it| farm.table(*it).is_some()).collect();
        Ok(Alteration {
            read,
            rests_on,
            objects,
            amendments: Vec::new(),
            corrections: difference.corrections().map(<[_]>::to_vec),
            change,
            undoes: None,
        })
    }
}

/// Within these limits a function can hold a collection, and its export can be imported.
pub(crate) fn encode_within_limits(table: &Table) -> Result<Bytes, String> {
    let over = |what: String| Err(messages::collection_full(table.collection(), what));
    if table.records().len() > limits::RECORDS {
        return over(messages::record_count(limits::RECORDS));
    }
    if table.extra_keys().len() > limits::EXTRA_COLUMNS {
        return over(messages::extra_count(limits::EXTRA_COLUMNS));
    }
    let bytes = encode(table).map_err(|error| error.to_string())?;
    if bytes.len() > limits::COLLECTION_BYTES {
        return over(messages::megabytes(limits::COLLECTION_BYTES >> 20));
    }
    Ok(bytes)
}

/// A table as its stored object.
pub fn encode(table: &Table) -> Result<Bytes, StoreError> {
    let mut bytes = FORMAT.to_vec();
    serde_json::to_writer(&mut bytes, table).map_err(|_| unusable("cannot be encoded"))?;
    Ok(bytes.into())
}

/// A backup's `collection` as it is stored now, or why no import could have made it.
pub fn recode(collection: Collection, layers: &[Bytes]) -> Result<Bytes, &'static str> {
    let table =
        decode_layers(collection, layers).map_err(|_| "is damaged, or from a newer Senn")?;
    if !table.is_sound() {
        return Err("has an id twice, or too long a record");
    }
    encode_within_limits(&table).map_err(|_| "is too large")
}

/// The collection that a base and its amendment hold, or whichever of them is left.
pub fn decode_layers(collection: Collection, layers: &[Bytes]) -> Result<Table, StoreError> {
    layers.iter().try_fold(Table::empty(collection), |below, bytes| match decode(bytes)? {
        layer if layer.collection() != collection => Err(unusable("is another one")),
        layer if below.records().is_empty() && layer.removed.is_empty() => Ok(layer),
        layer => Ok(below.amended(&layer)),
    })
}

/// The table that an object holds.
pub fn decode(bytes: &[u8]) -> Result<Table, StoreError> {
    let json = bytes
        .strip_prefix(FORMAT)
        .or(bytes.strip_prefix(FORMAT_1))
        .ok_or_else(|| unusable("was written by a newer Senn"))?;
    // The decoder's own message is left out, as it may quote a user's text.
    serde_json::from_slice(json).map_err(|_| unusable("is damaged"))
}

fn unusable(why: &str) -> StoreError {
    StoreError::Broken(format!("a collection {why}"))
}
