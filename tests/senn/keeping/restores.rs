//! Backups that were made while a workspace was in use, restores that break off, and made-up items.

use serde_json::{Value, json};

use super::snapshot::{Saved, ended, finish, of_kind, restore, save, send, start, upload, waive};
use super::workspace::{fill, gateway_view, view};
use crate::harness::{Farm, Fault, QUESTION, World, column, text};
use crate::lists::{HERD, JOURNAL};

const MONDAY: &str = "Der Viehhändler kommt am Montag.";
const FRIDAY: &str = "Der Viehhändler kommt am Freitag.";
const DAY: u64 = 24 * 60 * 60;

async fn documents(farm: &Farm) -> Vec<Saved> {
    of_kind(&save(&farm.owner).await, "document")
}

#[tokio::test]
async fn of_two_versions_that_were_both_saved_as_searchable_the_newer_is_found() {
    let (world, farm) = World::with_farm().await;
    farm.agent.ingest("plan.md", MONDAY).await;
    let older = documents(&farm).await.remove(0);
    world.advance(1);
    let friday = farm.agent.ingest("plan.md", FRIDAY).await;
    let newer = documents(&farm).await.remove(1);

    for items in [[older.clone(), newer.clone()], [newer, older]] {
        let copy = world.operator().create_farm().await;
        restore(&world, &copy.owner, &items).await;
        assert_eq!(copy.agent.found("Viehhändler").await, [friday.as_str()]);
        let listed = copy.agent.get("/documents?searchable=true").await.ok();
        assert_eq!(column(&listed["items"], "id"), [friday.as_str()]);
        let next = copy.agent.train("plan.md", MONDAY).await.ok();
        assert_eq!(next["replaces"], friday);
    }
}

#[tokio::test]
async fn a_waiting_document_is_ingested_for_free_and_a_waiting_report_fails() {
    let (world, farm) = World::with_farm().await;
    farm.agent.ingest("plan.md", MONDAY).await;
    let waiting = farm.agent.train("plan.md", FRIDAY).await.ok();
    let report = farm.agent.research(QUESTION).await.ok();

    let copy = world.operator().create_farm().await;
    restore(&world, &copy.owner, &save(&farm.owner).await).await;
    assert_eq!(copy.agent.found("Viehhändler").await, [text(&waiting["document_id"])]);
    assert_eq!(copy.agent.poll(&report).await["status"], "failed");
    assert_eq!(copy.spent().await, 0);
}

#[tokio::test]
async fn a_restore_whose_writes_go_unanswered_can_be_repeated_and_leaves_no_litter_behind() {
    let (world, farm) = World::with_farm().await;
    fill(&farm).await;
    let before = view(&farm.agent).await;
    let (saved, copy) = (save(&farm.owner).await, world.operator().create_farm().await);
    start(&copy.owner, saved.len()).await.ok();
    let items = upload(&copy.owner, 0, &saved).await;
    for (operation, naming) in [
        ("TransactWriteItems", "GATEWAY#"),
        ("TransactWriteItems", "HEAD#"),
        ("TransactWriteItems", "DOCUMENT#"),
        ("TransactWriteItems", "TOKEN#"),
        ("PutItem", "RESTORE#"),
    ] {
        let _trap = world.wire.trap(Fault::Unanswered, operation, naming);
        send(&copy.owner, &items).await.problem(503, "unavailable");
        finish(&copy.owner).await.problem(400, "invalid_request");
    }
    send(&copy.owner, &upload(&copy.owner, 0, &saved).await).await.ok();
    send(&copy.owner, &items).await.ok();
    assert_eq!(ended(&world, &copy.owner).await["status"], "succeeded");

    for seconds in [0, 2 * 60 * 60] {
        world.sweep_after(seconds).await;
        assert_eq!(view(&copy.agent).await, before);
        assert_eq!(gateway_view(&copy.owner).await, gateway_view(&farm.owner).await);
    }
    for folder in ["originals", "texts", "tools"] {
        let count = async |farm: &Farm| world.objects(&format!("{folder}/{}", farm.id)).await.len();
        assert_eq!(count(&copy).await, count(&farm).await, "{folder}");
    }
}

#[tokio::test]
async fn a_restore_that_the_operator_has_not_waived_costs_what_uploads_would() {
    let (world, farm) = World::with_farm().await;
    farm.agent.ingest("plan.md", MONDAY).await;
    farm.agent.ended(&farm.agent.train("kaputt.md", "\0").await.ok()).await;
    farm.agent.train("wartet.md", FRIDAY).await.ok();
    farm.agent.train("wartet-kaputt.md", "\0").await.ok();
    let (saved, copy) = (documents(&farm).await, world.operator().create_farm().await);
    assert_eq!(start(&copy.owner, 4).await.ok()["document_price"], 1);
    waive(&world, &copy.owner, 1).await.problem(404, "not_found");

    let mut items = upload(&copy.owner, 0, &saved).await;
    items["yes"] = json!(false);
    send(&copy.owner, &items).await.problem(422, "needs_confirmation");
    assert_eq!(copy.spent().await, 0);
    items["yes"] = json!(true);
    for _ in 0..2 {
        send(&copy.owner, &items).await.ok();
    }
    assert_eq!(ended(&world, &copy.owner).await["status"], "succeeded");
    assert_eq!(copy.spent().await, 2);
}

