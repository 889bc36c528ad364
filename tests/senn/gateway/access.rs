//! Who may call a server, and what a platform server gives them.

use http::Method;
use serde_json::{Value, json};

use super::hub::{Hosted, assert_says};
use crate::harness::{Farm, NOTE, QUESTION, World, column, text};

async fn all_tools(farm: &Farm) -> Hosted {
    farm.owner.host("platform", json!({"service": "workspace", "useAllTools": true})).await
}

#[tokio::test]
async fn only_a_granted_token_of_the_workspace_gets_in() {
    let (world, farm) = World::with_farm().await;
    let hosted = all_tools(&farm).await;
    let list =
        |client: &crate::harness::Client| client.mcp_at(&hosted.url, "tools/list", json!({}));

    list(&farm.agent.anonymous()).await.problem(401, "missing_token");
    list(&farm.owner).await.problem(403, "wrong_credential");
    let ungranted = list(&farm.agent).await;
    assert_eq!(
        (ungranted.status, &ungranted.json()["error"]["data"]["code"]),
        (403, &json!("not_granted"))
    );
    let stranger = all_tools(&world.operator().create_farm().await).await;
    list(&stranger.agent).await.problem(404, "not_found");
    assert!(list(&hosted.agent).await.number("ratelimit-remaining") < 600);

    let get = hosted.agent.call(Method::GET, &hosted.url).await;
    assert_eq!((get.status, get.header("allow")), (405, "POST"));
}

#[tokio::test]
async fn a_change_holds_from_the_next_call_on_every_instance() {
    let (world, farm) = World::with_farm().await;
    let mut hosted =
        farm.owner.host("platform", json!({"service": "records", "tools": ["list_animals"]})).await;
    hosted.agent = hosted.agent.at(&world.instance());
    hosted.call("list_animals", json!({})).await;

    hosted.manage("/tools/enable", json!({"names": ["list_places"]})).await.ok();
    hosted.manage("/tools/disable", json!({"names": ["list_animals"]})).await.ok();
    assert_eq!(hosted.names().await, ["list_places"]);
    assert!(hosted.is_unknown("list_animals").await);

    let grant =
        format!("/owner/gateway/servers/stall/grants/{}?folder_path=Shared", hosted.token_id);
    farm.owner.delete(&grant).await.ok();
    assert_eq!(hosted.send("list_places", json!({})).await.status, 403);
}

#[tokio::test]
async fn a_grant_ends_with_its_server_and_follows_a_new_slug() {
    let (_world, farm) = World::with_farm().await;
    let mut hosted = all_tools(&farm).await;
    let moved = hosted.update(json!({"slug": "scheune"})).await.ok();
    hosted.request("tools/list", json!({})).await.problem(404, "not_found");
    hosted.url = text(&moved["mcp_url"]);
    assert_eq!(hosted.names().await.len(), senn_core::agent::OPERATIONS.len());

    farm.owner.delete("/owner/gateway/servers/scheune?folder_path=Shared").await.ok();
    let again = json!({"slug": "scheune", "service": "workspace", "useAllTools": true});
    farm.owner.create_server("platform", again).await.ok();
    assert_eq!(hosted.request("tools/list", json!({})).await.status, 403);
}

#[tokio::test]
async fn a_platform_server_gives_a_token_only_what_its_scopes_do() {
    let (_world, farm) = World::with_farm().await;
    farm.import_small_farm().await;
    let hosted = all_tools(&farm).await;
    let narrow = hosted.for_token(json!({"scopes": ["places.read"]})).await;
    assert_eq!(
        narrow.names().await,
        ["get_agenda", "get_place", "list_places", "list_tables", "query"]
    );
    let direct = narrow.agent.get("/places").await.ok();
    assert_eq!(narrow.call("list_places", json!({})).await["structuredContent"], direct);

    let refused = narrow.send("list_animals", json!({})).await;
    assert_says(&refused.problem(403, "insufficient_scope"), &["animals.read"]);
    assert!(hosted.for_token(json!({"scopes": []})).await.names().await.is_empty());
}

