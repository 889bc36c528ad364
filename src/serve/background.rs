//! What Lambda's triggers and the services' own expiry do on AWS.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use senn_answer::Researcher;
use senn_core::Prices;
use senn_gateway::Gateway;
use senn_ingest::Parser;
use senn_local::Services;
use senn_store::{Queue, Store};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::aside::aside;

const WORKERS: usize = 3;
const EXPIRE_EVERY: Duration = Duration::from_secs(60);
const LOOK_FOR_ROOM_EVERY: Duration = Duration::from_secs(2);
const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);
/// A worker stops once it next waits for something.
const STOPPING_TIME: Duration = Duration::from_secs(5);

/// The workers and the sweeper.
pub struct Background {
    store: Store,
    services: Services,
    tasks: JoinSet<()>,
}

impl Background {
    pub async fn start(
        store: &Store,
        services: &Services,
        prices: Prices,
        researcher: Researcher,
        parser: &Parser,
        gateway: &Arc<Gateway>,
    ) -> Result<Self> {
        // This process holds the directory, so whoever had a message or a lease is dead.
        services.release_messages().await?;
        store.resume_jobs().await?;
        store.resume_deletions().await?;

        let (researcher, mut tasks) = (Arc::new(researcher), JoinSet::new());
        let both = || (store.clone(), services.clone());
        for _ in 0..WORKERS {
            tasks.spawn(aside(research(both(), researcher.clone())));
            tasks.spawn(refresh(both(), gateway.clone()));
            tasks.spawn(aside(work(both(), parser.clone())));
        }
        tasks.spawn(receive(both(), prices));
        tasks.spawn(store.clone().keep_sweeping());
        tasks.spawn(expire(services.clone()));
        tasks.spawn(recover_from_full_disk(both()));
        Ok(Self { store: store.clone(), services: services.clone(), tasks })
    }

    /// Breaks off the work under way, which costs no job an attempt.
    pub async fn stop(mut self) {
        timeout(STOPPING_TIME, self.tasks.shutdown()).await.ok();
        take_back_work(&self.store, &self.services).await.unwrap_or_else(report);
    }
}

async fn work((store, services): (Store, Services), parser: Parser) {
    let worker = |event| senn_ingest::work(&store, &parser, event);
    keep_triggering(&services, || store.trigger(Queue::Training, worker)).await;
}

async fn research((store, services): (Store, Services), researcher: Arc<Researcher>) {
    let worker = |event| researcher.work(event);
    keep_triggering(&services, || store.trigger(Queue::Research, worker)).await;
}

async fn refresh((store, services): (Store, Services), gateway: Arc<Gateway>) {
    let worker = |event| gateway.work(event);
    keep_triggering(&services, || store.trigger(Queue::Refresh, worker)).await;
}

async fn receive((store, services): (Store, Services), prices: Prices) {
    let worker = |event| senn_ingest::work_on_inbox(&store, event, prices);
    keep_triggering(&services, || store.trigger(Queue::Inbox, worker)).await;
}

async fn keep_triggering<Batch: Future<Output = senn_store::Result<()>>>(
    services: &Services,
    trigger: impl Fn() -> Batch,
) {
    loop {
        if services.is_full() || trigger().await.map_err(report).is_err() {
            sleep(PAUSE_AFTER_ERROR).await;
        }
    }
}

async fn expire(services: Services) {
    loop {
        services.deliver_events().await.unwrap_or_else(report);
        services.expire_items().await.unwrap_or_else(report);
        services.expire_objects(SystemTime::now()).await.unwrap_or_else(report);
        sleep(EXPIRE_EVERY).await;
    }
}

/// A worker that met a full disk may have been unable even to give its job back.
async fn recover_from_full_disk((store, services): (Store, Services)) {
    loop {
        sleep(LOOK_FOR_ROOM_EVERY).await;
        if services.regain_room() {
            take_back_work(&store, &services).await.unwrap_or_else(report);
            services.deliver_events().await.unwrap_or_else(report);
            store.chase_jobs().await.unwrap_or_else(report);
        }
    }
}

async fn take_back_work(store: &Store, services: &Services) -> Result<()> {
    store.take_back_jobs().await?;
    Ok(services.take_back_messages().await?)
}

fn report(error: impl Display) {
    tracing::error!(%error, "background work failed");
}
