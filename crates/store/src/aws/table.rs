//! Reads of the table, all consistent but those of the due index, and erasing a partition.

use std::collections::BTreeMap;

use aws_sdk_dynamodb::operation::query::builders::QueryFluentBuilder;
use aws_sdk_dynamodb::types::{DeleteRequest, KeysAndAttributes, WriteRequest};
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use senn_core::{Time, WorkspaceId};
use serde::de::DeserializeOwned;

use super::counters::{Share, sort_key_at};
use super::{Amounts, Attributes, Item, Stored, number, text};
use crate::key::{DUE_INDEX, DUE_SHARDS, Key, Kind};
use crate::{Backoff, Result, Store, StoreError};

const BATCH_ITEMS: usize = 25;
const BATCH_TRIES: usize = 20;

/// The items that a batch found, in no order.
pub(crate) struct Batch(Vec<Attributes>);

impl Batch {
    /// The stored item that has the key of `absent`. If there is none, `absent` itself.
    pub fn stored_or<T: Item>(&mut self, absent: T) -> Result<T> {
        let key = absent.key().attributes();
        let has_key =
            |item: &Attributes| key.iter().all(|(name, value)| item.get(name) == Some(value));
        let Some(position) = self.0.iter().position(has_key) else { return Ok(absent) };
        Ok(Stored::decode(self.0.swap_remove(position))?.value)
    }
}

impl Store {
    pub(crate) fn table(&self) -> &str {
        &self.clients.resources.table
    }

    pub(crate) async fn get<T: Item>(&self, key: &Key) -> Result<Option<Stored<T>>> {
        let request = self.clients.dynamodb.get_item().table_name(self.table());
        let reply = request.set_key(Some(key.attributes())).consistent_read(true).send().await?;
        reply.item.map(Stored::decode).transpose()
    }

    /// Several items in one call. DynamoDB may leave some keys for another.
    pub(crate) async fn get_batch(&self, keys: &[Key]) -> Result<Batch> {
        let keys = keys.iter().map(Key::attributes).collect();
        let mut wanted =
            KeysAndAttributes::builder().set_keys(Some(keys)).consistent_read(true).build()?;
        let (mut found, mut backoff) = (Vec::new(), Backoff::default());
        for _ in 0..BATCH_TRIES {
            let batch = self.clients.dynamodb.batch_get_item();
            let reply = batch.request_items(self.table(), wanted).send().await?;
            found.extend(reply.responses.into_iter().flatten().flat_map(|(_, items)| items));
            let mut left = reply.unprocessed_keys.into_iter().flatten();
            let Some((_, left)) = left.find(|(_, left)| !left.keys.is_empty()) else {
                return Ok(Batch(found));
            };
            wanted = left;
            backoff.pause().await;
        }
        Err(StoreError::Unavailable("a batch stayed unprocessed".into()))
    }

