//! Promise 3, whatever dies.

use serde_json::Value;

use super::{DAY, HOUR, LEASE, MINUTE, at_publishing};
use crate::harness::{Farm, Fault, NOTE, World, text};

async fn assert_failed_and_refunded(world: &World, farm: &Farm, accepted: &Value, why: &str) {
    let state = farm.agent.poll(accepted).await;
    assert_eq!(state["processing_step"], "failed");
    assert!(text(&state["error"]).contains(why), "{state}");
    assert_eq!(farm.spent().await, 0);
    assert!(world.items("JOB#").await.is_empty());
    assert!(farm.agent.found("Klauenpflege").await.is_empty());
}

#[tokio::test]
async fn a_job_whose_worker_dies_on_every_attempt_fails_after_five() {
    let (world, farm) = World::with_farm().await;
    let accepted = farm.agent.train("klauen.md", NOTE).await.ok();
    for _ in 0..5 {
        assert_eq!(farm.agent.poll(&accepted).await["error"], Value::Null);
        let ticket = serde_json::from_str(&world.take_messages().await[0].body).unwrap();
        // All that a worker leaves behind is its lease.
        world.store.lease(ticket).await.unwrap().unwrap();
        world.sweep_after(LEASE - 1).await;
        assert_eq!(world.take_messages().await, []);
        world.sweep_after(1).await;
    }
    assert_failed_and_refunded(&world, &farm, &accepted, "Five attempts").await;
}

#[tokio::test]
async fn a_job_whose_every_attempt_meets_an_error_fails_after_five() {
    let (world, farm) = World::with_farm().await;
    let accepted = farm.agent.train("klauen.md", NOTE).await.ok();
    let _down = world.wire.trap(Fault::Lost, "S3 GET", "originals/");
    for _ in 0..5 {
        assert_eq!(world.deliver(&world.take_messages().await).await.len(), 1);
        world.sweep_after(LEASE).await;
    }
    assert_failed_and_refunded(&world, &farm, &accepted, "Five attempts").await;
}

#[tokio::test]
async fn a_job_that_no_worker_takes_fails_after_a_day_and_its_late_messages_do_nothing() {
    let (world, farm) = World::with_farm().await;
    let accepted = farm.agent.train("klauen.md", NOTE).await.ok();
    world.sweep_after(DAY - HOUR).await;
    assert_eq!(farm.agent.poll(&accepted).await["processing_step"], "queued");
    world.sweep_after(HOUR).await;
    world.work().await;
    assert_failed_and_refunded(&world, &farm, &accepted, "24 hours").await;
}

#[tokio::test]
async fn a_document_is_accepted_while_the_queue_is_down_and_ingested_once_it_is_back() {
    let (world, farm) = World::with_farm().await;
    let down = world.wire.trap(Fault::Lost, "SendMessage", "");
    let accepted = farm.agent.train("klauen.md", NOTE).await.ok();
    world.advance(MINUTE);
    assert!(world.store.sweep().await.is_err());
    drop(down);
    world.sweep_after(MINUTE).await;
    farm.agent.ready(&accepted).await;
}

#[tokio::test]
async fn a_worker_that_wakes_after_its_lease_changes_nothing() {
    let (world, farm) = World::with_farm().await;
    let accepted = farm.agent.train("klauen.md", NOTE).await.ok();
    let slow = world.instance();
    let asleep = at_publishing(&slow, Fault::Held);
    let late = slow.deliver(&world.take_messages().await);
    asleep.caught(1).await;

    world.sweep_after(LEASE).await;
    let id = farm.agent.ready(&accepted).await;
    let items = world.items("").await;
    drop(asleep);
    assert!(late.await.is_empty());
    assert_eq!(world.items("").await, items);
    assert_eq!(farm.agent.found("Klauenpflege").await, [id]);
}

#[tokio::test]
async fn a_poll_that_waits_returns_when_the_job_ends_or_its_time_is_over() {
    let (world, farm) = World::with_farm().await;
    let poll = text(&farm.agent.train("klauen.md", NOTE).await.ok()["poll"]);
    let reading = world.wire.trap(Fault::Held, "GetItem", "DOCUMENT#");
    let [short, long] = ["5", "20"].map(|wait| farm.agent.get(&poll).query("wait", wait).spawn());
    reading.caught(2).await;
    drop(reading);

    world.advance(5);
    assert_eq!(short.await.ok()["processing_step"], "queued");
    world.work().await;
    assert_eq!(long.await.ok()["processing_step"], "ready");
}

#[tokio::test]
async fn a_job_that_waited_over_a_day_for_the_server_to_start_is_done() {
    let (world, farm) = World::with_farm().await;
    let accepted = farm.agent.train("klauen.md", NOTE).await.ok();
    world.advance(3 * DAY);
    world.store.resume_jobs().await.unwrap();
    farm.agent.ready(&accepted).await;
}

#[tokio::test]
async fn a_job_is_chased_while_another_workspace_is_being_erased() {
    let (world, farm) = World::with_farm().await;
    let erased = world.operator().create_farm().await;
    world.operator().delete(&format!("/owner/workspaces/{}", erased.id)).await.ok();
    let erasing = world.wire.trap(Fault::Held, "BatchWriteItem", "");
    let sweeper = tokio::spawn(world.store.clone().keep_sweeping());
    erasing.caught(1).await;

    farm.agent.train("klauen.md", NOTE).await.ok();
    let resent = world.wire.trap(Fault::Held, "SendMessage", "");
    world.advance(MINUTE);
    resent.caught(1).await;
    assert_eq!(world.items(&format!("WORKSPACE#{}", erased.id)).await.len(), 1);
    sweeper.abort();
}