#[tokio::test]
async fn a_made_up_refund_changes_neither_the_ledger_nor_a_token_that_is_there() {
    let (world, farm) = World::with_answer().await;
    let (id, capped) = farm.owner.create_token(json!({"credits": 1})).await;
    capped.ask(QUESTION).await.ok();
    let mut saved = save(&farm.owner).await;
    for Saved { item, .. } in &mut saved {
        match item["kind"].as_str().unwrap() {
            "ledger_entry" => (item["effect"], item["credits"]) = (json!("refund"), json!(1000)),
            "token" if item["token"]["id"] == id => item["credits_left"] = json!(1),
            _ => {}
        }
    }
    restore(&world, &farm.owner, &saved).await;
    assert_eq!(farm.spent().await, 1);
    capped.ask(QUESTION).await.problem(402, "credits_exhausted");
}

#[tokio::test]
async fn an_item_that_senn_could_not_have_written_is_refused() {
    let (world, farm) = World::with_farm().await;
    fill(&farm).await;
    let (saved, copy) = (save(&farm.owner).await, world.operator().create_farm().await);
    start(&copy.owner, 1).await.ok();
    let changes: [(&str, &str, Value); 9] = [
        ("document", "/kind", json!("credential")),
        ("document", "/document/file_name", json!("a\u{1b}[2J.md")),
        ("document", "/document/version", json!(u32::MAX)),
        ("document", "/document/size", json!(1)),
        ("document", "/document/error", json!("x".repeat(500_000))),
        ("records", "/collections/0", json!("places")),
        ("report", "/question", json!("x".repeat(2001))),
        ("token", "/token/rate_limit", json!(0)),
        ("token", "/credits_left", json!(i64::MAX)),
    ];
    for (kind, pointer, value) in changes {
        let mut changed = of_kind(&saved, kind).remove(0);
        *changed.item.pointer_mut(pointer).unwrap() = value;
        let items = upload(&copy.owner, 0, &[changed]).await;
        send(&copy.owner, &items).await.problem(400, "invalid_request");
    }
    let mut swapped = of_kind(&saved, "records").remove(0);
    swapped.files.swap(0, 1);
    let items = upload(&copy.owner, 0, &[swapped]).await;
    send(&copy.owner, &items).await.problem(400, "invalid_request");
    assert_eq!(save(&copy.owner).await.len(), 2, "it has its own token, and no records");
}

#[tokio::test]
async fn an_upload_serves_one_document_of_its_own_workspace() {
    let (world, farm) = World::with_farm().await;
    farm.agent.ingest("plan.md", MONDAY).await;
    let saved = documents(&farm).await;
    let (copy, other) =
        (world.operator().create_farm().await, world.operator().create_farm().await);
    start(&copy.owner, 2).await.ok();
    start(&other.owner, 1).await.ok();
    let mut items = upload(&copy.owner, 0, &saved).await;
    send(&other.owner, &items).await.problem(400, "invalid_request");

    send(&copy.owner, &items).await.ok();
    items["from"] = json!(1);
    items["items"][0]["item"]["document"]["id"] = json!(format!("doc_{:032}", 1));
    send(&copy.owner, &items).await.problem(400, "invalid_request");
}

#[tokio::test]
async fn a_restore_takes_items_in_order_for_a_day_and_none_of_a_newer_format() {
    let (world, farm) = World::with_farm().await;
    let newer = json!({"backup": senn_core::Digest::of(""), "format": 3, "items": 1});
    farm.owner.post("/owner/restore", newer).await.problem(400, "invalid_request");
    let token = of_kind(&save(&farm.owner).await, "token");
    start(&farm.owner, 2).await.ok();
    for from in [1, 2, u32::MAX as usize] {
        let items = upload(&farm.owner, from, &token).await;
        send(&farm.owner, &items).await.problem(400, "invalid_request");
    }
    world.advance(DAY);
    send(&farm.owner, &upload(&farm.owner, 0, &token).await).await.problem(400, "invalid_request");
}

