//! Children, played by `server.sh`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::process::{Pid, test_kill_process};
use senn_upstream::{McpServer, Upstreams};
use serde_json::Value;

use crate::{SHORT_TIME, TIME, call, call_within, fails, upstreams};

pub fn script(id: &str, args: &[&str]) -> McpServer {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/upstream/server.sh");
    let args = [path].iter().chain(args).map(|arg| arg.to_string()).collect();
    let env = [("TOKEN".into(), "hush-hush".into())].into();
    McpServer::Command { id: id.into(), program: "sh".into(), args, env }
}

async fn text(upstreams: &Upstreams, server: &McpServer, tool: &str) -> String {
    call(upstreams, server, tool).await.unwrap()["text"].as_str().unwrap().into()
}

async fn pid(upstreams: &Upstreams, server: &McpServer) -> Value {
    call(upstreams, server, "hello").await.unwrap()["pid"].take()
}

fn is_running(pid: &impl ToString) -> bool {
    let pid = pid.to_string();
    // In a container there may be nobody to collect an orphan.
    let is_zombie =
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|it| it.contains(") Z"));
    !is_zombie && test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_ok()
}

async fn ends(pid: impl ToString) {
    let watch = async {
        while is_running(&pid) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    assert!(tokio::time::timeout(TIME, watch).await.is_ok(), "{} is running", pid.to_string());
}

#[tokio::test]
async fn a_child_is_kept_warm_until_its_settings_change() {
    let (upstreams, server) = (upstreams(), script("one", &[]));
    assert_eq!(
        upstreams.describe(&server, TIME).await.unwrap().tools[0].get(),
        r#"{"name":"hello"}"#
    );
    let first = pid(&upstreams, &server).await;
    assert_eq!(pid(&upstreams, &server).await, first);
    assert_ne!(pid(&upstreams, &script("two", &[])).await, first);
    assert_ne!(pid(&upstreams, &script("one", &["changed"])).await, first);
    ends(first).await;
}

#[tokio::test]
async fn a_child_of_the_newer_era_is_served() {
    assert_eq!(text(&upstreams(), &script("one", &["modern"]), "a").await, "modern");
}

#[tokio::test]
async fn a_child_gets_no_shell_and_only_its_variables_a_path_and_a_home() {
    let (upstreams, server) = (upstreams(), script("one", &["", "$HOME; * `id`"]));
    assert_eq!(text(&upstreams, &server, "argument").await, "$HOME; * `id`");
    let variables = text(&upstreams, &server, "variables").await;
    let mut variables: Vec<_> = variables.split('|').filter_map(|it| it.split_once('=')).collect();
    variables.retain(|(name, _)| !["PWD", "OLDPWD", "SHLVL", "_"].contains(name));
    variables.sort();
    let [("HOME", home), ("PATH", _), ("TOKEN", "hush-hush")] = variables[..] else {
        panic!("{:?}", variables.iter().map(|(name, _)| name).collect::<Vec<_>>());
    };
    assert!(home.contains("senn-home-") && Path::new(home).exists());
    upstreams.stop_all().await;
    assert!(!Path::new(home).exists());
}

#[tokio::test]
async fn only_an_allowed_program_with_harmless_variables_runs() {
    let upstreams = upstreams();
    let command = |program: &str| {
        let (args, env) = Default::default();
        McpServer::Command { id: "one".into(), program: program.into(), args, env }
    };
    for program in ["/bin/sh", "SH", "sh ", "true"] {
        fails(call(&upstreams, &command(program), "a").await, &["--allow-command", "no effect"]);
    }
    fails(call(&upstreams, &command("senn-no-such-program"), "a").await, &["not installed"]);

    let names =
        "PATH HOME LD_PRELOAD NODE_OPTIONS npm_config_registry PYTHONPATH BASH_ENV UV_INDEX";
    for name in names.split(' ') {
        fails(upstreams.check_command("sh", &[name.into()]), &[name]);
    }
    fails(upstreams.check_command("sh", &["PATH=x".into()]), &["only letters"]);
    let harmless = ["API_KEY", "NODE_ENV", "PATH_TO_DATA", "GITHUB_TOKEN"].map(String::from);
    assert!(upstreams.check_command("sh", &harmless).is_ok());
}

#[tokio::test]
async fn replies_out_of_order_reach_their_calls_and_a_ping_is_answered() {
    let (upstreams, server) = (upstreams(), script("one", &[]));
    assert_eq!(call(&upstreams, &server, "ask").await.unwrap()["pong"]["id"], "p");
    let (first, second) = (text(&upstreams, &server, "first"), text(&upstreams, &server, "second"));
    assert_eq!(tokio::join!(biased; first, second), ("first".into(), "second".into()));
}

#[tokio::test]
async fn a_child_that_answers_and_ignores_the_end_of_input_is_gone_after_a_stop() {
    let (upstreams, server, other) = (upstreams(), script("one", &[]), script("two", &[]));
    let bystander = pid(&upstreams, &other).await;
    let result = call(&upstreams, &server, "stubborn").await.unwrap();
    upstreams.stop("one").await;
    assert!(!is_running(&result["pid"]) && is_running(&bystander));
    ends(result["text"].as_str().unwrap()).await;
}

#[tokio::test]
async fn a_child_that_starts_a_grandchild_and_fails_is_quoted_reaped_and_replaced() {
    let (upstreams, server) = (upstreams(), script("one", &[]));
    let grandchild = text(&upstreams, &server, "grandchild").await;
    assert_eq!(
        call(&upstreams, &server, "die").await.unwrap_err().message,
        "The program ended (exit status: 3): \"No access with ****\". The call may have had an effect."
    );
    ends(grandchild).await;
    assert_eq!(text(&upstreams, &server, "last").await, "last");
}

#[tokio::test]
async fn a_child_that_floods_is_replaced() {
    let (upstreams, server) = (upstreams(), script("one", &[]));
    for tool in ["lines", "line", "errors"] {
        let flooder = pid(&upstreams, &server).await;
        fails(call(&upstreams, &server, tool).await, &["sent too much"]);
        assert_ne!(pid(&upstreams, &server).await, flooder);
        ends(flooder).await;
    }
}

#[tokio::test]
async fn a_late_call_is_cancelled_and_only_a_stuck_child_is_replaced() {
    let (upstreams, server) = (upstreams(), script("one", &[]));
    let first = pid(&upstreams, &server).await;
    assert!(fails(call_within(&upstreams, &server, "ignore", SHORT_TIME).await, &[]).timed_out);
    assert_eq!(text(&upstreams, &server, "cancelled").await, "yes");
    fails(call_within(&upstreams, &server, "hang", SHORT_TIME).await, &["may have had an effect"]);
    assert_ne!(pid(&upstreams, &server).await, first);
    ends(first).await;
}

#[tokio::test]
async fn a_child_that_is_slow_to_start_serves_a_later_call() {
    let folder = tempfile::tempdir().unwrap();
    let (upstreams, server) =
        (upstreams(), script("one", &["slow", folder.path().to_str().unwrap()]));
    fails(call_within(&upstreams, &server, "a", SHORT_TIME).await, &["within", "had no effect"]);
    fs::write(folder.path().join("go"), "").unwrap();
    let pid = pid(&upstreams, &server).await;
    assert_eq!(fs::read_to_string(folder.path().join("starts")).unwrap(), format!("{pid}\n"));
}

#[tokio::test]
async fn the_longest_unused_child_makes_room_for_a_seventeenth() {
    let (upstreams, mut pids) = (upstreams(), Vec::new());
    for number in 0..17 {
        pids.push(pid(&upstreams, &script(&number.to_string(), &[])).await);
    }
    ends(&pids[0]).await;
    assert!(pids[1..].iter().all(is_running));
    assert_ne!(pid(&upstreams, &script("0", &[])).await, pids[0]);
    tokio::spawn(async move { upstreams.stop_all().await }).await.unwrap();
    assert!(!pids.iter().any(is_running));
}
