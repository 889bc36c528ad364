//! Upstreams that take OAuth.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::hub::{Hosted, assert_says};
use super::protected::{Protected, TOKEN_LIFE};
use super::swagger::packed;
use crate::harness::{Fault, World, text};

async fn signed_in() -> (World, Protected, Hosted) {
    let ((world, farm), upstream) = (World::with_farm().await, Protected::start());
    let hosted = upstream.unconnected(&farm.owner).await;
    upstream.sign_in(&hosted).await;
    assert_eq!(take_grants(&upstream), ["authorization_code"]);
    (world, upstream, hosted)
}

fn take_grants(upstream: &Protected) -> Vec<String> {
    std::mem::take(&mut upstream.state().grants)
}

fn on(instance: &World, hosted: &Hosted) -> Hosted {
    Hosted { agent: hosted.agent.at(instance), ..hosted.clone() }
}

async fn whoami(hosted: &Hosted) -> String {
    text(&hosted.call("whoami", json!({})).await["content"][0]["text"])
}

#[tokio::test]
async fn a_401_at_creation_says_how_to_set_oauth_up() {
    let ((_world, farm), upstream) = (World::with_farm().await, Protected::start());
    let refused = farm.owner.create_server("remote", json!({"uri": upstream.url("/mcp")})).await;
    assert_says(&refused.problem(422, "upstream_failed"), &["401", "--oauth authorization-code"]);
}

#[tokio::test]
async fn client_credentials_give_one_token_to_all_instances_and_nobody_sees_it() {
    let ((world, farm), upstream) = (World::with_farm().await, Protected::start());
    let hosted = farm.owner.host("remote", upstream.by_credentials()).await;
    take_grants(&upstream);
    for instance in [world.clone(), world.instance(), world.instance()] {
        assert_eq!(whoami(&on(&instance, &hosted)).await, "****");
    }
    assert_eq!(take_grants(&upstream), ["client_credentials"]);

    let shown = hosted.inspect("").await.ok();
    assert_eq!([&shown["oauth"]["client_secret"], &shown["oauth"]["scope"]], ["****", "milk"]);
    let stored = json!([shown, world.items("").await]).to_string();
    assert!(!stored.contains("zugangswort") && !stored.contains("s3cr3t"));
    assert_eq!(world.items("UPSTREAM#").await.len(), 1);
    farm.owner.delete("/owner/gateway/servers/stall?folder_path=Shared").await.ok();
    assert!(world.items("UPSTREAM#").await.is_empty());
}

#[tokio::test]
async fn an_api_gets_its_token_from_the_endpoint_that_the_owner_names() {
    let ((_world, farm), upstream) = (World::with_farm().await, Protected::start());
    let paths = json!({"/cows": {"get": {"operationId": "cows"}}});
    let mut fields = json!({
        "specGzip": packed(json!({"openapi": "3.0.3", "paths": paths})),
        "baseUrl": upstream.url(""),
        "oauth": upstream.by_credentials()["oauth"],
    });
    let refused = farm.owner.create_server("swagger", fields.clone()).await;
    assert_says(&refused.problem(400, "invalid_request"), &["--oauth-token-url"]);

    fields["oauth"]["tokenUrl"] = upstream.url("/auth/token").into();
    fields["oauth"]["scope"] = "cows".into();
    let hosted = farm.owner.host("swagger", fields).await;
    for _ in 0..2 {
        assert_eq!(hosted.call("cows", json!({})).await["structuredContent"]["token"], "****");
        upstream.state().access = None;
    }
}

#[tokio::test]
async fn settings_that_cannot_work_are_refused_with_their_cause() {
    let ((world, farm), upstream) = (World::with_farm().await, Protected::start());
    let cases = [
        ("/oauth/clientSecret", json!("falsch"), 422, "invalid_client"),
        ("/oauth/clientSecret", Value::Null, 400, "--oauth-client-secret"),
        ("/oauth/tokenUrl", json!("http://auth.invalid/token"), 400, "https://"),
        ("/headers", json!({"authorization": "Bearer eigen"}), 400, "Authorization"),
    ];
    for (pointer, value, status, cause) in cases {
        let mut fields = upstream.by_credentials();
        (fields["headers"], fields["oauth"]["tokenUrl"]) = (Value::Null, Value::Null);
        *fields.pointer_mut(pointer).unwrap() = value;
        let refused = farm.owner.create_server("remote", fields).await;
        let detail = text(&refused.json()["detail"]);
        assert!(refused.status == status && detail.contains(cause), "{pointer}: {refused:?}");
        assert!(!detail.contains("s3cr3t"));
    }

    let cases = [
        ("issuer", json!("https://other.invalid"), "another issuer"),
        ("token_endpoint", json!("http://auth.invalid/token"), "https://"),
        ("code_challenge_methods_supported", json!(["plain"]), "PKCE"),
    ];
    for (field, value, cause) in cases {
        upstream.state().metadata = [(field, value)].into();
        let fields = json!({"uri": upstream.url("/mcp"), "oauth": {"flow": "authorization-code"}});
        let refused = farm.owner.create_server("remote", fields).await;
        assert_says(&refused.problem(422, "upstream_failed"), &[cause]);
    }
    assert_eq!(farm.owner.inspect("servers").await.ok()["total"], 0);
    assert!(world.items("UPSTREAM#").await.is_empty());
}

