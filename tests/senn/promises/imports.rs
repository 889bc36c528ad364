//! Promise 4 for records: a collection changes whole or not at all, and no change is lost.

use serde_json::json;

use super::{DAY, HOUR, LEASE};
use crate::harness::{Fault, Trap, World, text};

/// Catches the transaction that switches a collection.
fn at_switching(world: &World, fault: Fault) -> Trap {
    world.wire.trap(fault, "TransactWriteItems", "HEAD#")
}

#[tokio::test]
async fn an_import_keeps_what_was_imported_and_deleted_while_it_ran() {
    let (world, farm) = World::with_farm().await;
    farm.owner.import("contacts", "Name\nAlt").await;
    let old = &farm.owner.exported("contacts", "id").await[0];
    let slow = world.instance();
    let started = farm.owner.start_import("contacts", "Name;Ort\nEva;Au\nUrs;Au", json!({})).await;
    let held = at_switching(&slow, Fault::Held);
    let worker = slow.deliver(&world.take_messages().await);
    held.caught(1).await;
    assert_eq!(farm.owner.poll(&started).await["status"], "running");

    world.advance(1);
    farm.owner.import("contacts", "Name\nEva").await;
    farm.owner.import("places", "Name\nMatte").await;
    farm.owner.delete_record("contacts", old).await.ok();
    drop(held);
    assert_eq!(worker.await, [""; 0]);
    let counts = &farm.owner.poll(&started).await["counts"];
    assert_eq!((&counts["created"], &counts["updated"]), (&json!(1), &json!(1)));
    assert_eq!(farm.owner.exported("contacts", "city").await, ["Au"; 2]);
    assert_eq!(farm.owner.exported("places", "name").await, ["Matte"]);
}

#[tokio::test]
async fn a_deletion_keeps_what_was_imported_while_it_ran() {
    let (world, farm) = World::with_farm().await;
    farm.owner.import("contacts", "Name\nAlt").await;
    let (old, slow) = (&farm.owner.exported("contacts", "id").await[0], world.instance());
    let held = at_switching(&slow, Fault::Held);
    let deletion = farm.owner.at(&slow).delete_record("contacts", old).spawn();
    held.caught(1).await;
    farm.owner.import("contacts", "Name\nEva").await;
    drop(held);
    deletion.await.ok();
    assert_eq!(farm.owner.exported("contacts", "name").await, ["Eva"]);
}

#[tokio::test]
async fn a_message_delivered_twice_at_once_and_again_later_imports_once() {
    let (world, farm) = World::with_farm().await;
    let started = farm.owner.start_import("contacts", "Name\nEva", json!({})).await;
    let messages = world.take_messages().await;
    tokio::join!(world.deliver(&messages), world.instance().deliver(&messages));
    assert_eq!(farm.owner.poll(&started).await["counts"]["created"], 1);
    let id = &farm.owner.exported("contacts", "id").await[0];
    farm.owner.delete_record("contacts", id).await.ok();
    assert_eq!(world.deliver(&messages).await, [""; 0]);
    assert_eq!(farm.owner.exported("contacts", "id").await, [""; 0]);
}

#[tokio::test]
async fn a_worker_whose_last_write_is_lost_changes_nothing_until_the_next_attempt() {
    let (world, farm) = World::with_farm().await;
    let started = farm.owner.start_import("contacts", "Name\nEva\nUrs", json!({})).await;
    let lost = at_switching(&world, Fault::Lost);
    assert_eq!(world.deliver(&world.take_messages().await).await.len(), 1);
    assert_eq!(farm.owner.exported("contacts", "name").await, [""; 0]);

    world.sweep_after(LEASE).await;
    assert_eq!(world.instance().deliver(&world.take_messages().await).await, [""; 0]);
    assert!(!lost.land().await);
    assert_eq!(farm.owner.poll(&started).await["counts"]["created"], 2);
    assert_eq!(farm.owner.exported("contacts", "name").await, ["Eva", "Urs"]);
}

#[tokio::test]
async fn a_last_write_that_goes_unanswered_counts_once() {
    let (world, farm) = World::with_farm().await;
    let started = farm.owner.start_import("contacts", "Name\nEva", json!({})).await;
    let unanswered = at_switching(&world, Fault::Unanswered);
    world.deliver(&world.take_messages().await).await;
    drop(unanswered);
    world.sweep_after(2 * HOUR).await;
    assert_eq!(farm.owner.ended(&started).await["counts"]["created"], 1);
    assert_eq!(farm.owner.exported("contacts", "name").await, ["Eva"]);
}

#[tokio::test]
async fn an_import_that_was_held_up_does_not_undo_a_later_one() {
    let (world, farm) = World::with_farm().await;
    let earlier = farm.owner.start_import("contacts", "Name;Ort\nEva;Au", json!({})).await;
    world.take_messages().await;
    world.advance(5);
    farm.owner.import("contacts", "Name;Ort\nEva;Bern").await;
    world.sweep_after(LEASE).await;
    assert!(text(&farm.owner.ended(&earlier).await["error"]).contains("held up"));
    assert_eq!(farm.owner.exported("contacts", "city").await, ["Bern"]);
}

#[tokio::test]
async fn an_import_that_no_worker_takes_fails_after_a_day() {
    let (world, farm) = World::with_farm().await;
    let started = farm.owner.start_import("contacts", "Name\nEva", json!({})).await;
    world.sweep_after(DAY).await;
    assert_eq!(farm.owner.poll(&started).await["status"], "failed");
}

#[tokio::test]
async fn only_each_collections_last_state_is_kept_and_it_goes_with_its_workspace() {
    let (world, farm) = World::with_farm().await;
    farm.owner.import("contacts", "Name\nEva").await;
    let import = farm.owner.try_import("contacts", "Name\nUrs", json!({})).await;
    farm.owner.export("contacts").await;
    world.sweep_after(DAY + HOUR).await;
    farm.owner.get(&text(&import["poll"])).await.problem(404, "not_found");
    assert_eq!(world.objects("changes/").await.len(), 2);
    world.sweep_after(30 * DAY).await;
    let kept: Vec<_> = world.objects("").await.into_keys().collect();
    assert!(matches!(&kept[..], [only] if only.starts_with("records/contacts/")), "{kept:?}");

    farm.owner.import("work-items", "Aufgabe\nHeuen").await;
    world.operator().delete(&format!("/owner/workspaces/{}", farm.id)).await.ok();
    world.sweep_after(0).await;
    assert!(world.objects("").await.is_empty());
    assert!(world.items("IMPORT#").await.is_empty() && world.items("HEAD#").await.is_empty());
}

#[tokio::test]
async fn a_warm_farm_costs_one_call_and_follows_every_change() {
    let (world, farm) = World::with_farm().await;
    let reader = world.instance();
    let (cache, workspace) =
        (senn_records::FarmCache::new(reader.store.clone()), farm.id.parse().unwrap());
    let contacts = senn_core::Collection::Contacts;
    farm.owner.import("places", "Name\nMatte").await;
    for (name, count) in [("Eva", 1), ("Urs", 2)] {
        farm.owner.import("contacts", &format!("Name\n{name}")).await;
        for calls in [&["GetItem", "S3 GET"][..], &["GetItem"]] {
            let loaded = cache.load(workspace, |collection| collection == contacts).await.unwrap();
            assert_eq!(loaded.table(contacts).unwrap().records().len(), count);
            assert_eq!(reader.wire.take_calls(), calls);
        }
    }
    assert!(reader.store.heads(workspace).await.unwrap().records.object(contacts).is_some());
    assert_eq!(reader.wire.take_calls().len(), 1);
}
