//! Records go in, come out and are deleted, over the owner API.

use senn_core::{Digest, limits};
use serde_json::json;

use crate::harness::{Deployment, NOTE, column, text};

const HERD: &str = "Ohrmarke;Name\nCH 120.1234.5678.9;Bella\nCH 120.1234.1111.1;Fiona\n";

#[tokio::test]
async fn a_dry_run_reports_what_the_import_then_does_and_both_are_free() {
    let farm = Deployment::open().farm().await;
    farm.owner.import("animals", HERD).await;
    let next = "Ohrmarke;Standort;Horn\nCH 120.1234.5678.9;Stall;ja\nCH 120.1234.2222.2;;\n";
    let mut reports = Vec::new();
    for dry_run in [true, false] {
        assert_eq!(farm.owner.exported("animals", "status").await, ["present"; 2]);
        let options = json!({"dry_run": dry_run, "complete": true});
        let import = farm.owner.try_import("animals", next, options).await;
        let counts =
            json!({"created": 1, "updated": 1, "unchanged": 0, "missing": 1, "unlinked": 1});
        assert_eq!(import["counts"], counts);
        let mut report = farm.owner.download(&import["report_url"]).await.ok();
        // Each run gives a new record an id of its own.
        let values = report["values"].as_array_mut().unwrap();
        values.iter_mut().find(|record| record["old"].is_null()).unwrap()["id"].take();
        reports.push(report);
    }
    assert_eq!(reports[0], reports[1]);
    assert_eq!(column(&reports[0]["columns"], "field"), ["ear_tag", "place", "extra"]);
    assert_eq!(column(&reports[0]["missing"], "title"), ["Fiona (CH 120.1234.1111.1)"]);
    assert_eq!(farm.owner.exported("animals", "status").await, ["present", "departed", "present"]);
    assert_eq!(farm.spent().await, 0);
}

#[tokio::test]
async fn a_file_with_thousands_of_bad_rows_names_each_and_changes_nothing() {
    let farm = Deployment::open().farm().await;
    let bad = (0..5000).map(|row| format!("CH{row:08};gestern\n"));
    let file = format!("Ohrmarke;Geburtsdatum\nCH99999999;1.1.2020\n{}", bad.collect::<String>());
    let import = farm.owner.try_import("animals", &file, json!({})).await;
    assert_eq!(import["status"], "failed");
    assert!(
        text(&import["error"]).contains("Row 3, column Geburtsdatum: \"gestern\" is not a date")
    );
    let report = farm.owner.download(&import["report_url"]).await.ok();
    assert_eq!(column(&report["errors"], "column"), ["Geburtsdatum"; 5000]);
    assert_eq!(farm.owner.exported("animals", "id").await, [""; 0]);
}

#[tokio::test]
async fn an_export_larger_than_a_lambda_reply_arrives_whole_and_imports_unchanged() {
    let farm = Deployment::open().farm().await;
    let rows = (0..36).map(|row| format!("Brief {row};Eingang;{}\n", "x".repeat(190_000)));
    farm.owner
        .import("letters", &format!("Betreff;Richtung;Text\n{}", rows.collect::<String>()))
        .await;
    let export = farm.owner.export("letters").await;
    assert!(export.len() > 6 << 20);
    assert_eq!(farm.owner.import("letters", &export).await["unchanged"], 36);
}

#[tokio::test]
async fn a_letter_links_to_a_document_by_its_file_name() {
    let farm = Deployment::open().farm().await;
    farm.owner.upload("klauen.md", NOTE).await;
    let file = "Betreff;Richtung;Datei\nA;Eingang;klauen.md\nB;Eingang;fehlt.pdf";
    assert_eq!(farm.owner.import("letters", file).await["unlinked"], 1);
}

#[tokio::test]
async fn a_start_that_is_repeated_gives_the_same_import() {
    let farm = Deployment::open().farm().await;
    let mut request = farm.owner.import_request("animals", HERD, json!({})).await;
    let start = || farm.owner.post("/owner/imports", request.clone()).spawn();
    let (first, second) = tokio::join!(start(), start());
    assert_eq!((first.status, &first.ok()["id"]), (202, &second.ok()["id"]));
    farm.owner.ended(&first.ok()).await;
    assert_eq!(start().await.ok()["counts"]["created"], 2);
    request["dry_run"] = true.into();
    farm.owner.post("/owner/imports", request).await.problem(400, "invalid_request");
}

#[tokio::test]
async fn a_deleted_record_is_gone_and_another_workspace_can_touch_none() {
    let deployment = Deployment::open();
    let (farm, other) = (deployment.farm().await, deployment.farm().await);
    let import = farm.owner.try_import("animals", HERD, json!({})).await;
    let id = &farm.owner.exported("animals", "id").await[0];
    other.owner.delete_record("animals", id).await.problem(404, "not_found");
    other.owner.get(&text(&import["poll"])).await.problem(404, "not_found");
    other.owner.post("/owner/imports", import["request"].clone()).await.problem(404, "not_found");
    farm.agent.delete_record("animals", id).await.problem(403, "wrong_credential");

    assert_eq!(farm.owner.delete_record("animals", id).await.ok()["title"], "Bella");
    farm.owner.delete_record("animals", id).await.problem(404, "not_found");
    assert_eq!(farm.owner.exported("animals", "name").await, ["Fiona"]);
}

#[tokio::test]
async fn what_cannot_be_imported_is_refused_before_any_job() {
    let farm = Deployment::open().farm().await;
    let announce = |size: u64| {
        farm.owner.post("/owner/import-files", json!({"size": size, "sha256": Digest::of("x")}))
    };
    announce(limits::IMPORT_BYTES + 1).await.problem(413, "too_large");
    let never_put =
        json!({"upload_id": announce(1).await.ok()["upload_id"], "collection": "places"});
    let complete = farm.owner.import_request("places", "Name\nAu", json!({"complete": true})).await;
    for (request, cause) in [(never_put, "has not arrived"), (complete, "only for animals")] {
        let refusal = farm.owner.post("/owner/imports", request).await;
        assert!(refusal.problem(400, "invalid_request").contains(cause));
    }
}
