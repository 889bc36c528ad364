//! The six promises, held against a moving clock, a failing store and dying handlers.

mod amendments;
mod charged_once;
mod formats;
mod full_disk;
mod growth;
mod histories;
mod imports;
mod inbox;
mod inbox_results;
mod jobs;
mod knowledge_base;
mod large_index;
mod lifetimes;
mod merging;
mod only_results;
mod queue;
mod rate_limit;
mod reindex;
mod research;
mod store_calls;
mod sweeping;
mod unknown_commits;
mod usage;
mod versions;

use crate::harness::{Call, Fault, Trap, World};

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
/// A worker's lease.
const LEASE: u64 = 5 * MINUTE;

const MONDAY: &str = "Der Viehhändler kommt am Montag.";
const FRIDAY: &str = "Der Viehhändler kommt am Freitag.";

/// Catches the transactions that charge or refund.
fn at_charge(world: &World, fault: Fault) -> Trap {
    world.wire.trap(fault, "TransactWriteItems", "LEDGER#")
}

/// Catches the transactions that change an index.
fn at_publishing(world: &World, fault: Fault) -> Trap {
    world.wire.trap(fault, "TransactWriteItems", "HEAD#")
}

/// Holds a question in the middle of its work.
fn at_answering(world: &World) -> Trap {
    world.wire.trap(Fault::Held, "BatchGetItem", "HEAD#")
}

/// Ends a request's handler where `trap` holds it, as if its process had died.
async fn die_at(trap: Trap, call: Call) {
    tokio::select! {
        reply = call.into_future() => panic!("the handler ended with {reply:?}"),
        () = trap.caught(1) => {}
    }
}

/// Returns once a request at `instance` is waiting for another with its key.
async fn until_waiting(instance: &World) {
    instance.wire.trap(Fault::Held, "GetItem", "REPLAY#").caught(1).await;
}