    /// A partition's items whose sort key is past `after`, in order, fetched as they are taken.
    /// `expected` is how many the caller is likely to take.
    pub(crate) fn partition<T: Item + Send + 'static>(
        &self,
        partition: String,
        after: Option<String>,
        expected: Option<i32>,
    ) -> BoxStream<'static, Result<T>> {
        let mut query = self.query_partition(partition).set_limit(expected);
        if let Some(after) = after {
            query = query
                .key_condition_expression("pk = :pk AND sk > :after")
                .expression_attribute_values(":after", text(after));
        }
        decoded(query)
    }

    /// The items of a partition whose sort key starts with `prefix`, in order.
    pub(crate) fn range<T: Item + Send + 'static>(
        &self,
        partition: String,
        prefix: &str,
    ) -> BoxStream<'static, Result<T>> {
        decoded(self.query_range(partition, prefix))
    }

    /// The same with their stamps, for a caller who may change one.
    pub(crate) fn stored_range<T: Item + Send + 'static>(
        &self,
        partition: String,
        prefix: &str,
    ) -> BoxStream<'static, Result<Stored<T>>> {
        items(self.query_range(partition, prefix)).map(|item| Stored::decode(item?)).boxed()
    }

    /// The items of a partition whose sort key is within `bounds`, in order.
    pub(crate) fn between<T: DeserializeOwned + Send + 'static>(
        &self,
        partition: String,
        bounds: [String; 2],
    ) -> BoxStream<'static, Result<T>> {
        // DynamoDB refuses such bounds.
        if bounds[0] > bounds[1] {
            return stream::empty().boxed();
        }
        decoded(self.query_between(partition, bounds))
    }

    /// The same, last first.
    pub(crate) fn backwards<T: Item + Send + 'static>(
        &self,
        partition: String,
        bounds: [String; 2],
        expected: i32,
    ) -> BoxStream<'static, Result<T>> {
        decoded(self.query_between(partition, bounds).scan_index_forward(false).limit(expected))
    }

    /// A topic's counters from the hour `first` on, by their hour and their subject.
    pub(crate) async fn counters<Subject: DeserializeOwned + Ord>(
        &self,
        topic: &str,
        workspace: WorkspaceId,
        first: Time,
    ) -> Result<BTreeMap<(Time, Subject), Amounts>> {
        let bounds = [sort_key_at(topic, first), format!("{topic}/~")];
        let mut shares = self.between::<Share>(Kind::Counter.partition(workspace), bounds);
        let mut counters = BTreeMap::new();
        while let Some(share) = shares.try_next().await? {
            let subject = serde_json::from_str(&share.subject)
                .map_err(|_| StoreError::Broken(format!("a counter of {topic} is damaged")))?;
            share.add_to(counters.entry((share.hour, subject)).or_default());
        }
        Ok(counters)
    }

    /// The keys of items of `kind` that were due by `time`. The index lags: read each again.
    pub(crate) fn due(&self, kind: Kind, time: Time) -> BoxStream<'static, Result<Key>> {
        let shards = (0..DUE_SHARDS).map(|shard| {
            let query = self.clients.dynamodb.query().table_name(self.table());
            items(
                query
                    .index_name(DUE_INDEX)
                    .key_condition_expression("due_group = :group AND due_time <= :time")
                    .expression_attribute_values(":group", text(kind.partition(shard)))
                    .expression_attribute_values(":time", number(time.millis())),
            )
        });
        let to_key = move |item: Attributes| {
            let part = |name| item.get(name).and_then(|value| value.as_s().ok()).cloned();
            let (partition, sort) = part("pk").zip(part("sk")).unwrap_or_default();
            Key { kind, partition, sort }
        };
        stream::select_all(shards).map_ok(to_key).boxed()
    }

    pub(crate) async fn erase_partition(&self, partition: String) -> Result<()> {
        self.erase(self.query_partition(partition)).await
    }

    pub(crate) async fn erase_range(&self, partition: String, prefix: &str) -> Result<()> {
        self.erase(self.query_range(partition, prefix)).await
    }

    async fn erase(&self, query: QueryFluentBuilder) -> Result<()> {
        let keys = items(query.projection_expression("pk, sk"));
        let mut batches = keys.try_chunks(BATCH_ITEMS);
        while let Some(batch) = batches.try_next().await.map_err(|failed| failed.1)? {
            self.delete_batch(batch).await?;
        }
        Ok(())
    }

    async fn delete_batch(&self, keys: Vec<Attributes>) -> Result<()> {
        let mut requests = Vec::new();
        for key in keys {
            let delete = DeleteRequest::builder().set_key(Some(key)).build()?;
            requests.push(WriteRequest::builder().delete_request(delete).build());
        }
        let mut backoff = Backoff::default();
        for _ in 0..BATCH_TRIES {
            let batch = self.clients.dynamodb.batch_write_item();
            let reply = batch.request_items(self.table(), requests).send().await?;
            requests = reply.unprocessed_items.into_iter().flatten().flat_map(|(_, r)| r).collect();
            if requests.is_empty() {
                return Ok(());
            }
            backoff.pause().await;
        }
        Err(StoreError::Unavailable("a batch stayed unprocessed".into()))
    }

    fn query_between(&self, partition: String, [first, last]: [String; 2]) -> QueryFluentBuilder {
        (self.query_partition(partition))
            .key_condition_expression("pk = :pk AND sk BETWEEN :first AND :last")
            .expression_attribute_values(":first", text(first))
            .expression_attribute_values(":last", text(last))
    }

    fn query_range(&self, partition: String, prefix: &str) -> QueryFluentBuilder {
        (self.query_partition(partition))
            .key_condition_expression("pk = :pk AND begins_with(sk, :prefix)")
            .expression_attribute_values(":prefix", text(prefix))
    }

    fn query_partition(&self, partition: String) -> QueryFluentBuilder {
        let query = self.clients.dynamodb.query().table_name(self.table());
        query
            .consistent_read(true)
            .key_condition_expression("pk = :pk")
            .expression_attribute_values(":pk", text(partition))
    }
}

fn decoded<T: DeserializeOwned + Send + 'static>(
    query: QueryFluentBuilder,
) -> BoxStream<'static, Result<T>> {
    items(query).map(|item| Ok(Stored::decode(item?)?.value)).boxed()
}

/// Every item of a query. Only a missing last key ends it: a page may be empty and not the last.
fn items(first: QueryFluentBuilder) -> BoxStream<'static, Result<Attributes>> {
    let pages = stream::try_unfold(Some(first), |query| async move {
        let Some(query) = query else { return Ok::<_, StoreError>(None) };
        let page = query.clone().send().await?;
        // A caller that reads past what it expected is filtering, so it gets full pages from here.
        let next = (page.last_evaluated_key.filter(|key| !key.is_empty()))
            .map(|key| query.set_limit(None).set_exclusive_start_key(Some(key)));
        Ok(Some((stream::iter(page.items.into_iter().flatten().map(Ok)), next)))
    });
    pages.try_flatten().boxed()
}