#[tokio::test]
async fn a_server_has_tools_once_its_owner_has_signed_in() {
    let ((world, farm), upstream) = (World::with_farm().await, Protected::start());
    let hosted = upstream.unconnected(&farm.owner).await;
    assert!(hosted.names().await.is_empty());
    let refused = hosted.manage("/refresh", json!({})).await;
    assert_says(&refused.problem(422, "upstream_failed"), &["not signed in", "console"]);

    upstream.sign_in(&hosted).await;
    assert_eq!(hosted.names().await, ["whoami"]);
    assert_eq!(whoami(&hosted).await, "****");
    let stored = json!(world.items("").await).to_string();
    assert!(!stored.contains("zugangswort") && !stored.contains("erneuerung"));

    hosted.update(json!({"timeoutSeconds": 9, "headers": {"X-Hof": "eins"}})).await.ok();
    whoami(&hosted).await;
    let elsewhere = json!({"uri": upstream.url("/other"), "headers": {}});
    assert_says(&hosted.update(elsewhere).await.problem(400, "invalid_request"), &["--oauth"]);
    assert_eq!(take_grants(&upstream), ["authorization_code"]);
}

#[tokio::test]
async fn a_sign_in_ends_only_once_in_time_in_its_workspace_and_from_its_issuer() {
    let ((world, farm), upstream) = (World::with_farm().await, Protected::start());
    let hosted = upstream.unconnected(&farm.owner).await;
    let (owner, stranger) = (farm.owner.browser().await, world.operator().create_farm().await);

    let back = upstream.agree(&hosted).await;
    assert!(farm.owner.anonymous().get(&back).await.location().starts_with("/console/sign-in"));
    assert_says(
        &stranger.owner.browser().await.open(&back).await.page(422),
        &["another workspace"],
    );
    world.advance(15 * 60);
    assert_says(&owner.open(&back).await.page(422), &["is over"]);
    for (from, to, cause) in [
        ("iss=", "iss=x", "own authorization server"),
        ("iss=", "other=", "own authorization server"),
        ("code=c0de", "error=access_denied", "access_denied"),
    ] {
        let back = upstream.agree(&hosted).await.replace(from, to);
        assert_says(&owner.open(&back).await.page(422), &[cause]);
    }
    assert!(take_grants(&upstream).is_empty());

    let back = upstream.agree(&hosted).await;
    owner.open(&back).await.location();
    owner.open(&back).await.page(422);
    whoami(&hosted).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn many_instances_that_need_a_new_token_at_once_refresh_it_once() {
    let (world, upstream, hosted) = signed_in().await;
    let instances: Vec<_> = (0..8).map(|_| on(&world.instance(), &hosted)).collect();
    for is_expired in [true, false, true] {
        match is_expired {
            true => world.advance(TOKEN_LIFE),
            false => upstream.state().access = None,
        }
        join_all(instances.iter().chain(&instances).map(whoami)).await;
        assert_eq!(take_grants(&upstream), ["refresh_token"]);
    }
}

#[tokio::test]
async fn an_instance_that_dies_with_its_claim_holds_nobody_up_for_long() {
    let (world, upstream, hosted) = signed_in().await;
    world.advance(TOKEN_LIFE);
    let dying = world.instance();
    let trap = dying.wire.trap(Fault::Held, "PutItem", "UPSTREAM#");
    let _never = on(&dying, &hosted).send("whoami", json!({})).spawn();
    trap.caught(1).await;
    assert!(trap.land().await);
    world.advance(21);
    whoami(&hosted).await;
    assert_eq!(take_grants(&upstream), ["refresh_token"]);
}

#[tokio::test]
async fn an_outage_keeps_the_grant_and_a_revocation_asks_for_a_new_sign_in() {
    let (world, upstream, hosted) = signed_in().await;
    world.advance(TOKEN_LIFE);
    upstream.state().is_down = true;
    assert_says(&hosted.fail("whoami", json!({})).await, &["did not call it", "503"]);
    upstream.state().is_down = false;
    whoami(&hosted).await;

    upstream.state().access = None;
    upstream.state().refresh = None;
    take_grants(&upstream);
    for _ in 0..2 {
        assert_says(&hosted.fail("whoami", json!({})).await, &["not signed in", "console"]);
    }
    assert_eq!(take_grants(&upstream), ["refresh_token"]);
    upstream.sign_in(&hosted).await;
    whoami(&hosted).await;
}
