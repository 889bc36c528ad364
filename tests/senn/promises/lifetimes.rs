//! How long links, sessions and OAuth's secrets last, and what is stored of them.

use serde_json::json;

use crate::harness::{App, World, text};

const DAY: u64 = 24 * 60 * 60;

#[tokio::test]
async fn a_link_lasts_a_quarter_of_an_hour_and_a_session_two_weeks() {
    let (world, farm) = World::with_farm().await;
    let (browser, (path, link)) = (farm.owner.browser().await, farm.owner.console_link().await);
    world.advance(15 * 60 - 1);
    browser.client.get(&path).await.page(200);
    world.advance(1);
    farm.owner.sign_in_with(&[("link", &link)]).await.page(403);
    world.advance(14 * DAY - 15 * 60 - 1);
    assert!(browser.is_signed_in().await);
    world.advance(1);
    assert!(!browser.is_signed_in().await);
}

#[tokio::test]
async fn a_code_lasts_five_minutes_a_secret_an_hour_and_an_idle_app_ninety_days() {
    let (world, farm) = World::with_farm().await;
    let (browser, app) = (farm.owner.browser().await, App::register(&farm.owner).await);
    let (prompt, late) = (app.code(&browser).await, app.code(&browser).await);
    world.advance(5 * 60 - 1);
    let mut tokens = app.redeem(&prompt, &[]).await.ok();
    world.advance(1);
    app.redeem(&late, &[]).await.oauth_error("invalid_grant");

    world.advance(60 * 60 - 2);
    assert_eq!(app.status_at(&tokens, "/mcp").await, 200);
    world.advance(1);
    assert_eq!(app.status_at(&tokens, "/mcp").await, 401);
    for _ in 0..2 {
        world.advance(89 * DAY);
        tokens = app.refresh(&tokens, &[]).await.ok();
    }
    world.advance(90 * DAY);
    app.refresh(&tokens, &[]).await.oauth_error("invalid_grant");
}

#[tokio::test]
async fn whichever_reply_to_a_repeated_refresh_is_kept_works_until_another_is_used_too() {
    let (_world, farm) = World::with_farm().await;
    let (app, browser) = (App::register(&farm.owner).await, farm.owner.browser().await);
    for kept in 0..2 {
        let first = app.connect(&browser).await;
        let replies = [app.refresh(&first, &[]).await.ok(), app.refresh(&first, &[]).await.ok()];
        let next = app.refresh(&replies[kept], &[]).await.ok();
        assert_eq!(app.status_at(&next, "/mcp").await, 200);
        assert_eq!(app.status_at(&replies[1 - kept], "/mcp").await, 401);

        // The thief follows within the minute, as before.
        app.refresh(&replies[1 - kept], &[]).await.oauth_error("invalid_grant");
        assert_eq!(app.status_at(&next, "/mcp").await, 401);
    }
}

#[tokio::test]
async fn a_refresh_that_is_repeated_within_a_minute_gets_the_same_access_and_later_ends_it() {
    let (world, farm) = World::with_farm().await;
    let app = App::register(&farm.owner).await;
    let first = app.connect(&farm.owner.browser().await).await;
    let (one, other) = tokio::join!(app.refresh(&first, &[]), app.refresh(&first, &[]));
    let second = one.ok();
    assert_eq!(other.ok()["access_token"], second["access_token"]);

    world.advance(59);
    let late = app.refresh(&first, &[]).await.ok();
    assert_eq!(
        (&late["access_token"], &late["expires_in"]),
        (&second["access_token"], &json!(3600 - 59))
    );
    world.advance(1);
    assert_eq!(app.status_at(&second, "/mcp").await, 200);
    app.refresh(&first, &[]).await.oauth_error("invalid_grant");
    assert_eq!(app.status_at(&second, "/mcp").await, 401);
}

#[tokio::test]
async fn a_refresh_hands_the_minutes_count_on() {
    let (_world, farm) = World::with_farm().await;
    let app = App::register(&farm.owner).await;
    let mut tokens = app.connect(&farm.owner.browser().await).await;
    for left in [599, 598] {
        let reply = app.agent(&tokens).mcp("tools/list", json!({})).await;
        assert_eq!(reply.number("ratelimit-remaining"), left);
        tokens = app.refresh(&tokens, &[]).await.ok();
    }
}

#[tokio::test]
async fn registering_stores_nothing_and_the_rest_only_hashes_that_go_with_the_workspace() {
    let (world, farm) = World::with_farm().await;
    let before = world.items("").await.len();
    let app = App::register(&farm.owner).await;
    assert_eq!(world.items("").await.len(), before);

    let (browser, (_, link)) = (farm.owner.browser().await, farm.owner.console_link().await);
    let code = app.code(&browser).await;
    let tokens = app.redeem(&code, &[]).await.ok();
    let table = json!(world.items("").await).to_string();
    let refresh = text(&tokens["refresh_token"]);
    for secret in [&browser.cookie, &link, &code, &refresh, &text(&tokens["access_token"])] {
        let random = secret.split(['_', '.']).filter(|part| part.len() == 64);
        assert!(random.clone().count() > 0 && random.clone().all(|part| !table.contains(part)));
    }
    let sessions = world.items("SESSION#").await;
    assert!(sessions.len() == 2 && sessions.iter().all(|item| item["ttl"].is_object()));

    world.operator().delete(&format!("/owner/workspaces/{}", farm.id)).await.ok();
    app.refresh(&tokens, &[]).await.oauth_error("invalid_grant");
    world.sweep_after(1).await;
    assert!(world.items("SESSION#").await.is_empty());
}
