//! From consent to a token, and all that must not lead to one.

use serde_json::{Value, json};

use crate::harness::{App, Browser, Deployment, Farm, QUESTION, REDIRECT_URI, parameter, text};

async fn setup() -> (Farm, Browser, App) {
    let farm = Deployment::open().farm().await;
    let (browser, app) = (farm.owner.browser().await, App::register(&farm.owner).await);
    (farm, browser, app)
}

/// The one token that an app has got.
async fn listed(farm: &Farm) -> Value {
    let tokens = farm.owner.get("/owner/tokens").query("q", "Melkhelfer").await.ok();
    let [token] = &tokens["items"].as_array().unwrap()[..] else { panic!("{tokens}") };
    token.clone()
}

async fn create_server(farm: &Farm, slug: &str) -> String {
    let fields = json!({"slug": slug, "service": "workspace", "useAllTools": true});
    let server = json!({"folder_path": "Shared", "server_type": "platform", "fields": fields});
    text(&farm.owner.post("/owner/gateway/servers", server).await.ok()["mcp_url"])
}

#[tokio::test]
async fn consent_gives_an_agent_token_with_the_ticked_scopes_that_revoking_ends() {
    let (farm, browser, app) = setup().await;
    let asked = [("scope", "animals.read offline_access")];
    let ticked = [("scope", "ask"), ("scope", "offline_access")];
    let back = app.decide(&browser, &asked, &ticked).await.location();
    assert!(back.starts_with(REDIRECT_URI));
    assert_eq!(parameter(&back, "state").unwrap(), "a b&c");
    assert_eq!(parameter(&back, "iss").unwrap(), farm.owner.origin());

    let reply = app.redeem(&parameter(&back, "code").unwrap(), &[]).await;
    assert_eq!(reply.header("cache-control"), "no-store");
    let tokens = reply.ok();
    assert_eq!((&tokens["scope"], &tokens["expires_in"]), (&json!("ask"), &json!(3600)));
    app.agent(&tokens).call_tool("ask", json!({"question": QUESTION})).await.ok();
    assert_eq!(app.agent(&tokens).call_tool("list_animals", json!({})).await.status, 403);

    let token = listed(&farm).await;
    assert_eq!(token["name"], "Melkhelfer (app.example)");
    assert_eq!(
        (&token["scopes"], text(&token["resource"])),
        (&json!(["ask"]), app.resource.clone())
    );
    farm.owner.delete(&format!("/owner/tokens/{}", text(&token["id"]))).await.ok();
    assert_eq!(app.status_at(&tokens, "/mcp").await, 401);
    app.refresh(&tokens, &[]).await.oauth_error("invalid_grant");
}

#[tokio::test]
async fn the_consent_page_needs_the_owner_and_shows_the_name_as_text_the_host_and_the_costs() {
    let (farm, browser, _) = setup().await;
    let app = App::named(&farm.owner, "<img src=x>\u{202e}", &[REDIRECT_URI]).await;
    let path = app.consent_path(&[]);
    let sign_in = farm.agent.get(&path).await.location();
    assert_eq!(parameter(&sign_in, "next").unwrap(), path);

    let reply = browser.open(&path).await;
    assert!(reply.header("content-security-policy").contains("frame-ancestors 'none'"));
    let page = reply.page(200);
    assert!(page.contains("<bdi>&#60;img src=x&#62;</bdi>"), "{page}");
    assert!(page.contains("<strong>app.example</strong>") && page.contains("kostet je 10 Credits"));
}

#[tokio::test]
async fn a_no_or_a_yes_to_nothing_gives_no_token() {
    let (farm, browser, app) = setup().await;
    let back = app.decide(&browser, &[], &[("decision", "deny")]).await.location();
    assert_eq!(parameter(&back, "error").unwrap(), "access_denied");
    assert!(parameter(&back, "iss").is_some() && parameter(&back, "code").is_none());
    assert!(
        app.decide(&browser, &[], &[("scope", "")]).await.page(200).contains("mindestens eine")
    );
    let tokens = farm.owner.get("/owner/tokens").query("q", "Melkhelfer").await.ok();
    assert_eq!(tokens["items"], json!([]));
}

