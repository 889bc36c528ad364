//! Promise 1.

use futures_util::future::join_all;
use serde_json::json;

use super::{DAY, MINUTE, at_answering, at_charge, die_at, until_waiting};
use crate::harness::{Fault, NOTE, QUESTION, World};

#[tokio::test]
async fn a_dead_handlers_key_is_held_until_its_lease_ends_and_then_taken_over() {
    let (world, farm) = World::with_answer().await;
    die_at(at_answering(&world), farm.agent.ask(QUESTION).key("key")).await;

    world.advance(24);
    farm.agent.ask("Wann?").key("key").await.problem(409, "idempotency_conflict");
    let retry = farm.agent.ask(QUESTION).key("key").spawn();
    until_waiting(&world).await;
    assert_eq!(farm.spent().await, 0);

    world.advance(2);
    retry.await.ok();
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn a_handler_that_wakes_after_its_lease_changes_nothing() {
    let (world, farm) = World::with_farm().await;
    let slow = world.instance();
    let asleep = at_charge(&slow, Fault::Held);
    let late = farm.agent.at(&slow).train("klauen.md", NOTE).key("key").spawn();
    asleep.caught(1).await;

    world.advance(26);
    let retry = farm.agent.train("klauen.md", NOTE).key("key").await.ok();
    drop(asleep);
    late.await.problem(504, "timeout");

    assert_eq!(farm.agent.train("klauen.md", NOTE).key("key").await.ok(), retry);
    assert_eq!((farm.spent().await, world.items("DOCUMENT#").await.len()), (1, 1));
}

#[tokio::test]
async fn a_request_that_is_out_of_time_before_it_claims_times_out_and_holds_nothing() {
    let (world, farm) = World::with_answer().await;
    let guard = world.wire.trap(Fault::Held, "UpdateItem", "CREDENTIAL#");
    let late = farm.agent.ask(QUESTION).key("key").spawn();
    guard.caught(1).await;
    world.advance(30);
    drop(guard);

    late.await.problem(504, "timeout");
    farm.agent.ask("Wie oft Klauenpflege?").key("key").await.ok();
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn a_key_replays_for_24_hours_and_is_then_new_though_its_item_remains() {
    let (world, farm) = World::with_answer().await;
    let first = farm.agent.ask(QUESTION).key("key").await;
    world.advance(DAY - 1);
    assert_eq!(farm.agent.ask(QUESTION).key("key").await.body, first.body);

    world.advance(2);
    assert_eq!(world.items("REPLAY#").await.len(), 1);
    let new = farm.agent.ask(QUESTION).key("key").await;
    assert_ne!(new.ok()["message_id"], first.ok()["message_id"]);
    assert_eq!(farm.spent().await, 2);
}

#[tokio::test]
async fn the_same_json_value_written_otherwise_is_a_replay() {
    let (_, farm) = World::with_farm().await;
    let post = |body: &'static str| farm.agent.post_raw("/training", body).key("key");
    let first = post(r#"{"file_name":"a.md","content":"Kühe"}"#).await;
    let second = post(r#"{ "content": "K\u00fche", "file_name": "a.md" }"#).await;
    assert_eq!((second.status, second.body), (202, first.body));
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn while_the_first_runs_another_body_gets_409_and_the_same_body_waits() {
    let (world, farm) = World::with_answer().await;
    let running = at_answering(&world);
    let first = farm.agent.ask(QUESTION).key("key").spawn();
    running.caught(1).await;

    farm.agent.ask("Wann?").key("key").await.problem(409, "idempotency_conflict");
    let duplicate = farm.agent.ask(QUESTION).key("key").spawn();
    until_waiting(&world).await;
    drop(running);

    assert_eq!(duplicate.await.ok(), first.await.ok());
    farm.agent.ask("Wann?").key("key").await.problem(409, "idempotency_conflict");
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn a_duplicate_that_runs_out_of_time_gets_503_and_its_retry_the_answer() {
    let (world, farm) = World::with_answer().await;
    let committing = at_charge(&world, Fault::Held);
    let first = farm.agent.ask(QUESTION).key("key").spawn();
    committing.caught(1).await;
    let duplicate = farm.agent.ask(QUESTION).key("key").spawn();
    until_waiting(&world).await;

    world.advance(25);
    let duplicate = duplicate.await;
    duplicate.problem(503, "in_progress");
    assert_eq!(duplicate.number("retry-after"), 1);

    drop(committing);
    let answer = first.await.ok();
    assert_eq!(farm.agent.ask(QUESTION).key("key").await.ok(), answer);
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn a_claim_whose_reply_was_lost_is_released() {
    let (world, farm) = World::with_farm().await;
    let unanswered = world.wire.trap(Fault::Unanswered, "PutItem", "REPLAY#");
    farm.agent.ask(QUESTION).key("key").await.problem(503, "unavailable");
    drop(unanswered);
    assert!(world.items("REPLAY#").await.is_empty());
    farm.agent.ask(QUESTION).key("key").await.ok();
}

#[tokio::test]
async fn a_job_that_was_stored_and_never_queued_runs_and_keeps_its_id() {
    let (world, farm) = World::with_farm().await;
    let queueing = world.wire.trap(Fault::Held, "SendMessage", "");
    die_at(queueing, farm.agent.train("klauen.md", NOTE).key("key")).await;
    assert_eq!(world.take_messages().await, []);

    let retry = farm.agent.train("klauen.md", NOTE).key("key").await.ok();
    world.sweep_after(MINUTE).await;
    let ended = farm.agent.ended(&retry).await;
    assert_eq!(ended["processing_step"], "ready");
    assert_eq!(ended["job_id"], retry["job_id"]);
    assert_eq!((farm.spent().await, world.items("DOCUMENT#").await.len()), (1, 1));
}

#[tokio::test]
async fn twenty_calls_at_once_all_succeed_past_conflicts_and_add_up() {
    let (world, farm) = World::with_answer().await;
    let (_, agent) = farm.owner.create_token(json!({"credits": 20})).await;
    let conflicts = ["TransactWriteItems", "PutItem", "UpdateItem"]
        .map(|operation| world.wire.trap_first(15, Fault::Conflict, operation, ""));
    let call = |n: usize| match n % 2 {
        0 => agent.ask(QUESTION),
        _ => agent.train(&format!("{n}.md"), NOTE),
    };
    for reply in join_all((0..20).map(|n| call(n).key(&n.to_string()).spawn())).await {
        reply.ok();
    }
    join_all(conflicts.iter().map(|trap| trap.caught(15))).await;
    assert_eq!(farm.spent().await, 20);
    agent.ask(QUESTION).await.problem(402, "credits_exhausted");
}
