//! Remembering what was worked out from a segment.
//!
//! A segment never changes, so nothing here goes stale, and what is known of the knowledge base
//! serves every workspace. One memo serves all segments, so that one bound holds for the process.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use lru::LruCache;
use rustc_hash::FxBuildHasher;

use crate::{SearchError, Segment};

/// How much one memo holds before it forgets what was used longest ago.
const MOST_BYTES: usize = 48 << 20;
/// What an entry takes beside its value's contents.
const ENTRY_BYTES: usize = 200;

/// Values that were worked out from segments, of which the last used are kept.
pub struct Memo<Key, Value>(Mutex<Entries<Key, Value>>);

struct Entries<Key, Value> {
    values: LruCache<(u64, Key), (Arc<Value>, usize), FxBuildHasher>,
    bytes: usize,
}

impl<Key: Hash + Eq, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        let values = LruCache::unbounded_with_hasher(FxBuildHasher);
        Self(Mutex::new(Entries { values, bytes: 0 }))
    }
}

impl<Key: Hash + Eq, Value> Memo<Key, Value> {
    /// The value of `key` in `segment`. `work_out` gives it, with the bytes of its contents.
    pub fn get(
        &self,
        segment: &Segment,
        key: Key,
        work_out: impl FnOnce() -> Result<(Value, usize), SearchError>,
    ) -> Result<Arc<Value>, SearchError> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (segment.serial(), key);
        if let Some((value, _)) = lock().values.get(&key) {
            return Ok(value.clone());
        }
        let (value, bytes) = work_out()?;
        let (value, bytes) = (Arc::new(value), bytes + ENTRY_BYTES);
        let mut entries = lock();
        let replaced = entries.values.put(key, (value.clone(), bytes));
        entries.bytes = entries.bytes + bytes - replaced.map_or(0, |(_, bytes)| bytes);
        while entries.bytes > MOST_BYTES
            && let Some((_, (_, bytes))) = entries.values.pop_lru()
        {
            entries.bytes -= bytes;
        }
        Ok(value)
    }
}