#[tokio::test]
async fn a_code_is_refused_with_another_verifier_address_client_or_resource() {
    let (farm, browser, app) = setup().await;
    let other = App::named(&farm.owner, "Andere", &[REDIRECT_URI]).await;
    let (code, verifier) = (app.code(&browser).await, "v".repeat(43));
    let forged = code.replacen("senn_code_", "senn_code_0", 1);
    for change in [
        ("code_verifier", &*verifier),
        ("code_verifier", ""),
        ("redirect_uri", "https://app.example/other"),
        ("client_id", &other.id),
        ("resource", "https://other.example/mcp"),
        ("code", &forged),
    ] {
        app.redeem(&code, &[change]).await.oauth_error("invalid_grant");
    }
    app.redeem(&code, &[("grant_type", "password")]).await.oauth_error("unsupported_grant_type");
    app.refresh(&json!({"refresh_token": code}), &[]).await.oauth_error("invalid_grant");
    assert_eq!(farm.agent.with(&code).mcp("tools/list", json!({})).await.status, 401);
    app.redeem(&code, &[]).await.ok();
}

#[tokio::test]
async fn a_code_that_is_used_again_ends_its_token() {
    let (farm, browser, app) = setup().await;
    let code = app.code(&browser).await;
    let tokens = app.redeem(&code, &[]).await.ok();
    app.redeem(&code, &[]).await.oauth_error("invalid_grant");
    assert_eq!(app.status_at(&tokens, "/mcp").await, 401);
    app.refresh(&tokens, &[]).await.oauth_error("invalid_grant");
    assert!(listed(&farm).await["revoked_at"].is_string());
}

#[tokio::test]
async fn a_refresh_replaces_both_secrets_and_an_old_one_ends_the_token() {
    let (_farm, browser, app) = setup().await;
    let first = app.connect(&browser).await;
    let second = app.refresh(&first, &[]).await.ok();
    let third = app.refresh(&second, &[]).await.ok();
    assert_eq!(app.status_at(&second, "/mcp").await, 401);

    // Knowing the token's id, or being another client, is not enough to end it.
    let guess = format!("{}0", text(&first["refresh_token"]));
    for change in [
        ("refresh_token", &*guess),
        ("client_id", "other"),
        ("resource", "https://other.example/mcp"),
    ] {
        app.refresh(&third, &[change]).await.oauth_error("invalid_grant");
    }
    assert_eq!(app.status_at(&third, "/mcp").await, 200);

    app.refresh(&first, &[]).await.oauth_error("invalid_grant");
    assert_eq!(app.status_at(&third, "/mcp").await, 401);
    app.refresh(&third, &[]).await.oauth_error("invalid_grant");
}

#[tokio::test]
async fn a_token_keeps_its_id_and_what_is_left_of_its_credits_across_a_refresh() {
    let (farm, browser, app) = setup().await;
    farm.owner.upload("klauen.md", crate::harness::NOTE).await;
    let ticked = [("credits", "1"), ("scope", "ask"), ("scope", "documents.read")];
    let back = app.decide(&browser, &[], &ticked).await.location();
    let first = app.redeem(&parameter(&back, "code").unwrap(), &[]).await.ok();
    let ask = |tokens| app.agent(tokens).call_tool("ask", json!({"question": QUESTION}));
    ask(&first).await.ok();
    let id = listed(&farm).await["id"].clone();
    let second = app.refresh(&first, &[]).await.ok();
    assert!(ask(&second).await.json().to_string().contains("credits_exhausted"));
    assert_eq!((listed(&farm).await["id"].clone(), farm.spent().await), (id, 2));
}

#[tokio::test]
async fn rotating_an_apps_token_ends_its_refresh_token_and_keeps_it_bound() {
    let (farm, browser, app) = setup().await;
    let tokens = app.connect(&browser).await;
    let rotated = farm.owner.rotate_token(&text(&listed(&farm).await["id"])).await;
    app.refresh(&tokens, &[]).await.oauth_error("invalid_grant");
    rotated.mcp("tools/list", json!({})).await.ok();
    rotated.get("/documents").await.problem(401, "invalid_token");
}

#[tokio::test]
async fn a_token_works_only_at_the_url_that_it_was_issued_for() {
    let (farm, browser, mut app) = setup().await;
    let (first, second) = (create_server(&farm, "stall").await, create_server(&farm, "feld").await);
    for own in ["/mcp", &first] {
        app.resource = format!("{}{own}", farm.owner.origin());
        let tokens = app.connect(&browser).await;
        for path in ["/mcp", &first, &second] {
            assert_eq!(app.status_at(&tokens, path).await, if path == own { 200 } else { 401 });
        }
        for path in ["/documents", "/owner/tokens"] {
            app.agent(&tokens).get(path).await.problem(401, "invalid_token");
        }
    }
}

