//! What happened: the requests as their clients saw them, and the writes that took effect.
//!
//! A *step* is a line's number, and orders everything.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use senn_core::{Clock, Digest, Time};
use senn_store::Entry;
use serde_json::{Map, Value};

use super::script::{Action, Script};
use crate::harness::Reply;

pub struct History {
    pub script: Script,
    pub clock: Clock,
    pub started_at: Time,
    pub lines: Vec<String>,
    pub requests: Vec<Request>,
    pub writes: Vec<Write>,
    pub puts: Vec<Put>,
    /// The messages of the results queue.
    pub results: Vec<Value>,
    /// The bodies of the calls that erased objects.
    pub erasures: Vec<String>,
    /// Each attempt to void a charge: its actor, its step, and whether it was answered.
    pub inquiries: Vec<(usize, usize, bool)>,
    /// Faults and outcomes that only the simulation knows of.
    pub reached: BTreeSet<String>,
    /// As the table has them at the end.
    pub ledger: Vec<Entry>,
    pub credits_left: Option<i64>,
    /// The keys of a deleted workspace's objects.
    pub objects_left: Vec<String>,
}

pub struct Request {
    pub actor: usize,
    pub action: Action,
    pub path: String,
    pub steps: Range<usize>,
    pub times: Range<Time>,
    /// None if its process stopped.
    pub reply: Option<Reply>,
}

/// An object that was put in the inbox.
pub struct Put {
    pub step: usize,
    pub file_name: String,
    pub sha256: Digest,
    pub sequencer: Value,
}

/// An item's new state. The counters of credentials and balances are left out.
pub struct Write {
    pub actor: usize,
    /// The step at which the actor made the call. It may take effect much later.
    pub sent: usize,
    pub step: usize,
    pub time: Time,
    pub kind: String,
    pub key: Value,
    /// In DynamoDB's JSON, and null once it is deleted.
    pub stored: Value,
    /// The same in plain JSON.
    pub item: Value,
}

impl History {
    pub fn new(script: Script, clock: Clock) -> Self {
        Self {
            lines: vec![format!("{script:?}")],
            started_at: clock.now(),
            script,
            clock,
            requests: Vec::new(),
            writes: Vec::new(),
            puts: Vec::new(),
            results: Vec::new(),
            objects_left: Vec::new(),
            erasures: Vec::new(),
            inquiries: Vec::new(),
            reached: BTreeSet::new(),
            ledger: Vec::new(),
            credits_left: None,
        }
    }

    pub fn erases_its_workspace(&self) -> bool {
        self.requests.iter().any(|request| request.action == Action::DeleteWorkspace)
    }

    pub fn step(&self) -> usize {
        self.lines.len()
    }

    pub fn note(&mut self, line: String) {
        let seconds = self.clock.now().since(self.started_at).as_secs_f64();
        self.lines.push(format!("{:4} {seconds:9.3} s  {line}", self.step()));
    }

    pub fn writes_of(&self, kind: &str) -> impl Iterator<Item = &Write> {
        self.writes.iter().filter(move |write| write.kind == kind)
    }

    /// The writes of each item of a kind, by its id.
    pub fn lives(&self, kind: &str) -> BTreeMap<&str, Vec<&Write>> {
        let mut lives = BTreeMap::<_, Vec<_>>::new();
        for write in self.writes_of(kind) {
            lives.entry(write.id()).or_default().push(write);
        }
        lives
    }

    /// The items as they were at `time`.
    pub fn items_at(&self, time: Time) -> impl Iterator<Item = &Write> {
        let writes = self.writes.iter().filter(|write| write.time <= time);
        let last: BTreeMap<_, _> = writes.map(|write| ((&write.kind, write.id()), write)).collect();
        last.into_values().filter(|write| !write.item.is_null())
    }

    pub fn items(&self) -> impl Iterator<Item = &Write> {
        self.items_at(self.clock.now())
    }

    /// The successful requests whose action `is_wanted`, each with its reply's body.
    pub fn successes(
        &self,
        is_wanted: impl Fn(Action) -> bool,
    ) -> impl Iterator<Item = (&Request, Value)> {
        let requests = self.requests.iter().filter(move |request| is_wanted(request.action));
        requests.filter_map(|request| Some((request, request.success()?.json())))
    }
}

impl Request {
    pub fn status(&self) -> Option<u16> {
        self.reply.as_ref().map(|reply| reply.status)
    }

    pub fn success(&self) -> Option<&Reply> {
        self.reply.as_ref().filter(|reply| reply.status < 300)
    }

    pub fn is_replay(&self) -> bool {
        self.success().is_some_and(|reply| reply.headers.contains_key("idempotent-replayed"))
    }

    pub fn made(&self, actor: usize, step: usize) -> bool {
        actor == self.actor && self.steps.start <= step && step <= self.steps.end
    }
}

impl Write {
    pub fn id(&self) -> &str {
        self.key["sk"]["S"].as_str().unwrap()
    }
}

/// The kind of the item that has this key, or these attributes.
pub fn kind_of(key: &Value) -> &str {
    key["pk"]["S"].as_str().unwrap().split_once('#').unwrap().0
}

/// Attributes without DynamoDB's tags.
pub fn plain(attributes: &Value) -> Value {
    let Some(attributes) = attributes.as_object() else { return Value::Null };
    let plain = attributes.iter().map(|(name, value)| (name.clone(), untag(value)));
    plain.collect::<Map<_, _>>().into()
}

fn untag(value: &Value) -> Value {
    let (tag, value) = value.as_object().unwrap().iter().next().unwrap();
    match tag.as_str() {
        "M" => plain(value),
        "L" => value.as_array().unwrap().iter().map(untag).collect(),
        "N" => value.as_str().unwrap().parse().unwrap(),
        "NULL" => Value::Null,
        _ => value.clone(),
    }
}
