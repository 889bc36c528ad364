//! Upstreams on loopback. Each runs on a thread of its own, so a test may block on the CLI.

use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::response::Response;
use bytes::Bytes;
use futures_util::stream;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::recorder::recording;
pub use super::recorder::{Seen, reply, with_header};

const FUNCTIONS: &str = "arn:aws:lambda:eu-central-2:123456789012:function:";
const MACHINES: &str = "arn:aws:states:eu-central-2:123456789012:stateMachine:";

pub struct StandIn {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    _stop: oneshot::Sender<()>,
}

impl StandIn {
    pub fn start(answer: impl Fn(&Seen) -> Response + Send + Sync + 'static) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (router, seen) = recording(answer);
        let (_stop, stopped) = oneshot::channel();
        let serve = async {
            let listener = tokio::net::TcpListener::from_std(listener).unwrap();
            tokio::spawn(axum::serve(listener, router).into_future());
            stopped.await.ok();
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        std::thread::spawn(move || runtime.block_on(serve));
        Self { url, seen, _stop }
    }

    /// Lambda and Step Functions. See [`function`] and [`state_machine`].
    pub fn aws() -> Self {
        let inputs = Mutex::new(Vec::new());
        Self::start(move |seen| match seen.header("x-amz-target").split_once('.') {
            Some((_, operation)) => {
                step_functions(operation, &seen.json(), &mut inputs.lock().unwrap())
            }
            None => lambda(seen),
        })
    }

    /// The variables with which `senn serve` takes this for AWS.
    pub fn as_aws(&self) -> &'static [(&'static str, &'static str)] {
        let endpoint: &str = self.url.clone().leak();
        let variables = vec![
            ("AWS_ENDPOINT_URL", endpoint),
            ("AWS_REGION", "eu-central-2"),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "dummy-aws-secret"),
            ("PATH", "/usr/bin:/bin"),
        ];
        variables.leak()
    }

    /// What has come since the last look.
    pub fn take(&self) -> Vec<Seen> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }
}

/// A function that is tagged for `workspace`. `echo` returns its event, `fails` throws, `busy` is
/// throttled, `hangs` never answers, and `mcp` is a coded server.
pub fn function(workspace: &str, behaviour: &str) -> String {
    format!("{workspace}-{behaviour}")
}

/// A state machine that is tagged for `workspace`. `echo` returns its input, `fails` fails,
/// `express` is one, and `slow` ends once the next execution of any machine starts.
pub fn state_machine(workspace: &str, behaviour: &str) -> String {
    format!("{MACHINES}{workspace}-{behaviour}")
}

pub fn hang() -> Response {
    Response::new(Body::from_stream(stream::pending::<std::io::Result<Bytes>>()))
}

pub fn flood() -> Response {
    let chunk = Bytes::from(vec![b'x'; 1 << 16]);
    Response::new(Body::from_stream(stream::repeat_with(move || {
        std::io::Result::Ok(chunk.clone())
    })))
}

/// The response of an MCP server of the older era, given its answer to `tools/…`.
pub fn mcp(message: &Value, tools: impl FnOnce(&str, &Value) -> Value) -> Response {
    match mcp_message(message, tools) {
        Some(response) => reply(200, response),
        None => reply(202, ""),
    }
}

fn mcp_message(message: &Value, tools: impl FnOnce(&str, &Value) -> Value) -> Option<Value> {
    let (member, value) = match message["method"].as_str()? {
        "initialize" => ("result", json!({"protocolVersion": "2025-06-18", "capabilities": {}})),
        method if method.starts_with("tools/") => ("result", tools(method, &message["params"])),
        _ => ("error", json!({"code": -32601, "message": "Method not found"})),
    };
    Some(json!({"jsonrpc": "2.0", "id": message.get("id")?, member: value}))
}

/// The workspace and the behaviour in a name or an ARN.
fn parts(name: &str) -> (&str, &str) {
    let name = &name[name.find("ws_").unwrap_or_default()..];
    name.split(':').next().unwrap().split_once('-').unwrap_or_default()
}

fn lambda(seen: &Seen) -> Response {
    let path = seen.uri.path().replace("%3A", ":");
    let segments: Vec<_> = path.split('/').skip(2).collect();
    let (workspace, behaviour) = parts(segments[1]);
    match (segments[0], segments.get(2).copied(), behaviour) {
        ("tags", ..) => reply(200, json!({"Tags": {"senn:workspace": workspace}})),
        (_, Some("configuration"), _) => {
            reply(200, json!({"FunctionArn": format!("{FUNCTIONS}{workspace}-{behaviour}")}))
        }
        (.., "hangs") => hang(),
        (.., "busy") => {
            with_header(reply(429, "{}"), "x-amzn-errortype", "TooManyRequestsException")
        }
        (.., "fails") => {
            let error = json!({"errorType": "KeyError", "errorMessage": "keine Kuh"});
            with_header(reply(200, error), "x-amz-function-error", "Unhandled")
        }
        (.., "mcp") => {
            let message = serde_json::from_str(seen.json()["body"].as_str().unwrap()).unwrap();
            let body = mcp_message(&message, |method, params| match method {
                "tools/list" => {
                    json!({"tools": [{"name": "echo", "inputSchema": {"type": "object"}}]})
                }
                _ => json!({"content": [], "structuredContent": params["arguments"]}),
            });
            let status = if body.is_some() { 200 } else { 202 };
            reply(200, json!({"statusCode": status, "body": body.map(|body| body.to_string())}))
        }
        _ => reply(200, seen.json()),
    }
}

fn step_functions(operation: &str, request: &Value, inputs: &mut Vec<Value>) -> Response {
    let keys = ["resourceArn", "stateMachineArn", "executionArn"];
    let arn = keys.iter().find_map(|key| request[key].as_str()).unwrap();
    let (workspace, behaviour) = parts(arn);
    let number = || arn.rsplit(':').next().unwrap().parse::<usize>().unwrap();
    let body = match (operation, behaviour) {
        ("ListTagsForResource", _) => {
            json!({"tags": [{"key": "senn:workspace", "value": workspace}]})
        }
        ("DescribeStateMachine", "express") => json!({"type": "EXPRESS"}),
        ("DescribeStateMachine", _) => json!({"type": "STANDARD"}),
        ("StartExecution", _) => {
            inputs.push(request["input"].clone());
            let execution = arn.replace(":stateMachine:", ":execution:");
            json!({"executionArn": format!("{execution}:{}", inputs.len())})
        }
        (_, "fails") => {
            json!({"status": "FAILED", "error": "States.TaskFailed", "cause": "kein Heu"})
        }
        (_, "slow") if number() == inputs.len() => json!({"status": "RUNNING"}),
        _ => json!({"status": "SUCCEEDED", "output": inputs[number() - 1]}),
    };
    reply(200, body)
}
