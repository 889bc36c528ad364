//! Command servers, played by `server.sh`.

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::hub::{Hosted, Hub, SECRET, assert_says};
use crate::harness::text;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/senn/gateway/server.sh");

async fn hosted(hub: &Hub) -> Hosted {
    hub.farm.owner.set_asset("KEY", SECRET).await;
    let (args, env) = ([SCRIPT, "$(id); *"], json!({"API_KEY": "%ASSETS/KEY%"}));
    hub.farm
        .owner
        .host("command", json!({"command": "sh", "args": args, "env": env, "timeoutSeconds": 3}))
        .await
}

async fn tell(hosted: &Hosted) -> Value {
    hosted.call("tell", json!({})).await["structuredContent"].take()
}

fn signal(signal: &str, pid: impl ToString) -> bool {
    let mut kill = Command::new("sh");
    kill.args(["-c", &format!("kill {signal} {}", pid.to_string())]).stderr(Stdio::null());
    kill.status().unwrap().success()
}

/// Sooner than the script would by itself.
async fn assert_ends(pid: &Value) {
    for _ in 0..200 {
        if !signal("-0", pid) {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("{pid} is running");
}

#[tokio::test]
async fn a_child_has_only_its_own_variables_and_stays_warm_until_it_is_refreshed_or_deleted() {
    let hub = Hub::start().await;
    let hosted = hosted(&hub).await;
    let told = tell(&hosted).await;
    let names = text(&told["names"]);
    let is_expected = |name| ["API_KEY", "HOME", "PATH", "PWD", "SHLVL", "_"].contains(&name);
    assert!(names.split_whitespace().all(is_expected), "{names}");
    assert_eq!(
        json!([told["key"], told["length"], told["argument"]]),
        json!(["****", SECRET.len(), "$(id); *"])
    );

    hosted.update(json!({"description": "Anders."})).await.ok();
    assert_eq!(tell(&hosted).await["pid"], told["pid"]);
    hosted.manage("/refresh", json!({})).await.ok();
    assert_ends(&told["pid"]).await;
    hosted.inspect("").query("wait", "20").await.ok();
    let told = tell(&hosted).await;
    hub.farm.owner.delete("/owner/gateway/servers/stall?folder_path=Shared").await.ok();
    assert_ends(&told["pid"]).await;
}

#[tokio::test]
async fn each_token_has_a_child_of_its_own_and_a_refresh_ends_them_all() {
    let hub = Hub::start().await;
    let one = hosted(&hub).await;
    let other = one.for_token(json!({})).await;
    let pids = [tell(&one).await["pid"].take(), tell(&other).await["pid"].take()];
    assert_ne!(pids[0], pids[1]);
    assert_eq!(tell(&one).await["pid"], pids[0]);
    one.manage("/refresh", json!({})).await.ok();
    for pid in &pids {
        assert_ends(pid).await;
    }
}

#[tokio::test]
async fn a_child_that_hangs_or_dies_fails_its_call_and_not_the_next() {
    let hub = Hub::start().await;
    let hosted = hosted(&hub).await;
    for tool in ["hang", "die"] {
        assert_says(&hosted.fail(tool, json!({})).await, &["may have had an effect"]);
        tell(&hosted).await;
    }
    assert_eq!(hosted.outcomes().await, ["timeout", "ok", "error", "ok"]);
}

#[tokio::test]
async fn a_refresh_that_fails_in_the_worker_says_why_and_keeps_the_tools() {
    let hub = Hub::start().await;
    let hosted = hosted(&hub).await;
    let started = hosted.update(json!({"args": [SCRIPT, "broken"]})).await.ok();
    assert_eq!(started["refresh"]["status"], "Started");
    let ended = hosted.inspect("").query("wait", "20").await.ok()["refresh"].take();
    assert_eq!(ended["status"], "Failed");
    assert_says(&text(&ended["error"]), &["no licence for ****"]);
    assert_eq!(hosted.names().await, ["die", "hang", "tell"]);
    assert!(!hub.server.log().contains("s3cr3t"));
}

#[tokio::test]
async fn stopping_the_server_ends_its_children() {
    let hub = Hub::start().await;
    let pid = tell(&hosted(&hub).await).await["pid"].take();
    assert!(signal("-TERM", hub.server.pid()));
    assert_ends(&pid).await;
}
