use serde_json::{Value, json};

use crate::harness::{Server, text};

/// Stands in every place where a user writes.
const PRIVATE: &str = "Geheimnisvoll";

#[tokio::test]
async fn logs_are_json_with_request_ids_and_hold_no_secret_and_no_users_text() {
    let server = Server::start(&["--no-demo"]);
    let farm = server.farm().await;
    let (_, agent) = farm.owner.create_token(json!({"name": PRIVATE})).await;
    agent.ingest(PRIVATE, PRIVATE).await;
    agent.ended(&agent.train(PRIVATE, &format!("{PRIVATE}\0")).await.ok()).await;
    farm.owner.upload(PRIVATE, PRIVATE).await;

    let operator = server.client("SENN_OPERATOR_KEY");
    let calendar = farm.owner.post("/owner/calendars", json!({"name": PRIVATE})).await.ok();
    let mut expected = Vec::new();
    for call in [
        agent.ask(PRIVATE).key(PRIVATE),
        agent.ask("Anders?").key(PRIVATE),
        agent.get("/search").query("q", PRIVATE),
        agent.get("/documents").query(PRIVATE, PRIVATE),
        agent.get(&format!("/documents/{PRIVATE}")),
        agent.get(&format!("/{PRIVATE}")),
        agent.post("/chat/ask", json!({PRIVATE: PRIVATE})),
        agent.post_raw("/chat/ask", PRIVATE),
        agent.post("/contacts", json!({"name": PRIVATE, "external_id": PRIVATE})),
        agent.anonymous().get(&text(&calendar["path"])),
        agent.with(PRIVATE).get("/documents"),
        operator.post("/owner/workspaces", json!({"name": PRIVATE})),
    ] {
        let reply = call.await;
        let id = reply.header("x-request-id").to_owned();
        assert!(reply.status < 400 || text(&reply.json()["request_id"]) == id);
        expected.push((id, reply.status));
    }

    let log = server.log();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (id, status) in expected {
        assert!(lines.iter().any(|line| line["request_id"] == id && line["status"] == status));
    }
    for hidden in [PRIVATE, "senn_agent_", "senn_owner_", "senn_operator_", "X-Amz-Signature"] {
        assert!(!log.to_lowercase().contains(&hidden.to_lowercase()), "{hidden} is in {log}");
    }
}
