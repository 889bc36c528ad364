//! The function in which commands run on AWS.

use std::time::Duration;

use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::command::{Errand, RunnerEvent};
use crate::{Failure, McpServer, Settings, Upstreams};

/// The runner gives up this much earlier than its caller, so that its own account arrives.
const RETURN_TIME: Duration = Duration::from_secs(1);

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
