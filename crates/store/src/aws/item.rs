use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Deref;

use aws_sdk_dynamodb::types::AttributeValue;
use senn_core::{Stamp, Time};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::counters::Count;
use crate::key::{Due, Key};
use crate::{Result, StoreError};

/// Every item carries it. Raise it, and migrate in [`Stored::decode`], when a shape changes.
pub(super) const FORMAT: u32 = 2;
/// Items of this format need no migration: the fields that they lack have defaults.
const OLDEST_FORMAT: u32 = 1;

pub type Attributes = HashMap<String, AttributeValue>;

pub fn text(value: impl Display) -> AttributeValue {
    AttributeValue::S(value.to_string())
}

pub fn number(value: impl Display) -> AttributeValue {
    AttributeValue::N(value.to_string())
}

/// The `ttl` of an item that may be dropped after `time`.
pub(super) fn time_to_live(time: Time) -> AttributeValue {
    number(time.millis() / 1000 + 1)
}

impl Key {
    pub(crate) fn attributes(&self) -> Attributes {
        HashMap::from([("pk".into(), text(&self.partition)), ("sk".into(), text(&self.sort))])
    }
}

/// Something that the table holds.
pub trait Item: Serialize + DeserializeOwned {
    fn key(&self) -> Key;

    /// When the sweeper is to look at it.
    fn due(&self) -> Option<Due> {
        None
    }

    /// When DynamoDB may drop it. That can take days, so readers must check the time themselves.
    fn expires_at(&self) -> Option<Time> {
        None
    }

    /// What a transaction that writes or removes it at `now` adds to a counter.
    fn count(&self, _now: Time) -> Option<Count> {
        None
    }

    fn encode(&self, stamp: Stamp) -> Result<Attributes> {
        let key = self.key();
        let mut attributes: Attributes = serde_dynamo::to_item(self)
            .map_err(|_| StoreError::Broken(format!("a {} item cannot be encoded", key.kind)))?;
        attributes.extend(key.attributes());
        attributes.insert("format".into(), number(FORMAT));
        attributes.insert("stamp".into(), text(stamp));
        if let Some(due) = self.due() {
            attributes.insert("due_group".into(), text(key.kind.partition(due.shard)));
            attributes.insert("due_time".into(), number(due.at.millis()));
        }
        if let Some(time) = self.expires_at() {
            attributes.insert("ttl".into(), time_to_live(time));
        }
        Ok(attributes)
    }
}

/// An item as it was read. The stamp names the write that made it, and a change to the item goes
/// through only while that is still the last.
#[derive(Clone, Debug)]
pub struct Stored<T> {
    pub value: T,
    pub stamp: Stamp,
}

impl<T: DeserializeOwned> Stored<T> {
    pub fn decode(attributes: Attributes) -> Result<Self> {
        let field = |name| attributes.get(name).and_then(|value| value.as_s().ok());
        let partition = field("pk").cloned().unwrap_or_default();
        // The decoder's own message is left out, as it may quote a user's text.
        let unreadable = |why| StoreError::Broken(format!("an item of {partition} {why}"));
        if !(OLDEST_FORMAT..=FORMAT).any(|known| attributes.get("format") == Some(&number(known))) {
            return Err(unreadable("was written by a newer Senn"));
        }
        let stamp = field("stamp").and_then(|stamp| stamp.parse().ok());
        match (serde_dynamo::from_item(attributes), stamp) {
            (Ok(value), Some(stamp)) => Ok(Self { value, stamp }),
            _ => Err(unreadable("is damaged")),
        }
    }
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
