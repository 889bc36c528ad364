use serde_json::json;

use super::{HERD, JOURNAL, farm_with, milk, names, rows};
use crate::harness::{World, text};

#[tokio::test]
async fn an_upload_feeds_its_collection_once_and_says_what_it_became() {
    let (_world, farm) = World::with_farm().await;
    let fed = farm.owner.feed("vieh.csv", HERD, json!({})).await;
    let table = &fed["tables"][0];
    assert_eq!((&table["feeds"], &table["counts"]["created"]), (&json!("animals"), &json!(3)));
    let before = farm.agent.get("/animals").await.ok();
    assert_eq!(before["items"][0]["extra"]["Hörner"], "ja");

    farm.owner.feed("vieh.csv", HERD, json!({})).await;
    assert_eq!((farm.agent.get("/animals").await.ok(), farm.spent().await), (before, 1));
    assert_eq!(farm.owner.get("/owner/changes").await.ok()["items"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn the_inbox_feeds_and_neither_an_agent_nor_an_upload_without_records_does() {
    let (world, farm) = World::with_farm().await;
    farm.agent.ingest("agent.csv", HERD).await;
    farm.owner.feed("ohne.csv", HERD, json!({"no_records": true})).await;
    assert!(names(&farm, "/animals").await.is_empty());
    assert_eq!(rows(&farm.agent, "SELECT count(*) FROM ohne, agent").await, json!([[9]]));

    world.put_object(&format!("inbox/{}/vieh.csv", farm.id), HERD).await;
    world.run_inbox().await;
    assert_eq!(names(&farm, "/animals").await, ["Bella", "Flora", "Zoé"]);
}

#[tokio::test]
async fn a_workbook_is_read_alike_in_each_format() {
    for (name, file) in [
        ("hof.xlsx", &include_bytes!("../formats/files/hof.xlsx")[..]),
        ("hof.xls", include_bytes!("../formats/files/hof.xls")),
        ("hof.ods", include_bytes!("../formats/files/hof.ods")),
    ] {
        let (_world, farm) = World::with_farm().await;
        farm.owner.feed(name, file, json!({})).await;
        let born = rows(&farm.agent, "SELECT name, birth_date FROM animals").await;
        assert_eq!(born, json!([["Bella", "2020-03-04"], ["Zoé", "2021-12-01"]]), "{name}");
        assert_eq!(rows(&farm.agent, "SELECT sum(Tonnen) FROM hof__silo").await, json!([[19.5]]));
    }
}

#[tokio::test]
async fn a_hidden_row_with_a_bare_day_number_counts_from_its_workbooks_year() {
    let (_world, farm) = farm_with(&[("tiere.csv", HERD)]).await;
    farm.owner
        .feed("j.xlsx", include_bytes!("../formats/files/journal-1904.xlsx"), json!({}))
        .await;
    assert_eq!(milk(&farm.agent, "Bella").await["free_from"], "2027-01-19");
    assert_eq!(milk(&farm.agent, "Flora").await["free_from"], "2027-01-20");
}

#[tokio::test]
async fn tags_names_and_phone_numbers_are_found_in_any_spelling() {
    let contacts = "Name;Natel\nEva Arm;079 123 45 67\nUrs Bur;0780000001";
    let (_world, farm) = farm_with(&[("tiere.csv", HERD), ("adressen.csv", contacts)]).await;
    let note = farm.agent.ingest("notiz.md", "CH120556677881 lahmt. Zoé, 079 123 45 67.").await;
    for words in ["CH 120.5566.7788.1", "Zoe", "0791234567"] {
        assert!(farm.agent.found(words).await.contains(&note), "{words}");
    }
    for path in ["/animals?q=CH120556677881", "/animals?q=Zoe", "/animals?name=zoe"] {
        assert_eq!(names(&farm, path).await, ["Zoé"], "{path}");
    }
    assert_eq!(names(&farm, "/contacts?q=0791234567").await, ["Eva Arm"]);
    assert_eq!(names(&farm, "/contacts?q=078%20000%2000%2001").await, ["Urs Bur"]);
}

#[tokio::test]
async fn deleting_a_list_needs_a_yes_and_can_be_undone_once() {
    let (_world, farm) = World::with_farm().await;
    let id = farm.owner.upload("tiere.csv", HERD).await;
    let before = farm.agent.get("/animals").await.ok();
    farm.owner.delete_document(&id).await.problem(422, "needs_confirmation");
    assert_eq!(farm.agent.found("Bella").await, [id.as_str()]);

    let deleted = farm.owner.delete_document(&id).query("yes", "true").await.ok();
    assert!(names(&farm, "/animals").await.is_empty());
    let undo = format!("/owner/changes/{}/undo", text(&deleted["change"]["id"]));
    farm.owner.post(&undo, json!({})).await.ok();
    assert_eq!(farm.agent.get("/animals").await.ok(), before);
    farm.owner.post(&undo, json!({})).await.problem(422, "changed_since");
}

#[tokio::test]
async fn only_a_confirmation_by_name_ends_a_block_and_undoing_it_brings_the_block_back() {
    let (_world, farm) = farm_with(&[("tiere.csv", HERD), ("journal.csv", JOURNAL)]).await;
    let moved = farm
        .owner
        .feed("journal.csv", JOURNAL.replace("Bella", "Flora"), json!({"yes": true}))
        .await;
    for cow in ["Bella", "Flora"] {
        assert_eq!(milk(&farm.agent, cow).await["status"], "blocked", "{cow}");
    }
    let name = json!({"name": moved["held"][0]});
    let confirmed = farm.owner.post("/owner/holds/confirm", name).await.ok();
    assert_eq!(milk(&farm.agent, "Bella").await["status"], "none_recorded");

    let undo = format!("/owner/changes/{}/undo", text(&confirmed["id"]));
    farm.owner.post(&undo, json!({})).await.ok();
    assert_eq!(milk(&farm.agent, "Bella").await["free_from"], "2027-01-19");
}
