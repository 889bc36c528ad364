//! Cold starts, idempotent calls and memory, with both under the same runtime API and store.

use std::fs::File;
use std::time::Duration;

use crate::farm::{HOOF_CARE, QUESTION};
use crate::measure::{CpuWatch, median, peak_memory, timed};
use crate::request::{Reply, Request};
use crate::runtime_api::Instance;
use crate::stage::{Cost, Stage};
use crate::tables::{Goals, in_millis};

const COLD_RUNS: usize = 11;
const ROUNDS: usize = 5;
const CALLS_A_ROUND: usize = 100;

pub async fn compare(stage: &Stage, goals: &mut Goals) {
    let farm = stage.farm("Hof").await;
    farm.train("klauen.md", HOOF_CARE).await;
    let ask = |key: &str| farm.ask(QUESTION).idempotency_key(key);
    let read = farm.agent("GET /documents");

    let (mut reads, mut asks, mut peers) = (Vec::new(), Vec::new(), Vec::new());
    for run in 0..COLD_RUNS {
        let (request, mut peer) = (ask(&format!("cold {run}")), None);
        peers.push(timed(async { call(peer.insert(start(stage).await), &request).await }).await);
        drop(peer);
        reads.push(stage.send_cold(read.clone()).await.time);
        asks.push(stage.send_cold(request).await.time);
    }
    let peer = in_millis(median(peers));
    for (what, times, goal) in [("a read", reads, 50.0), ("`ask`", asks, 25.0)] {
        let work = format!("Powertools: cold start to the response of {what}, ms");
        goals.beat(&work, [in_millis(median(times)), peer], goal);
    }

    let mut peer = start(stage).await;
    call(&mut peer, &ask("warm")).await;
    let keys: Vec<_> = (0..ROUNDS * CALLS_A_ROUND).map(|key| ask(&key.to_string())).collect();
    // The second time, each key has been answered.
    for (what, goal, floor) in [("an idempotent call", 3.0, 4.0), ("a replay", 3.0, 2.0)] {
        let (mut costs, watch) = (Vec::new(), CpuWatch::start(peer.process.id()));
        for round in keys.chunks(CALLS_A_ROUND) {
            for request in round {
                call(&mut peer, request).await;
            }
            for request in round {
                costs.push(stage.send(request.clone()).await);
            }
        }
        let senn = Cost::usual(&costs);
        let cpu = [senn.cpu, watch.elapsed() / keys.len() as u32].map(in_millis);
        goals.beat(&format!("Powertools: CPU of {what}, ms"), cpu, goal);
        goals.stay_within(&format!("store calls of {what}"), to_tenths(senn.calls), floor);
    }

    let mut reads = Vec::new();
    for _ in &keys {
        reads.push(stage.send(read.clone()).await);
    }
    goals.stay_within("store calls of a read", to_tenths(Cost::usual(&reads).calls), 2.0);
    let processes = [stage.process("Documents").unwrap(), peer.process.id()];
    goals.beat("Powertools: peak memory of a read function, MiB", processes.map(peak_memory), 5.0);
}

/// The first request of a minute makes one call more.
fn to_tenths(calls: f64) -> f64 {
    (calls * 10.0).round() / 10.0
}

async fn start(stage: &Stage) -> Instance {
    let mut python = super::python();
    python.args(["-m", "awslambdaric", "powertools_function.handle"]);
    python.stdout(File::create("/dev/null").unwrap());
    python.env("AWS_CA_BUNDLE", stage.port.certificate()).envs([
        ("AWS_ENDPOINT_URL", stage.port.url.as_str()),
        ("AWS_DEFAULT_REGION", "eu-central-2"),
        ("AWS_ACCESS_KEY_ID", "Powertools"),
        ("AWS_SECRET_ACCESS_KEY", "test"),
        ("TABLE", &stage.deployment.references["Table"]),
    ]);
    Instance::start(python, "Powertools", 256, Duration::from_secs(60)).await.unwrap()
}

async fn call(peer: &mut Instance, request: &Request) {
    Reply::new(peer.invoke(&request.v2("$default")).await.unwrap()).success();
}
