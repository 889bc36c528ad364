//! Both ends of a call to the runner function, where commands run on AWS.

use std::collections::BTreeMap;
use std::time::Duration;

use senn_core::TokenId;
use senn_core::gateway::Fetch;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use crate::aws::Aws;
use crate::deadline::Deadline;
use crate::failure::{Failure, Fault};
use crate::{McpServer, Settings, Upstreams};

const RUNNER: &str = "The function that runs commands";
/// The runner gives up this much earlier than its caller, so that its own account arrives.
const RETURN_TIME: Duration = Duration::from_secs(1);

/// What the runner function is invoked with. It holds secrets.
#[derive(Deserialize, Serialize)]
pub struct RunnerEvent {
    pub(crate) id: String,
    pub(crate) program: String,
    pub(crate) args: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) errand: Errand,
    pub(crate) time: Duration,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    Describe,
    Call { caller: Option<TokenId>, name: String, arguments: Map<String, Value> },
    Fetch { caller: Option<TokenId>, fetch: Fetch },
}

impl RunnerEvent {
    /// The outer error is the invocation's, and the inner one the command's.
    pub(crate) async fn send<T: DeserializeOwned>(
        self,
        aws: &Aws,
        runner: &str,
        time: Duration,
    ) -> Result<Result<T, Failure>, Fault> {
        let payload = serde_json::to_vec(&self).unwrap_or_default();
        let invocation = aws.invoke_for_tenant(RUNNER, runner, &self.id, payload);
        let reply = Deadline::after(time).run(RUNNER, invocation).await?;
        serde_json::from_slice(&reply)
            .map_err(|_| Fault::during(format!("{RUNNER} sent an unreadable reply.")))
    }
}

/// The runner function's handler. It keeps its children warm between invocations.
pub struct Runner(Upstreams);

impl Runner {
    /// A runner of just these programs, whatever it is asked for.
    pub fn new(allowed_commands: Vec<String>) -> Self {
        Self(Upstreams::new(Settings {
            allowed_hosts: Vec::new(),
            allowed_commands,
            runner: None,
            aws: Err("the runner uses none".into()),
            role: None,
        }))
    }

    /// Runs the event's errand, within the event's time and the invocation's `time_left`.
    /// The function returns all of this, the failure too, as its JSON.
    pub async fn handle(
        &self,
        event: RunnerEvent,
        time_left: Duration,
    ) -> Result<Box<RawValue>, Failure> {
        let RunnerEvent { id, program, args, env, errand, time } = event;
        let server = McpServer::Command { id, program, args, env };
        let time = time.min(time_left);
        let time = time - RETURN_TIME.min(time / 4);
        match errand {
            Errand::Describe => to_raw_value(&self.0.describe(&server, time).await?)
                .map_err(|error| Failure::new(error.to_string())),
            Errand::Call { caller, name, arguments } => {
                self.0.call_tool(&server, caller, &name, &Value::Null, &arguments, time).await
            }
            Errand::Fetch { caller, fetch } => self.0.fetch(&server, caller, &fetch, time).await,
        }
    }
}
