//! A client that does a bit of everything, retries as the manual says, and counts what it owes.

use std::time::{Duration, Instant};

use senn_core::Digest;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::harness::{Call, Client, Farm, NOTE, QUESTION, Reply, column, text};

/// Far more than a client can spend, so that its balance is debited and never runs out.
const CAP: i64 = 100_000_000;
/// A client has this many files and contacts, so the data that is searched does not grow.
const NAMES: u8 = 3;
const RESTART_TIME: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct Tally {
    pub token_id: String,
    pub cap: Option<i64>,
    /// The price of the results that it got.
    pub credits: i64,
    pub requests: i64,
    pub broken_off: i64,
    /// The 5xx that a retry got, while the killed server's claim still held its key.
    pub excused: i64,
}

pub struct Visitor {
    number: usize,
    /// A client of the server that runs now.
    server: watch::Receiver<Client>,
    token: String,
    owner_key: String,
    random: fastrand::Rng,
    tally: Tally,
}

impl Visitor {
    pub async fn new(number: usize, farm: &Farm, server: watch::Receiver<Client>) -> Self {
        let cap = number.is_multiple_of(4).then_some(CAP);
        let settings = json!({"credits": cap, "rate_limit": 1_000_000});
        let (token_id, agent) = farm.owner.create_token(settings).await;
        Self {
            number,
            server,
            token: agent.secret().into(),
            owner_key: farm.owner.secret().into(),
            random: fastrand::Rng::with_seed(number as u64),
            tally: Tally { token_id, cap, ..Tally::default() },
        }
    }

    pub async fn run(mut self, end: Instant) -> Tally {
        while Instant::now() < end {
            match self.random.u8(..20) {
                0..7 => self.ask().await,
                7..10 => self.train().await,
                10 => self.research().await,
                11 => self.import().await,
                12..15 => drop(self.agent(|agent| agent.get("/search?q=Klauenpflege")).await.ok()),
                15..17 => drop(self.agent(|agent| agent.get("/contacts")).await.ok()),
                _ => {
                    let listing = |agent: &Client| agent.call_tool("list_documents", json!({}));
                    assert_eq!(self.agent(listing).await.ok()["result"]["isError"], false);
                }
            }
        }
        self.tally
    }

    async fn ask(&mut self) {
        let key = self.new_key();
        let answer = self.agent(|agent| agent.ask(QUESTION).key(&key)).await.ok();
        self.tally.credits += i64::from(answer["refused"] == false);
        if self.random.u8(..4) == 0 {
            assert_eq!(self.agent(|agent| agent.ask(QUESTION).key(&key)).await.ok(), answer);
        }
    }

    async fn train(&mut self) {
        let (key, name) = (self.new_key(), format!("{}.md", self.name()));
        let is_readable = self.random.u8(..10) > 0;
        let content = if is_readable { format!("{NOTE}\nBlatt {key}.") } else { "\0".into() };
        let accepted = self.agent(|agent| agent.train(&name, &content).key(&key)).await.ok();
        assert_eq!(self.follow(&accepted, 1).await, is_readable, "{accepted}");
        if !is_readable {
            return;
        }
        let id = text(&accepted["document_id"]);
        let is_deleted = self.random.u8(..4) == 0;
        if is_deleted {
            let status = self.owner(|owner| owner.delete_document(&id)).await.status;
            // A retry finds nothing if the killed server had got that far.
            assert!(status == 200 || status == 404, "{status}");
        }
        let hits = self.agent(|agent| agent.get("/search?limit=50&q=Klauenpflege")).await.ok();
        assert_eq!(column(&hits["items"], "document_id").contains(&id), !is_deleted);
    }

    async fn research(&mut self) {
        let key = self.new_key();
        let started = self.agent(|agent| agent.research(QUESTION).key(&key)).await.ok();
        self.follow(&started, 10).await;
    }

    async fn import(&mut self) {
        let file = format!("Name;Bemerkung\nKunde {};{}", self.name(), self.new_key());
        let announced = json!({"size": file.len(), "sha256": Digest::of(&file)});
        let upload = self.owner(|owner| owner.post("/owner/import-files", announced.clone())).await;
        let upload = upload.ok();
        let put = self.server.borrow().put(&upload, file);
        // The URL has died with its server.
        let Ok(put) = put.try_send().await else { return };
        assert_eq!(put.status, 200);
        let import = json!({"upload_id": upload["upload_id"], "collection": "contacts"});
        let started = self.owner(|owner| owner.post("/owner/imports", import.clone())).await.ok();
        self.follow(&started, 0).await;
    }

    /// Polls a job to its end, and owes `price` if it succeeded.
    async fn follow(&mut self, accepted: &Value, price: i64) -> bool {
        let poll = format!("{}?wait=20", text(&accepted["poll"]));
        let secret = if poll.starts_with("/owner") { &self.owner_key } else { &self.token }.clone();
        // The sweeper may need some minutes to send a lost message again.
        for _ in 0..30 {
            match self.send(&secret, |client| client.get(&poll)).await.ok()["status"].as_str() {
                Some("succeeded") => self.tally.credits += price,
                Some("failed") => return false,
                _ => continue,
            }
            return true;
        }
        panic!("{accepted} did not end");
    }

    async fn agent(&mut self, call: impl Fn(&Client) -> Call) -> Reply {
        self.send(&self.token.clone(), call).await
    }

    async fn owner(&mut self, call: impl Fn(&Client) -> Call) -> Reply {
        self.send(&self.owner_key.clone(), call).await
    }

    /// Sends a request until it has an answer. Only one that a kill broke off may meet a 5xx.
    async fn send(&mut self, secret: &str, call: impl Fn(&Client) -> Call) -> Reply {
        let mut was_broken_off = false;
        loop {
            let client = self.server.borrow_and_update().with(secret);
            self.tally.requests += 1;
            match call(&client).try_send().await {
                Ok(reply) if reply.status < 500 => return reply,
                Ok(reply) => {
                    assert!(std::mem::take(&mut was_broken_off), "{reply:?}");
                    self.tally.excused += 1;
                }
                Err(error) => {
                    let restart = tokio::time::timeout(RESTART_TIME, self.server.changed()).await;
                    assert!(matches!(restart, Ok(Ok(()))), "no kill explains {error:?}");
                    self.tally.broken_off += 1;
                    was_broken_off = true;
                }
            }
        }
    }

    fn name(&mut self) -> String {
        format!("{}-{}", self.number, self.random.u8(..NAMES))
    }

    fn new_key(&mut self) -> String {
        self.random.u64(..).to_string()
    }
}
