//! Bucket notifications to queues, for new objects.
//!
//! An event is stored in the transaction that puts its object, and removed once its queue has it.
//! So, as on AWS, it may come twice but is never lost.

use rusqlite::Connection;
use s3s::dto::{NotificationConfiguration, QueueConfiguration};
use s3s::s3_error;
use serde_json::{Value, json};

use super::error::StorageError;
use super::storage::{Bucket, Storage};
use super::upload::Upload;
use crate::LocalError;
use crate::sqs::Sqs;

/// The ids of events never repeat, and serve as sequencers.
pub(super) const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS subscriptions (
        bucket TEXT NOT NULL,
        prefix TEXT NOT NULL,
        queue TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        queue TEXT NOT NULL,
        body TEXT NOT NULL
    );
";

impl Bucket<'_> {
    /// Replaces the bucket's notifications, and sends each queue S3's test event.
    pub(super) fn subscribe(&self, wanted: NotificationConfiguration) -> Result<(), StorageError> {
        let has_other_targets = wanted.event_bridge_configuration.is_some()
            || wanted.lambda_function_configurations.is_some()
            || wanted.topic_configurations.is_some();
        if has_other_targets {
            return Err(s3_error!(NotImplemented, "The embedded S3 notifies only queues.").into());
        }
        let transaction = self.catalogue.unchecked_transaction()?;
        transaction.execute("DELETE FROM subscriptions WHERE bucket = ?1", [self.name])?;
        for target in wanted.queue_configurations.unwrap_or_default() {
            let queue = target.queue_arn.rsplit(':').next().unwrap_or_default();
            let row = (self.name, prefix_of(&target)?, queue);
            transaction.execute("INSERT INTO subscriptions VALUES (?1, ?2, ?3)", row)?;
            let test =
                json!({"Service": "Amazon S3", "Event": "s3:TestEvent", "Bucket": self.name});
            self.store_event(queue, |_| test)?;
        }
        Ok(transaction.commit()?)
    }

    pub(super) fn raise_put_event(&self, key: &str, upload: &Upload) -> rusqlite::Result<()> {
        let mut subscribed = self.catalogue.prepare_cached(
            "SELECT queue FROM subscriptions WHERE bucket = ?1 AND prefix = substr(?2, 1, length(prefix))",
        )?;
        for queue in subscribed.query_map((self.name, key), |row| row.get::<_, String>(0))? {
            self.store_event(&queue?, |id| {
                let object = json!({
                    "key": encode_key(key),
                    "size": upload.size,
                    "eTag": upload.etag,
                    "sequencer": format!("{id:018X}"),
                });
                json!({"Records": [{
                    "eventVersion": "2.1",
                    "eventSource": "aws:s3",
                    "eventName": "ObjectCreated:Put",
                    "s3": {"s3SchemaVersion": "1.0", "bucket": {"name": self.name}, "object": object},
                }]})
            })?;
        }
        Ok(())
    }

    fn store_event(&self, queue: &str, body: impl FnOnce(i64) -> Value) -> rusqlite::Result<()> {
        self.catalogue.execute("INSERT INTO events (queue, body) VALUES (?1, '')", [queue])?;
        let id = self.catalogue.last_insert_rowid();
        let update = "UPDATE events SET body = ?1 WHERE id = ?2";
        self.catalogue.execute(update, (body(id).to_string(), id)).map(drop)
    }
}

impl Storage {
    /// Moves the stored events to their queues.
    pub(super) async fn deliver_events(&self, sqs: &Sqs) -> Result<(), LocalError> {
        let _alone = self.delivering.lock().await;
        for (id, queue, body) in self.catalogue.run(stored_events).await? {
            if let Err(error) = sqs.send_to(queue, body).await {
                // It stays, for when its queue is there.
                tracing::warn!(%error, "a bucket's event was not delivered");
                continue;
            }
            let remove = move |catalogue: &mut Connection| {
                Ok::<_, LocalError>(catalogue.execute("DELETE FROM events WHERE id = ?1", [id])?)
            };
            self.catalogue.run(remove).await?;
        }
        Ok(())
    }
}

/// A key as S3 gives it in events, and in listings that ask for it.
pub(super) fn encode_key(key: &str) -> String {
    form_urlencoded::byte_serialize(key.as_bytes()).collect::<String>().replace("%2F", "/")
}

fn stored_events(catalogue: &mut Connection) -> Result<Vec<(i64, String, String)>, LocalError> {
    let mut events = catalogue.prepare_cached("SELECT id, queue, body FROM events ORDER BY id")?;
    Ok(events.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

fn prefix_of(target: &QueueConfiguration) -> Result<&str, StorageError> {
    let is_put = |event: &str| matches!(event, "s3:ObjectCreated:*" | "s3:ObjectCreated:Put");
    let only_puts = target.events.iter().all(|event| is_put(event.as_ref()));
    let rules =
        target.filter.as_ref().and_then(|filter| filter.key.as_ref()?.filter_rules.as_deref());
    match rules.unwrap_or_default() {
        [] if only_puts => Ok(""),
        [rule]
            if only_puts
                && rule
                    .name
                    .as_ref()
                    .is_some_and(|name| name.as_str().eq_ignore_ascii_case("prefix")) =>
        {
            Ok(rule.value.as_deref().unwrap_or_default())
        }
        _ => {
            Err(s3_error!(NotImplemented, "The embedded S3 announces only puts, by prefix.").into())
        }
    }
}
