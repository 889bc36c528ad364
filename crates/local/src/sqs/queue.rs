//! A queue and its settings.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::context::Context;
use super::error::SqsError;

pub(super) const DELAY_SECONDS: RangeInclusive<i64> = 0..=900;
pub(super) const VISIBILITY_SECONDS: RangeInclusive<i64> = 0..=43_200;
pub(super) const WAIT_SECONDS: RangeInclusive<i64> = 0..=20;
const RETENTION_SECONDS: RangeInclusive<i64> = 60..=1_209_600;
const MESSAGE_BYTES: RangeInclusive<i64> = 1_024..=1_048_576;
const RECEIVE_COUNTS: RangeInclusive<i64> = 1..=1_000;

pub(super) struct Queue {
    pub(super) name: String,
    pub(super) settings: Settings,
    pub(super) last_served_group: String,
}

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    pub(super) delay_seconds: i64,
    pub(super) visibility_seconds: i64,
    pub(super) wait_seconds: i64,
    pub(super) retention_seconds: i64,
    pub(super) largest_message: i64,
    pub(super) redrive: Option<RedrivePolicy>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RedrivePolicy {
    target_arn: String,
    pub(super) max_receive_count: i64,
}

impl Queue {
    /// Only the last segment of the URL counts, so that URLs survive a change of port.
    pub(super) fn at(context: &Context, url: &str) -> Result<Queue, SqsError> {
        let name = url.rsplit('/').next().unwrap_or(url);
        Queue::named(context, name)?.ok_or(SqsError::QueueDoesNotExist)
    }

    pub(super) fn named(context: &Context, name: &str) -> Result<Option<Queue>, SqsError> {
        let row: Option<(String, String)> = context
            .connection
            .prepare_cached("SELECT settings, last_served_group FROM queues WHERE name = ?1")?
            .query_row([name], |row| row.try_into())
            .optional()?;
        let Some((settings, last_served_group)) = row else {
            return Ok(None);
        };
        Ok(Some(Queue {
            name: name.to_owned(),
            settings: serde_json::from_str(&settings)?,
            last_served_group,
        }))
    }

    /// Drops the messages that have outlived the retention period.
    pub(super) fn drop_expired_messages(&self, context: &Context) -> Result<(), SqsError> {
        context
            .connection
            .prepare_cached("DELETE FROM messages WHERE queue = ?1 AND sent_at <= ?2")?
            .execute((&self.name, context.now - self.settings.retention_seconds * 1000))?;
        Ok(())
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            delay_seconds: 0,
            visibility_seconds: 30,
            wait_seconds: 0,
            retention_seconds: 4 * 24 * 60 * 60,
            largest_message: *MESSAGE_BYTES.end(),
            redrive: None,
        }
    }
}

impl Settings {
    pub(super) fn apply(&mut self, attributes: &BTreeMap<String, String>) -> Result<(), SqsError> {
        for (name, value) in attributes {
            let invalid = || SqsError::InvalidAttributeValue(name.clone());
            let number = |allowed| number_within(value, allowed).ok_or_else(invalid);
            match name.as_str() {
                "DelaySeconds" => self.delay_seconds = number(DELAY_SECONDS)?,
                "VisibilityTimeout" => self.visibility_seconds = number(VISIBILITY_SECONDS)?,
                "ReceiveMessageWaitTimeSeconds" => self.wait_seconds = number(WAIT_SECONDS)?,
                "MessageRetentionPeriod" => self.retention_seconds = number(RETENTION_SECONDS)?,
                "MaximumMessageSize" => self.largest_message = number(MESSAGE_BYTES)?,
                "RedrivePolicy" => {
                    self.redrive = Some(RedrivePolicy::parse(value).ok_or_else(invalid)?)
                }
                _ => return Err(SqsError::InvalidAttributeName(name.clone())),
            }
        }
        Ok(())
    }

    pub(super) fn attributes(&self) -> BTreeMap<&'static str, String> {
        let mut attributes = BTreeMap::from([
            ("DelaySeconds", self.delay_seconds.to_string()),
            ("VisibilityTimeout", self.visibility_seconds.to_string()),
            ("ReceiveMessageWaitTimeSeconds", self.wait_seconds.to_string()),
            ("MessageRetentionPeriod", self.retention_seconds.to_string()),
            ("MaximumMessageSize", self.largest_message.to_string()),
        ]);
        if let Some(redrive) = &self.redrive {
            let policy = json!({
                "deadLetterTargetArn": redrive.target_arn,
                "maxReceiveCount": redrive.max_receive_count,
            });
            attributes.insert("RedrivePolicy", policy.to_string());
        }
        attributes
    }
}

impl RedrivePolicy {
    fn parse(text: &str) -> Option<RedrivePolicy> {
        let policy: Value = serde_json::from_str(text).ok()?;
        let target_arn = policy.get("deadLetterTargetArn")?.as_str()?.to_owned();
        // SQS takes the count as a number or as a string.
        let count = match policy.get("maxReceiveCount")? {
            Value::String(count) => count.clone(),
            count => count.to_string(),
        };
        let max_receive_count = number_within(&count, RECEIVE_COUNTS)?;
        target_arn.starts_with("arn:").then_some(RedrivePolicy { target_arn, max_receive_count })
    }

    pub(super) fn dead_letter_queue(&self) -> &str {
        self.target_arn.rsplit(':').next().unwrap_or_default()
    }
}

fn number_within(text: &str, allowed: RangeInclusive<i64>) -> Option<i64> {
    text.parse().ok().filter(|number| allowed.contains(number))
}

/// The rule for the names of queues and the ids of batch entries.
pub(super) fn is_valid_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    (1..=80).contains(&name.len()) && name.bytes().all(is_allowed)
}
