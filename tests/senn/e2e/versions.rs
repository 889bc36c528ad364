use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Deployment, column, text};

const MONDAY: &str = "Der Viehhändler kommt am Montag.";
const FRIDAY: &str = "Der Viehhändler kommt am Freitag.";

#[tokio::test]
async fn the_same_name_is_a_new_version_and_the_old_one_stays_readable() {
    let agent = Deployment::open().farm().await.agent;
    let first = agent.ingest("Kühe.md", MONDAY).await;
    let accepted = agent.train("Ku\u{308}he.md", FRIDAY).await.ok();
    assert_eq!(accepted["replaces"], first);
    let second = agent.ready(&accepted).await;

    assert_eq!(agent.found("Viehhändler").await, [second]);
    let old = agent.get(&format!("/documents/{first}")).await.ok();
    assert_eq!((&old["content"], &old["searchable"]), (&json!(MONDAY), &json!(false)));
}

#[tokio::test]
async fn a_version_that_fails_leaves_the_last_in_place_and_is_refunded() {
    let farm = Deployment::open().farm().await;
    let first = farm.agent.ingest("plan.md", MONDAY).await;
    let failed = farm.agent.ended(&farm.agent.train("plan.md", "\0\0\0").await.ok()).await;
    assert_eq!(failed["processing_step"], "failed");
    assert!(text(&failed["error"]).contains("not text"));
    assert_eq!(farm.agent.found("Viehhändler").await, [first.as_str()]);
    assert_eq!(farm.spent().await, 1);
    assert_eq!(farm.agent.train("plan.md", FRIDAY).await.ok()["replaces"], first);
}

#[tokio::test]
async fn versions_posted_at_once_form_one_chain_whose_last_is_searched() {
    let agent = Deployment::open().farm().await.agent;
    let replies = join_all((0..6).map(|_| agent.train("plan.md", MONDAY).spawn())).await;
    for reply in replies {
        agent.ready(&reply.ok()).await;
    }
    let mut before = Value::Null;
    for version in 1..=6 {
        let page = agent.get(&format!("/documents?version={version}")).await.ok();
        assert_eq!(page["items"][0]["replaces"], before);
        assert_eq!(page["items"][0]["searchable"], version == 6);
        before = page["items"][0]["id"].clone();
    }
    assert_eq!(agent.found("Viehhändler").await, [text(&before)]);
}

#[tokio::test]
async fn an_agent_cannot_replace_the_owners_file_but_the_owner_can_replace_an_agents() {
    let farm = Deployment::open().farm().await;
    farm.agent.ingest("plan.md", MONDAY).await;
    let owners = farm.owner.upload("plan.md", FRIDAY).await;
    for name in ["plan.md", " plan.md "] {
        farm.agent.train(name, MONDAY).await.problem(403, "file_protected");
    }
    assert_eq!(farm.agent.found("Viehhändler").await, [owners]);
    assert_eq!(farm.spent().await, 2);
}

#[tokio::test]
async fn a_deleted_file_is_gone_on_the_next_request_with_all_its_versions() {
    let farm = Deployment::open().farm().await;
    let first = farm.agent.ingest("plan.md", MONDAY).await;
    let second = farm.agent.ingest("plan.md", FRIDAY).await;
    assert_eq!(farm.agent.found("Viehhändler").await, [second.as_str()]);

    farm.owner.delete_document(&second).await.ok();
    assert!(farm.agent.found("Viehhändler").await.is_empty());
    farm.agent.get(&format!("/documents/{second}")).await.problem(404, "not_found");
    farm.owner.delete_document(&second).await.problem(404, "not_found");
    farm.agent.get(&format!("/documents/{first}")).await.problem(404, "not_found");
    assert_eq!(farm.spent().await, 2);
}

#[tokio::test]
async fn the_id_of_an_old_or_failed_version_deletes_only_what_is_asked_for() {
    let farm = Deployment::open().farm().await;
    let old = farm.agent.ingest("plan.md", MONDAY).await;
    let good = farm.agent.ingest("plan.md", FRIDAY).await;
    let failed = farm.agent.ended(&farm.agent.train("plan.md", "\0\0\0").await.ok()).await;
    let failed = text(&failed["document_id"]);
    let delete = |id: &str, versions| farm.owner.delete_document(id).query("versions", versions);
    let left = async || column(&farm.agent.get("/documents").await.ok()["items"], "id");

    for id in [&old, &failed] {
        farm.owner.delete_document(id).query("yes", "true").await.problem(422, "ambiguous");
    }
    delete(&good, "one").await.problem(422, "in_use");
    delete(&failed, "one").await.ok();
    assert_eq!(left().await, [old.as_str(), &good]);
    assert_eq!(farm.agent.found("Viehhändler").await, [good.as_str()]);
    delete(&old, "all").await.ok();
    assert!(left().await.is_empty());

    delete(&farm.agent.ingest("plan.md", MONDAY).await, "one").await.ok();
    assert!(farm.agent.found("Viehhändler").await.is_empty());
}
