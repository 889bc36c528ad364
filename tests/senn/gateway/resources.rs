//! What a server has beside its tools: resources, their templates, prompts and instructions.

use serde_json::{Value, json};

use super::hub::{SECRET, assert_says};
use super::stand_ins::{StandIn, reply};
use crate::harness::{World, column, text};

/// A server with some of each, whose method `broken` fails.
pub fn library(broken: &'static str) -> StandIn {
    StandIn::start(move |seen| {
        let (message, key) = (seen.json(), seen.header("x-key"));
        let Some(id) = message.get("id") else { return reply(202, "") };
        let (member, value) = match answer(&text(&message["method"]), &message["params"], key) {
            _ if message["method"] == broken => {
                ("error", json!({"code": -32603, "message": "kaputt"}))
            }
            Ok(result) => ("result", result),
            Err((code, message)) => ("error", json!({"code": code, "message": message})),
        };
        reply(200, json!({"jsonrpc": "2.0", "id": id, member: value}))
    })
}

fn answer(method: &str, params: &Value, key: &str) -> Result<Value, (i32, &'static str)> {
    let link = |uri| json!({"type": "resource_link", "name": "Link", "uri": uri});
    Ok(match method {
        "initialize" => json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}, "prompts": {}, "resources": {"subscribe": true}},
            "instructions": "Zuerst den Plan lesen.",
        }),
        "tools/list" => json!({"tools": [{"name": "links", "inputSchema": {"type": "object"}}]}),
        "tools/call" => json!({"content": [link("hof://plan"), link("https://hof.invalid/")]}),
        "resources/list" if params["cursor"].is_null() => {
            json!({"resources": [{"uri": "hof://plan", "name": "Plan", "size": 7}], "nextCursor": "2"})
        }
        "resources/list" => json!({"resources": [{"uri": "hof://lohn", "name": "Lohn"}]}),
        "resources/templates/list" => {
            json!({"resourceTemplates": [{"uriTemplate": "hof://kuh/{nr}", "name": "Kuh"}]})
        }
        "resources/read" if params["uri"] == "hof://nichts" => return Err((-32002, "Nicht da")),
        "resources/read" => {
            json!({"contents": [{"uri": params["uri"], "text": format!("Heu {key}")}]})
        }
        "prompts/list" => json!({"prompts": [{"name": "gruss", "arguments": [{"name": "wer"}]}]}),
        "prompts/get" => {
            let name = params["arguments"]["wer"].as_str().ok_or((-32602, "Wer denn?"))?;
            json!({"messages": [{"role": "user", "content": {"type": "text", "text": name}}]})
        }
        _ => return Err((-32601, "Method not found")),
    })
}

#[tokio::test]
async fn lists_and_instructions_come_from_the_refresh_and_contents_from_the_upstream() {
    let ((_world, farm), upstream) = (World::with_farm().await, library(""));
    let fields =
        json!({"uri": upstream.url, "description": "Der Hof.", "headers": {"X-Key": SECRET}});
    let hosted = farm.owner.host("remote", fields).await;
    upstream.take();

    let introduction = hosted.introduction().await;
    assert_eq!(introduction["instructions"], "Der Hof.\n\nZuerst den Plan lesen.");
    assert_eq!(introduction["capabilities"], json!({"tools": {}, "prompts": {}, "resources": {}}));
    assert_eq!(
        hosted.listed("resources/list", "resources").await,
        json!([{"uri": "hof://lohn", "name": "Lohn"}, {"uri": "hof://plan", "name": "Plan", "size": 7}])
    );
    let templates = hosted.listed("resources/templates/list", "resourceTemplates").await;
    assert_eq!(column(&templates, "uriTemplate"), ["hof://kuh/{nr}"]);
    assert_eq!(column(&hosted.listed("prompts/list", "prompts").await, "name"), ["gruss"]);
    assert!(upstream.take().is_empty());

    let contents = json!([{"uri": "hof://kuh/7", "text": "Heu ****"}]);
    assert_eq!(hosted.read("hof://kuh/7").await["result"]["contents"], contents);
    let old = hosted.old_request("resources/read", json!({"uri": "hof://kuh/7"})).await.ok();
    assert_eq!(old["result"], json!({"contents": contents}));
    let prompt = hosted.prompt("gruss", json!({"wer": "Eva"})).await;
    assert_eq!(prompt["result"]["messages"][0]["content"]["text"], "Eva");
    let calls = hosted.inspect("/calls").await.ok();
    let mut logged = column(&calls["items"], "tool");
    logged.sort();
    assert_eq!(logged, ["prompts/get", "resources/read", "resources/read"]);
    assert!(!calls.to_string().contains("kuh"));
}

#[tokio::test]
async fn what_is_missing_or_held_back_is_an_error_of_the_clients_era() {
    let ((_world, farm), upstream) = (World::with_farm().await, library(""));
    let hosted = farm.owner.host("remote", json!({"uri": upstream.url})).await;
    assert_eq!(hosted.read("hof://nichts").await["error"]["code"], -32602);
    let old = hosted.old_request("resources/read", json!({"uri": "hof://nichts"})).await.json();
    assert_eq!(old["error"]["code"], -32002);
    let error = hosted.prompt("gruss", json!({})).await["error"].take();
    assert_eq!(error["code"], -32602);
    assert_says(&text(&error["message"]), &["Wer denn?"]);

    hosted.update(json!({"exclude": ["hof://lo*", "gruss"]})).await.ok();
    upstream.take();
    assert_eq!(column(&hosted.listed("resources/list", "resources").await, "name"), ["Plan"]);
    assert_eq!(hosted.read("hof://lohn").await["error"]["code"], -32602);
    for name in ["gruss", "fremd"] {
        assert_eq!(hosted.prompt(name, json!({"wer": "Eva"})).await["error"]["code"], -32602);
    }
    assert!(upstream.take().is_empty());
}

#[tokio::test]
async fn a_list_that_fails_is_named_and_costs_the_server_nothing_else() {
    let ((_world, farm), upstream) = (World::with_farm().await, library("resources/list"));
    let hosted = farm.owner.host("remote", json!({"uri": upstream.url})).await;
    let skipped = hosted.inspect("").await.ok()["refresh"]["skipped"].take();
    assert_eq!(column(&skipped, "name"), ["resources/list"]);
    assert_eq!(hosted.names().await, ["links"]);
    assert!(hosted.read("hof://plan").await["result"]["contents"].is_array());
}

#[tokio::test]
async fn a_server_of_tools_alone_declares_nothing_else() {
    let (_world, farm) = World::with_farm().await;
    let hosted = farm.owner.host("uipath", json!({})).await;
    assert_eq!(hosted.introduction().await["capabilities"], json!({"tools": {}}));
    for method in ["resources/list", "resources/templates/list", "prompts/list"] {
        assert_eq!(hosted.request(method, json!({})).await.json()["error"]["code"], -32601);
    }
}
