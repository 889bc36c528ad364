//! What is particular to `/mcp`.

use serde_json::{Value, json};

use crate::harness::{Deployment, NOTE, QUESTION, Reply, text};

/// The problem in a result that must be an error.
fn tool_error(reply: &Reply) -> Value {
    let result = &reply.ok()["result"];
    assert_eq!(result["isError"], true, "{result}");
    assert!(result.get("structuredContent").is_none(), "{result}");
    serde_json::from_str(&text(&result["content"][0]["text"])).unwrap()
}

#[tokio::test]
async fn earlier_revisions_are_served_without_a_session() {
    let farm = Deployment::open().farm().await;
    for version in ["2025-03-26", "2025-06-18", "2025-11-25"] {
        let client = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client});
        let send = |method, params| {
            let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
            farm.agent.post("/mcp", message).header("mcp-protocol-version", version)
        };
        let reply = send("initialize", hello).await;
        assert_eq!(reply.ok()["result"]["protocolVersion"], version);
        assert!(!reply.headers.contains_key("mcp-session-id"));
        let listed = send("tools/call", json!({"name": "list_contacts"})).await.ok();
        assert_eq!(listed["result"]["structuredContent"]["items"], json!([]));
    }
}

#[tokio::test]
async fn the_list_of_tools_is_short_and_private_and_tells_reads_from_charges() {
    let farm = Deployment::open().farm().await;
    let list = farm.agent.mcp("tools/list", json!({})).await.ok()["result"].take();
    assert_eq!(list["cacheScope"], "private");
    for tool in list["tools"].as_array().unwrap() {
        let is_charged = tool["inputSchema"]["properties"].get("idempotency_key").is_some();
        assert_eq!(tool["annotations"]["readOnlyHint"], !is_charged, "{}", tool["name"]);
    }
    // Every conversation starts by reading it.
    let with_writes = list.to_string().len();
    assert!(with_writes <= 52_000, "With every write scope, it has {with_writes} bytes.");
    let (_, usual) = farm.owner.create_token(json!({"scopes": senn_core::Scope::ALL})).await;
    let bytes = usual.mcp("tools/list", json!({})).await.ok()["result"].to_string().len();
    assert!(bytes <= 32_500, "The list of tools has {bytes} bytes.");
}

#[tokio::test]
async fn bad_arguments_and_unknown_ids_are_free_error_results() {
    let farm = Deployment::open().farm().await;
    for (tool, arguments, code) in [
        ("ask", json!({"question": " "}), "invalid_request"),
        ("ask", json!({"question": QUESTION, "idempotency_key": 7}), "invalid_request"),
        ("list_animals", json!({"colour": "braun"}), "invalid_request"),
        ("get_animal", json!({"id": "rec_unknown"}), "not_found"),
    ] {
        assert_eq!(tool_error(&farm.agent.call_tool(tool, arguments).await)["code"], code);
    }
    assert_eq!(
        farm.agent.call_tool("create_token", json!({})).await.json()["error"]["code"],
        -32602
    );
    assert_eq!(farm.spent().await, 0);
}

#[tokio::test]
async fn a_key_replays_and_conflicts_and_no_key_is_charged_anew() {
    let farm = Deployment::open().farm().await;
    farm.owner.upload("klauen.md", NOTE).await;
    let ask = |question, key| {
        farm.agent.call_tool("ask", json!({"question": question, "idempotency_key": key}))
    };
    let (first, again) = (ask(QUESTION, Some("k")).await, ask(QUESTION, Some("k")).await);
    assert_eq!(first.body, again.body);
    assert_eq!(tool_error(&ask("Wer?", Some("k")).await)["code"], "idempotency_conflict");
    assert_ne!(ask(QUESTION, None).await.body, ask(QUESTION, None).await.body);
    assert_eq!(farm.spent().await, 4);
}

#[tokio::test]
async fn the_guard_stands_before_the_protocol() {
    let farm = Deployment::open().farm().await;
    let anonymous = farm.agent.anonymous().call_tool("ask", json!({})).await;
    assert!(anonymous.problem(401, "missing_token").contains("scope ask"));
    farm.owner.mcp("tools/list", json!({})).await.problem(403, "wrong_credential");
    let foreign = farm.agent.mcp("tools/list", json!({})).header("origin", "http://example.org");
    foreign.await.problem(403, "foreign_origin");
    farm.agent.post_raw("/mcp", vec![b' '; 5 << 20]).await.problem(413, "too_large");

    let get = farm.agent.get("/mcp").await;
    get.problem(405, "method_not_allowed");
    assert_eq!(get.header("allow"), "POST");
}

#[tokio::test]
async fn waiting_counts_as_ten_requests() {
    let farm = Deployment::open().farm().await;
    let id = farm.agent.ingest("a.md", NOTE).await;
    let (_, fresh) = farm.owner.create_token(json!({"rate_limit": 100})).await;
    let reply = fresh.call_tool("get_training", json!({"document_id": id, "wait": 5})).await;
    assert_eq!(reply.number("ratelimit-remaining"), 90);
}
