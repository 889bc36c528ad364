//! REST, MCP and the OpenAPI document have the same reach, and give the same results.

use std::collections::{BTreeMap, BTreeSet};

use senn_core::{Collection, Row, Scope, agent, owner};
use serde_json::{Value, json};

use crate::examples;
use crate::harness::{Client, Deployment, NOTE, column, text};

/// Each operation of an OpenAPI document, by its id.
async fn described(client: &Client, path: &str) -> BTreeMap<String, (String, String, Value)> {
    let document = client.anonymous().get(path).await.ok();
    let mut operations = BTreeMap::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let entry = (method.to_uppercase(), path.clone(), operation.clone());
            operations.insert(text(&operation["operationId"]), entry);
        }
    }
    operations
}

fn keys(object: &Value) -> BTreeSet<String> {
    object.as_object().into_iter().flatten().map(|(key, _)| key.clone()).collect()
}

#[tokio::test]
async fn the_openapi_documents_hold_exactly_the_tables() {
    let client = Deployment::open().operator;
    for (path, table) in
        [(agent::OPENAPI_PATH, agent::OPERATIONS), (owner::OPENAPI_PATH, owner::OPERATIONS)]
    {
        let operations = described(&client, path).await;
        assert_eq!(operations.len(), table.len());
        for row in table {
            let (method, path, _) = &operations[row.name];
            assert_eq!((method.as_str(), path.as_str()), (row.method.as_str(), row.path));
            assert!(!row.description.is_empty(), "{} is not described", row.name);
        }
    }
}

#[tokio::test]
async fn each_scope_lists_the_tools_that_openapi_gives_it_with_the_same_arguments() {
    let farm = Deployment::open().farm().await;
    let operations = described(&farm.agent, agent::OPENAPI_PATH).await;
    for scope in Scope::with_writing() {
        let writing = Collection::ALL.map(|it| it.declaration().writing_scopes);
        let scopes = writing.iter().find(|both| both[0] == scope).map_or(vec![scope], Vec::from);
        let (_, client) = farm.owner.create_token(json!({"scopes": scopes})).await;
        let tools = client.mcp("tools/list", json!({})).await.ok()["result"]["tools"].take();
        let needs_scope = |operation: &Value| {
            let ways = operation["security"].as_array().unwrap().iter();
            let mut ways = ways.map(|way| way["bearer"].as_array().unwrap());
            ways.any(|needed| needed.iter().all(|it| scopes.iter().any(|own| json!(own) == *it)))
        };
        let expected = operations.iter().filter(|(_, (.., operation))| needs_scope(operation));
        let expected: BTreeSet<_> = expected.map(|(name, _)| name.clone()).collect();
        assert_eq!(BTreeSet::from_iter(column(&tools, "name")), expected, "{scope}");

        for tool in tools.as_array().unwrap() {
            let (.., operation) = &operations[&text(&tool["name"])];
            let mut arguments = keys(
                &operation["requestBody"]["content"]["application/json"]["schema"]["properties"],
            );
            let parameters = column(&operation["parameters"], "name");
            arguments.extend(parameters.iter().map(|name| name.to_lowercase().replace('-', "_")));
            assert_eq!(keys(&tool["inputSchema"]["properties"]), arguments, "{}", tool["name"]);
        }
    }
}

#[tokio::test]
async fn every_operation_gives_the_same_bytes_over_rest_and_mcp() {
    let farm = Deployment::open().farm().await;
    farm.owner.upload(examples::NOTE_NAME, NOTE).await;
    farm.import_small_farm().await;
    let (client, mut calls) = (&farm.agent, 0);
    let mut compare = async |row: &'static Row, mut arguments: Value| {
        // A charged call or a write is compared with its own replay, so keys are shared too.
        calls += 1;
        let key = row.takes_key().then(|| calls.to_string());
        let rest = client.operate(row, &arguments, key.as_deref()).await;
        if let Some(key) = key {
            arguments["idempotency_key"] = key.into();
        }
        let result = client.call_tool(row.name, arguments).await.ok()["result"].take();
        assert_eq!(text(&result["content"][0]["text"]).as_bytes(), rest.body, "{}", row.name);
        let reply = rest.ok();
        assert_eq!(result["structuredContent"], reply);
        if reply["poll"].is_string() {
            client.ended(&reply).await;
        }
        reply
    };

    for operations in &agent::RECORDS {
        let page = compare(&operations.list.row, json!({"limit": 1})).await;
        let record = compare(&operations.get.row, json!({"id": page["items"][0]["id"]})).await;
        assert_eq!(record, page["items"][0], "{}", operations.collection);
    }
    compare(&agent::GET_RELEASES.row, json!({"animal": "Quitte"})).await;
    examples::run(compare).await;
    // Two documents, two answers and a report: no replay was charged.
    assert_eq!(farm.spent().await, 14);
}

#[tokio::test]
async fn a_missing_scope_is_the_same_403_on_both() {
    let farm = Deployment::open().farm().await;
    for row in agent::OPERATIONS {
        let lacked = row.access.scopes();
        let scope = lacked[0];
        let others: Vec<_> =
            Scope::with_writing().into_iter().filter(|it| !lacked.contains(it)).collect();
        let (_, client) = farm.owner.create_token(json!({"scopes": others})).await;
        let rest = client.operate(row, &json!({}), None).await;
        let mcp = client.call_tool(row.name, json!({})).await;
        assert_eq!(mcp.problem(403, "insufficient_scope"), rest.problem(403, "insufficient_scope"));
        assert_eq!(mcp.json()["scope"], json!(scope));
        // Only an MCP URL has metadata for OAuth to name.
        let challenge = mcp.header("www-authenticate").split(", resource_metadata=").next();
        assert_eq!(challenge, Some(rest.header("www-authenticate")));
    }
}
