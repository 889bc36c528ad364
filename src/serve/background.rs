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

use super::aside::aside;

const WORKERS: usize = 3;
const SWEEP_EVERY: Duration = Duration::from_secs(60);
const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);

pub async fn start(
    store: &Store,
    services: &Services,
    prices: Prices,
    researcher: Researcher,
    parser: &Parser,
    gateway: &Arc<Gateway>,
) -> Result<()> {
    // This process holds the directory, so whoever had a message or a lease is dead.
    services.release_messages().await?;
    store.resume_jobs().await?;
    store.resume_deletions().await?;

    let researcher = Arc::new(researcher);
    for _ in 0..WORKERS {
        tokio::spawn(aside(research(store.clone(), researcher.clone())));
        tokio::spawn(refresh(store.clone(), gateway.clone()));
        tokio::spawn(aside(work(store.clone(), parser.clone())));
    }
    tokio::spawn(receive(store.clone(), prices));
    tokio::spawn(sweep(store.clone(), services.clone()));
    Ok(())
}

async fn work(store: Store, parser: Parser) {
    loop {
        let worker = |event| senn_ingest::work(&store, &parser, event);
        pause_after_error(store.trigger(Queue::Training, worker).await).await;
    }
}

async fn research(store: Store, researcher: Arc<Researcher>) {
    loop {
        let worker = |event| researcher.work(event);
        pause_after_error(store.trigger(Queue::Research, worker).await).await;
    }
}

async fn refresh(store: Store, gateway: Arc<Gateway>) {
    loop {
        let worker = |event| gateway.work(event);
        pause_after_error(store.trigger(Queue::Refresh, worker).await).await;
    }
}

async fn pause_after_error(outcome: senn_store::Result<()>) {
    if let Err(error) = outcome {
        report(error);
        tokio::time::sleep(PAUSE_AFTER_ERROR).await;
    }
}

async fn receive(store: Store, prices: Prices) {
    loop {
        let worker = |event| store.work_on_inbox(event, prices);
        pause_after_error(store.trigger(Queue::Inbox, worker).await).await;
    }
}

async fn sweep(store: Store, services: Services) {
    loop {
        services.deliver_events().await.unwrap_or_else(report);
        store.sweep().await.unwrap_or_else(report);
        services.expire_items().await.unwrap_or_else(report);
        services.expire_objects(SystemTime::now()).await.unwrap_or_else(report);
        tokio::time::sleep(SWEEP_EVERY).await;
    }
}

fn report(error: impl Display) {
    tracing::error!(%error, "background work failed");
}
