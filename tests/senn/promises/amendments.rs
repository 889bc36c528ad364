//! A write stores an amendment and not its collection, and nothing else shows that.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{Farm, World, text};

const TASKS: usize = 1_000;

async fn busy_farm() -> (World, Farm) {
    let (world, farm) = World::with_farm().await;
    let rows: String = (0..TASKS).map(|number| format!("\nAufgabe {number}")).collect();
    farm.owner.import("work-items", &format!("Aufgabe{rows}")).await;
    (world, farm)
}

async fn titles(farm: &Farm) -> BTreeMap<String, String> {
    let ids = farm.owner.exported("work-items", "id").await;
    ids.into_iter().zip(farm.owner.exported("work-items", "title").await).collect()
}

#[tokio::test]
async fn ten_writes_and_ten_deletions_store_less_than_their_collection() {
    let (world, farm) = busy_farm().await;
    let stored =
        async || world.objects("records/").await.values().map(|it| it.len()).sum::<usize>();
    let collection = stored().await;
    for id in titles(&farm).await.keys().take(10) {
        farm.owner.delete_record("work-items", id).await.ok();
        farm.agent.post("/work-items", json!({"title": id})).await.ok();
    }
    assert!(stored().await - collection < collection / 2);
    world.sweep_after(2 * 60 * 60).await;
    assert_eq!(world.objects("records/").await.len(), 2);
}

#[tokio::test]
async fn any_series_of_writes_reads_as_it_was_made_across_folds_and_instances() {
    let (world, farm) = busy_farm().await;
    let (mut expected, mut random) = (titles(&farm).await, fastrand::Rng::with_seed(1));
    let agents = [farm.agent.clone(), farm.agent.at(&world.instance())];
    for step in 0..330 {
        let (agent, title) = (&agents[random.usize(..2)], format!("Neu {step}"));
        // The newest are those that were amended.
        let place = random.usize(..if step % 4 == 0 { 5 } else { expected.len() });
        let id = expected.keys().rev().nth(place).unwrap().clone();
        world.advance(1);
        match random.u8(..3) {
            0 => {
                let written = agent.post("/work-items", json!({"title": title})).await.ok();
                expected.insert(text(&written["id"]), title);
            }
            1 => {
                agent.patch(&format!("/work-items/{id}"), json!({"title": title})).await.ok();
                expected.insert(id.clone(), title);
            }
            _ => {
                farm.owner.delete_record("work-items", &id).await.ok();
                expected.remove(&id);
            }
        }
        if step % 10 == 0 {
            let read = agents[step / 10 % 2].get(&format!("/work-items/{id}")).await.json();
            assert_eq!(
                read["id"].as_str().and(read["title"].as_str()),
                expected.get(&id).map(|it| &**it)
            );
        }
    }
    assert_eq!(titles(&farm).await, expected);
    let objects = world.objects("records/").await;
    assert_eq!(objects.values().filter(|it| it.len() > 60 * TASKS).count(), 2, "no fold");
}

#[tokio::test(flavor = "multi_thread")]
async fn fifty_writes_at_once_on_instances_of_their_own_all_take_effect() {
    let (world, farm) = World::with_farm().await;
    let writes = (0..50).map(|number| {
        farm.agent
            .at(&world.instance())
            .post("/contacts", json!({"name": format!("Eva {number}")}))
            .spawn()
    });
    join_all(writes).await.iter().for_each(|reply| assert_eq!(reply.ok()["created"], true));
    assert_eq!(farm.owner.exported("contacts", "name").await.len(), 50);
}
