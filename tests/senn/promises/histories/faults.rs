//! What can become of a call or a message, and the seeded choice between those.

use std::collections::HashMap;

use bytes::Bytes;
use fastrand::Rng;
use http::Response;
use serde_json::json;

use super::script::Script;
use super::services::Call;

/// After so many in an act, all goes well, so that every job has the chance to end.
const MOST_FAULTS: usize = 6;
/// How often the SDK repeats a call.
const SDK_RETRIES: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It fails without effect.
    Lost,
    /// It takes effect, and then fails.
    Unanswered,
    /// It fails, and takes effect later.
    Late,
    Throttled,
    /// It meets another transaction.
    Conflict,
    /// Its process stands still, often past its deadline or its lease.
    Stalled,
    /// Its process dies before it takes effect.
    StopBefore,
    StopAfter,
    /// It reads the past.
    Stale,
    /// It leaves a part of its batch.
    Unprocessed,
}

impl Fault {
    pub const ALL: [Self; 10] = [
        Self::Lost,
        Self::Unanswered,
        Self::Late,
        Self::Throttled,
        Self::Conflict,
        Self::Stalled,
        Self::StopBefore,
        Self::StopAfter,
        Self::Stale,
        Self::Unprocessed,
    ];

    fn can_meet(self, call: &Call) -> bool {
        match self {
            Self::Lost | Self::Throttled | Self::Stalled | Self::StopBefore => true,
            Self::Unanswered | Self::Late | Self::StopAfter => call.is_write(),
            Self::Conflict => {
                call.is_write()
                    && call.operation.contains("Item")
                    && !call.operation.starts_with("Batch")
            }
            Self::Unprocessed => call.operation == "BatchGetItem",
            Self::Stale => false,
        }
    }
}

pub struct Dice {
    pub random: Rng,
    /// The faults that this act may still have.
    left: usize,
    /// Calls that go on failing, by actor and label, and how often.
    outages: HashMap<(usize, String), (Fault, u8)>,
}

impl Dice {
    pub fn new(random: Rng) -> Self {
        Self { random, left: 0, outages: HashMap::new() }
    }

    pub fn begin_act(&mut self, has_faults: bool) {
        self.left = if has_faults { MOST_FAULTS } else { 0 };
    }

    pub fn fault_of(&mut self, call: &Call, script: &Script) -> Option<Fault> {
        let caller = (call.actor, call.label.clone());
        if let Some((fault, times @ 1..)) = self.outages.get_mut(&caller) {
            *times -= 1;
            return Some(*fault);
        }
        if call.may_lag() && self.random.bool() {
            return Some(Fault::Stale);
        }
        // The most depends on a transaction, and the least on a read.
        let dullness = match call.operation.as_str() {
            "TransactWriteItems" if call.label != "TransactWriteItems LITTER" => 1,
            "BatchGetItem" => 2,
            _ if call.is_write() => 2,
            _ => 6,
        };
        let possible: Vec<_> = script.faults.iter().filter(|fault| fault.can_meet(call)).collect();
        if possible.is_empty() || !self.strikes(script.rarity * dullness) {
            return None;
        }
        let fault = *self.random.choice(possible)?;
        let lasting = match fault {
            Fault::Lost | Fault::Unanswered | Fault::Late => Some(Fault::Lost),
            Fault::Throttled => Some(Fault::Throttled),
            _ => None,
        };
        if let Some(lasting) = lasting.filter(|_| self.random.u8(..3) > 0) {
            self.outages.insert(caller, (lasting, SDK_RETRIES));
        }
        Some(fault)
    }

    /// Milliseconds until a call arrives.
    pub fn latency(&mut self, call: &Call, fault: Option<Fault>, is_client: bool) -> u64 {
        match fault {
            Some(Fault::Stalled) if is_client => self.random.u64(20_000..50_000),
            Some(Fault::Stalled) => self.random.u64(250_000..500_000),
            // A duplicate that waits for its first would otherwise read thousands of times.
            _ if call.label == "GetItem REPLAY" => self.random.u64(1..15_000),
            _ => self.random.u64(1..30),
        }
    }

    /// Milliseconds until each delivery of a message, which come in any order, and what is odd.
    pub fn deliveries(&mut self) -> (Vec<u64>, Option<&'static str>) {
        let (soon, late) = (self.random.u64(1..200), self.random.u64(1_000..400_000));
        if !self.strikes(3) {
            return (vec![soon], None);
        }
        match self.random.u8(..5) {
            0 | 1 => (vec![soon, self.random.u64(1..200)], Some("message duplicated")),
            2 => (vec![soon, late], Some("message duplicated")),
            3 => (vec![late], Some("message delayed")),
            _ => (Vec::new(), Some("message lost")),
        }
    }

    fn strikes(&mut self, one_in: usize) -> bool {
        let strikes = self.left > 0 && self.random.usize(..one_in) == 0;
        self.left -= usize::from(strikes);
        strikes
    }
}

/// How the call's service says that it is too busy.
pub fn throttling(call: &Call) -> Response<Bytes> {
    let (status, body) = match call.operation.as_str() {
        "SendMessage" => (400, json!({"__type": "com.amazonaws.sqs#RequestThrottled"}).to_string()),
        _ if call.input.is_null() => (503, "<Error><Code>SlowDown</Code></Error>".into()),
        _ => (
            400,
            json!({"__type": "com.amazon.coral.availability#ThrottlingException"}).to_string(),
        ),
    };
    Response::builder().status(status).body(body.into()).unwrap()
}
