//! A restored gateway: no secret comes with it, and it reaches no more than a new one could.

use serde_json::{Value, json};

use super::snapshot::{Saved, finish, of_kind, restore, save, send, start, upload};
use super::workspace::fill;
use crate::cli::Shell;
use crate::gateway::hub::{Hosted, Hub, SECRET, assert_says};
use crate::gateway::protected::Protected;
use crate::gateway::stand_ins::{StandIn, function, reply};
use crate::harness::{Client, World, column, text};

/// The same server and token in a workspace that they were restored into.
async fn restored(before: &Hosted, owner: &Client) -> Hosted {
    let server = owner.inspect(&format!("servers/{}", before.slug)).await.ok();
    let (slug, token_id) = (before.slug.clone(), before.token_id.clone());
    let agent = owner.rotate_token(&token_id).await;
    Hosted { slug, url: text(&server["mcp_url"]), owner: owner.clone(), agent, token_id }
}

#[tokio::test]
async fn a_tool_works_again_once_exactly_the_named_secrets_are_set() {
    let (world, farm) = World::with_farm().await;
    let hook = StandIn::start(|_| reply(200, json!({})));
    let hosted = farm.owner.host("uipath", json!({})).await;
    farm.owner.set_asset("KEY", SECRET).await;
    let by_asset = json!({"url": hook.url, "headers": {"X-Key": "%ASSETS/KEY%"}});
    let url = format!("{}/?key={}", hook.url, &SECRET[..6]);
    let own = json!({"url": url, "headers": {"X-Key": SECRET}});
    hosted.bind("api-workflow", "offen", json!({"url": hook.url})).await;
    hosted.bind("api-workflow", "asset", by_asset).await;
    hosted.bind("api-workflow", "eigen", own.clone()).await;

    let saved = save(&farm.owner).await;
    let all: String = saved.iter().map(|saved| saved.item.to_string()).collect();
    assert!(!all.contains("s3cr3t"));
    assert_eq!(all.matches(r#""sealed":"""#).count(), all.matches(r#""sealed""#).count());
    let copy = world.operator().create_farm().await;
    restore(&world, &copy.owner, &saved).await;
    let to_set = json!([
        {"holder": "asset", "folder": "Shared", "name": "KEY", "settings": ["value"]},
        {"holder": "resource", "folder": "Shared", "name": "eigen", "settings": ["--url", "--header X-Key"]},
    ]);
    assert_eq!(finish(&copy.owner).await.ok()["secrets_to_set"], to_set);

    let hosted = restored(&hosted, &copy.owner).await;
    for name in ["asset", "eigen"] {
        assert_says(&hosted.fail(name, json!({})).await, &["set it again"]);
    }
    assert!(hook.take().is_empty());
    hosted.call("offen", json!({})).await;
    copy.owner.set_asset("KEY", SECRET).await;
    copy.owner.manage("resources/eigen", json!({"fields": own})).await.ok();
    for name in ["asset", "eigen"] {
        hosted.call(name, json!({})).await;
        assert_eq!(hook.take().pop().unwrap().header("x-key"), SECRET);
    }
    assert_eq!(finish(&copy.owner).await.ok()["secrets_to_set"], json!([]));
}

#[tokio::test]
async fn a_bundle_comes_with_its_members_and_a_sign_in_stays_behind() {
    let ((world, farm), upstream) = (World::with_farm().await, Protected::start());
    let member = upstream.unconnected(&farm.owner).await;
    upstream.sign_in(&member).await;
    let bundle = farm.owner.host("bundle", json!({"slug": "alles", "members": ["stall"]})).await;

    let copy = world.operator().create_farm().await;
    restore(&world, &copy.owner, &save(&farm.owner).await).await;
    assert_eq!(finish(&copy.owner).await.ok()["secrets_to_set"][0]["settings"], json!(["--oauth"]));
    let bundle = restored(&bundle, &copy.owner).await;
    assert_says(&bundle.fail("stall_whoami", json!({})).await, &["not signed in"]);
    upstream.sign_in(&restored(&member, &copy.owner).await).await;
    bundle.call("stall_whoami", json!({})).await;
}

#[tokio::test]
async fn a_function_of_the_old_workspace_is_named_and_not_called_and_a_server_gets_a_new_id() {
    let Hub { farm, server, aws } = Hub::start().await;
    let hosted = farm.owner.host("uipath", json!({})).await;
    let arn = function(&farm.id, "echo");
    hosted.bind("automation", "wiegen", json!({"function": arn})).await;
    hosted.call("wiegen", json!({})).await;

    let copy = server.client("SENN_OPERATOR_KEY").create_farm().await;
    let shell = Shell::elsewhere().with("SENN_URL", &server.url());
    let shell = shell.with("SENN_OWNER_KEY", farm.owner.secret());
    shell.data(&["backup", "hof.zip"]);
    let printed = shell.with("SENN_OWNER_KEY", copy.owner.secret()).text(&["restore", "hof.zip"]);
    assert_says(&printed, &[&format!("senn:workspace={}", copy.id), &arn, &hosted.token_id]);

    let again = restored(&hosted, &copy.owner).await;
    assert_ne!(again.inspect("").await.ok()["id"], hosted.inspect("").await.ok()["id"]);
    aws.take();
    again.fail("wiegen", json!({})).await;
    assert!(aws.take().iter().all(|seen| !seen.uri.path().ends_with("/invocations")));
}

#[tokio::test]
async fn a_backup_is_of_one_revision_of_the_gateway_or_is_told_to_start_again() {
    let (_world, farm) = World::with_farm().await;
    for number in 0..4 {
        let path = format!("{number}{}", "/a".repeat(14));
        farm.owner.post("/owner/gateway/folders", json!({"path": path})).await.ok();
    }
    assert_eq!(of_kind(&save(&farm.owner).await, "gateway").len(), 60);
    let cursor = text(&farm.owner.get("/owner/backup").await.ok()["next_cursor"]);
    farm.owner.set_asset("KEY", SECRET).await;
    farm.owner.get("/owner/backup").query("cursor", &cursor).await.problem(422, "in_use");
    start(&farm.owner, 1).await.problem(400, "invalid_request");
}

#[tokio::test]
async fn assets_on_several_pages_follow_their_folder() {
    let (world, farm) = World::with_farm().await;
    farm.owner.post("/owner/gateway/folders", json!({"path": "Stall"})).await.ok();
    for number in 0..51 {
        let asset =
            json!({"folder_path": "Stall", "name": format!("KEY{number}"), "value": SECRET});
        farm.owner.post("/owner/gateway/assets", asset).await.ok();
    }
    let saved = of_kind(&save(&farm.owner).await, "gateway");
    let copy = world.operator().create_farm().await;
    restore(&world, &copy.owner, &saved).await;
    let to_set = finish(&copy.owner).await.ok()["secrets_to_set"].take();
    assert_eq!((saved.len(), column(&to_set, "folder")), (52, vec!["Stall".to_owned(); 51]));
}

#[tokio::test]
async fn an_entry_that_the_gateway_could_not_have_written_is_refused() {
    let (world, farm) = World::with_farm().await;
    fill(&farm).await;
    let saved = of_kind(&save(&farm.owner).await, "gateway");
    let with = |pointer: &str| {
        saved.iter().find(|it| it.item["entry"].pointer(pointer).is_some()).unwrap().clone()
    };
    let framing = json!({"Host": {"shown": "%ASSETS/KEY%", "assets": ["KEY"], "sealed": ""}});
    let changes: [(&str, Value); 8] = [
        ("/asset/name", json!("../KEY")),
        ("/asset/folder", json!("00000000-0000-0000-0000-000000000000")),
        ("/folder/path", json!("shared")),
        ("/resource/input_schema", json!({"$ref": "other.json"})),
        ("/server/slug", json!("A/b")),
        ("/server/timeout_seconds", json!(u64::MAX)),
        ("/server/folder", json!("00000000-0000-0000-0000-000000000000")),
        ("/server/tools/source/headers", framing),
    ];
    let changed = changes.map(|(pointer, value)| {
        let mut changed = with(pointer);
        *changed.item["entry"].pointer_mut(pointer).unwrap() = value;
        changed
    });
    let mut spoilt = with("/server/tools/generation");
    spoilt.files[0].1 = r#"{"format":1,"tools":[{"name":"a b","key":"a","definition":1}]}"#.into();
    let without_files = Saved { files: Vec::new(), ..spoilt.clone() };

    let copy = world.operator().create_farm().await;
    start(&copy.owner, 1).await.ok();
    for changed in changed.into_iter().chain([spoilt, without_files]) {
        let items = upload(&copy.owner, 0, &[changed]).await;
        send(&copy.owner, &items).await.problem(400, "invalid_request");
    }
    assert!(of_kind(&save(&copy.owner).await, "gateway").is_empty());
}
