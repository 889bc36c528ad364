//! The store's side of a disk that takes no write at all. `disk::full` fills a real one.

use serde_json::json;

use super::MINUTE;
use crate::harness::{Fault, NOTE, QUESTION, Trap, World};

fn fill_the_disk(world: &World) -> [Trap; 5] {
    ["UpdateItem", "PutItem", "DeleteItem", "TransactWriteItems", "S3 PUT"]
        .map(|operation| world.wire.trap(Fault::DiskFull, operation, ""))
}

#[tokio::test]
async fn writes_name_the_full_disk_and_reads_go_on() {
    let (world, farm) = World::with_farm().await;
    let id = farm.agent.ingest("klauen.md", NOTE).await;
    let _full = fill_the_disk(&world);
    farm.agent.train("neu.md", NOTE).await.problem(507, "disk_full");
    farm.agent.ask(QUESTION).await.problem(507, "disk_full");
    assert_eq!(farm.agent.found("Klauenpflege").await, [id]);
    farm.owner.get("/owner/backup").await.ok();
    farm.agent.with("senn_agent_0").get("/documents").await.problem(401, "invalid_token");
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn the_rate_limit_holds_before_during_and_after_a_full_disk() {
    let (world, farm) = World::with_farm().await;
    let (_, agent) = farm.owner.create_token(json!({"rate_limit": 3})).await;
    let statuses =
        async || [agent.get("/documents").await.status, agent.get("/documents").await.status];
    assert_eq!(statuses().await, [200, 200]);
    let full = fill_the_disk(&world);
    assert_eq!(statuses().await, [200, 429]);
    world.advance(MINUTE);
    assert_eq!(statuses().await, [200, 200]);
    drop(full);
    assert_eq!(statuses().await, [200, 429]);
}

#[tokio::test]
async fn a_full_disk_costs_a_job_no_attempt_whether_or_not_its_worker_could_give_it_back() {
    let (world, farm) = World::with_farm().await;
    let accepted = farm.agent.train("klauen.md", NOTE).await.ok();
    for round in 0..12 {
        let full = world.wire.trap(Fault::DiskFull, "S3 PUT", "");
        let stuck = (round % 2 == 0)
            .then(|| world.wire.trap(Fault::DiskFull, "PutItem", r#""leased":{"BOOL":false}"#));
        assert_eq!(world.deliver(&world.take_messages().await).await.len(), 1);
        drop((full, stuck));
        world.store.take_back_jobs().await.unwrap();
        world.store.chase_jobs().await.unwrap();
    }
    farm.agent.ready(&accepted).await;
}
