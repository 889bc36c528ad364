//! Seeded histories: clients, workers and the sweeper run side by side while their calls fail, and
//! a checker holds the six promises against what happened.
//!
//! A seed gives a `script`. The `simulation` runs its actors one at a time, on a clock of its own,
//! and decides by the same seed when each call reaches the `services` and which of the `faults` it
//! meets. `SENN_HISTORIES` is how many run, and `SENN_FIRST_SEED` where they start.

mod actors;
mod backup;
mod check;
mod faults;
mod history;
mod script;
mod services;
mod simulation;
mod switchboard;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, thread};

use self::faults::Fault;
use self::simulation::simulate;
use crate::harness::World;

/// Histories that run at once, so that one's pauses between retries cost the others nothing.
const LANES: usize = 4;
/// The SDK's futures are deep in a debug build.
const STACK_BYTES: usize = 32 << 20;
/// Each history leaves its workspace behind, so the services are renewed now and then.
const HISTORIES_A_WORLD: usize = 200;
/// So many histories must between them reach every fault, and all of [`OUTCOMES`].
const ENOUGH_FOR_ALL: u64 = 400;
const OUTCOMES: &str = "200, 202, 401, 402, 409, 429, 503, 504, no reply, replay, void, refund, \
    a late call landed, message duplicated, message delayed, message lost, \
    document ready, document failed, document deleted, version overtaken, report succeeded, \
    report failed, import succeeded, list fed, list withdrawn, undo, \
    merge, reindex, fifth attempt, litter erased, inbox ready, inbox skipped, restore succeeded, \
    workspace erased, record written";

#[derive(Default)]
struct Findings {
    /// In how many histories each fault and outcome occurred.
    reached: BTreeMap<String, u64>,
    /// The seeds that break each promise.
    broken: BTreeMap<String, Vec<u64>>,
}

fn variable(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().expect(name))
}

fn lane(work: impl AsyncFnOnce()) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(Box::pin(work()));
}

async fn run_seeds(next_seed: impl Fn() -> Option<u64>, findings: &Mutex<Findings>) {
    let mut world = None;
    for (number, seed) in std::iter::from_fn(next_seed).enumerate() {
        if number % HISTORIES_A_WORLD == 0 {
            world = Some(World::with_farm().await.0);
        }
        let history = simulate(world.as_ref().unwrap(), seed).await;
        let breaches = check::breaches(&history);
        let mut findings = findings.lock().unwrap();
        for name in check::reached(&history) {
            *findings.reached.entry(name).or_default() += 1;
        }
        if breaches.keys().any(|promise| !findings.broken.contains_key(*promise)) {
            println!("\nSeed {seed}:\n{}\n{breaches:#?}", history.lines.join("\n"));
        }
        for promise in breaches.into_keys() {
            findings.broken.entry(promise.into()).or_default().push(seed);
        }
    }
}

#[test]
fn every_history_keeps_the_six_promises() {
    let (first, count) = (variable("SENN_FIRST_SEED", 0), variable("SENN_HISTORIES", 40));
    let (next, findings) = (AtomicU64::new(first), Mutex::<Findings>::default());
    let next_seed = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|s| s - first < count);
    thread::scope(|scope| {
        for _ in 0..LANES {
            let run = || lane(async || run_seeds(&next_seed, &findings).await);
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run).unwrap();
        }
    });

    let Findings { reached, broken } = findings.into_inner().unwrap();
    println!("Of {count} histories, so many reached: {reached:#?}");
    assert!(broken.is_empty(), "Repeat one with SENN_HISTORIES=1 SENN_FIRST_SEED=…: {broken:?}");
    let faults = Fault::ALL.map(|fault| format!("{fault:?}"));
    let wanted = OUTCOMES.split(", ").chain(faults.iter().map(String::as_str));
    let missed: Vec<_> = wanted.filter(|name| !reached.contains_key(*name)).collect();
    assert!(count < ENOUGH_FOR_ALL || missed.is_empty(), "no history reached {missed:?}");
}

#[test]
fn a_seed_gives_the_same_history_again() {
    let repeat = async || {
        let (one, other) = (World::with_farm().await.0, World::with_farm().await.0);
        for seed in 0..5 {
            assert_eq!(simulate(&one, seed).await.lines, simulate(&other, seed).await.lines);
        }
    };
    let run = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || lane(repeat));
    run.unwrap().join().unwrap();
}
