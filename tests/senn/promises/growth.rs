//! Ten times the data costs a warm request no more calls to the store, and hardly more bytes.

use serde_json::Value;

use super::{DAY, FRIDAY, HOUR, MINUTE, MONDAY};
use crate::harness::{Client, Farm, World, text};
use crate::keeping::snapshot::{of_kind, restore, save};

/// A farm with so many notes, which wait for their worker, and ten animals for each.
async fn farm_with(world: &World, notes: usize) -> Farm {
    let farm = world.operator().create_farm().await;
    let herd: String =
        (0..10 * notes).map(|number| format!("CH 120.9000.{number:04}.1\n")).collect();
    farm.owner.import("animals", &format!("Ohrmarke\n{herd}")).await;
    for number in 0..notes {
        farm.agent.train(&format!("notiz-{number}.md"), MONDAY).await.ok();
    }
    world.take_messages().await;
    farm
}

async fn listed(agent: &Client, query: &str, field: &str) -> Vec<Value> {
    let page = agent.get(&format!("/documents?{query}")).await.ok();
    page["items"].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
fn assert_level(traffic: &[(usize, usize)]) {
    let [(calls, bytes), (large_calls, large_bytes)] = *traffic else { panic!("{traffic:?}") };
    assert!(large_calls == calls && large_bytes < bytes + 100, "{traffic:?}");
}

#[tokio::test]
async fn a_filtered_or_sorted_list_of_documents_reads_only_what_has_changed() {
    let (world, _) = World::with_farm().await;
    let farms = [farm_with(&world, 6).await, farm_with(&world, 60).await];
    world.advance(DAY);
    for farm in &farms {
        assert_eq!(listed(&farm.agent, "q=z-5.", "file_name").await, ["notiz-5.md"]);
    }
    for query in ["q=z-5.", "processing_step=failed", "size.gte=1&limit=3", "sort=-file_name"] {
        for farm in &farms {
            let (calls, bytes) = world.wire.traffic_of(listed(&farm.agent, query, "id")).await;
            assert!(calls == 2 && bytes < 3000, "{query}: {calls} calls, {bytes} bytes");
        }
    }
    let mut traffic = Vec::new();
    for farm in &farms {
        farm.agent.train("neu.md", FRIDAY).await.ok();
        let list = async { assert_eq!(listed(&farm.agent, "q=neu", "version").await, [1]) };
        traffic.push(world.wire.traffic_of(list).await);
    }
    assert_level(&traffic);
}

#[tokio::test]
async fn a_filtered_list_shows_each_change_that_another_instance_makes() {
    let (world, farm) = World::with_farm().await;
    let reader = farm.agent.at(&world.instance());
    let shown = async |field| {
        // Once the changes are old, nothing but their counters has the documents read again.
        let first = listed(&reader, "q=plan", field).await;
        world.advance(MINUTE);
        assert_eq!(listed(&reader, "q=plan", field).await, first);
        first
    };
    assert_eq!(shown("id").await, [""; 0]);
    let accepted = farm.agent.train("plan.md", MONDAY).await.ok();
    assert_eq!(shown("processing_step").await, ["queued"]);
    farm.agent.ready(&accepted).await;
    assert_eq!(shown("processing_step").await, ["ready"]);

    world.advance(3 * HOUR);
    assert_eq!(shown("searchable").await, [true]);
    let next = farm.agent.ingest("plan.md", FRIDAY).await;
    assert_eq!(shown("searchable").await, [false, true]);
    let page = reader.get("/documents?q=plan&limit=1").await.ok();
    let rest = format!("q=plan&limit=1&cursor={}", text(&page["next_cursor"]));
    assert_eq!(listed(&reader, &rest, "id").await, [next.as_str()]);
    farm.owner.delete(&format!("/owner/documents/{next}")).await.ok();
    assert_eq!(shown("id").await, [""; 0]);
}

#[tokio::test]
async fn deleting_a_document_reads_neither_the_others_nor_the_records() {
    let (world, _) = World::with_farm().await;
    let mut traffic = Vec::new();
    for notes in [6, 60] {
        let farm = farm_with(&world, notes).await;
        let delete =
            async |id: String| farm.owner.delete(&format!("/owner/documents/{id}")).await.ok();
        delete(farm.agent.ingest("alt.md", MONDAY).await).await;
        let id = farm.agent.ingest("plan.md", FRIDAY).await;
        traffic.push(world.wire.traffic_of(delete(id)).await);
    }
    assert_level(&traffic);
}

#[tokio::test]
async fn a_page_of_a_backup_reads_only_its_own_documents() {
    let (world, farm) = World::with_farm().await;
    let mut traffic = Vec::new();
    for numbers in [0..101, 101..130] {
        for number in numbers {
            farm.agent.train(&format!("notiz-{number}.md"), MONDAY).await.ok();
        }
        let page = async { farm.owner.get("/owner/backup?cursor=documents").await.ok() };
        traffic.push(world.wire.traffic_of(page).await);
    }
    // Documents of one millisecond come in any order, and their names differ in length.
    let [(calls, bytes), (large_calls, large_bytes)] = traffic[..] else { panic!("{traffic:?}") };
    assert!(large_calls == calls && large_bytes < bytes + bytes / 100, "{traffic:?}");
}

#[tokio::test]
async fn restoring_ten_times_the_documents_takes_ten_times_the_calls_and_bytes_at_most() {
    let (world, farm) = World::with_farm().await;
    for number in 0..30 {
        farm.agent.ingest(&format!("notiz-{number}.md"), MONDAY).await;
    }
    let (saved, mut traffic) = (of_kind(&save(&farm.owner).await, "document"), Vec::new());
    for count in [3, 30] {
        let copy = world.operator().create_farm().await;
        traffic.push(world.wire.traffic_of(restore(&world, &copy.owner, &saved[..count])).await);
    }
    let [(calls, bytes), (large_calls, large_bytes)] = traffic[..] else { panic!("{traffic:?}") };
    assert!(large_calls <= 10 * calls && large_bytes <= 10 * bytes, "{traffic:?}");
}
