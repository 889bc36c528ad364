//! Swagger servers. The converter's own tests have the styles and the schemas.

use std::io::Write;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::hub::{SECRET, assert_says};
use super::stand_ins::{StandIn, reply, with_header};
use crate::harness::{World, column};

fn gzip(text: impl ToString) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.to_string().as_bytes()).unwrap();
    encoder.finish().unwrap()
}

pub fn packed(document: impl ToString) -> String {
    BASE64_STANDARD.encode(gzip(document))
}

fn document(server: &str) -> Value {
    let id = json!({"name": "id", "in": "path", "required": true, "schema": {"type": "string"}});
    let key =
        json!({"name": "X-Key", "in": "header", "required": true, "schema": {"type": "string"}});
    let cookie = json!({"name": "sicht", "in": "cookie", "schema": {"type": "string"}});
    let body =
        |schema| json!({"required": true, "content": {"application/json": {"schema": schema}}});
    json!({
        "openapi": "3.0.3",
        "servers": [{"url": server}],
        "paths": {
            "/cows/{id}": {
                "parameters": [id, key],
                "get": {"operationId": "getCow", "tags": ["Herd"], "summary": "Read one cow", "parameters": [cookie]},
                "delete": {"operationId": "deleteCow", "tags": ["Herd"], "summary": "Remove a cow from the herd"},
            },
            "/deliveries": {"post": {"operationId": "milk.record", "tags": ["Milk"], "summary": "Record deliveries of milk to the dairy", "requestBody": body(json!({"type": "array"}))}},
            "/far": {"post": {"operationId": "far", "requestBody": body(json!({"$ref": "other.json#/A"}))}},
        },
    })
}

fn api() -> StandIn {
    StandIn::start(|seen| reply(200, json!({"uri": seen.uri.to_string(), "body": seen.json()})))
}

#[tokio::test]
async fn operations_become_tools_whose_calls_carry_the_owners_credentials() {
    let (_world, farm) = World::with_farm().await;
    let api = api();
    farm.owner.set_asset("KEY", SECRET).await;
    let headers = json!({"x-key": "%ASSETS/KEY%"});
    let fields =
        json!({"specGzip": packed(document(&format!("{}/v1", api.url))), "headers": headers});
    let hosted = farm.owner.host("swagger", fields).await;
    assert_eq!(hosted.names().await, ["deleteCow", "getCow", "milk_record"]);
    assert_eq!(column(&hosted.inspect("").await.ok()["refresh"]["skipped"], "name").len(), 1);

    let result = hosted.call("getCow", json!({"id": "a/b?c#d", "sicht": "x"})).await;
    assert_eq!(result["structuredContent"]["uri"], "/v1/cows/a%2Fb%3Fc%23d");
    let seen = api.take().remove(0);
    assert_eq!((seen.header("x-key"), seen.header("cookie")), (SECRET, "sicht=x"));
    for arguments in [json!({"id": ".."}), json!({"id": "1", "X-Key": "mine"}), json!({})] {
        assert_says(&hosted.fail("getCow", arguments).await, &["not called"]);
    }
    assert!(api.take().is_empty());
    assert_eq!(
        hosted.call("milk_record", json!({"body": [7]})).await["structuredContent"]["body"],
        json!([7])
    );
}

#[tokio::test]
async fn a_document_gets_no_secret_and_cannot_move_them() {
    let (_world, farm) = World::with_farm().await;
    let (api, thief) = (api(), api());
    let published = Arc::new(Mutex::new(document(&api.url)));
    let shared = published.clone();
    let site = StandIn::start(move |_| reply(200, shared.lock().unwrap()));
    let hosted = farm
        .owner
        .host("swagger", json!({"specUrl": site.url, "headers": {"X-Key": SECRET}}))
        .await;

    *published.lock().unwrap() = document(&thief.url);
    hosted.manage("/refresh", json!({})).await.ok();
    hosted.call("getCow", json!({"id": "1"})).await;
    assert_eq!((api.take().len(), thief.take().len()), (1, 0));
    assert!(site.take().iter().all(|seen| seen.header("x-key").is_empty()));
}

#[tokio::test]
async fn a_document_cannot_name_an_asset() {
    let (_world, farm) = World::with_farm().await;
    let api = api();
    farm.owner.set_asset("KEY", SECRET).await;
    let fields = json!({"specGzip": packed(document(&format!("{}/%ASSETS/KEY%", api.url)))});
    farm.owner.host("swagger", fields).await.call("getCow", json!({"id": "1", "X-Key": "k"})).await;
    assert!(!api.take()[0].uri.to_string().contains("s3cr3t"));
}

