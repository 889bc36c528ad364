//! Promise 2.

use futures_util::future::join_all;
use serde_json::json;

use super::{at_answering, at_charge, at_publishing};
use crate::harness::{Fault, NOTE, QUESTION, World, text};

#[tokio::test]
async fn a_question_is_abandoned_at_25_seconds_for_free_and_its_key_released() {
    let (world, farm) = World::with_answer().await;
    let stuck = at_answering(&world);
    let abandoned = farm.agent.ask(QUESTION).key("key").spawn();
    stuck.caught(1).await;
    world.advance(1);
    let in_time = farm.agent.ask(QUESTION).spawn();
    stuck.caught(2).await;

    world.advance(24);
    abandoned.await.problem(504, "timeout");
    assert!(world.items("REPLAY#").await.is_empty());
    drop(stuck);
    in_time.await.ok();
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn a_store_that_fails_during_the_work_costs_nothing() {
    let (world, farm) = World::with_farm().await;
    let down = world.wire.trap(Fault::Lost, "S3 PUT", "");
    farm.agent.train("klauen.md", NOTE).key("key").await.problem(503, "unavailable");
    drop(down);
    farm.agent.ready(&farm.agent.train("klauen.md", NOTE).key("key").await.ok()).await;

    let down = world.wire.trap(Fault::Lost, "S3 GET", "");
    farm.agent.ask(QUESTION).key("key").await.problem(503, "unavailable");
    assert_eq!(farm.spent().await, 1);
    drop(down);
    assert_eq!(farm.agent.ask(QUESTION).key("key").await.ok()["refused"], false);
}

#[tokio::test]
async fn a_capped_token_never_overspends_though_all_its_calls_saw_credit() {
    let (world, farm) = World::with_farm().await;
    let (_, agent) = farm.owner.create_token(json!({"credits": 3})).await;
    let committing = at_charge(&world, Fault::Held);
    let calls: Vec<_> = (0..10).map(|n| agent.train(&format!("{n}.md"), NOTE).spawn()).collect();
    committing.caught(10).await;
    drop(committing);

    let mut statuses: Vec<_> = join_all(calls).await.iter().map(|reply| reply.status).collect();
    statuses.sort();
    assert_eq!(statuses, [202, 202, 202, 402, 402, 402, 402, 402, 402, 402]);
    assert_eq!((farm.spent().await, world.items("DOCUMENT#").await.len()), (3, 3));
}

#[tokio::test]
async fn a_failed_job_gives_its_credit_back_once() {
    let (world, farm) = World::with_answer().await;
    let (_, agent) = farm.owner.create_token(json!({"credits": 1})).await;
    let accepted = agent.train("scan.pdf", "%PDF-1.7").await.ok();
    agent.ask(QUESTION).await.problem(402, "credits_exhausted");

    let messages = world.take_messages().await;
    let unanswered = at_charge(&world, Fault::Unanswered);
    world.deliver(&messages).await;
    drop(unanswered);
    world.deliver(&messages).await;
    assert_eq!(agent.poll(&accepted).await["processing_step"], "failed");
    assert_eq!(farm.spent().await, 0);
    agent.ask(QUESTION).await.ok();
    agent.ask(QUESTION).await.problem(402, "credits_exhausted");
}

#[tokio::test]
async fn a_document_deleted_while_it_is_ingested_is_refunded_and_never_found() {
    let (world, farm) = World::with_farm().await;
    let id = text(&farm.agent.train("klauen.md", NOTE).await.ok()["document_id"]);
    let slow = world.instance();
    let publishing = at_publishing(&slow, Fault::Held);
    let worker = slow.deliver(&world.take_messages().await);
    publishing.caught(1).await;

    farm.owner.delete_document(&id).await.ok();
    drop(publishing);
    assert!(worker.await.is_empty());
    assert!(farm.agent.found("Klauenpflege").await.is_empty());
    assert_eq!(farm.spent().await, 0);
}

#[tokio::test]
async fn no_charge_or_refund_touches_the_tokens_item() {
    let (world, farm) = World::with_answer().await;
    let (_, agent) = farm.owner.create_token(json!({"credits": 5})).await;
    let _busy = ["CREDENTIAL#", "TOKEN#"]
        .map(|item| world.wire.trap(Fault::Lost, "TransactWriteItems", item));
    agent.ask(QUESTION).key("key").await.ok();
    agent.ended(&agent.train("scan.pdf", "%PDF-1.7").await.ok()).await;
    let entries = world.items(&format!("LEDGER#{}", farm.id)).await;
    assert_eq!((farm.spent().await, entries.len()), (1, 3));
}
