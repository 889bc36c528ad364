//! Several servers behind one URL.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::hub::{Hosted, assert_says};
use super::resources::library;
use super::stand_ins::{StandIn, hang, mcp, reply};
use crate::harness::{Farm, Fault, World, column, text};

/// A remote server whose tools say which of them was called. `hangs` never answers.
async fn remote(farm: &Farm, slug: &str, names: &[&str]) -> (StandIn, Hosted) {
    let tool = |name| json!({"name": name, "inputSchema": {"type": "object"}});
    let tools: Vec<_> = names.iter().map(tool).collect();
    let upstream = StandIn::start(move |seen| match seen.json()["params"]["name"] == "hangs" {
        true => hang(),
        false => mcp(&seen.json(), |method, params| match method {
            "tools/list" => json!({"tools": tools}),
            _ => json!({"content": [], "structuredContent": {"called": params["name"]}}),
        }),
    });
    let hosted = farm.owner.host("remote", json!({"slug": slug, "uri": upstream.url})).await;
    (upstream, hosted)
}

async fn platform(farm: &Farm) -> Hosted {
    let tools = ["list_animals", "list_places"];
    farm.owner.host("platform", json!({"slug": "hof", "service": "records", "tools": tools})).await
}

async fn bundle(farm: &Farm, slug: &str, members: &[&str]) -> Hosted {
    farm.owner.host("bundle", json!({"slug": slug, "members": members})).await
}

async fn called(hosted: &Hosted, name: &str) -> Value {
    hosted.call(name, json!({})).await["structuredContent"]["called"].take()
}

#[tokio::test]
async fn one_grant_opens_the_members_tools_and_no_members_url() {
    let (_world, farm) = World::with_farm().await;
    let hook = StandIn::start(|_| reply(200, json!({"called": "hook"})));
    let bound = farm.owner.host("uipath", json!({"slug": "hooks"})).await;
    bound.bind("api-workflow", "melden", json!({"url": hook.url})).await;
    let ((_upstream, remote), _) =
        (remote(&farm, "meteo-ch", &["get_rain"]).await, platform(&farm).await);
    let all = bundle(&farm, "alles", &["meteo-ch", "Shared/hof", "hooks"]).await;

    let names = ["hof_list_animals", "hof_list_places", "hooks_melden", "meteo-ch_get_rain"];
    assert_eq!(all.names().await, names);
    assert_eq!(column(&all.inspect("/tools").await.ok()["items"], "name"), names);
    assert_eq!([called(&all, names[2]).await, called(&all, names[3]).await], ["hook", "get_rain"]);
    assert_eq!(all.call(names[0], json!({})).await["structuredContent"]["items"], json!([]));
    for name in ["get_rain", "hof_list_letters", "fremd_get_rain"] {
        assert!(all.is_unknown(name).await);
    }
    let logged = all.inspect("/calls").await.ok()["items"].take();
    let tools = logged.as_array().unwrap().iter().filter_map(|call| call["tool"].as_str());
    assert_eq!(BTreeSet::from_iter(tools), [names[0], names[2], names[3]].into());
    assert_eq!(all.outcomes().await.len(), 6);
    assert!(remote.outcomes().await.is_empty());
    assert_eq!(all.agent.mcp_at(&remote.url, "tools/list", json!({})).await.status, 403);
    assert_eq!(remote.agent.mcp_at(&all.url, "tools/list", json!({})).await.status, 403);
}

#[tokio::test]
async fn each_member_checks_the_callers_scopes_with_tool_search_too() {
    let (_world, farm) = World::with_farm().await;
    platform(&farm).await;
    let narrow =
        bundle(&farm, "alles", &["hof"]).await.for_token(json!({"scopes": ["places.read"]})).await;
    assert_eq!(narrow.names().await, ["hof_list_places"]);
    let refused = narrow.send("hof_list_animals", json!({})).await;
    assert_says(&refused.problem(403, "insufficient_scope"), &["animals.read"]);

    narrow.update(json!({"toolSearch": true})).await.ok();
    assert_eq!(narrow.names().await, ["call_tool", "find_tools"]);
    let found = narrow.call("find_tools", json!({"query": "list animals places"})).await;
    assert_eq!(column(&found["structuredContent"]["tools"], "name"), ["hof_list_places"]);
    narrow.call("call_tool", json!({"name": "hof_list_places"})).await;
    narrow
        .send("call_tool", json!({"name": "hof_list_animals"}))
        .await
        .problem(403, "insufficient_scope");
}

#[tokio::test]
async fn the_patterns_of_bundle_and_member_both_hold_from_the_next_call() {
    let (_world, farm) = World::with_farm().await;
    let (_upstream, member) = remote(&farm, "stall", &["add", "delete", "get"]).await;
    platform(&farm).await;
    let all = bundle(&farm, "alles", &["stall", "hof"]).await;
    assert_eq!(all.names().await.len(), 5);

    member.update(json!({"exclude": ["add"]})).await.ok();
    all.update(json!({"exclude": ["*_delete", "hof"]})).await.ok();
    assert_eq!(all.names().await, ["stall_get"]);
    for name in ["stall_add", "stall_delete", "hof_list_places"] {
        assert!(all.is_unknown(name).await, "{name}");
    }
    all.update(json!({"members": ["hof"], "exclude": []})).await.ok();
    assert_eq!(all.names().await, ["hof_list_animals", "hof_list_places"]);
}

