//! What a client learns, and may register, before it has a token.

use serde_json::json;

use crate::harness::{App, Deployment, REDIRECT_URI, parameter, text};

const MCP_URL: &str = "/mcp/0192b1c4-7d3e-7000-8000-000000000000/wetter";

#[tokio::test]
async fn a_401_names_metadata_whose_resource_is_the_mcp_url() {
    let stranger = Deployment::open().operator.anonymous();
    let origin = stranger.origin();
    for path in ["/mcp", MCP_URL] {
        let refused = stranger.post(path, json!({})).await;
        assert_eq!(refused.status, 401);
        // API Gateway may rename the header.
        let names = ["www-authenticate", "x-amzn-remapped-www-authenticate"];
        let challenge = names.iter().find_map(|name| refused.headers.get(*name)).unwrap();
        let (_, url) = challenge.to_str().unwrap().split_once(r#"resource_metadata=""#).unwrap();
        let advertised = url.trim_end_matches('"').strip_prefix(&origin).unwrap();
        // A client that never sees the header looks here.
        assert_eq!(advertised, format!("/.well-known/oauth-protected-resource{path}"));

        let metadata = stranger.get(advertised).await.ok();
        assert_eq!(metadata["resource"], format!("{origin}{path}"));
        assert_eq!(metadata["authorization_servers"], json!([origin]));
    }
    let at_root = stranger.get("/.well-known/oauth-protected-resource").await.ok();
    assert_eq!(at_root["resource"], format!("{origin}/mcp"));
    assert_eq!(stranger.get("/.well-known/oauth-protected-resource/documents").await.status, 404);
}

#[tokio::test]
async fn the_server_describes_itself_as_its_own_issuer_with_s256_only() {
    let stranger = Deployment::open().operator.anonymous();
    let metadata = stranger.get("/.well-known/oauth-authorization-server").await.ok();
    assert_eq!(metadata["issuer"], stranger.origin());
    assert_eq!(metadata["code_challenge_methods_supported"], json!(["S256"]));
    assert_eq!(metadata["authorization_response_iss_parameter_supported"], true);
    assert_eq!(metadata["client_id_metadata_document_supported"], true);
    assert_eq!(text(&metadata["token_endpoint"]), stranger.origin() + "/oauth/token");
}

#[tokio::test]
async fn only_https_loopback_and_apps_addresses_can_be_registered() {
    let stranger = Deployment::open().operator.anonymous();
    let register = |uris| stranger.post("/oauth/register", json!({"redirect_uris": uris}));
    let long = format!("{REDIRECT_URI}/{}", "a".repeat(2000));
    for bad in [
        "http://app.example/callback",
        "http://localhost.app.example/callback",
        "https://app.example/callback#part",
        "https://claude.ai@app.example/callback",
        "javascript:alert(1)",
        "JavaScript://app/%0aalert(1)",
        "file:///etc/passwd",
        "mailto:a@app.example",
        &long,
    ] {
        register(json!([bad])).await.oauth_error("invalid_redirect_uri");
    }
    register(json!("none")).await.oauth_error("invalid_client_metadata");
    let mixed = register(json!(["ftp://callback", "http://127.0.0.1:1/callback"])).await.ok();
    assert_eq!(mixed["redirect_uris"], json!(["http://127.0.0.1:1/callback"]));
    assert_eq!(mixed["token_endpoint_auth_method"], "none");
}

#[tokio::test]
async fn a_redirect_address_must_match_exactly_but_for_a_loopback_port() {
    let farm = Deployment::open().farm().await;
    let browser = farm.owner.browser().await;
    let app = App::named(&farm.owner, "App", &[REDIRECT_URI, "http://127.0.0.1:1/back"]).await;
    browser.read(&app.consent_path(&[("redirect_uri", "http://127.0.0.1:2/back")])).await;
    for other in [
        "https://other.example/callback",
        "https://app.example:8443/callback",
        "https://app.example/callback/",
        "https://app.example/callback?next=1",
        "http://127.0.0.1:2/other",
        "http://localhost:1/back",
        "",
    ] {
        let changes = [("redirect_uri", other)];
        let shown = browser.open(&app.consent_path(&changes));
        for call in [shown, app.decide(&browser, &changes, &[])] {
            let reply = call.await;
            assert!(!reply.page(400).contains("href=\"http"), "{other}");
            assert!(!reply.headers.contains_key("location"));
        }
    }
}

#[tokio::test]
async fn a_bad_request_is_not_put_to_the_owner_who_is_only_offered_the_way_back() {
    let farm = Deployment::open().farm().await;
    let (browser, app) = (farm.owner.browser().await, App::register(&farm.owner).await);
    let rest = format!("{}/documents", farm.owner.origin());
    for (change, error) in [
        (("code_challenge_method", "plain"), "invalid_request"),
        (("code_challenge_method", ""), "invalid_request"),
        (("code_challenge", ""), "invalid_request"),
        (("response_type", "token"), "unsupported_response_type"),
        (("resource", "https://other.example/mcp"), "invalid_target"),
        (("resource", &rest), "invalid_target"),
    ] {
        let page = browser.open(&app.consent_path(&[change])).await.page(400);
        assert!(page.contains(&format!("error={error}")) && page.contains("iss="), "{page}");
        app.decide(&browser, &[change], &[]).await.page(400);
    }
    let twice = app.consent_path(&[("state", "a"), ("state", "b")]);
    browser.open(&twice).await.page(400);
    browser.open(&app.consent_path(&[("client_id", "senn_client_e30")])).await.page(400);
    let tokens = farm.owner.get("/owner/tokens").await.ok();
    assert_eq!(tokens["items"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_native_app_is_shown_by_its_scheme_and_gets_its_code_there() {
    let farm = Deployment::open().farm().await;
    let browser = farm.owner.browser().await;
    for (uri, shown) in
        [("editor://claude.ai/back", "editor:"), ("ch.hof.app:/back", "ch.hof.app:")]
    {
        let (app, changes) =
            (App::named(&farm.owner, "App", &[uri]).await, [("redirect_uri", uri)]);
        let page = browser.read(&app.consent_path(&changes)).await;
        assert!(
            page.contains(&format!("<strong>{shown}</strong>")) && page.contains("diesem Gerät")
        );
        let back = app.decide(&browser, &changes, &[]).await.location();
        assert!(back.starts_with(&format!("{uri}?")), "{back}");
        let tokens = app.redeem(&parameter(&back, "code").unwrap(), &changes).await.ok();
        assert_eq!(app.status_at(&tokens, "/mcp").await, 200);
    }
}

#[tokio::test]
async fn claude_connects_without_its_metadata_document_being_fetched() {
    let farm = Deployment::open().farm().await;
    let browser = farm.owner.browser().await;
    for (document, uri) in [
        ("mcp-oauth-client-metadata", "https://claude.ai/api/mcp/auth_callback"),
        ("claude-code-client-metadata", "http://localhost:51004/callback"),
    ] {
        let app = App::new(&farm.owner, format!("https://claude.ai/oauth/{document}"));
        let changes = [("redirect_uri", uri)];
        let back = app.decide(&browser, &changes, &[]).await.location();
        let tokens = app.redeem(&parameter(&back, "code").unwrap(), &changes).await.ok();
        assert_eq!(app.status_at(&tokens, "/mcp").await, 200);
    }
}
