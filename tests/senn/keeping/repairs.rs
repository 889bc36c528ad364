//! Workspaces whose objects are lost or altered: what a check names, and what a repair and a backup save.

use serde_json::{Value, json};

use super::snapshot::{restore, salvage};
use super::workspace::{fill, view};
use crate::harness::{Farm, NOTE, World, column, text};
use crate::lists::{HERD, JOURNAL};

const DAY: u64 = 24 * 60 * 60;

async fn lose(world: &World, farm: &Farm, folder: &str) {
    for key in world.objects(folder).await.keys().filter(|key| key.contains(&farm.id)) {
        world.delete_object(key).await;
    }
}

/// The parts that a check finds damaged.
async fn damaged(farm: &Farm) -> Vec<String> {
    let mut parts = column(&farm.owner.check_files().await, "part");
    parts.sort();
    parts.dedup();
    parts
}

async fn repair(world: &World, farm: &Farm) {
    let mut cursor = Value::Null;
    loop {
        let page = farm.owner.post("/owner/repair", json!({"cursor": cursor, "yes": true}));
        cursor = page.await.ok()["next_cursor"].take();
        if cursor.is_null() {
            break;
        }
    }
    farm.owner.post("/owner/reindex", json!({})).await.ok();
    world.work().await;
    assert_eq!(farm.owner.get("/owner/reindex").await.ok()["status"], "succeeded");
}

async fn milk_of(farm: &Farm, animal: &str) -> String {
    let releases = farm.agent.get("/releases").query("animal", animal).await.ok();
    text(&releases["items"][0]["verdicts"][0]["status"])
}

#[tokio::test]
async fn a_check_names_every_kind_of_object_whether_it_is_missing_or_altered() {
    let (world, farm) = World::with_farm().await;
    fill(&farm).await;
    assert_eq!(damaged(&farm).await, [""; 0]);
    let folders = ["originals", "texts", "segments", "records", "changes", "reports", "tools"];
    for (folder, part) in folders
        .into_iter()
        .zip(["original", "text", "index", "records", "change", "report", "tools"])
    {
        let objects = world.objects(folder).await;
        lose(&world, &farm, folder).await;
        assert_eq!(damaged(&farm).await, [part]);
        for key in objects.keys() {
            world.put_object(key, "").await;
        }
        assert_eq!(damaged(&farm).await, [part]);
        for (key, bytes) in objects {
            world.put_bytes(&key, bytes).await;
        }
    }
    let (key, _) = world.objects("originals").await.into_iter().find(|(_, it)| it == NOTE).unwrap();
    world.put_object(&key, &NOTE.replace("zweimal", "dreimal")).await;
    assert!(text(&farm.owner.check_files().await[0]["name"]).contains("Klauen für Kühe.md"));
}

#[tokio::test]
async fn texts_and_the_index_come_back_from_the_originals_and_collections_from_their_changes() {
    let (world, farm) = World::with_farm().await;
    fill(&farm).await;
    let mut before = view(&farm.agent).await;
    for folder in ["texts", "segments", "records"] {
        lose(&world, &farm, folder).await;
    }
    let detail = farm.agent.at(&world.instance()).get("/contacts").await.problem(500, "internal");
    assert!(detail.contains("senn repair"), "{detail}");
    farm.owner
        .post("/owner/repair", json!({"cursor": "records"}))
        .await
        .problem(422, "needs_confirmation");

    repair(&world, &farm).await;
    assert_eq!(damaged(&farm).await, [""; 0]);
    farm.owner.post("/owner/repair", json!({"confirm_records": true})).await.ok();
    let mut after = view(&farm.agent.at(&world.instance())).await;
    // A rebuilt index can rank a little differently.
    for view in [&mut before, &mut after] {
        view.retain(|request, _| !request.starts_with("/search"));
    }
    assert_eq!(after, before);
}

#[tokio::test]
async fn old_records_come_back_from_their_files_and_nothing_is_free_until_the_owner_says_so() {
    let (world, farm) = World::with_farm().await;
    world.advance(31 * DAY);
    farm.owner.upload("tiere.csv", HERD).await;
    farm.owner.upload("journal.csv", JOURNAL).await;
    world.sweep_after(31 * DAY).await;
    assert_eq!(milk_of(&farm, "Bella").await, "free");

    lose(&world, &farm, "records").await;
    repair(&world, &farm).await;
    assert_eq!(farm.owner.exported("animals", "name").await, ["Bella", "Flora", "Zoé"]);
    assert_eq!(farm.owner.exported("work-items", "product").await, ["Euterol", "Wurmex"]);
    assert_eq!(milk_of(&farm, "Bella").await, "uncertain");
    farm.owner.post("/owner/repair", json!({"confirm_records": true})).await.ok();
    assert_eq!(milk_of(&farm, "Bella").await, "free");
}

