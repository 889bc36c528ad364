//! Lambda functions: as tools, as MCP servers, and as the runner of commands.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::body::Body;
use axum::response::Response;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::stream;
use senn_upstream::{McpServer, Runner, Settings, Upstreams};
use serde_json::{Value, json};

use crate::account::{FUNCTIONS, NOT_OURS, account, aws_error, take_operations, workspace};
use crate::commands::script;
use crate::mcp_servers::{DONE, is_done, response};
use crate::stand_in::{Seen, hang_after, reply, with_header};
use crate::{SHORT_TIME, TIME, call, fails, upstreams};

fn echo(seen: &Seen, _: &str) -> Response {
    reply(200, seen.json())
}

#[tokio::test]
async fn a_tagged_function_is_bound_by_its_arn_with_any_qualifier() {
    let upstreams = Upstreams::new(account(echo).await.1);
    for name in ["melken", "melken:live"] {
        let arn = format!("{FUNCTIONS}{name}");
        assert_eq!(upstreams.check_function(workspace(1), name).await.unwrap(), arn);
        assert_eq!(upstreams.check_function(workspace(1), &arn).await.unwrap(), arn);
    }
}

#[tokio::test]
async fn a_foreign_untagged_or_missing_function_is_refused_alike_and_not_invoked() {
    let (account, settings) = account(echo).await;
    let (upstreams, mut messages) = (Upstreams::new(settings), BTreeSet::new());
    for name in NOT_OURS {
        let message = upstreams.check_function(workspace(1), name).await.unwrap_err().message;
        fails(
            upstreams.invoke(workspace(1), name, "1".into(), TIME).await,
            &[&message, "no effect"],
        );
        messages.insert(message);
    }
    assert_eq!(messages.len(), 1);
    assert!(!take_operations(&account).contains(&"Invoke".into()));
}

#[tokio::test]
async fn without_a_role_a_tag_is_remembered_for_its_workspace_alone() {
    let (account, settings) = account(echo).await;
    let upstreams = Upstreams::new(settings);
    for _ in 0..2 {
        assert_eq!(upstreams.invoke(workspace(1), "melken", "7".into(), TIME).await.unwrap(), "7");
    }
    let expected = ["GetFunctionConfiguration", "ListTags", "Invoke", "Invoke"];
    assert_eq!(take_operations(&account), expected);
    fails(upstreams.invoke(workspace(2), "melken", "7".into(), TIME).await, &["no such function"]);
}

#[tokio::test]
async fn with_a_role_each_workspace_signs_with_its_own_session_until_it_expires() {
    let (account, settings) = account(|seen, _| reply(200, seen.header("authorization"))).await;
    let role = Some("arn:aws:iam::123456789012:role/calls".into());
    let upstreams = Upstreams::new(Settings { role, ..settings });
    for (number, assumes) in [(1, true), (2, true), (1, false), (3, true), (3, true)] {
        let signature = upstreams.invoke(workspace(number), "a", "1".into(), TIME).await.unwrap();
        let key_id = format!("Credential={}/", workspace(number));
        assert!(String::from_utf8_lossy(&signature).contains(&key_id));
        assert_eq!(take_operations(&account), ["AssumeRole", "Invoke"][usize::from(!assumes)..]);
    }
}

#[tokio::test]
async fn a_failed_invocation_says_what_happened_and_is_not_repeated() {
    let (account, settings) = account(|_, name| {
        let failed = |kind: &str| {
            let error = json!({"errorType": kind, "errorMessage": "leer", "stackTrace": ["x.py"]});
            with_header(reply(200, error), "x-amz-function-error", "Unhandled")
        };
        match name {
            "throws" => failed("TankError"),
            "slow" => failed("Sandbox.Timedout"),
            "busy" => aws_error(429, "TooManyRequestsException"),
            "denied" => aws_error(403, "AccessDeniedException"),
            "large" => reply(200, "1".repeat(3 << 20)),
            "hangs" => hang_after("1".into()),
            _ => aws_error(500, "ServiceException"),
        }
    })
    .await;
    let upstreams = Upstreams::new(settings);
    let cases = [
        ("throws", "failed: \"TankError: leer\". The call may have had an effect."),
        ("slow", "its own timeout"),
        ("busy", "throttled the call. Try again later. The call had no effect."),
        ("denied", "no such function"),
        ("large", "more than 2 MB"),
        ("broken", "ServiceException: \"Nein\". The call may have had an effect."),
    ];
    for (name, phrase) in cases {
        let failure =
            fails(upstreams.invoke(workspace(1), name, "1".into(), TIME).await, &[phrase]);
        assert_eq!(failure.timed_out, name == "slow");
        assert_eq!(take_operations(&account)[2..], ["Invoke"], "{name}");
    }
    let late = upstreams.invoke(workspace(1), "hangs", "1".into(), SHORT_TIME).await;
    assert!(late.unwrap_err().timed_out);
}

