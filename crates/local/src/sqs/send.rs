//! `SendMessage`.

use s3s::crypto::{Checksum, Md5};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use uuid::Uuid;

use super::context::Context;
use super::error::{SqsError, within};
use super::queue::{DELAY_SECONDS, Queue};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct SendMessage {
    queue_url: String,
    #[serde(default)]
    message_body: String,
    delay_seconds: Option<i64>,
    message_group_id: Option<String>,
    message_deduplication_id: Option<String>,
    #[serde(default)]
    message_attributes: Map<String, Value>,
}

pub(super) fn send(context: &Context, input: SendMessage) -> Result<Value, SqsError> {
    let queue = Queue::at(context, &input.queue_url)?;
    input.check(&queue)?;
    let delay = input.delay_seconds.unwrap_or(queue.settings.delay_seconds);
    let visible_at = context.now + within("DelaySeconds", delay, DELAY_SECONDS)? * 1000;

    let id = Uuid::now_v7().to_string();
    let group = input.message_group_id.unwrap_or_default();
    context
        .connection
        .prepare_cached(
            "INSERT INTO messages (id, queue, group_id, sent_at, visible_at, body)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        )?
        .execute((&id, &queue.name, group, context.now, visible_at, &input.message_body))?;
    context.arrivals.notify_waiters();
    Ok(json!({ "MessageId": id, "MD5OfMessageBody": body_digest(&input.message_body) }))
}

/// Some SDKs refuse a message that comes without its digest.
pub(super) fn body_digest(body: &str) -> String {
    hex::encode(Md5::checksum(body.as_bytes()))
}

impl SendMessage {
    fn check(&self, queue: &Queue) -> Result<(), SqsError> {
        let invalid = |message: &str| Err(SqsError::InvalidParameterValue(message.to_owned()));
        if self.message_body.is_empty() {
            return Err(SqsError::MissingParameter("MessageBody"));
        }
        let largest = queue.settings.largest_message;
        if self.message_body.len() as i64 > largest {
            return invalid(&format!("A message may have at most {largest} bytes."));
        }
        if !self.message_body.chars().all(is_allowed_in_body) {
            return Err(SqsError::InvalidMessageContents);
        }
        if !self.message_group_id.as_deref().is_none_or(is_valid_group) {
            return invalid(
                "MessageGroupId must be 1 to 128 letters, digits or punctuation marks.",
            );
        }
        if self.message_deduplication_id.is_some() {
            return invalid("MessageDeduplicationId is only valid for a FIFO queue.");
        }
        if !self.message_attributes.is_empty() {
            return Err(SqsError::Unsupported("MessageAttributes".to_owned()));
        }
        Ok(())
    }
}

fn is_allowed_in_body(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..)
}

fn is_valid_group(group: &str) -> bool {
    (1..=128).contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_graphic())
}
