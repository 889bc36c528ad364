//! A clean stop, and a start on a part of the data.

use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;

use serde_json::json;

use crate::harness::{NOTE, QUESTION, Server, senn};

const FLAGS: &[&str] = &["--no-demo"];

fn files(server: &Server, folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(server.data_dir().join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn remove_files_with(server: &Server, text: &str) {
    for file in files(server, "services") {
        if file.file_name().unwrap().to_str().unwrap().contains(text) {
            fs::remove_file(file).unwrap();
        }
    }
}

#[tokio::test]
async fn a_clean_stop_leaves_data_that_is_whole_without_its_logs() {
    let mut server = Server::start(FLAGS);
    let id = server.client("SENN_TOKEN").ingest("klauen.md", NOTE).await;
    assert_eq!(server.stop().code(), Some(143));
    remove_files_with(&server, ".sqlite-");
    server.restart(FLAGS);
    assert_eq!(server.client("SENN_TOKEN").found("Klauenpflege").await, [id]);
}

#[tokio::test]
async fn a_start_without_the_catalogue_is_refused_and_salvaging_brings_the_documents_back() {
    let mut server = Server::start(FLAGS);
    let id = server.client("SENN_TOKEN").ingest("klauen.md", NOTE).await;
    server.stop();
    let objects = files(&server, "services/objects");
    remove_files_with(&server, "s3.sqlite");

    let mut start = senn();
    start.args(["serve", "--port", "0", "--data-dir"]).arg(server.data_dir());
    let refusal = String::from_utf8(start.output().unwrap().stderr).unwrap();
    assert!(refusal.contains("s3.sqlite") && refusal.contains("--salvage"), "{refusal}");
    assert_eq!(files(&server, "services/objects"), objects);

    server.restart(&["--no-demo", "--salvage"]);
    assert_eq!(server.client("SENN_TOKEN").found("Klauenpflege").await, [id]);
}

#[tokio::test]
async fn a_salvage_without_the_tables_log_frees_no_cow_and_revives_no_token() {
    let mut server = Server::start(FLAGS);
    let owner = server.client("SENN_OWNER_KEY");
    owner.upload("tiere.csv", "Ohrmarke;Name;Kategorie\nCH 120.1234.5678.9;Bella;Kuh").await;
    let journal = "Datum;Tier;Grund;Mittel;Wartezeit Milch\n02.03.2020;Bella;Euter;Salbe;5";
    owner.upload("journal.csv", journal).await;
    let (id, revoked) = owner.create_token(json!({})).await;
    server.stop();
    server.restart(FLAGS);
    let old_owner = server.client("SENN_OWNER_KEY");
    old_owner.delete(&format!("/owner/tokens/{id}")).await.ok();
    server.kill();
    fs::write(server.data_dir().join("services/dynamodb.sqlite-wal"), "").unwrap();

    server.restart(&["--no-demo", "--salvage"]);
    let (owner, agent) = (server.client("SENN_OWNER_KEY"), server.client("SENN_TOKEN"));
    assert!(server.log().contains("The latest changes are lost"));
    agent.with(revoked.secret()).get("/animals").await.problem(401, "invalid_token");
    agent.with(old_owner.secret()).get("/owner/tokens").await.problem(401, "invalid_token");
    let milk =
        async || agent.get("/releases?animal=Bella").await.ok()["items"][0]["verdicts"][0].take();
    assert_eq!(milk().await["status"], "uncertain");
    let doctor = senn().arg("doctor").arg("--data-dir").arg(server.data_dir()).output().unwrap();
    let said = String::from_utf8([doctor.stdout, doctor.stderr].concat()).unwrap();
    assert!(!doctor.status.success() && said.contains("--confirm-records"), "{said}");

    owner.post("/owner/repair", json!({"confirm_records": true})).await.ok();
    assert_eq!(milk().await["status"], "free");
}

#[tokio::test]
async fn clean_stops_cost_a_running_job_no_attempt() {
    let silent_model = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", silent_model.local_addr().unwrap());
    let flags = ["--no-demo", "--model", "openai:x", "--model-url", &url];
    let mut server = Server::start(&flags);
    server.client("SENN_TOKEN").ingest("klauen.md", NOTE).await;
    let started = server.client("SENN_TOKEN").research(QUESTION).await.ok();
    for stops in 1..=6 {
        let _held = silent_model.accept().unwrap();
        server.stop();
        server.restart(if stops < 6 { &flags } else { FLAGS });
        assert_ne!(server.client("SENN_TOKEN").poll(&started).await["status"], "failed");
    }
    assert_eq!(server.client("SENN_TOKEN").ended(&started).await["status"], "succeeded");
}
