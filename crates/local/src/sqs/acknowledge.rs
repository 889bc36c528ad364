//! What a consumer does with a receipt handle: delete the message, or change its visibility.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::context::Context;
use super::error::{SqsError, within};
use super::queue::{Queue, VISIBILITY_SECONDS, is_valid_name};

/// Names one delivery of one message.
pub(super) fn receipt_handle(message_id: &str, receive_count: i64) -> String {
    format!("{message_id}.{receive_count}")
}

fn message_id(receipt_handle: &str) -> Result<&str, SqsError> {
    match receipt_handle.split_once('.') {
        Some((id, _)) if Uuid::try_parse(id).is_ok() => Ok(id),
        _ => Err(SqsError::ReceiptHandleIsInvalid),
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct DeleteMessage {
    queue_url: String,
    receipt_handle: String,
}

pub(super) fn delete(context: &Context, input: DeleteMessage) -> Result<Value, SqsError> {
    let queue = Queue::at(context, &input.queue_url)?;
    delete_delivered(context, &queue, &input.receipt_handle)?;
    Ok(json!({}))
}

/// The handle of an earlier delivery succeeds and deletes nothing, as it may on AWS.
fn delete_delivered(context: &Context, queue: &Queue, handle: &str) -> Result<(), SqsError> {
    context
        .connection
        .prepare_cached(
            "DELETE FROM messages WHERE id = ?1 AND queue = ?2 AND receipt_handle = ?3",
        )?
        .execute((message_id(handle)?, &queue.name, handle))?;
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct DeleteMessageBatch {
    queue_url: String,
    #[serde(default)]
    entries: Vec<BatchEntry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct BatchEntry {
    id: String,
    receipt_handle: String,
}

pub(super) fn delete_batch(
    context: &Context,
    input: DeleteMessageBatch,
) -> Result<Value, SqsError> {
    let queue = Queue::at(context, &input.queue_url)?;
    check_batch(&input.entries)?;
    let (mut successful, mut failed) = (Vec::new(), Vec::new());
    for entry in &input.entries {
        match delete_delivered(context, &queue, &entry.receipt_handle) {
            Ok(()) => successful.push(json!({ "Id": entry.id })),
            Err(error @ SqsError::ReceiptHandleIsInvalid) => failed.push(json!({
                "Id": entry.id,
                "SenderFault": true,
                "Code": error.name(),
                "Message": error.to_string(),
            })),
            Err(error) => return Err(error),
        }
    }
    Ok(json!({ "Successful": successful, "Failed": failed }))
}

fn check_batch(entries: &[BatchEntry]) -> Result<(), SqsError> {
    if entries.is_empty() {
        return Err(SqsError::EmptyBatchRequest);
    }
    if entries.len() > 10 {
        return Err(SqsError::TooManyEntriesInBatchRequest);
    }
    if !entries.iter().all(|entry| is_valid_name(&entry.id)) {
        return Err(SqsError::InvalidBatchEntryId);
    }
    let distinct_ids: HashSet<_> = entries.iter().map(|entry| &entry.id).collect();
    if distinct_ids.len() < entries.len() {
        return Err(SqsError::BatchEntryIdsNotDistinct);
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct ChangeMessageVisibility {
    queue_url: String,
    receipt_handle: String,
    visibility_timeout: i64,
}

pub(super) fn change_visibility(
    context: &Context,
    input: ChangeMessageVisibility,
) -> Result<Value, SqsError> {
    let queue = Queue::at(context, &input.queue_url)?;
    let seconds = within("VisibilityTimeout", input.visibility_timeout, VISIBILITY_SECONDS)?;
    let id = message_id(&input.receipt_handle)?;
    let changed = context
        .connection
        .prepare_cached(
            "UPDATE messages SET visible_at = ?4 + ?5
             WHERE id = ?1 AND queue = ?2 AND receipt_handle = ?3 AND visible_at > ?4",
        )?
        .execute((id, &queue.name, &input.receipt_handle, context.now, seconds * 1000))?;
    if changed == 0 {
        return Err(SqsError::MessageNotInflight);
    }
    context.arrivals.notify_waiters();
    Ok(json!({}))
}