#[tokio::test]
async fn an_owner_cannot_consent_to_another_workspaces_server() {
    let deployment = Deployment::open();
    let (farm, other) = (deployment.farm().await, deployment.farm().await);
    create_server(&farm, "stall").await;
    let (browser, mut app) = (farm.owner.browser().await, App::register(&farm.owner).await);
    app.resource = farm.owner.origin() + &create_server(&other, "stall").await;
    assert!(browser.open(&app.consent_path(&[])).await.page(400).contains("invalid_target"));
    app.decide(&browser, &[], &[]).await.page(400);
}

#[tokio::test]
async fn one_request_gets_one_token_whose_cap_no_second_yes_lifts() {
    let (farm, browser, app) = setup().await;
    let (same, capped) = ([("attempt", "same")], [("credits", "1'000")]);
    let replies = futures_util::future::join_all(
        [0; 3].map(|_| app.decide(&browser, &same, &capped).spawn()),
    )
    .await;
    assert!(replies.iter().all(|reply| reply.location() == replies[0].location()));
    assert!(app.decide(&browser, &same, &[]).await.page(200).contains("Schon erlaubt"));
    let tokens = app.redeem(&parameter(&replies[2].location(), "code").unwrap(), &[]).await.ok();
    assert!(app.decide(&browser, &same, &capped).await.page(200).contains("Schon erlaubt"));
    assert!(browser.read(&app.consent_path(&same)).await.contains("Schon erlaubt"));
    assert_eq!(listed(&farm).await["credits"], 1000);
    assert_eq!(app.status_at(&tokens, "/mcp").await, 200);
    assert!(browser.read(&app.consent_path(&[])).await.contains("schon verbunden"));
}

#[tokio::test]
async fn a_consent_outlasts_its_session_and_a_stale_form_only_asks_again() {
    let (farm, browser, app) = setup().await;
    let same = [("attempt", "same")];
    let stale = Browser { csrf: "earlier".into(), ..farm.owner.browser().await };
    assert_eq!(app.decide(&stale, &same, &[]).await.location(), app.consent_path(&same));

    browser.submit("/console/sign-out", &[]).await.location();
    let sent_off = app.decide(&browser, &same, &[]).await;
    let waiting = sent_off.header("set-cookie").split(';').next().unwrap();
    let (_, link) = farm.owner.console_link().await;
    let signed_in = farm.owner.sign_in_with(&[("link", &link)]).header("cookie", waiting).await;
    assert_eq!(signed_in.location(), app.consent_path(&same));
    assert_eq!(
        farm.owner.get("/owner/tokens").query("q", "Melkhelfer").await.ok()["items"],
        json!([])
    );
}

#[tokio::test]
async fn a_server_is_offered_only_the_scopes_of_its_tools_and_needs_one() {
    let (farm, browser, mut app) = setup().await;
    let herd = json!({"slug": "herde", "service": "records", "tools": ["list_animals"]});
    farm.owner.create_server("platform", herd).await.ok();
    let bundle = farm.owner.create_server("bundle", json!({"members": ["herde"]})).await.ok();
    app.resource = farm.owner.origin() + &text(&bundle["mcp_url"]);
    let page = browser.read(&app.consent_path(&[])).await;
    assert!(page.matches(r#"name="scope""#).count() == 1 && page.contains("Tiere lesen"));
    assert!(app.decide(&browser, &[], &[]).await.page(200).contains("mindestens eine"));
    app.decide(&browser, &[], &[("scope", "animals.read")]).await.location();
    assert!(browser.read("/console/apps").await.contains("Server: stall"));
}

#[tokio::test]
async fn adding_documents_is_ticked_only_if_the_app_names_it_and_writing_records_never() {
    let (_farm, browser, app) = setup().await;
    for (asked, ticked) in [
        ("offline_access", [true, false, false]),
        ("training.write work_items.write", [false, true, false]),
    ] {
        let page = browser.read(&app.consent_path(&[("scope", asked)])).await;
        let is_ticked = |scope| page.contains(&format!(r#"value="{scope}" checked"#));
        assert_eq!(["ask", "training.write", "work_items.write"].map(is_ticked), ticked, "{asked}");
    }
}
