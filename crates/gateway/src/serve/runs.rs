//! Waits for a state machine, and hands out a handle if it outlasts the call.

use std::time::Duration;

use senn_core::RunId;
use senn_store::gateway::Run;
use senn_upstream::{Execution, Failure};
use serde_json::{Map, Value, json};

use super::Visit;
use super::reply::CallOutcome;
use crate::offers::Offer;

/// The tool that polls a handle.
pub const RUN_TOOL: &str = "get_run";
const FIRST_PAUSE: Duration = Duration::from_millis(50);
/// Step Functions allows an account only some polls a second.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// A poll at the very end of a call is still given this long.
const POLLING_TIME: Duration = Duration::from_secs(2);

pub fn offer() -> Offer {
    let definition = json!({
        "name": RUN_TOOL,
        "description": "Waits for a process that another tool left running, and returns its \
                        result, or the handle again if it still runs. It starts nothing.",
        "inputSchema": {
            "type": "object",
            "properties": {"handle": {"type": "string", "description": "As that tool returned it."}},
            "required": ["handle"],
            "additionalProperties": false,
        },
        "annotations": {"readOnlyHint": true},
    });
    Offer::own(&definition, None)
}

impl Visit {
    pub(super) async fn start_run(
        &self,
        state_machine: &str,
        input: String,
    ) -> Result<CallOutcome, Failure> {
        let (gateway, workspace) = (&self.server.gateway, self.server.registry.workspace());
        let id: RunId = gateway.store.new_id();
        let (name, time) = (id.to_string(), self.time_left());
        let execution =
            gateway.upstreams.start_execution(workspace, state_machine, &name, input, time).await?;
        let (token, server) = (self.token, self.server.entry.id);
        let run =
            Run { workspace, id, token, server, state_machine: state_machine.into(), execution };

        // It has started, so a poll that fails is no failure of the call.
        if let Ok(Some(ended)) = self.wait(&run).await {
            return Ok(ended);
        }
        Ok(match gateway.store.keep_run(run).await {
            Ok(()) => CallOutcome::Running(id),
            Err(error) => {
                tracing::error!(%error, "a handle could not be kept");
                CallOutcome::Failed(format!(
                    "The process is running as {id}, but cannot be followed from here. Do not \
                     start it again."
                ))
            }
        })
    }

    pub(super) async fn poll_run(
        &self,
        arguments: &Map<String, Value>,
    ) -> Result<CallOutcome, Failure> {
        let unknown =
            || CallOutcome::Refused("This token has no such handle on this server.".into());
        let handle = arguments.get("handle").and_then(Value::as_str);
        let Some(id) = handle.and_then(|handle| handle.parse().ok()) else { return Ok(unknown()) };
        let Ok(run) = self.server.gateway.store.run(self.server.registry.workspace(), id).await
        else {
            return Ok(CallOutcome::Failed(
                "The store is busy or out of reach. Poll again.".into(),
            ));
        };
        match run.filter(|run| run.token == self.token && run.server == self.server.entry.id) {
            Some(run) => Ok(self.wait(&run).await?.unwrap_or(CallOutcome::Running(id))),
            None => Ok(unknown()),
        }
    }

    /// None if it still runs when the call's time is up.
    async fn wait(&self, run: &Run) -> Result<Option<CallOutcome>, Failure> {
        let (upstreams, mut pause) = (&self.server.gateway.upstreams, FIRST_PAUSE);
        loop {
            match upstreams
                .execution(run.workspace, &run.state_machine, &run.execution, POLLING_TIME)
                .await?
            {
                Execution::Succeeded(output) => return Ok(Some(CallOutcome::Output(output))),
                Execution::Failed(why) => return Ok(Some(CallOutcome::Failed(why))),
                Execution::Running if self.time_left() <= pause => return Ok(None),
                Execution::Running => tokio::time::sleep(pause).await,
            }
            pause = LONGEST_PAUSE.min(pause * 3 / 2);
        }
    }
}
