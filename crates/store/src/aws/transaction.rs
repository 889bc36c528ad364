//! Writes to the table, each conditional on what was read.

use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;
use aws_sdk_dynamodb::types::{
    CancellationReason, ConditionCheck, Delete, Put, ReturnValue, TransactWriteItem, Update,
};
use senn_core::Stamp;

use super::item::{FORMAT, time_to_live};
use super::{Attributes, Count, Item, Stored, number, text};
use crate::backoff::past_conflicts;
use crate::key::{Key, Kind};
use crate::{Result, Store, StoreError};

/// Changes that are made all together, or not at all.
#[derive(Clone)]
pub struct Transaction {
    table: String,
    stamp: Stamp,
    actions: Vec<(Kind, TransactWriteItem)>,
    counts: Vec<Count>,
}

/// What must hold of an item for it to be written.
#[derive(Clone, Copy)]
enum Expect {
    Absent,
    Present,
    Stamped(Stamp),
}

impl Expect {
    fn stamp_of<T>(read: Option<&Stored<T>>) -> Self {
        read.map_or(Self::Absent, |read| Self::Stamped(read.stamp))
    }

    fn expression(self) -> &'static str {
        match self {
            Self::Absent => "attribute_not_exists(pk)",
            Self::Present => "attribute_exists(pk)",
            Self::Stamped(_) => "stamp = :read",
        }
    }

    fn values(self) -> Option<Attributes> {
        let Self::Stamped(stamp) = self else { return None };
        Some(Attributes::from([(":read".into(), text(stamp))]))
    }
}

impl Transaction {
    /// Writes `item` in the place of `read`, or where there is none yet.
    pub(crate) fn write<T: Item>(&mut self, read: Option<&Stored<T>>, item: &T) -> Result<()> {
        self.put(item, Some(Expect::stamp_of(read)))
    }

    /// Writes `item` without a condition. That of another item in the transaction must protect it.
    pub(crate) fn overwrite<T: Item>(&mut self, item: &T) -> Result<()> {
        self.put(item, None)
    }

    pub(crate) fn create<T: Item>(&mut self, item: &T) -> Result<()> {
        self.write(None, item)
    }

    pub(crate) fn remove<T: Item>(&mut self, read: &Stored<T>) -> Result<()> {
        self.counts.extend(read.count(self.stamp.made_at()));
        self.delete(&read.key(), Some(Expect::Stamped(read.stamp)))
    }

    /// Removes an item that must still be there, whoever wrote it.
    pub(crate) fn remove_present(&mut self, key: &Key) -> Result<()> {
        self.delete(key, Some(Expect::Present))
    }

    pub(crate) fn remove_if_any(&mut self, key: &Key) -> Result<()> {
        self.delete(key, None)
    }

    pub(crate) fn require_unchanged<T: Item>(&mut self, read: &Stored<T>) -> Result<()> {
        let (key, expect) = (read.key(), Expect::Stamped(read.stamp));
        let check = ConditionCheck::builder()
            .table_name(&self.table)
            .set_key(Some(key.attributes()))
            .condition_expression(expect.expression())
            .set_expression_attribute_values(expect.values());
        self.push(&key, TransactWriteItem::builder().condition_check(check.build()?).build())
    }

    /// Takes `amount` off a number without reading it, unless that would take it below zero.
    pub(crate) fn subtract(&mut self, key: &Key, attribute: &str, amount: i64) -> Result<()> {
        let update = Update::builder()
            .table_name(&self.table)
            .set_key(Some(key.attributes()))
            .update_expression(format!("SET {attribute} = {attribute} - :amount"))
            .condition_expression(format!("{attribute} >= :amount"))
            .expression_attribute_values(":amount", number(amount));
        self.push(key, TransactWriteItem::builder().update(update.build()?).build())
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.actions.extend(other.actions);
        self.counts.extend(other.counts);
    }

    /// The same transaction, with the updates that add its counts to `lane`.
    fn on_lane(&self, lane: Stamp) -> Result<Self> {
        let mut transaction = self.clone();
        for (place, count) in self.counts.iter().enumerate() {
            let key = count.key(lane, place);
            let mut update = Update::builder()
                .table_name(&self.table)
                .set_key(Some(key.attributes()))
                .update_expression(
                    "SET #format = :format, #stamp = :stamp, #ttl = :ttl, #hour = :hour, \
                     #subject = :subject ADD n0 :n0, n1 :n1, n2 :n2, n3 :n3",
                );
            for (name, value) in [
                ("format", number(FORMAT)),
                ("stamp", text(self.stamp)),
                ("ttl", time_to_live(count.expires_at())),
                ("hour", text(count.hour)),
                ("subject", text(&count.subject)),
            ] {
                update = (update.expression_attribute_names(format!("#{name}"), name))
                    .expression_attribute_values(format!(":{name}"), value);
            }
            for (position, amount) in count.amounts.iter().enumerate() {
                update =
                    update.expression_attribute_values(format!(":n{position}"), number(amount));
            }
            transaction.push(&key, TransactWriteItem::builder().update(update.build()?).build())?;
        }
        Ok(transaction)
    }

    fn put<T: Item>(&mut self, item: &T, expect: Option<Expect>) -> Result<()> {
        self.counts.extend(item.count(self.stamp.made_at()));
        let put = Put::builder()
            .table_name(&self.table)
            .set_item(Some(item.encode(self.stamp)?))
            .set_condition_expression(expect.map(|expect| expect.expression().into()))
            .set_expression_attribute_values(expect.and_then(Expect::values));
        self.push(&item.key(), TransactWriteItem::builder().put(put.build()?).build())
    }

