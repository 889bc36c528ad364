//! Calls to stand-ins on loopback, and to shell scripts.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

mod account;
mod addresses;
mod commands;
mod functions;
mod mcp_servers;
mod recorder;
mod remote;
mod requests;
mod sessions;
mod stand_in;
mod state_machines;
mod streams;

use std::time::Duration;

use senn_upstream::{Failure, McpServer, Settings, Upstreams};
use serde_json::{Value, json};

/// Longer than any call takes, so that one which waits for it fails its test.
const TIME: Duration = Duration::from_secs(60);
/// For calls that are never answered.
const SHORT_TIME: Duration = Duration::from_millis(300);

fn settings() -> Settings {
    Settings {
        allowed_hosts: vec!["127.0.0.1".into()],
        allowed_commands: vec!["sh".into(), "senn-no-such-program".into()],
        runner: None,
        aws: Err("the variable AWS_REGION is not set".into()),
        role: None,
    }
}

fn upstreams() -> Upstreams {
    Upstreams::new(settings())
}

/// The result of a tool without arguments.
async fn call(upstreams: &Upstreams, server: &McpServer, tool: &str) -> Result<Value, Failure> {
    call_within(upstreams, server, tool, TIME).await
}

async fn call_within(
    upstreams: &Upstreams,
    server: &McpServer,
    tool: &str,
    time: Duration,
) -> Result<Value, Failure> {
    let result =
        upstreams.call_tool(server, None, tool, &json!({}), &Default::default(), time).await?;
    Ok(serde_json::from_str(result.get()).unwrap())
}

/// Asserts that `outcome` is a failure whose message has all of `phrases`.
#[track_caller]
fn fails<T: std::fmt::Debug>(outcome: Result<T, Failure>, phrases: &[&str]) -> Failure {
    let failure = outcome.unwrap_err();
    for phrase in phrases {
        assert!(failure.message.contains(phrase), "no {phrase:?} in: {failure}");
    }
    failure
}