#[tokio::test]
async fn an_emptied_workspace_takes_restores_only_for_a_day_from_its_first() {
    let (world, farm) = World::with_farm().await;
    let id = farm.agent.ingest("plan.md", MONDAY).await;
    let (saved, copy) = (documents(&farm).await, world.operator().create_farm().await);
    for _ in 0..2 {
        restore(&world, &copy.owner, &saved).await;
        copy.owner.delete_document(&id).await.ok();
        world.sweep_after(DAY / 2).await;
        world.work().await;
    }
    start(&copy.owner, 1).await.problem(400, "invalid_request");
    assert_eq!(finish(&copy.owner).await.ok()["status"], "succeeded");
    assert!(world.items("RESTORE#").await.iter().all(|item| item["ttl"].is_null()));
}

#[tokio::test]
async fn a_name_that_grew_when_it_was_composed_is_restored() {
    let (world, farm) = World::with_farm().await;
    let id = farm.agent.ingest(&"\u{958}".repeat(600), MONDAY).await;
    let copy = world.operator().create_farm().await;
    restore(&world, &copy.owner, &documents(&farm).await).await;
    assert_eq!(copy.agent.found("Viehhändler").await, [id]);
}

#[tokio::test]
async fn an_original_that_cannot_be_indexed_fails_the_restore_until_it_is_deleted() {
    let (world, farm) = World::with_farm().await;
    let kept = farm.agent.ingest("plan.md", MONDAY).await;
    world.advance(1);
    let spoilt = farm.agent.ingest("pacht.md", FRIDAY).await;
    let mut saved = documents(&farm).await;
    saved[1].files[0].1 = FRIDAY.replace("Freitag", "Samstag").into();

    let copy = world.operator().create_farm().await;
    start(&copy.owner, 2).await.ok();
    send(&copy.owner, &upload(&copy.owner, 0, &saved).await).await.ok();
    let failed = ended(&world, &copy.owner).await;
    assert!(text(&failed["index"]["error"]).contains("pacht.md"), "{failed}");
    copy.owner.delete_document(&spoilt).await.ok();
    assert_eq!(ended(&world, &copy.owner).await["status"], "succeeded");
    assert_eq!(copy.agent.found("Viehhändler").await, [kept]);
}

#[tokio::test]
async fn deleting_a_document_that_is_not_indexed_yet_starts_no_endless_merge() {
    let (world, farm) = World::with_farm().await;
    let mut ids = Vec::new();
    for number in 0..12 {
        world.advance(1);
        ids.push(farm.agent.ingest(&format!("{number}.md"), MONDAY).await);
    }
    // All but one are ingested anew, and merged into a segment whose range of ids covers that one.
    let mut saved = documents(&farm).await;
    for Saved { item, files } in saved.iter_mut().filter(|it| it.item["document"]["id"] != ids[5]) {
        item["document"]["processing_step"] = json!("queued");
        item["document"]["searchable"] = json!(false);
        files.truncate(1);
    }
    let copy = world.operator().create_farm().await;
    start(&copy.owner, saved.len()).await.ok();
    send(&copy.owner, &upload(&copy.owner, 0, &saved).await).await.ok();
    world.work().await;

    copy.owner.delete_document(&ids[5]).await.ok();
    assert_eq!(world.items("JOB#").await.len(), 1);
    world.work().await;
    assert!(world.items("JOB#").await.is_empty());
    assert_eq!(copy.agent.found("Viehhändler").await.len(), 11);
}

#[tokio::test]
async fn tables_scopes_mappings_blocks_and_changes_come_back() {
    let (world, farm) = World::with_farm().await;
    farm.owner.upload("tiere.csv", HERD).await;
    let journal = farm.owner.upload("journal.csv", JOURNAL).await;
    farm.owner.delete_document(&journal).query("yes", "true").await.ok();
    let map = json!({"map": {"Wer": "name", "Wo": "city"}});
    assert_eq!(
        farm.owner.try_import("contacts", "Wer;Wo\nEva;Au", map).await["status"],
        "succeeded"
    );

    let copy = world.operator().create_farm().await;
    restore(&world, &copy.owner, &save(&farm.owner).await).await;
    for path in ["/tables", "/releases"] {
        assert_eq!(copy.agent.get(path).await.ok(), farm.agent.get(path).await.ok());
    }
    let (_, reader) = copy.owner.create_token(json!({"scopes": ["documents.read"]})).await;
    assert!(reader.found("Bella").await.is_empty());
    let changes = copy.owner.get("/owner/changes").await.ok();
    assert_eq!(changes, farm.owner.get("/owner/changes").await.ok());
    let deletion =
        column(&changes["items"], "id").into_iter().zip(column(&changes["items"], "action"));
    let (id, _) = deletion.into_iter().find(|(_, action)| action == "delete_file").unwrap();
    copy.owner.post(&format!("/owner/changes/{id}/undo"), json!({})).await.ok();
    assert_eq!(copy.owner.exported("work-items", "product").await, ["Euterol", "Wurmex"]);
    copy.owner.upload("leute.csv", "Wer;Wo\nUrs;Bern").await;
    assert_eq!(copy.owner.exported("contacts", "city").await, ["Au", "Bern"]);
}