    fn delete(&mut self, key: &Key, expect: Option<Expect>) -> Result<()> {
        let delete = Delete::builder()
            .table_name(&self.table)
            .set_key(Some(key.attributes()))
            .set_condition_expression(expect.map(|expect| expect.expression().into()))
            .set_expression_attribute_values(expect.and_then(Expect::values));
        self.push(key, TransactWriteItem::builder().delete(delete.build()?).build())
    }

    fn push(&mut self, key: &Key, action: TransactWriteItem) -> Result<()> {
        self.actions.push((key.kind, action));
        Ok(())
    }

    /// The error has the kind of the first action that failed its condition. So a caller who tells
    /// failures apart adds the actions in the order of their importance.
    fn explain(&self, reasons: &[CancellationReason]) -> StoreError {
        let position = |code| reasons.iter().position(|reason| reason.code() == Some(code));
        if let Some((kind, _)) =
            position("ConditionalCheckFailed").and_then(|i| self.actions.get(i))
        {
            return StoreError::Stale(*kind);
        }
        let passing = ["TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"];
        if passing.into_iter().any(|code| position(code).is_some()) {
            return StoreError::Conflict;
        }
        let codes: Vec<_> = reasons.iter().filter_map(CancellationReason::code).collect();
        StoreError::Broken(format!("a transaction was cancelled: {}", codes.join(", ")))
    }
}

impl Store {
    /// A transaction with nothing in it yet.
    pub fn transaction(&self) -> Transaction {
        let (actions, counts) = Default::default();
        Transaction { table: self.table().into(), stamp: self.new_id(), actions, counts }
    }

    /// The SDK's own retries repeat the request's token, so DynamoDB applies it once.
    pub(crate) async fn commit(&self, transaction: &Transaction) -> Result<()> {
        self.commit_under(None, transaction).await
    }

    /// For a transaction that only creates items which are soon removed. A copy of it that was held
    /// up on its way would then pass its conditions again, so every try has the same token.
    pub(crate) async fn commit_once(&self, transaction: &Transaction) -> Result<()> {
        self.commit_under(Some(transaction.stamp.to_string()), transaction).await
    }

    async fn commit_under(&self, token: Option<String>, transaction: &Transaction) -> Result<()> {
        if transaction.counts.is_empty() {
            return self.transact(token, transaction).await;
        }
        let lane = self.lanes.take().unwrap_or_else(|| self.new_id());
        let outcome = self.transact(token, &transaction.on_lane(lane)?).await;
        self.lanes.give_back(lane);
        outcome
    }

    async fn transact(&self, token: Option<String>, transaction: &Transaction) -> Result<()> {
        past_conflicts(|| async {
            let actions = transaction.actions.iter().map(|(_, action)| action.clone()).collect();
            let request = self.clients.dynamodb.transact_write_items();
            let request = request.set_client_request_token(token.clone());
            let Err(error) = request.set_transact_items(Some(actions)).send().await else {
                return Ok(());
            };
            match error.as_service_error() {
                Some(TransactWriteItemsError::TransactionCanceledException(cancelled)) => {
                    Err(transaction.explain(cancelled.cancellation_reasons()))
                }
                _ => Err(error.into()),
            }
        })
        .await
    }

    /// [`Transaction::write`] on its own, at half the price. It adds to no counter.
    pub(crate) async fn write<T: Item>(
        &self,
        read: Option<&Stored<T>>,
        item: T,
    ) -> Result<Stored<T>> {
        let (expect, stamp, kind) = (Expect::stamp_of(read), self.new_id(), item.key().kind);
        // The SDK may repeat a put that has taken effect, which then finds its own stamp.
        let request = (self.clients.dynamodb.put_item().table_name(self.table()))
            .set_item(Some(item.encode(stamp)?))
            .condition_expression(format!("{} OR stamp = :own", expect.expression()))
            .set_expression_attribute_values(expect.values())
            .expression_attribute_values(":own", text(stamp));
        past_conflicts(|| async {
            match request.clone().send().await {
                Ok(_) => Ok(()),
                Err(error) => Err(match error.as_service_error() {
                    Some(e) if e.is_conditional_check_failed_exception() => StoreError::Stale(kind),
                    _ => error.into(),
                }),
            }
        })
        .await?;
        Ok(Stored { value: item, stamp })
    }

    /// Removes an item, if there is one and it has `stamp` when that is given, and returns it.
    pub(crate) async fn take<T: Item>(&self, key: &Key, stamp: Option<Stamp>) -> Result<Option<T>> {
        let expect = stamp.map(Expect::Stamped);
        let request = (self.clients.dynamodb.delete_item().table_name(self.table()))
            .set_key(Some(key.attributes()))
            .set_condition_expression(expect.map(|expect| expect.expression().into()))
            .set_expression_attribute_values(expect.and_then(Expect::values))
            .return_values(ReturnValue::AllOld);
        let removed = past_conflicts(|| async {
            match request.clone().send().await {
                Ok(reply) => Ok(reply.attributes.filter(|item| !item.is_empty())),
                Err(error) => match error.as_service_error() {
                    Some(e) if e.is_conditional_check_failed_exception() => Ok(None),
                    _ => Err(error.into()),
                },
            }
        });
        removed.await?.map(|item| Ok(Stored::decode(item)?.value)).transpose()
    }
}
