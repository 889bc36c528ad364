//! What the restore of each kind of item checks its input with.

use bytes::Bytes;
use senn_api::Call;
use senn_core::owner::FileKind;
use senn_core::{ObjectId, Problem};
use senn_store::Uploaded;

/// Far more than Senn writes in an error or a URL, and little enough for a page of them.
const BRIEF_BYTES: usize = 8 << 10;
/// Leaves room for the rest of an item in DynamoDB's 400 KB.
const ITEM_BYTES: usize = 300 << 10;

/// Refuses what no backup of Senn's holds.
pub fn unusable(why: &str) -> Problem {
    Problem::invalid(format!("This backup cannot be restored: {why}. Make a new one."))
}

/// The file of an upload that is open and whole.
pub async fn uploaded(call: &Call, kind: FileKind, id: ObjectId) -> Result<Uploaded, Problem> {
    call.store.uploaded(call.workspace(), kind, id).await?.ok_or_else(|| {
        Problem::invalid("The file has not arrived, or its upload has expired. Put it again.")
    })
}

/// The bytes of such files.
pub async fn read_uploads(
    call: &Call,
    kind: FileKind,
    ids: &[ObjectId],
) -> Result<Vec<Bytes>, Problem> {
    let mut files = Vec::new();
    for id in ids {
        files.push(call.store.read_object(uploaded(call, kind, *id).await?.key).await?);
    }
    Ok(files)
}

pub fn is_brief(text: &Option<String>) -> bool {
    text.as_ref().is_none_or(|text| text.len() <= BRIEF_BYTES)
}

pub fn is_item_sized(part: &impl serde::Serialize) -> bool {
    serde_json::to_vec(part).is_ok_and(|json| json.len() <= ITEM_BYTES)
}
