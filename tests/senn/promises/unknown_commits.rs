//! A commit that gets no reply may have landed, may never land, or may land later.

use super::{at_charge, at_publishing};
use crate::harness::{Fault, NOTE, QUESTION, World};

#[tokio::test]
async fn a_charge_that_landed_is_a_success() {
    let (world, farm) = World::with_answer().await;
    let _unanswered = at_charge(&world, Fault::Unanswered);
    let answer = farm.agent.ask(QUESTION).key("key").await.ok();
    assert_eq!(farm.agent.ask(QUESTION).key("key").await.ok(), answer);
    farm.agent.ingest("klauen.md", NOTE).await;
    assert_eq!(farm.spent().await, 2);
}

#[tokio::test]
async fn a_charge_that_did_not_land_is_a_free_503_and_its_key_can_be_retried() {
    let (world, farm) = World::with_farm().await;
    let lost = at_charge(&world, Fault::Lost);
    let reply = farm.agent.train("klauen.md", NOTE).key("key").await;
    reply.problem(503, "unavailable");
    assert_eq!((reply.number("retry-after"), farm.spent().await), (1, 0));

    drop(lost);
    let accepted = farm.agent.train("klauen.md", NOTE).key("key").await.ok();
    assert!(accepted["replaces"].is_null());
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn a_charge_cannot_land_after_its_503_even_without_a_key() {
    let (world, farm) = World::with_farm().await;
    let delayed = at_charge(&world, Fault::Lost);
    farm.agent.ask(QUESTION).await.problem(503, "unavailable");
    assert!(!delayed.land().await);
    assert_eq!(farm.spent().await, 0);
}

#[tokio::test]
async fn a_charge_that_lands_while_it_is_being_looked_into_is_a_success() {
    let (world, farm) = World::with_answer().await;
    let delayed = at_charge(&world, Fault::Lost);
    let inquiry = world.wire.trap(Fault::Held, "PutItem", "LEDGER#");
    let reply = farm.agent.ask(QUESTION).spawn();
    inquiry.caught(1).await;
    assert!(delayed.land().await);
    drop(inquiry);
    reply.await.ok();
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn a_charge_whose_outcome_stays_unknown_is_replayed_under_its_key() {
    let (world, farm) = World::with_answer().await;
    let _unanswered = at_charge(&world, Fault::Unanswered);
    let _inquiry = world.wire.trap(Fault::Lost, "PutItem", "LEDGER#");
    farm.agent.ask(QUESTION).key("key").await.problem(503, "unavailable");
    assert_eq!(farm.agent.ask(QUESTION).key("key").await.header("idempotent-replayed"), "true");
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn a_publication_that_landed_is_not_made_again() {
    let (world, farm) = World::with_farm().await;
    let accepted = farm.agent.train("klauen.md", NOTE).await.ok();
    let messages = world.take_messages().await;
    let unanswered = at_publishing(&world, Fault::Unanswered);
    world.deliver(&messages).await;
    drop(unanswered);

    assert!(world.deliver(&messages).await.is_empty());
    assert_eq!(farm.agent.found("Klauenpflege").await, [farm.agent.ready(&accepted).await]);
    assert!(world.items("JOB#").await.is_empty());
}
