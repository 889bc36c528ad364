//! Hourly counters that go up in the same transaction as the item which they count.
//!
//! Two transactions that touch one item cancel each other. So each transaction under way has a
//! *lane* to itself, a counter has an item for each lane, and a reader adds the lanes up.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use senn_core::{Stamp, Time, WorkspaceId};
use serde::{Deserialize, Serialize};

use crate::key::{Key, Kind};

pub const HOUR: Duration = Duration::from_secs(60 * 60);
/// No reader looks back further than three hours.
const LIFE: Duration = Duration::from_secs(24 * 60 * 60);

/// The numbers of a counter. Its topic says what each means.
pub type Amounts = [i64; 4];

/// What one write adds to a counter.
#[derive(Clone)]
pub struct Count {
    topic: &'static str,
    workspace: WorkspaceId,
    pub(super) hour: Time,
    /// Tells apart the counters of one topic and hour. It is JSON.
    pub(super) subject: String,
    pub(super) amounts: Amounts,
}

impl Count {
    pub fn new(
        topic: &'static str,
        workspace: WorkspaceId,
        at: Time,
        subject: impl Serialize,
        amounts: Amounts,
    ) -> Self {
        let subject = serde_json::json!(subject).to_string();
        Self { topic, workspace, hour: hour_of(at), subject, amounts }
    }

    /// `place` is its position among a transaction's counts, which must not name an item twice.
    pub(super) fn key(&self, lane: Stamp, place: usize) -> Key {
        let (start, subject) = (sort_key_at(self.topic, self.hour), &self.subject);
        Kind::Counter.key(self.workspace, format_args!("{start}/{subject}/{lane}/{place}"))
    }

    pub(super) fn expires_at(&self) -> Time {
        self.hour + LIFE
    }
}

/// One lane's share of a counter, as it is stored.
#[derive(Deserialize)]
pub(super) struct Share {
    pub hour: Time,
    pub subject: String,
    n0: i64,
    n1: i64,
    n2: i64,
    n3: i64,
}

impl Share {
    pub fn add_to(&self, sums: &mut Amounts) {
        for (sum, amount) in sums.iter_mut().zip([self.n0, self.n1, self.n2, self.n3]) {
            *sum = sum.saturating_add(amount);
        }
    }
}

/// A process's lanes that no transaction is using. Reusing them keeps a counter's items few.
#[derive(Default)]
pub struct Lanes(Mutex<Vec<Stamp>>);

impl Lanes {
    pub(super) fn take(&self) -> Option<Stamp> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    pub(super) fn give_back(&self, lane: Stamp) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(lane);
    }
}

/// The start of the hour that `time` is in. A day in Zurich starts on the hour too.
pub fn hour_of(time: Time) -> Time {
    Time::from_millis(time.millis() - time.millis() % HOUR.as_millis() as i64)
}

/// The first hour from which a transaction may still be on its way at `now`.
///
/// A function lives 15 minutes at most, and AWS takes no request that was signed more than 15
/// minutes ago. So whatever was dated an hour ago has landed, or never will.
pub fn first_open_hour(now: Time) -> Time {
    hour_of(Time::from_millis(now.millis() - HOUR.as_millis() as i64))
}

/// What the sort keys of a topic's counters for `hour` start with.
pub(super) fn sort_key_at(topic: &str, hour: Time) -> String {
    format!("{topic}/{:015}", hour.millis())
}