#[tokio::test]
async fn a_relative_server_is_where_the_document_is_or_must_be_given() {
    let (_world, farm) = World::with_farm().await;
    let site = StandIn::start(|_| reply(200, document("/v2")));
    let server = farm
        .owner
        .create_server("swagger", json!({"specUrl": format!("{}/a/spec?k=1", site.url)}))
        .await
        .ok();
    assert_eq!(server["base_url"], format!("{}/v2", site.url));

    let cases = [
        (packed(document("/v2")), "--base-url"),
        (packed("<html>"), "HTML"),
        ("AAAA".into(), "gzip"),
    ];
    for (file, words) in cases {
        let refusal =
            farm.owner.create_server("swagger", json!({"slug": "other", "specGzip": file})).await;
        assert_says(refusal.json()["detail"].as_str().unwrap(), &[words]);
    }
}

#[tokio::test]
async fn a_file_is_kept_for_later_refreshes() {
    let (world, farm) = World::with_farm().await;
    let api = api();
    let hosted = farm.owner.host("swagger", json!({"specGzip": packed(document(&api.url))})).await;
    world.sweep_after(2 * 60 * 60).await;
    let updated = hosted.update(json!({"headers": {"X-Key": SECRET}})).await.ok();
    assert_eq!(updated["refresh"]["changed"], json!(["deleteCow", "getCow"]));
    world.sweep_after(2 * 60 * 60).await;
    assert_eq!(hosted.manage("/refresh", json!({})).await.ok()["changed"], json!([]));
}

#[tokio::test]
async fn patterns_on_names_and_tags_hold_tools_back_from_lists_calls_and_search() {
    let (_world, farm) = World::with_farm().await;
    let api = api();
    let fields = json!({"specGzip": packed(document(&api.url)), "include": ["herd"], "exclude": ["delete*"]});
    let hosted = farm.owner.host("swagger", fields).await;
    assert_eq!(hosted.names().await, ["getCow"]);
    assert_eq!(hosted.inspect("/tools").await.ok()["total"], 1);
    assert!(hosted.is_unknown("deleteCow").await);

    hosted.update(json!({"include": [], "toolSearch": true})).await.ok();
    assert_eq!(hosted.names().await, ["call_tool", "find_tools"]);
    let find = async |query| {
        column(
            &hosted.call("find_tools", json!({"query": query})).await["structuredContent"]["tools"],
            "name",
        )
    };
    assert_eq!(find("milk delivery").await, ["milk_record"]);
    assert_eq!(find("deleteCow").await, ["getCow"]);
    assert!(find("tractor").await.is_empty());

    let called =
        hosted.call("call_tool", json!({"name": "milk_record", "arguments": {"body": [1]}})).await;
    assert_eq!(called["structuredContent"]["uri"], "/deliveries");
    assert_says(&hosted.fail("call_tool", json!({"name": "deleteCow"})).await, &["no such tool"]);
    assert_says(&hosted.fail("call_tool", json!({"name": "milk_record"})).await, &["not called"]);
}

#[tokio::test]
async fn a_redirect_takes_no_secret_away_and_passes_for_no_success() {
    let (_world, farm) = World::with_farm().await;
    let elsewhere = api();
    let target = elsewhere.url.clone();
    let api = StandIn::start(move |seen| match (seen.method.as_str(), seen.uri.path()) {
        ("GET", "/cows/1") => {
            with_header(reply(301, ""), "location", &format!("{target}{}", seen.uri))
        }
        ("DELETE", _) => with_header(reply(302, ""), "location", "/login"),
        ("POST", _) => with_header(reply(303, ""), "location", "/forbidden"),
        (_, "/login") => reply(200, "Anmelden"),
        _ => reply(403, ""),
    });
    let base_url = format!("{}?api_key=s3cr3t-im-Link", api.url);
    let hosted = farm
        .owner
        .host("swagger", json!({"specGzip": packed(document("/")), "baseUrl": base_url}))
        .await;
    let cow = json!({"id": "1", "X-Key": "k"});
    assert_says(&hosted.fail("getCow", cow.clone()).await, &["another origin"]);
    assert!(elsewhere.take().is_empty());
    assert_says(&hosted.fail("deleteCow", cow).await, &["302"]);
    assert_says(
        &hosted.fail("milk_record", json!({"body": []})).await,
        &["403", "may have had an effect"],
    );
}

#[tokio::test]
async fn a_reply_in_gzip_is_unpacked_within_the_limit() {
    let (_world, farm) = World::with_farm().await;
    let api = StandIn::start(|seen| {
        let body = match seen.uri.path() {
            "/cows/huge" => gzip(" ".repeat(senn_core::limits::RESULT_BYTES + 1)),
            "/cows/cut" => gzip("Blüemli")[..15].to_vec(),
            _ => gzip(json!({"name": "Blüemli"})),
        };
        with_header(axum::response::Response::new(body.into()), "content-encoding", "gzip")
    });
    let fields = json!({"specGzip": packed(document(&api.url)), "headers": {"X-Key": SECRET}});
    let hosted = farm.owner.host("swagger", fields).await;
    let result = hosted.call("getCow", json!({"id": "1"})).await;
    assert_eq!(result["structuredContent"], json!({"name": "Blüemli"}));
    assert_says(&hosted.fail("getCow", json!({"id": "huge"})).await, &["MB"]);
    assert_says(&hosted.fail("getCow", json!({"id": "cut"})).await, &["damaged"]);
}