#[tokio::test]
async fn without_credentials_every_call_to_aws_says_so_from_any_task() {
    let (upstreams, workspace) = (upstreams(), workspace(1));
    let coded = McpServer::Coded { id: "one".into(), workspace, function: "a".into() };
    let calls = tokio::spawn(async move {
        [
            upstreams.check_function(workspace, "a").await.map(drop),
            upstreams.check_state_machine(workspace, "a").await,
            upstreams.invoke(workspace, "a", "1".into(), TIME).await.map(drop),
            upstreams.start_execution(workspace, "a", "e", "1".into(), TIME).await.map(drop),
            upstreams.execution(workspace, "a", "a", TIME).await.map(drop),
            upstreams.describe(&coded, TIME).await.map(drop),
            call(&upstreams, &coded, "a").await.map(drop),
        ]
    });
    for outcome in calls.await.unwrap() {
        fails(outcome, &["no AWS credentials", "AWS_REGION is not set"]);
    }
}

#[tokio::test]
async fn a_coded_server_gets_http_api_events_and_may_answer_in_any_of_their_forms() {
    let (account, settings) = account(|seen, form| {
        let body = seen.json()["body"].as_str().unwrap().to_owned().into();
        let inner = Seen { body, ..seen.clone() };
        let is_discovery = inner.rpc() == "server/discover";
        let result = if is_discovery { r#"{"supportedVersions":["2026-07-28"]}"# } else { DONE };
        let text = response(&inner, result);
        let returned = match form {
            "bare" => return reply(200, text),
            "json" => json!({"statusCode": 200, "body": text}),
            _ => json!({
                "statusCode": 200,
                "headers": {"Content-Type": "text/event-stream"},
                "body": STANDARD.encode(format!("data: {text}\n\n")),
                "isBase64Encoded": true,
            }),
        };
        reply(200, returned)
    })
    .await;
    let upstreams = Upstreams::new(settings);
    let coded = |function: &str| McpServer::Coded {
        id: "one".into(),
        workspace: workspace(1),
        function: function.into(),
    };
    for form in ["bare", "json", "events"] {
        assert!(is_done(&call(&upstreams, &coded(form), "a").await.unwrap()), "{form}");
    }
    let event = account.take().pop().unwrap().json();
    assert_eq!((&event["version"], &event["routeKey"]), (&json!("2.0"), &json!("POST /mcp")));
    assert_eq!(event["headers"]["mcp-name"], "a");
    fails(call(&upstreams, &coded("foreign"), "a").await, &["no such function"]);
}

#[tokio::test]
async fn with_a_runner_a_command_runs_there_as_its_servers_tenant() {
    let runner = Arc::new(Runner::new(vec!["sh".into()]));
    let (account, settings) = account(move |seen, _| {
        let (runner, event) = (runner.clone(), serde_json::from_slice(&seen.body).unwrap());
        let returned = async move { serde_json::to_vec(&runner.handle(event, TIME).await) };
        Response::new(Body::from_stream(stream::once(returned)))
    })
    .await;
    let upstreams = Upstreams::new(Settings { runner: Some("runner".into()), ..settings });
    let server = script("one", &[]);
    assert_eq!(
        upstreams.describe(&server, TIME).await.unwrap().tools[0].get(),
        r#"{"name":"hello"}"#
    );
    assert_eq!(call(&upstreams, &server, "a").await.unwrap()["text"], Value::from("hello"));
    fails(call(&upstreams, &server, "die").await, &["exit status: 3", "may have had an effect"]);
    let tenants: Vec<_> =
        account.take().iter().map(|it| it.header("x-amz-tenant-id").to_owned()).collect();
    assert_eq!(tenants, ["one"; 3]);

    let (id, program, args, env) = ("two".into(), "senn-no-such-program".into(), vec![], [].into());
    let only_allowed_here = McpServer::Command { id, program, args, env };
    fails(call(&upstreams, &only_allowed_here, "a").await, &["is not allowed"]);
}