#[tokio::test]
async fn a_key_is_charged_once_whichever_way_it_comes() {
    let (_world, farm) = World::with_farm().await;
    farm.agent.ingest("klauen.md", NOTE).await;
    let (hosted, before) = (all_tools(&farm).await, farm.spent().await);
    let first = hosted.agent.ask(QUESTION).key("k").await.ok();
    let again = hosted.call("ask", json!({"question": QUESTION, "idempotency_key": "k"})).await;
    assert_eq!((&again["structuredContent"], farm.spent().await), (&first, before + 1));
}

#[tokio::test]
async fn the_rate_limit_is_the_tokens_own() {
    let (_world, farm) = World::with_farm().await;
    let limited = all_tools(&farm).await.for_token(json!({"rate_limit": 2})).await;
    limited.agent.get("/animals").await.ok();
    limited.call("list_animals", json!({})).await;
    let refused = limited.send("list_animals", json!({})).await;
    assert_eq!((refused.status, refused.number("retry-after")), (429, 60));
}

#[tokio::test]
async fn an_older_client_opens_lists_and_calls() {
    let (_world, farm) = World::with_farm().await;
    let fields = json!({"name": "Stall", "description": "Für Kühe", "service": "records", "useAllTools": true});
    let hosted = farm.owner.host("platform", fields).await;
    let opened = hosted.introduction().await;
    assert_eq!(opened["serverInfo"]["name"], "Stall");
    assert_eq!(opened["instructions"], format!("Für Kühe\n\n{}", senn_api::mcp::INSTRUCTIONS));

    let listed = hosted.old_request("tools/list", json!({})).await.ok();
    assert_eq!(listed["result"]["tools"].as_array().unwrap().len(), 30);
    let called = hosted.old_request("tools/call", json!({"name": "list_animals"})).await.ok();
    assert_eq!((&called["id"], &called["result"]["resultType"]), (&json!("a"), &Value::Null));
    assert_eq!(called["result"]["structuredContent"]["items"], json!([]));
}

#[tokio::test]
async fn the_log_pages_from_the_newest_call_and_holds_no_arguments() {
    let (world, farm) = World::with_farm().await;
    let hosted = all_tools(&farm).await;
    let calls = [
        ("list_animals", json!({"q": "Geheimkuh"})),
        ("Geheimwort", json!({})),
        ("get_animal", json!({"id": "x"})),
    ];
    for (name, arguments) in calls {
        hosted.send(name, arguments).await;
        world.advance(1);
    }
    let first = hosted.inspect("/calls").query("limit", "2").await.ok();
    assert_eq!(column(&first["items"], "outcome"), ["error", "refused"]);
    let rest = hosted.inspect("/calls").query("cursor", &text(&first["next_cursor"])).await.ok();
    let oldest = &rest["items"][0];
    assert_eq!(
        [&oldest["server"], &oldest["tool"], &oldest["token"]],
        ["stall", "list_animals", &hosted.token_id]
    );
    assert!(rest["next_cursor"].is_null() && !format!("{first}{rest}").contains("Geheim"));

    world.advance(30 * 24 * 60 * 60);
    assert!(hosted.outcomes().await.is_empty());
}

#[tokio::test]
async fn the_log_has_each_request_without_a_grant_and_one_a_minute_past_the_rate_limit() {
    let (world, farm) = World::with_farm().await;
    let limited = all_tools(&farm).await.for_token(json!({"rate_limit": 1})).await;
    assert_eq!(farm.agent.mcp_at(&limited.url, "tools/list", json!({})).await.status, 403);
    for _ in 0..2 {
        world.advance(60);
        for status in [200, 429, 429] {
            assert_eq!(limited.request("tools/list", json!({})).await.status, status);
        }
    }
    let logged = limited.inspect("/calls").await.ok()["items"].take();
    assert_eq!(column(&logged, "refusal"), ["rate_limited", "rate_limited", "not_granted"]);
    assert_eq!(logged[0]["token"], limited.token_id);
    let page =
        farm.owner.browser().await.read(&limited.url.replace("/mcp", "/console/servers")).await;
    assert!(page.contains("Zu viele Anfragen") && page.contains("Nicht freigegeben"));
}
