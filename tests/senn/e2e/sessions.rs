//! Who gets into the console, and for how long.

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{Browser, Deployment};

const PAGES: [&str; 20] = [
    "",
    "/authorize",
    "/answers/a",
    "/reports",
    "/documents",
    "/documents/a",
    "/records",
    "/records/animals/import",
    "/imports/a",
    "/answers",
    "/documents/a/tables/1",
    "/tables",
    "/tables/rows",
    "/changes",
    "/changes/a",
    "/treatment",
    "/records/animals/a/edit",
    "/apps",
    "/usage",
    "/servers",
];
const FORMS: [&str; 19] = [
    "/authorize",
    "/answers",
    "/reports",
    "/uploads",
    "/documents",
    "/documents/a/delete",
    "/import-files",
    "/imports",
    "/apps/a/revoke",
    "/apps/a/cap",
    "/documents/a/confirm",
    "/documents/a/tables/1",
    "/documents/a/mapping",
    "/records/animals/a/delete",
    "/changes/a/undo",
    "/holds",
    "/treatment",
    "/records/animals/new",
    "/records/animals/a/edit",
];

#[tokio::test]
async fn only_the_owner_key_signs_in_and_its_cookie_is_hidden_from_scripts_and_other_sites() {
    let deployment = Deployment::open();
    let farm = deployment.farm().await;
    for key in [farm.agent.secret(), deployment.operator.secret(), "senn_owner_0", ""] {
        let refused = farm.owner.sign_in_with(&[("key", key)]).await;
        refused.page(403);
        assert!(!refused.headers.contains_key("set-cookie"));
    }
    let elsewhere = [("key", farm.owner.secret()), ("next", "//other.example/console/")];
    let signed_in = farm.owner.sign_in_with(&elsewhere).await;
    assert_eq!(signed_in.location(), "/console");
    let cookie = signed_in.header("set-cookie");
    assert!(cookie.contains("; HttpOnly") && cookie.contains("; SameSite=Lax"));
    assert_eq!(cookie.contains("; Secure"), farm.owner.origin().starts_with("https:"));
}

#[tokio::test]
async fn no_bearer_token_opens_a_page_and_no_session_opens_the_api() {
    let farm = Deployment::open().farm().await;
    let browser = farm.owner.browser().await;
    let (name, session) = browser.cookie.split_once('=').unwrap();
    let (_, link) = farm.owner.console_link().await;
    for secret in [farm.agent.secret(), farm.owner.secret(), &link] {
        let (client, cookie) = (farm.agent.with(secret), format!("{name}={secret}"));
        let stranger = Browser { client, cookie, csrf: browser.csrf.clone() };
        for page in PAGES {
            let reply = stranger.open(&format!("/console{page}")).await;
            assert!(reply.location().starts_with("/console/sign-in"), "{page}");
        }
        for form in FORMS {
            stranger.submit(&format!("/console{form}"), &[]).await.page(403);
        }
    }
    for path in ["/documents", "/owner/tokens"] {
        browser.open(path).await.problem(401, "missing_token");
        farm.agent.with(session).get(path).await.problem(401, "invalid_token");
    }
    farm.owner.sign_in_with(&[("link", session)]).await.page(403);
}

#[tokio::test]
async fn every_form_is_refused_from_another_site_or_another_session() {
    let farm = Deployment::open().farm().await;
    let (browser, other) = (farm.owner.browser().await, farm.owner.browser().await);
    let (origin, foreign) = (farm.owner.origin(), "https://other.example");
    for form in FORMS.into_iter().chain(["/sign-out"]) {
        for (csrf, origin) in [(&*browser.csrf, foreign), (&other.csrf, &origin), ("", &origin)] {
            let call = browser.client.post_form(&format!("/console{form}"), &[("csrf", csrf)]);
            let reply = call.header("cookie", &browser.cookie).header("origin", origin).await;
            assert!(reply.page(403).contains("Formular abgelaufen"), "{form}");
        }
    }
    let sign_in = browser.client.post_form("/console/sign-in", &[("key", farm.owner.secret())]);
    sign_in.header("origin", foreign).await.page(403);
    assert!(browser.is_signed_in().await);
}

#[tokio::test]
async fn a_link_survives_being_fetched_and_signs_in_one_browser() {
    let farm = Deployment::open().farm().await;
    let (path, link) = farm.owner.console_link().await;
    for _ in 0..2 {
        let preview = farm.owner.anonymous().get(&path).await;
        assert!(preview.page(200).contains(&farm.name));
        assert!(!preview.headers.contains_key("set-cookie"));
    }
    let mut replies =
        join_all((0..4).map(|_| farm.owner.sign_in_with(&[("link", &link)]).spawn())).await;
    replies.sort_by_key(|reply| reply.status);
    assert_eq!(Vec::from_iter(replies.iter().map(|reply| reply.status)), [303, 403, 403, 403]);
    assert!(Browser::after(&farm.owner, &replies[0]).await.is_signed_in().await);
    farm.owner.anonymous().get(&path).await.page(403);
}

#[tokio::test]
async fn signing_out_ends_one_session_and_a_new_key_or_a_deletion_ends_all() {
    let deployment = Deployment::open();
    let farm = deployment.farm().await;
    let (first, second) = (farm.owner.browser().await, farm.owner.browser().await);
    for _ in 0..2 {
        assert_eq!(first.submit("/console/sign-out", &[]).await.location(), "/console/sign-in");
    }
    assert!(!first.is_signed_in().await && second.is_signed_in().await);

    let (_, link) = farm.owner.console_link().await;
    let rotated = farm.owner.post("/owner/workspace/rotate", json!({})).await.ok();
    assert!(!second.is_signed_in().await);
    farm.owner.sign_in_with(&[("link", &link)]).await.page(403);

    let third = farm.owner.with(rotated["owner_key"].as_str().unwrap()).browser().await;
    deployment.operator.delete(&format!("/owner/workspaces/{}", farm.id)).await.ok();
    assert!(!third.is_signed_in().await);
}

#[tokio::test]
async fn a_links_form_that_is_sent_again_gives_the_same_session_and_no_other_form_does() {
    let farm = Deployment::open().farm().await;
    let (_, link) = farm.owner.console_link().await;
    let send = |salt| farm.owner.sign_in_with(&[("link", &link), ("salt", salt)]).spawn();
    let replies = join_all(["a"; 3].map(send)).await;
    assert!(replies.iter().all(|it| it.header("set-cookie") == replies[0].header("set-cookie")));
    send("b").await.page(403);
    Browser::after(&farm.owner, &replies[2])
        .await
        .submit("/console/sign-out", &[])
        .await
        .location();
    send("a").await.page(403);
}

#[tokio::test]
async fn signing_in_to_another_farm_ends_the_first_session() {
    let deployment = Deployment::open();
    let (first, other) = (deployment.farm().await.owner.browser().await, deployment.farm().await);
    other
        .owner
        .sign_in_with(&[("key", "senn_owner_0")])
        .header("cookie", &first.cookie)
        .await
        .page(403);
    assert!(first.is_signed_in().await);
    other
        .owner
        .sign_in_with(&[("key", other.owner.secret())])
        .header("cookie", &first.cookie)
        .await
        .location();
    assert!(!first.is_signed_in().await);
}
