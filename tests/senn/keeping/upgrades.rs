//! What earlier versions of Senn have stored and saved, which every later one must open whole.
//!
//! Each folder of `fixtures` has a data directory, a backup of its workspace, and what could be seen
//! of that. Never change one. To add today's, run
//! `SENN_FIXTURE=NAME cargo test --test senn make_a_fixture -- --ignored`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::access;
use super::workspace::{fill, gateway_view, view};
use crate::cli::Shell;
use crate::gateway::stand_ins::{StandIn, reply};
use crate::harness::{Client, Farm, NOTE, Server, text};

const FLAGS: [&str; 3] = ["--no-demo", "--allow-host", "127.0.0.1"];
const WORKSPACE: &str = "Fabelhof";

fn fixtures() -> Vec<PathBuf> {
    let all: Vec<_> = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!all.is_empty());
    all
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/senn/keeping/fixtures")
}

fn seen_in(fixture: &Path) -> Value {
    serde_json::from_slice(&fs::read(fixture.join("seen.json")).unwrap()).unwrap()
}

fn extract(fixture: &Path, directory: &Path) {
    let mut data = ZipArchive::new(File::open(fixture.join("data.zip")).unwrap()).unwrap();
    data.extract(directory).unwrap();
}

fn shell(server: &Server, owner: &Client) -> Shell {
    Shell::elsewhere().with("SENN_URL", &server.url()).with("SENN_OWNER_KEY", owner.secret())
}

/// A server on a data directory that `prepare` has filled.
fn server_on(prepare: impl FnOnce(&Path)) -> Server {
    let mut server = Server::start(&FLAGS);
    server.kill();
    fs::remove_dir_all(server.data_dir()).unwrap();
    fs::create_dir(server.data_dir()).unwrap();
    prepare(&server.data_dir());
    server.restart(&FLAGS);
    server
}

/// What must stay as it is. Answers, scores and Senn's own tools may improve.
async fn seen(owner: &Client, ledger: &str) -> Value {
    let mut usage = owner.get("/owner/usage").query("ledger", ledger).await.ok();
    usage["tokens"].take();
    let (_, agent) = owner.create_token(json!({})).await;
    let mut lists = view(&agent).await;
    lists.retain(|request, _| request.starts_with('/') && !request.starts_with("/search"));
    let mut gateway = gateway_view(owner).await;
    gateway["servers/hof/tools"].take();
    let found = agent.found("Viehhändler").await;
    json!({"usage": usage, "lists": lists, "gateway": gateway, "found": found})
}

/// Later versions may add fields.
#[track_caller]
fn assert_holds(actual: &Value, expected: &Value, at: &str) {
    match (actual, expected) {
        (_, Value::Object(fields)) => {
            fields
                .iter()
                .for_each(|(key, it)| assert_holds(&actual[key], it, &format!("{at} {key}")));
        }
        (Value::Array(items), Value::Array(expected)) if items.len() == expected.len() => {
            items.iter().zip(expected).for_each(|(item, it)| assert_holds(item, it, at));
        }
        _ => assert_eq!(actual, expected, "{at}"),
    }
}

/// It is all there, and the workspace goes on working.
async fn assert_whole(fixture: &Path, owner: &Client, ledger: &str) {
    let expected = seen_in(fixture);
    assert_holds(
        &seen(owner, ledger).await,
        &expected["workspace"],
        &fixture.display().to_string(),
    );
    let capped = owner.rotate_token(&text(&expected["capped"])).await;
    for _ in 0..3 {
        let answer = capped.ask("Wann kommt der Viehhändler?").await.ok();
        assert!(text(&answer["answer"]).contains("Freitag"), "{answer}");
    }
    let next = capped.ingest("plan.md", NOTE).await;
    assert_eq!(owner.get("/owner/documents?version=4").await.ok()["items"][0]["id"], next);
    capped.ask("Und nun?").await.problem(402, "credits_exhausted");
    assert_eq!(owner.import("contacts", "Name\nPraxis Fabelbach").await["unchanged"], 1);
}

#[tokio::test]
async fn every_stored_data_directory_opens_whole() {
    for fixture in fixtures() {
        let server = server_on(|directory| extract(&fixture, directory));
        let operator = server.client("SENN_OPERATOR_KEY");
        let reset = operator.post(&format!("/owner/workspaces/{WORKSPACE}/rotate"), json!({}));
        let owner = operator.with(&text(&reset.await.ok()["owner_key"]));
        assert_whole(&fixture, &owner, "own").await;

        let hook = StandIn::start(|_| reply(200, json!({})));
        let hosted = owner.host("uipath", json!({"slug": "neu"})).await;
        let endpoint = json!({"url": hook.url, "headers": {"X-Key": "%ASSETS/KEY%"}});
        hosted.bind("api-workflow", "melden", endpoint).await;
        hosted.call("melden", json!({})).await;
        assert_eq!(hook.take()[0].header("x-key"), "erfunden");
        shell(&server, &owner).data(&["backup", "hof.zip"]);
    }
}