#[tokio::test]
async fn long_names_stay_valid_and_distinct_through_two_bundles() {
    let (_world, farm) = World::with_farm().await;
    let long = ["a", "b"].map(|end| "x".repeat(60) + end);
    let _member = remote(&farm, "stall", &[&long[0], &long[1]]).await;
    bundle(&farm, "innen", &["stall"]).await;
    let outer = bundle(&farm, "aussen", &["innen"]).await;
    let (names, mut reached) = (outer.names().await, Vec::new());
    for name in &names {
        assert!(name.len() <= 64 && name.starts_with("innen_stall_x"), "{name}");
        reached.push(text(&called(&outer, name).await));
    }
    reached.sort();
    assert_eq!(reached, long);

    outer.update(json!({"exclude": names})).await.ok();
    assert!(outer.is_unknown(&format!("innen_stall_{}", long[0])).await);
}

#[tokio::test]
async fn a_member_that_is_down_costs_the_others_nothing() {
    let (world, farm) = World::with_farm().await;
    let (slow, _) = remote(&farm, "slow", &["hangs"]).await;
    drop(remote(&farm, "gone", &["get"]).await);
    platform(&farm).await;
    let all = bundle(&farm, "alles", &["slow", "gone", "hof"]).await;
    all.update(json!({"timeoutSeconds": 1})).await.ok();
    slow.take();

    assert_eq!(all.names().await.len(), 4);
    all.call("hof_list_places", json!({})).await;
    assert!(slow.take().is_empty());
    for name in ["gone_get", "slow_hangs"] {
        world.advance(1);
        all.fail(name, json!({})).await;
    }
    assert_eq!(all.outcomes().await, ["ok", "error", "timeout"]);

    // The list that lacks a member, as its stored tools were out of reach, is not kept.
    let instance = world.instance();
    let elsewhere = Hosted { agent: all.agent.at(&instance), ..all };
    let trap = instance.wire.trap(Fault::Lost, "S3 GET", "");
    assert_eq!(elsewhere.names().await, ["hof_list_animals", "hof_list_places"]);
    drop(trap);
    assert_eq!(elsewhere.names().await.len(), 4);
}

#[tokio::test]
async fn a_bundle_cannot_hold_itself_and_its_members_stay_where_they_are() {
    let (_world, farm) = World::with_farm().await;
    let member = platform(&farm).await;
    let inner = bundle(&farm, "innen", &["hof"]).await;
    bundle(&farm, "aussen", &["innen"]).await;
    for (members, cause) in [
        (json!(["innen"]), "cannot hold itself"),
        (json!(["hof", "aussen"]), "cannot hold itself"),
        (json!(["hof", "Shared/hof"]), "Two members"),
        (json!([]), "--member"),
    ] {
        let refused = inner.update(json!({"members": members})).await;
        assert_says(&refused.problem(400, "invalid_request"), &[cause]);
    }
    assert_says(
        &inner.update(json!({"members": ["fremd"]})).await.problem(404, "not_found"),
        &["fremd"],
    );
    farm.owner.create_server("bundle", json!({})).await.problem(400, "invalid_request");

    let delete =
        |slug| farm.owner.delete(&format!("/owner/gateway/servers/{slug}?folder_path=Shared"));
    assert_says(&delete("hof").await.problem(422, "in_use"), &["Shared/innen"]);
    member.update(json!({"slug": "neu"})).await.problem(422, "in_use");
    for slug in ["aussen", "innen", "hof"] {
        delete(slug).await.ok();
    }
}

#[tokio::test]
async fn resources_prompts_and_instructions_carry_their_members_slug() {
    let ((_world, farm), upstream) = (World::with_farm().await, library(""));
    for slug in ["alp", "tal"] {
        farm.owner.host("remote", json!({"slug": slug, "uri": upstream.url})).await;
    }
    let all = bundle(&farm, "alles", &["alp", "tal"]).await;
    all.update(json!({"exclude": ["*lohn"]})).await.ok();
    assert_says(&text(&all.introduction().await["instructions"]), &["tal_:\nZuerst den Plan"]);
    let uris = column(&all.listed("resources/list", "resources").await, "uri");
    assert_eq!(uris, ["via.alp+hof://plan", "via.tal+hof://plan"]);
    let templates = all.listed("resources/templates/list", "resourceTemplates").await;
    assert_eq!(templates[0]["uriTemplate"], "via.alp+hof://kuh/{nr}");

    let links = all.call("tal_links", json!({})).await;
    assert_eq!(column(&links["content"], "uri"), [&uris[1], "https://hof.invalid/"]);
    assert_eq!(all.read(&uris[1]).await["result"]["contents"][0]["uri"], uris[1]);
    assert_eq!(upstream.take().pop().unwrap().json()["params"]["uri"], "hof://plan");
    for uri in ["hof://plan", "via.tal+hof://lohn"] {
        assert_eq!(all.read(uri).await["error"]["code"], -32602);
    }
    assert!(all.prompt("alp_gruss", json!({"wer": "Eva"})).await["result"]["messages"].is_array());
}

#[tokio::test]
async fn a_call_makes_the_store_calls_of_a_direct_one() {
    let (world, farm) = World::with_farm().await;
    let ((_upstream, remote), platform) =
        (remote(&farm, "stall", &["get"]).await, platform(&farm).await);
    let all = bundle(&farm, "alles", &["stall", "hof"]).await;
    let store_calls = async |hosted: &Hosted, name: &str| {
        let instance = world.instance();
        let hosted = Hosted { agent: hosted.agent.at(&instance), ..hosted.clone() };
        hosted.call(name, json!({})).await;
        let first = instance.wire.take_calls().len();
        hosted.call(name, json!({})).await;
        (first, instance.wire.take_calls())
    };
    for (member, name) in [(&remote, "get"), (&platform, "list_places")] {
        let (first, later) = store_calls(member, name).await;
        // An instance reads the bundle's own entry once.
        assert_eq!(store_calls(&all, &format!("{}_{name}", member.slug)).await, (first + 1, later));
    }
}
