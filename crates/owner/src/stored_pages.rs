//! A backup and a check read the same pages of a workspace's items and files.

use bytes::Bytes;
use senn_core::owner::StoredPart;
use senn_core::{Code, Problem, limits};
use senn_records::Difference;
use senn_records::storage::decode;
use senn_search::Segment;
use senn_store::StoreError;

/// What `read` gives, or else what is wrong with its cursor.
pub async fn page_at<Page>(
    cursor: Option<&str>,
    read: impl Future<Output = senn_store::Result<Option<Page>>>,
) -> Result<Page, Problem> {
    let foreign = || Problem::invalid("cursor is not from this list. Pass next_cursor unchanged.");
    if cursor.is_some_and(|cursor| cursor.len() > limits::BACKUP_CURSOR_CHARS) {
        return Err(foreign());
    }
    match read.await {
        Err(StoreError::Stale(_)) => {
            let detail = "The gateway's settings changed while they were read. Start again.";
            Err(Problem::new(Code::InUse, detail))
        }
        page => page?.ok_or_else(foreign),
    }
}

/// Whether `bytes` open as an object of their kind. The store checks the kinds that have no format.
pub fn is_sound(part: StoredPart, bytes: Bytes) -> bool {
    match part {
        StoredPart::Index => Segment::open(bytes).is_ok(),
        StoredPart::Records => decode(&bytes).is_ok(),
        StoredPart::Change => Difference::decode(&bytes).is_some(),
        StoredPart::Original | StoredPart::Text | StoredPart::Report | StoredPart::Tools => true,
    }
}
