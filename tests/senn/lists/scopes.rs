use serde_json::json;

use super::{HERD, JOURNAL, WORKBOOK, answer, farm_with, milk, query, rows};
use crate::harness::{World, column, text};

#[tokio::test]
async fn a_sheet_that_feeds_a_collection_needs_its_scope_wherever_it_is_read() {
    let (_world, farm) = World::with_farm().await;
    let id = text(&farm.owner.feed("hof.xlsx", WORKBOOK, json!({})).await["document_id"]);
    let scopes = json!({"scopes": ["documents.read", "ask", "research"]});
    let (_, reader) = farm.owner.create_token(scopes).await;

    let content = text(&reader.get(&format!("/documents/{id}")).await.ok()["content"]);
    assert!(content.contains("animals.read") && content.contains("Nord"), "{content}");
    assert_eq!((reader.found("Bella").await.len(), reader.found("Nord").await.len()), (0, 1));
    assert_eq!(column(&reader.get("/tables").await.ok()["items"], "name"), ["hof__silo"]);
    let question = "Was ist die Ohrmarke von Bella?";
    let mut seen = vec![content, reader.ask(question).await.ok().to_string()];
    seen.push(reader.report(question).await.to_string());
    for sql in ["SELECT * FROM hof__kuehe", "SELECT * FROM animals", "SELECT * FROM sqlite_master"]
    {
        seen.push(query(&reader, sql).await.json().to_string());
    }
    assert!(!seen.concat().contains("5678") && !seen.concat().contains("Geburts"), "{seen:#?}");

    let (_, herdsman) = farm.owner.create_token(json!({"scopes": ["animals.read"]})).await;
    assert_eq!(
        column(&herdsman.get("/tables").await.ok()["items"], "name"),
        ["animals", "hof__kuehe"]
    );
    assert_eq!(rows(&herdsman, "SELECT count(*) FROM hof__kuehe").await, json!([[2]]));
}

#[tokio::test]
async fn a_replaced_version_of_such_a_sheet_stays_closed() {
    let (_world, farm) = World::with_farm().await;
    let old = farm.owner.upload("tiere.csv", HERD).await;
    farm.owner.upload("tiere.csv", &HERD.replace("nein", "ja")).await;
    let (_, reader) = farm.owner.create_token(json!({"scopes": ["documents.read"]})).await;
    let content = text(&reader.get(&format!("/documents/{old}")).await.ok()["content"]);
    assert!(content.contains("animals.read") && !content.contains("Bella"), "{content}");
}

#[tokio::test]
async fn a_notes_doubt_reaches_every_caller_and_its_words_only_those_who_may_read_them() {
    let note = "14.01.2027\n\nFlora hatte Fieber, mit Penicillin behandelt.";
    let files = [("tiere.csv", HERD), ("journal.csv", JOURNAL), ("stall.md", note)];
    let (_world, farm) = farm_with(&files).await;
    let question = "Darf ich die Milch von Flora liefern?";
    let whole = answer(&farm.agent, question).await;
    assert!(whole.contains("nicht sicher") && whole.contains("Penicillin"), "{whole}");

    let scopes = json!({"scopes": ["ask", "animals.read", "work_items.read"]});
    let (_, narrow) = farm.owner.create_token(scopes).await;
    let (said, verdict) = (narrow.ask(question).await.ok(), milk(&narrow, "Flora").await);
    assert_eq!(verdict["status"], "uncertain");
    let seen = format!("{said}{verdict}");
    assert!(
        seen.contains("nicht sicher") && !seen.contains("Penicillin") && !seen.contains("stall.md"),
        "{seen}"
    );
}
