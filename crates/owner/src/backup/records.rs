use senn_api::Call;
use senn_core::owner::{Change, Correction, FileKind, UnreadJournal};
use senn_core::{Collection, ObjectId, Problem, limits};
use senn_records::Difference;
use senn_records::storage::{encode, read_table, recode};
use senn_store::Alteration;

use super::checks::{is_item_sized, read_uploads, unusable};

/// Whether any collection has a record.
pub async fn has_any(call: &Call) -> Result<bool, Problem> {
    let head = call.store.records_head(call.workspace()).await?;
    for collection in Collection::ALL {
        if !read_table(&call.store, &head, collection).await?.records().is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Restores all collections at once, so that no answer sees the animals without their journal.
pub async fn restore(
    call: &Call,
    collections: Vec<Collection>,
    corrections: Vec<Correction>,
    uploads: Vec<ObjectId>,
) -> Result<(), Problem> {
    let misfit = || unusable("its collections do not fit their files");
    if collections.len() != uploads.len() || !collections.is_sorted_by(|a, b| a <= b) {
        return Err(misfit());
    }
    if corrections.len() > limits::CORRECTIONS || !is_item_sized(&corrections) {
        return Err(unusable("it has too many corrected mappings"));
    }
    let head = call.store.records_head(call.workspace()).await?;
    let mut missing = Vec::new();
    let mut uploads = &uploads[..];
    // A collection that is named twice has a base and an amendment.
    for named in collections.chunk_by(|a, b| a == b) {
        let (collection, own) = (named[0], uploads.split_off(..named.len()));
        let own = own.filter(|own| own.len() <= 2).ok_or_else(misfit)?;
        let layers = read_uploads(call, FileKind::Records, own).await?;
        let bytes =
            recode(collection, &layers).map_err(|why| unusable(&format!("{collection} {why}")))?;
        let held = read_table(&call.store, &head, collection).await?;
        if held.records().is_empty() && held.holds().is_empty() {
            missing.push((collection, bytes));
        } else if encode(&held)? != bytes {
            return Err(Problem::invalid(format!(
                "The workspace is not empty: {collection} has changed since the restore began. \
                 Restore into a new one."
            )));
        }
    }
    if !missing.is_empty() || corrections != head.corrections {
        let (rests_on, corrections) = (Collection::ALL.into(), Some(corrections));
        call.store
            .alter(&Alteration {
                read: head,
                rests_on,
                objects: missing,
                amendments: Vec::new(),
                corrections,
                change: None,
                undoes: None,
            })
            .await?;
    }
    Ok(())
}

/// Restores the list of journals that could not be read. While there is one, no animal counts as free.
pub async fn restore_unread_journals(call: &Call, unread: &[UnreadJournal]) -> Result<(), Problem> {
    if !unread.iter().all(|journal| journal.file_name.is_sound()) {
        return Err(unusable("a journal's name is none"));
    }
    if !unread.is_empty() {
        call.store.restore_unread_journals(call.workspace(), unread).await?;
    }
    Ok(())
}

pub async fn restore_change(
    call: &Call,
    change: &Change,
    uploads: &[ObjectId],
) -> Result<(), Problem> {
    let broken = || unusable(&format!("the change {} is damaged", change.id));
    if uploads.len() != 1 {
        return Err(broken());
    }
    let bytes = read_uploads(call, FileKind::Change, uploads).await?.remove(0);
    // A change is kept for 30 days from its time, so one dated in the future would be kept longer.
    let is_dated = change.made_at == change.id.made_at()
        && change.made_at <= call.store.now() + limits::RESTORE_TIME;
    if !is_dated || !is_item_sized(change) || Difference::decode(&bytes).is_none() {
        return Err(broken());
    }
    Ok(call.store.restore_change(call.workspace(), change, bytes).await?)
}
