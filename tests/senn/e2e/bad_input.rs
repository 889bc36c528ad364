use serde_json::json;

use crate::harness::{Deployment, NOTE, QUESTION};

#[tokio::test]
async fn bad_input_gets_a_4xx_that_names_the_cause_and_costs_nothing() {
    let farm = Deployment::open().farm().await;
    let agent = &farm.agent;
    let train = |body| agent.post("/training", body);
    let (malformed, invalid) = ((400, "malformed_json"), (400, "invalid_request"));
    for (call, (status, code), named) in [
        (agent.post_raw("/chat/ask", r#"{"question": "#), malformed, "not valid JSON"),
        (agent.post_raw("/training", "file_name=a.md"), malformed, "not valid JSON"),
        (agent.post_raw("/chat/ask", "[]"), malformed, "not an object"),
        (agent.post_raw("/chat/ask", ""), invalid, "question"),
        (agent.post("/chat/ask", json!({"question": 7})), invalid, "question"),
        (agent.post("/chat/ask", json!({"frage": QUESTION})), invalid, "frage"),
        (agent.ask(""), invalid, "question is empty"),
        (agent.ask(" \n"), invalid, "question is empty"),
        (agent.train("a.md", ""), invalid, "content is empty"),
        (agent.train("a.md", "\u{feff} \r\n"), invalid, "content is empty"),
        (agent.train("", NOTE), invalid, "file_name is empty"),
        (agent.train("a\nb.md", NOTE), invalid, "file_name"),
        (train(json!({"file_name": "a.md"})), invalid, "content"),
        (train(json!({"file_name": "a.md", "content_base64": "?"})), invalid, "Base64"),
        (agent.get("/search"), invalid, "`q`"),
    ] {
        let detail = call.key("key").await.problem(status, code);
        assert!(detail.contains(named), "{detail:?} does not name {named:?}");
    }
    assert_eq!(farm.spent().await, 0);
    assert_eq!(agent.get("/documents").await.ok()["items"], json!([]));

    // None of them has used the key up.
    agent.ask(&format!(" {}", "ü".repeat(2000))).await.problem(400, "invalid_request");
    agent.train(&format!("{} ", "a".repeat(1024)), "Heu").await.problem(400, "invalid_request");
    agent.ask(&"ü".repeat(2000)).key("key").await.ok();
    agent.train("a.md", NOTE).key("key").await.ok();
}

#[tokio::test]
async fn a_token_with_bad_settings_is_not_created() {
    let owner = Deployment::open().farm().await.owner;
    for (body, named) in [
        (json!({"name": " ", "scopes": ["ask"]}), "name"),
        (json!({"name": "a", "scopes": []}), "scopes"),
        (json!({"name": "a", "scopes": ["everything"]}), "documents.read"),
        (json!({"name": "a", "scopes": ["ask"], "rate_limit": 0}), "rate_limit"),
        (json!({"name": "a", "scopes": ["ask"], "credits": -1}), "credits"),
        (json!({"name": "a", "scopes": ["ask"], "expires_in": u64::MAX}), "expires_in"),
    ] {
        let detail = owner.post("/owner/tokens", body).await.problem(400, "invalid_request");
        assert!(detail.contains(named), "{detail:?} does not name {named:?}");
    }
    assert_eq!(owner.get("/owner/tokens").await.ok()["items"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn signs_in_a_search_mean_nothing() {
    let agent = Deployment::open().farm().await.agent;
    let id = agent.ingest("klauen.md", NOTE).await;
    assert_eq!(agent.found("-Klauenpflege (\"Milchvieh* :[").await, [id]);
    assert!(agent.found("*").await.is_empty());
}
