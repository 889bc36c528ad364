//! Applies a repeated transaction once.
//!
//! Dynoxide would keep every token for ten minutes and look through them all on each transaction,
//! so that under load both its memory and the cost of a write grow. The SDK repeats within seconds.

use std::num::NonZeroUsize;

use dynoxide::Database;
use dynoxide::actions::transact_write_items::{
    TransactWriteItemsRequest, TransactWriteItemsResponse,
};
use lru::LruCache;

const REMEMBERED: NonZeroUsize = NonZeroUsize::new(50_000).unwrap();

/// The `ClientRequestToken`s of the last transactions that succeeded.
pub(super) struct RecentTokens(LruCache<String, ()>);

impl Default for RecentTokens {
    fn default() -> Self {
        Self(LruCache::new(REMEMBERED))
    }
}

impl RecentTokens {
    pub(super) fn transact(
        &mut self,
        database: &Database,
        mut request: TransactWriteItemsRequest,
    ) -> dynoxide::Result<TransactWriteItemsResponse> {
        let Some(token) = request.client_request_token.take() else {
            return database.transact_write_items(request);
        };
        if self.0.contains(&token) {
            return Ok(TransactWriteItemsResponse::default());
        }
        let response = database.transact_write_items(request)?;
        self.0.put(token, ());
        Ok(response)
    }
}
