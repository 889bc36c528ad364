//! Keeps objects in memory between requests. They never change, and every request reads the head
//! that names them, so nothing stale is ever served.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use lru::LruCache;
use senn_core::Problem;
use tokio::sync::OnceCell;

use crate::{ObjectKey, Store};

const FETCHES_AT_ONCE: usize = 32;

/// Objects in their opened form, in groups that come and go together. The last used groups stay.
pub struct ObjectCache<Group, Opened> {
    store: Store,
    most_bytes: u64,
    groups: Mutex<Groups<Group, Opened>>,
}

struct Groups<Group, Opened> {
    slots: LruCache<Group, Vec<Arc<Slot<Opened>>>>,
    bytes: u64,
}

/// An object, or the place that all who want it wait at while one fetches it.
struct Slot<Opened> {
    key: ObjectKey,
    bytes: u64,
    opened: OnceCell<Arc<Opened>>,
}

impl<Group: Hash + Eq, Opened> ObjectCache<Group, Opened> {
    /// An empty cache that holds `most_bytes`.
    pub fn new(store: Store, most_bytes: u64) -> Self {
        let groups = Mutex::new(Groups { slots: LruCache::unbounded(), bytes: 0 });
        Self { store, most_bytes, groups }
    }

    /// The `objects` that now make up `group`, each given with the bytes that it counts as. Those
    /// not in memory are fetched in parallel and passed through `open`.
    pub async fn get(
        &self,
        group: Group,
        objects: Vec<(ObjectKey, u64)>,
        open: fn(Bytes) -> Result<Opened, Problem>,
    ) -> Result<Vec<Arc<Opened>>, Problem> {
        let store = &self.store;
        self.get_with(group, objects, |key| async move { open(store.read_object(key).await?) })
            .await
    }

    /// The same, for a caller that fetches them itself.
    pub async fn get_with<Fetch: Future<Output = Result<Opened, Problem>>>(
        &self,
        group: Group,
        objects: Vec<(ObjectKey, u64)>,
        fetch: impl Fn(ObjectKey) -> Fetch,
    ) -> Result<Vec<Arc<Opened>>, Problem> {
        let (mut fetches, fetch) = (Vec::new(), &fetch);
        for slot in self.follow(group, objects) {
            fetches.push(async move {
                let fetch = || async { fetch(slot.key).await.map(Arc::new) };
                slot.opened.get_or_try_init(fetch).await.cloned()
            });
        }
        stream::iter(fetches).buffered(FETCHES_AT_ONCE).try_collect().await
    }

    /// Lets go of what `group` no longer holds, and of other groups while there is no room.
    fn follow(&self, group: Group, objects: Vec<(ObjectKey, u64)>) -> Vec<Arc<Slot<Opened>>> {
        let size = |slots: &[Arc<Slot<Opened>>]| slots.iter().map(|slot| slot.bytes).sum::<u64>();
        let mut groups = self.groups.lock().unwrap_or_else(PoisonError::into_inner);
        let known = groups.slots.pop(&group).unwrap_or_default();
        let slot_for = |(key, bytes)| {
            let kept = known.iter().find(|slot| slot.key == key).cloned();
            kept.unwrap_or_else(|| Arc::new(Slot { key, bytes, opened: OnceCell::new() }))
        };
        let slots: Vec<_> = objects.into_iter().map(slot_for).collect();

        groups.bytes = groups.bytes - size(&known) + size(&slots);
        while groups.bytes > self.most_bytes
            && let Some((_, oldest)) = groups.slots.pop_lru()
        {
            groups.bytes -= size(&oldest);
        }
        if !slots.is_empty() {
            groups.slots.put(group, slots.clone());
        }
        slots
    }
}
