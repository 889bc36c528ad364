//! Counts requests in memory while the disk is full, so that reads go on. Only `senn serve` has a
//! disk, and it is one process, so the limit still holds.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use senn_core::Digest;

/// The newest minute, and the requests of each credential in it that the table does not know of.
#[derive(Default)]
pub(crate) struct UnwrittenCounts(Mutex<(i64, HashMap<Digest, u32>)>);

impl UnwrittenCounts {
    /// Adds `requests` if they fit into what the table says is `left`, and returns the rest.
    pub(super) fn add(&self, secret: Digest, minute: i64, left: u32, requests: u32) -> Option<u32> {
        let (newest, counts) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if minute > *newest {
            *newest = minute;
            counts.clear();
        }
        let count = counts.get(&secret).unwrap_or(&0) + requests;
        let rest = left.checked_sub(count)?;
        if requests > 0 {
            counts.insert(secret, count);
        }
        Some(rest)
    }
}
