use serde_json::json;

use super::hub::assert_says;
use crate::harness::{NOTE, QUESTION, World, text};

const HERD: &str = "Wie viele Kühe habe ich?";

#[tokio::test]
async fn an_agent_reads_only_what_both_its_tools_and_the_token_allow() {
    let (_world, farm) = World::with_farm().await;
    farm.import_small_farm().await;
    farm.agent.ingest("klauen.md", NOTE).await;
    let hosted = farm.owner.host("uipath", json!({})).await;
    hosted.bind("agent", "Hirt", json!({"instructions": "Kurz.", "tools": ["list_animals"]})).await;
    hosted.bind("agent", "Berater", json!({"instructions": "Kurz."})).await;
    let refuses = async |hosted: &super::hub::Hosted, tool, question| {
        hosted.call(tool, json!({"question": question})).await["structuredContent"]["refused"]
            == true
    };

    assert!(!refuses(&hosted, "Hirt", HERD).await && refuses(&hosted, "Hirt", QUESTION).await);
    assert!(!refuses(&hosted, "Berater", QUESTION).await);
    let reader = hosted.for_token(json!({"scopes": ["ask", "documents.read"]})).await;
    assert!(refuses(&reader, "Hirt", HERD).await && !refuses(&reader, "Berater", QUESTION).await);

    let mute = hosted.for_token(json!({"scopes": ["animals.read"]})).await;
    assert!(mute.names().await.is_empty());
    mute.send("Hirt", json!({"question": HERD})).await.problem(403, "insufficient_scope");
}

#[tokio::test]
async fn an_agent_is_charged_like_ask_and_has_keys_of_its_own() {
    let (_world, farm) = World::with_farm().await;
    farm.import_small_farm().await;
    let hosted = farm.owner.host("uipath", json!({})).await;
    hosted.bind("agent", "Hirt", json!({"instructions": "Kurz."})).await;
    hosted.bind("agent", "Leser", json!({"instructions": "Kurz.", "tools": ["search"]})).await;

    let keyed = json!({"question": HERD, "idempotency_key": "k"});
    let first = hosted.call("Hirt", keyed.clone()).await;
    assert_eq!(hosted.call("Hirt", keyed.clone()).await, first);
    assert_says(
        &hosted.call("Leser", keyed).await.to_string(),
        &["Diesem Agenten", "animals.read"],
    );
    assert_says(&hosted.fail("Hirt", json!({})).await, &["not called", "question"]);
    assert_eq!(farm.spent().await, 1, "the refusal is free");
}

#[tokio::test]
async fn the_one_argument_of_an_owners_schema_is_the_question() {
    let (_world, farm) = World::with_farm().await;
    farm.agent.ingest("klauen.md", NOTE).await;
    let hosted = farm.owner.host("uipath", json!({})).await;
    let schema = json!({"properties": {"frage": {"type": "string"}}});
    hosted.bind("agent", "Berater", json!({"instructions": "Kurz.", "inputSchema": schema})).await;
    let result = hosted.call("Berater", json!({"frage": QUESTION})).await;
    assert_says(&text(&result["structuredContent"]["answer"]), &["zweimal"]);
}