#[tokio::test]
async fn a_version_without_its_original_keeps_its_text_and_its_scopes_and_can_be_uploaded_again() {
    let (world, farm) = World::with_farm().await;
    let note = farm.owner.upload("klauen.md", NOTE).await;
    farm.owner.upload("tiere.csv", HERD).await;
    lose(&world, &farm, "originals").await;
    lose(&world, &farm, "segments").await;
    repair(&world, &farm).await;
    assert_eq!(damaged(&farm).await, [""; 0]);
    assert_eq!(farm.agent.found("Klauenpflege").await, [note.as_str()]);
    let read = farm.agent.get(&format!("/documents/{note}")).await.ok();
    assert!(text(&read["warnings"][0]).contains("original is lost"), "{read}");

    let (_, reader) = farm.owner.create_token(json!({"scopes": ["documents.read"]})).await;
    assert!(reader.found("Bella").await.is_empty());
    assert!(!reader.get("/tables").await.ok().to_string().contains("Bella"));
    assert_ne!(farm.owner.upload("klauen.md", NOTE).await, note);
}

#[tokio::test]
async fn what_is_lost_for_good_is_given_up_and_the_workspace_works_again() {
    let (world, farm) = World::with_farm().await;
    let report = fill(&farm).await.report;
    lose(&world, &farm, "").await;
    repair(&world, &farm).await;
    let left = farm.owner.check_files().await;
    assert_eq!(column(&left, "name"), ["the OpenAPI document of the server api"]);

    let documents = farm.agent.get("/documents").await.ok();
    assert_eq!(column(&documents["items"], "processing_step"), ["failed"; 5]);
    assert_eq!(farm.agent.get(&report).await.ok()["status"], "failed");
    assert_eq!(farm.owner.get("/owner/changes").await.ok()["items"], json!([]));
    let id = farm.owner.upload("Stall/Klauen für Kühe.md", NOTE).await;
    assert_eq!(farm.agent.found("Klauenpflege Viehhändler").await, [id]);
}

#[tokio::test]
async fn a_backup_of_a_damaged_workspace_restores_all_that_was_readable() {
    for folder in ["originals", "texts", "records/work-items", "changes", "reports", "tools", ""] {
        let (world, farm) = World::with_farm().await;
        fill(&farm).await;
        let before = view(&farm.agent).await;
        lose(&world, &farm, folder).await;
        let (saved, damage) = salvage(&farm.owner).await;
        assert!(!damage.is_empty(), "{folder}");

        let copy = world.operator().create_farm().await;
        restore(&world, &copy.owner, &saved).await;
        assert_eq!(damaged(&copy).await, [""; 0], "{folder}");
        if folder.is_empty() {
            continue;
        }
        let after = view(&copy.agent).await;
        assert_eq!(after["/contacts"], before["/contacts"], "{folder}");
        for (path, read) in before.iter().filter(|(path, _)| path.starts_with("/documents/")) {
            assert_eq!(after[path]["content"], read["content"], "{folder}");
        }
        let last_page = copy.owner.get("/owner/integrity?cursor=index~").await.ok();
        assert_eq!(last_page["has_unconfirmed_records"], folder.starts_with("records"));
    }
}

#[tokio::test]
async fn a_document_whose_original_is_lost_on_its_way_fails_at_once_and_is_refunded() {
    let (world, farm) = World::with_farm().await;
    let accepted = farm.agent.train("klauen.md", NOTE).await.ok();
    lose(&world, &farm, "originals").await;
    assert!(text(&farm.agent.ended(&accepted).await["error"]).contains("lost"));
    assert_eq!(farm.spent().await, 0);
}

#[tokio::test]
async fn a_collection_with_an_amendment_is_saved_whole_and_outlasts_the_loss_of_either_object() {
    for lost in [None, Some(0), Some(1)] {
        let (world, farm) = World::with_farm().await;
        farm.owner.import("contacts", "Name\nEva\nUrs").await;
        // The import can then be rebuilt only from its own object.
        world.advance(if lost == Some(1) { 31 * DAY } else { 1 });
        let eva = farm.owner.exported("contacts", "id").await.remove(0);
        farm.owner.delete_record("contacts", &eva).await.ok();
        farm.agent.post("/contacts", json!({"name": "Ida", "external_id": "1"})).await.ok();
        world.sweep_after(DAY).await;
        let objects = world.object_keys("records/").await;
        let farm = match lost {
            Some(layer) => {
                world.delete_object(&objects[layer]).await;
                assert_eq!(damaged(&farm).await, ["records"]);
                repair(&world, &farm).await;
                farm
            }
            None => {
                let copy = world.operator().create_farm().await;
                restore(&world, &copy.owner, &salvage(&farm.owner).await.0).await;
                copy
            }
        };
        assert_eq!(farm.owner.exported("contacts", "name").await, ["Urs", "Ida"], "{lost:?}");
    }
}