#[tokio::test]
async fn every_stored_app_stays_connected_and_every_browser_signed_in() {
    for fixture in fixtures() {
        let directory = TempDir::new().unwrap();
        extract(&fixture, directory.path());
        access::assert_works(directory.path(), &seen_in(&fixture)["granted"]).await;
    }
}

#[tokio::test]
async fn every_stored_backup_is_restored_whole() {
    for fixture in fixtures() {
        let server = Server::start(&FLAGS);
        let owner = server.client("SENN_OWNER_KEY");
        shell(&server, &owner).data(&[
            "restore",
            "--yes",
            fixture.join("backup.zip").to_str().unwrap(),
        ]);
        assert_whole(&fixture, &owner, "restored").await;
    }
}

#[tokio::test]
async fn a_sheet_of_format_1_becomes_a_table_by_a_reindex_and_feeds_only_when_uploaded_again() {
    let stored = std::io::Cursor::new(include_bytes!("sheet-in-format-1.zip"));
    let server =
        server_on(|directory| ZipArchive::new(stored).unwrap().extract(directory).unwrap());
    let operator = server.client("SENN_OPERATOR_KEY");
    let reset = operator.post(&format!("/owner/workspaces/{WORKSPACE}/rotate"), json!({}));
    let owner = operator.with(&text(&reset.await.ok()["owner_key"]));
    let (_, agent) = owner.create_token(json!({})).await;
    let sql = json!({"sql": "SELECT count(*), (SELECT count(*) FROM animals) FROM tiere"});

    shell(&server, &owner).data(&["reindex"]);
    assert_eq!(agent.post("/query", sql.clone()).await.ok()["rows"], json!([[2, 0]]));
    let id = agent.found("Bella").await.remove(0);
    let read = agent.get(&format!("/documents/{id}")).await.ok();
    assert!(text(&read["content"]).contains("| Bella | BV |"), "{read}");

    let same = "Ohrmarke;Name;Rasse\nCH 120.1234.5678.9;Bella;BV\nCH 120.1234.4150.1;Flora;BV\n";
    assert_eq!(owner.feed("tiere.csv", same, json!({})).await["document_id"], id);
    assert_eq!(agent.post("/query", sql).await.ok()["rows"], json!([[2, 2]]));
}

#[tokio::test]
#[ignore = "it writes to the repository"]
async fn make_a_fixture() {
    let fixture = folder().join(std::env::var("SENN_FIXTURE").expect("SENN_FIXTURE names it"));
    fs::create_dir(&fixture).unwrap();
    let key = "not a secret: it seals only what a fixture has invented";
    let mut server = server_on(|directory| fs::write(directory.join("gateway.key"), key).unwrap());
    let operator = server.client("SENN_OPERATOR_KEY");
    let created = operator.post("/owner/workspaces", json!({"name": WORKSPACE})).await.ok();
    let owner = operator.with(&text(&created["owner_key"]));
    let (_, agent) = owner.create_token(json!({})).await;
    let (id, name) = (text(&created["id"]), WORKSPACE.into());
    let farm = Farm { id, name, owner, agent };
    let (capped, _) = fill(&farm).await.capped;

    // Looking asks questions, so the ledger is read once more.
    let mut workspace = seen(&farm.owner, "own").await;
    workspace["usage"] = farm.owner.get("/owner/usage").await.ok();
    workspace["usage"]["tokens"].take();
    let granted = access::grant(&farm.owner).await;
    let expected = json!({"capped": capped, "granted": granted, "workspace": workspace});
    fs::write(fixture.join("seen.json"), format!("{expected}\n")).unwrap();
    shell(&server, &farm.owner).data(&["backup", fixture.join("backup.zip").to_str().unwrap()]);

    server.kill();
    fs::remove_file(server.data_dir().join("senn.env")).unwrap();
    let mut zip = ZipWriter::new(File::create(fixture.join("data.zip")).unwrap());
    for entry in WalkDir::new(server.data_dir()).sort_by_file_name().into_iter().map(Result::unwrap)
    {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(server.data_dir()).unwrap();
            zip.start_file_from_path(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(&fs::read(entry.path()).unwrap()).unwrap();
        }
    }
    zip.finish().unwrap();
}
