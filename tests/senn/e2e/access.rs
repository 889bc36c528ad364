//! Every row of both tables, on every way in, against every credential that must not open it.

use std::time::Duration;

use senn_core::{Access, Digest, Row, Scope, agent};
use serde_json::json;

use crate::harness::{Belongings, Call, Client, Deployment, NOTE, QUESTION, Reply, rows, text};

/// A row's valid call over REST, and for an agent's row also as a tool of `/mcp` and of the gateway.
fn calls(client: &Client, row: &Row, target: &Belongings) -> Vec<Call> {
    let arguments = target.arguments(row);
    let mut calls = vec![client.operate(row, &arguments, None)];
    if row.access.is_for_agents() {
        let paths = [agent::MCP_PATH, &target.mcp_path];
        calls.extend(paths.map(|path| client.call_tool_at(path, row.name, arguments.clone())));
    }
    calls
}

/// Returns the reply over REST.
async fn assert_denied(calls: Vec<Call>, row: &Row, status: u16, code: &str) -> Reply {
    let mut replies = Vec::new();
    for call in calls {
        let reply = call.await;
        assert_eq!(reply.status, status, "{}: {reply:?}", row.name);
        reply.problem(status, code);
        assert_eq!(reply.headers.contains_key("ratelimit-limit"), status == 403, "{}", row.name);
        replies.push(reply);
    }
    // The gateway cannot tell which scope a tool needs before it knows the workspace.
    if let Access::Agent(scope) = row.access {
        for reply in replies.iter().take(2) {
            assert!(challenge(reply).contains(&format!("scope=\"{scope}\"")), "{reply:?}");
            assert_eq!(reply.json()["scope"], json!(scope));
        }
    }
    replies.remove(0)
}

/// API Gateway may rename the header.
fn challenge(reply: &Reply) -> &str {
    let renamed = "x-amzn-remapped-www-authenticate";
    reply.header(if reply.headers.contains_key(renamed) { renamed } else { "www-authenticate" })
}

/// Secrets that never were valid, and some that would have opened the workspace until just now.
async fn invalid_secrets(deployment: &Deployment, own: &mut Belongings) -> Vec<String> {
    let owner = own.farm.owner.clone();
    let granted = async |expires_in: Option<u64>| {
        owner.create_token(json!({"servers": ["Stall/platform"], "expires_in": expires_in})).await
    };
    let (revoked, rotated, expired) =
        (granted(None).await, granted(None).await, granted(Some(1)).await);
    owner.delete(&format!("/owner/tokens/{}", revoked.0)).await.ok();
    owner.rotate_token(&rotated.0).await;
    let new_key = owner.post("/owner/workspace/rotate", json!({})).await.ok();
    own.farm.owner = owner.with(&text(&new_key["owner_key"]));
    let gone = deployment.farm().await;
    deployment.operator.delete(&format!("/owner/workspaces/{}", gone.id)).await.ok();
    tokio::time::sleep(Duration::from_millis(1500)).await;

    let ended = [revoked.1, rotated.1, expired.1, owner, gone.owner, gone.agent];
    let secret = own.farm.agent.secret();
    // The table holds the hash, so that must be worth nothing.
    let malformed =
        [secret[..secret.len() - 1].into(), secret.to_uppercase(), Digest::of(secret).to_string()];
    ended.iter().map(|client| client.secret().into()).chain(malformed).collect()
}

#[tokio::test]
async fn no_wrong_credential_opens_any_row_or_changes_anything() {
    let deployment = Deployment::open();
    let mut own = Belongings::create(&deployment).await;
    let invalid = invalid_secrets(&deployment, &mut own).await;
    let (farm, nobody) = (&own.farm, deployment.operator.anonymous());
    let mut lacking = Vec::new();
    let alone = Scope::with_writing().into_iter().map(|scope| vec![scope]);
    for lacked in alone.chain([Scope::READING.to_vec()]) {
        let scopes: Vec<_> =
            Scope::with_writing().into_iter().filter(|it| !lacked.contains(it)).collect();
        let settings = json!({"scopes": scopes, "servers": ["Stall/platform"]});
        lacking.push((lacked, farm.owner.create_token(settings).await.1));
    }
    let before = own.contents().await;

    for row in rows() {
        let reply = assert_denied(calls(&nobody, row, &own), row, 401, "missing_token").await;
        assert!(!challenge(&reply).contains("error="));
        let other_scheme = format!("Basic {}", own.client(row).secret());
        let basic = calls(&nobody, row, &own)
            .into_iter()
            .map(|call| call.header("authorization", &other_scheme));
        assert_denied(basic.collect(), row, 401, "missing_token").await;
        for secret in &invalid {
            let calls = calls(&nobody.with(secret), row, &own);
            let reply = assert_denied(calls, row, 401, "invalid_token").await;
            assert!(challenge(&reply).contains("error=\"invalid_token\""));
        }
        let kinds = [&farm.agent, &farm.owner, &deployment.operator];
        for client in kinds.into_iter().filter(|kind| kind.secret() != own.client(row).secret()) {
            assert_denied(calls(client, row, &own), row, 403, "wrong_credential").await;
        }
        let is_short = |lacked: &[Scope]| row.access.lacking(|it| !lacked.contains(&it)).is_some();
        for (_, client) in lacking.iter().filter(|(lacked, _)| is_short(lacked)) {
            assert_denied(calls(client, row, &own), row, 403, "insufficient_scope").await;
        }
    }

    assert_eq!(own.contents().await, before);
}

#[tokio::test]
async fn every_agent_row_needs_no_scope_but_its_own() {
    let farm = Deployment::open().farm().await;
    for row in agent::OPERATIONS {
        let needed = match row.access {
            Access::AgentWithAny(scopes) => &scopes[..1],
            _ => row.access.scopes(),
        };
        let (_, with) = farm.owner.create_token(json!({"scopes": needed})).await;
        let reply = with.operate(row, &json!({}), None).await;
        assert!([200, 400, 404, 422].contains(&reply.status), "{}: {reply:?}", row.name);
        assert_eq!(reply.number("ratelimit-limit"), 600);
    }
}

#[tokio::test]
async fn a_token_that_may_only_ask_learns_nothing_of_the_documents() {
    let farm = Deployment::open().farm().await;
    farm.agent.ingest("klauen.md", NOTE).await;
    let (_, asker) = farm.owner.create_token(json!({"scopes": ["ask"]})).await;
    let answer = asker.ask(QUESTION).await.ok();
    assert_eq!((&answer["refused"], &answer["sources"]), (&json!(true), &json!([])));
    assert!(text(&answer["answer"]).contains("documents.read"));
}
