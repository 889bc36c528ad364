//! What it costs that the embedded services answer only once a change is on disk.

use std::time::Duration;

use senn_local::Options;
use senn_store::provision::COUNTERS;

use crate::deployment::Deployment;
use crate::farm::{Farm, HOOF_CARE, QUESTION};
use crate::measure::{median, timed};
use crate::stage::Stage;
use crate::tables::{millis, ratio, row, table};

const RUNS: usize = 60;

pub async fn measure() {
    let as_served = Options { counters: COUNTERS, ..Options::default() };
    let stages = [Stage::new().await, Stage::of(Deployment::on(as_served).await).await];
    let farms = [stages[0].farm("Hof").await, stages[1].farm("Hof").await];
    table("Syncs", &["without: ms", "with: ms", "ratio"]);
    let fresh = || fastrand::u64(..).to_string();
    compare("a document, from its post to `ready`", &farms, async |farm| {
        farm.train(&format!("{}.md", fresh()), HOOF_CARE).await;
    })
    .await;
    compare("an import of one contact", &farms, async |farm| {
        farm.import("contacts", &format!("Name\nEva {}", fresh())).await;
    })
    .await;
    compare("`ask`, with a key", &farms, async |farm| {
        farm.call(farm.ask(QUESTION).idempotency_key(&fresh())).await;
    })
    .await;
    compare("a read", &farms, async |farm| {
        farm.call(farm.agent("GET /contacts?limit=1")).await;
    })
    .await;
}

/// The farms take turns, so both meet the same noise.
async fn compare(label: &str, farms: &[Farm<'_>; 2], work: impl AsyncFn(&Farm)) {
    let mut times: [Vec<Duration>; 2] = Default::default();
    for _ in 0..RUNS {
        for (farm, times) in farms.iter().zip(&mut times) {
            times.push(timed(work(farm)).await);
        }
    }
    let [without, with] = times.map(median);
    row(label, &[millis(without), millis(with), ratio(with, without)]);
}
