//! The knowledge base is one for a whole deployment, so these tests have a world to themselves.

use serde_json::json;

use crate::harness::{NOTE, QUESTION, World, column, text};

const LAW: &str = "# Auslauf\n\nAngebundene Ziegen müssen an 120 Tagen Auslauf erhalten.\n";
const LEGAL_QUESTION: &str = "An wie vielen Tagen müssen Ziegen Auslauf erhalten?";

#[tokio::test]
async fn a_source_says_whose_it_is_and_when_it_was_added() {
    let (world, farm) = World::with_farm().await;
    let shared_at = world.store.now();
    let law = world.share("gesetz.md", LAW).await;
    world.advance(3600);
    farm.agent.ingest("klauen.md", NOTE).await;

    let shared = farm.agent.ask(LEGAL_QUESTION).await.ok()["sources"][0].take();
    assert_eq!(
        (&shared["origin"], &shared["added_at"]),
        (&json!("knowledge_base"), &json!(shared_at))
    );
    let own = farm.agent.ask(QUESTION).await.ok()["sources"][0].take();
    assert_eq!(
        (&own["origin"], &own["added_at"]),
        (&json!("workspace"), &json!(world.store.now()))
    );

    assert_eq!(farm.agent.get(&format!("/documents/{law}")).await.ok()["content"], LAW);
    assert_eq!(
        column(&farm.agent.get("/documents").await.ok()["items"], "file_name"),
        ["klauen.md"]
    );
    assert_eq!(farm.spent().await, 3);
}

#[tokio::test]
async fn a_token_that_may_only_ask_draws_on_it_and_not_on_the_farm() {
    let (world, farm) = World::with_farm().await;
    world.share("gesetz.md", LAW).await;
    farm.agent.ingest("klauen.md", NOTE).await;
    let (_, asker) = farm.owner.create_token(json!({"scopes": ["ask"]})).await;

    assert!(text(&asker.ask(LEGAL_QUESTION).await.ok()["answer"]).contains("120 Tagen"));
    let refusal = asker.ask(QUESTION).await.ok();
    assert_eq!(refusal["refused"], true);
    assert!(text(&refusal["answer"]).contains("documents.read"));
}

#[tokio::test]
async fn only_the_operator_changes_it() {
    let (world, farm) = World::with_farm().await;
    let law = world.share("gesetz.md", LAW).await;
    farm.owner.delete_document(&law).await.problem(404, "not_found");
    let own = farm.agent.ingest("gesetz.md", NOTE).await;
    assert_eq!(farm.agent.found("Ziegen").await, [law.as_str()]);

    let delete = |id| world.operator().delete(&format!("/owner/knowledge-base/documents/{id}"));
    delete(&own).await.problem(404, "not_found");
    delete(&law).await.ok();
    assert_eq!(farm.agent.found("Ziegen").await, [""; 0]);
}
